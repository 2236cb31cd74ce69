"""Times the whole `bw match` command, start-up and grading included."""

from collections.abc import Iterator

import bw
from benchmarks.cost import BW, cost_of
from benchmarks.figure import Figure

GAMES = 1000


def measure() -> Iterator[Figure]:
    for game in ("black-white", "teeko"):
        bw.build_table(game)
        cost = cost_of(*BW, "match", game, "perfect", "random", f"--games={GAMES}")
        yield Figure(f"{game}: {GAMES:,} games of perfect against random", cost.wall, "s", 20)
