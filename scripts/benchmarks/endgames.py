"""Times the endgame tables of the large Morris games, and counts what the search keeps with one."""

import csv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import bw
from benchmarks.cost import BW, cost_of
from benchmarks.figure import Figure

NINE = "nine-mens-morris"
HARD = Path(__file__).parents[2] / "tests" / "reference" / f"hard-{NINE}.tsv"


def measure() -> Iterator[Figure]:
    for game in (NINE, "lasker-morris", "morabaraba"):
        with TemporaryDirectory() as tables:
            cost = cost_of(*BW, "build", game, "--men=5", "--tables", tables)
            size = Path(tables, f"{game}.lmdb").stat().st_size / 1e6
            yield Figure(f"bw build {game} --men 5", cost.wall, "s", at_most=10)
            yield Figure("its peak memory", cost.megabytes, "MB")
            yield Figure("its table", size, "MB", at_most=60)
            if game == NINE:
                yield Figure("hard positions kept, at 1 s each", _kept(tables), at_least=195)
        with TemporaryDirectory() as tables:
            play = cost_of(*BW, "play", game, "--as=second", "--tables", tables, stdin="quit\n")
            yield Figure("bw play with no table, to the first move", play.wall, "s", at_most=15)


def _kept(tables: str) -> int:
    tablebase, limit = bw.open_tablebase(NINE, tables), bw.Limit(seconds=1, best_only=True)
    with HARD.open() as file:
        return sum(
            str(bw.Engine(tablebase).analyse(row["position"], limit=limit).best.move)
            in row["keeping_moves"].split(",")
            for row in csv.DictReader(file, delimiter="\t")
        )
