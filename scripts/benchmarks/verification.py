"""Times the whole `bw verify` command, which fails if any entry is wrong."""

from collections.abc import Iterator

import bw
from benchmarks.cost import BW, cost_of
from benchmarks.figure import Figure

TARGETS = {"teeko": 10, "teeko-advanced": 10, "black-white": 360}
SAMPLE = 1_000_000


def measure() -> Iterator[Figure]:
    for game, seconds in TARGETS.items():
        bw.build_table(game)
        yield Figure(f"{game}: every entry", cost_of(*BW, "verify", game).wall, "s", seconds)
    bw.build_table("teeko-6x6")
    sampled = cost_of(*BW, "verify", "teeko-6x6", f"--sample={SAMPLE}", "--seed=1")
    yield Figure(f"teeko-6x6: {SAMPLE:,} entries", sampled.wall, "s")
