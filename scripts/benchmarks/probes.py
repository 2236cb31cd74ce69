"""Times probes of random Black & White positions: warm, and then from the disk."""

from collections import deque
from collections.abc import Callable, Iterator
from timeit import repeat

import bw
from benchmarks.cost import BW, cold_cost_of, cost_of, median_of
from benchmarks.figure import Figure

GAME = "black-white"
BATCH = 5_000_000
LINES = 200_000
LONGER_STREAM = 5
RUNS = 11


def measure() -> Iterator[Figure]:
    path = bw.build_table(GAME)
    with bw.open_tablebase(GAME) as tablebase:
        masks = tablebase.sample_masks(BATCH, seed=1)
        batch = _seconds(lambda: tablebase.probe_many(*masks))
        yield Figure("probe_many", BATCH / batch / 1e6, "M/s", at_least=30)
        positions = tablebase.sample(LINES, seed=2)
        single = _seconds(lambda: deque(map(tablebase.probe, positions), maxlen=0))
        yield Figure("probe", 1e6 * single / LINES, "µs", at_most=2)

    lines = "".join(f"{position}\n" for position in positions)
    short, long = (cost_of(*BW, "probe", GAME, stdin=lines * n) for n in (1, LONGER_STREAM))
    yield Figure("compact stream", LINES * LONGER_STREAM / long.wall, "lines/s", at_least=100_000)
    label = f"compact stream, more memory for {LONGER_STREAM} times the lines"
    yield Figure(label, long.megabytes - short.megabytes, "MB", at_most=5)

    cold = median_of(cold_cost_of(path, "probe", GAME, str(each)) for each in positions[:RUNS])
    yield Figure("cold bw probe, wall time", cold.wall, "s", at_most=0.2)
    yield Figure("cold bw probe, peak memory", cold.megabytes, "MB", at_most=60)


def _seconds(work: Callable[[], object]) -> float:
    """The best run: a neighbour on a shared core or cache only ever slows a short loop."""
    return min(repeat(work, repeat=RUNS, number=1))
