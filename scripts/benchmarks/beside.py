"""Times this checkout and another by turns, so that the machine's noise falls on both alike."""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.cost import cost_of
from benchmarks.figure import Figure

# The least that the other's figure may be over ours.
BUILDS = {"black-white": (3, 1.5), "teeko": (15, 0.97)}
LOOP_RUNS = 3
# Each prints its best time. They use only what every release has.
LOOPS = {
    "probe_many": """
masks = table.sample_masks(3_000_000, seed=1)
work = lambda: table.probe_many(*masks)""",
    "probe_many on one core": """
masks = table.sample_masks(500_000, seed=1)
work = lambda: table.probe_many(*masks)""",
    "probe": """
positions = table.sample(100_000, seed=1)
work = lambda: list(map(table.probe, positions))""",
    "search to depth 8": """
positions = table.sample(30, outcome="draw", phase="movement", seed=1)
search = importlib.import_module("bw.engine.search" if hasattr(table, "table") else "bw.search")
searcher = search.Searcher(table.game, search.SearchOptions(depth=8))
work = lambda: list(map(searcher.search, positions))""",
}
LOOP = """import bw, importlib, sys, timeit
table = bw.open_tablebase("black-white", sys.argv[1]){}
print(min(timeit.repeat(work, repeat=7, number=1)))"""


def measure(other: Path) -> Iterator[Figure]:
    """`other` is a checkout in which `make setup` has been run."""
    pythons = sys.executable, str(other / ".venv" / "bin" / "python")
    with TemporaryDirectory() as tables:
        for game, (runs, least) in BUILDS.items():
            command = "-I", "-m", "bw", "build", game, "--force", "--tables", tables
            rounds = [[cost_of(python, *command) for python in pythons] for _ in range(runs)]
            walls = [[cost.wall for cost in each] for each in rounds]
            yield from _figures(f"{game}: build", walls, "s", statistics.median, least)
            sizes = [[cost.megabytes for cost in each] for each in rounds]
            yield from _figures(f"{game}: peak memory", sizes, "MB", max, 0.99)
        for name, loop in LOOPS.items():
            arguments = "-I", "-c", LOOP.format(loop), tables
            times = [
                [float(subprocess.check_output([python, *arguments])) for python in pythons]
                for _ in range(LOOP_RUNS)
            ]
            yield from _figures(name, times, "s", min, 0.97)


def _figures(
    label: str,
    rounds: list[list[float]],
    unit: str,
    summary: Callable[[tuple[float, ...]], float],
    least: float,
) -> Iterator[Figure]:
    ours, theirs = map(summary, zip(*rounds, strict=True))
    yield Figure(f"{label}, ours", ours, unit)
    yield Figure(f"{label}, theirs", theirs, unit)
    yield Figure(f"{label}, theirs over ours", theirs / ours, "times", at_least=least)
