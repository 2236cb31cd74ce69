"""Builds Nine Men's Morris anew, in the usual place, and times what it answers from the disk."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

import bw
from benchmarks import limits, phases
from benchmarks.cost import BW, cold_cost_of, cost_of
from benchmarks.figure import Figure

GAME = "nine-mens-morris"
POSITIONS, EXPORTED = 6, 3_000_000
# Each has 48 flights or more to look up, or a drawn game's worth of traps to look for.
BUSY = ("W a4 d5 g1 / a7 b2 c3 e5 f4", "W a1 b4 e3 / a7 d3 d6 g4", "W / / 9 9")


def measure() -> Iterator[Figure]:
    cost, built = phases.build(GAME)
    path, probed = bw.build_table(GAME), positions()
    yield Figure("build, wall time", cost.wall, "s", at_most=435)
    yield Figure("build, CPU time", cost.cpu, "s")
    yield Figure("build, peak memory", cost.megabytes, "MB", at_most=4000)
    yield Figure("table", path.stat().st_size / 1e6, "MB", at_most=13000)
    yield from limits.figures("build", built, most_serial=3)

    cold = partial(cold_cost_of, path)
    probes = [cold("probe", GAME, position) for position in probed]
    yield Figure("slowest cold bw probe", max(each.wall for each in probes), "s", at_most=0.5)
    yield Figure("its peak memory", max(each.megabytes for each in probes), "MB", at_most=150)
    moves = [cold("engine", GAME, stdin=position) for position in probed]
    yield Figure("slowest move with a cold table", max(each.wall for each in moves), "s", at_most=7)
    yield Figure("cold bw stats", cold("stats", GAME).wall, "s")
    with TemporaryDirectory() as folder:
        export = cold("export", GAME, f"{folder}/sample.npz", f"--count={EXPORTED}", "--force")
    yield Figure(f"cold bw export of {EXPORTED:,} positions", export.wall, "s")
    yield Figure("its peak memory", export.megabytes, "MB", at_most=500)


def positions() -> list[str]:
    with bw.open_tablebase(GAME) as tablebase:
        return [*BUSY, *map(str, tablebase.sample(POSITIONS, outcome="draw", seed=1))]


def prove() -> Iterator[Figure]:
    """Checks every entry. It fails if any is wrong."""
    bw.build_table(GAME)
    cost = cost_of(*BW, "verify", GAME)
    yield Figure("bw verify, wall time", cost.wall, "s")
    yield Figure("bw verify, peak memory", cost.megabytes, "MB", at_most=4000)
