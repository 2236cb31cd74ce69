"""Times this checkout and another by turns, so that the machine's noise falls on both alike."""

import sys
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from subprocess import PIPE, Popen, run
from tempfile import TemporaryDirectory

import numpy as np

import bw
from benchmarks import first_game, morris
from benchmarks.cost import cost_of, evict
from benchmarks.figure import Figure
from benchmarks.slices import costs_by_slices

LEAST_RATIO = 0.97  # of the other's time over ours
# What must be gained over one release. Beside any other, nothing may be lost.
SLOW_RELEASE = "ee70f97"
GAINS = {
    "build nine-mens-morris": 1.8,
    "build black-white --force": 1.5,
    "build teeko --force": 1.25,
    "moves_many of 200,000": 3,
    "probe, 100,000 times": 1.15,
    "30 searches to depth 8": 1.15,
    "cold probe nine-mens-morris": 2,
    "first game": 1.67,
}
FIRST_GAMES, COLD_ROUNDS, SLICE_SECONDS = 3, 31, 4
BLOCK_BYTES = 512
BARE_START = """import gc, os; gc.disable()
import click, dataclasses, hashlib, json, pathlib, tomllib, xxhash, zstandard; os._exit(0)"""
FIVE_MEN = 'base = "nine-mens-morris"\npieces = 5'
# Each with its number of runs. The builds leave the tables that the rest need.
COMMANDS = {
    "build teeko --force": 41,
    "build black-white --force --compress": 5,
    "build black-white --force": 15,
    "build six-mens-morris --force": 41,
    "build {tables}/five-men.toml --force": 21,
    "probe black-white W...../...../...../...../.....": 31,
    "verify teeko": 3,
    "match teeko perfect random --games=200": 31,
}
# A process keeps its luck in where its memory lies, so each loop runs in several.
LOOP_PROCESSES, TURNS_EACH = 5, 9
# These use only what the last release has too. `masks` and `positions` are the same for both.
LOOPS = {
    "probe_many of 3 million": "table.probe_many(*masks)",
    "probe_many of 500,000": "table.probe_many(*masks[:, :500_000])",
    "moves_many of 200,000": "table.moves_many(*masks[:, :200_000])",
    "probe, 100,000 times": "list(map(table.probe, positions))",
    "moves, 10,000 times": "list(map(table.moves, positions[:10_000]))",
    "30 searches to depth 8": "sum(searcher.search(each).nodes for each in drawn)",
}
LOOP = """import bw, numpy, sys, timeit
try:
    from bw.engine.search import Searcher, SearchOptions
except ImportError:
    from bw.players.search import Searcher, SearchOptions
table = bw.open_tablebase("black-white", sys.argv[1])
masks = numpy.load(sys.argv[1] + "/masks.npy")
positions = [bw.Position.from_masks(table.game, *each) for each in masks.T[:100_000].tolist()]
drawn = [each for each in positions[:999] if table.probe(each).plies is None][:30]
searcher = Searcher(table.game, SearchOptions(depth=8))
work = lambda: {}
nodes = found if type(found := work()) is int else 0
del found
for _ in sys.stdin:
    print(timeit.timeit(work, number=1), nodes, flush=True)"""


def measure(other: Path) -> Iterator[Figure]:
    """`other` is a checkout in which `make setup` has been run."""
    pythons = _pythons(other)
    with TemporaryDirectory() as tables:
        Path(tables, "five-men.toml").write_text(FIVE_MEN)
        for words, runs in COMMANDS.items():
            command = "-I", "-m", "bw", *words.format(tables=tables).split(), "--tables", tables
            rounds = [
                [cost_of(python, *command) for python in pythons[::order]][::order]
                for order in islice(cycle((1, -1)), runs)  # neither always goes first
            ]
            walls = [[cost.wall for cost in each] for each in rounds]
            label = words.replace("{tables}/", "")
            yield from _times(label, walls, other)
            sizes = [[cost.megabytes for cost in each] for each in rounds]
            yield from _figures(f"{label}: peak memory", sizes, "MB", None)
        with bw.open_tablebase("black-white", tables) as tablebase:
            np.save(f"{tables}/masks.npy", tablebase.sample_masks(3_000_000, seed=1))
        for name, work in LOOPS.items():
            arguments = "-I", "-c", LOOP.format(work), tables
            turns = [each for _ in range(LOOP_PROCESSES) for each in _by_turns(pythons, arguments)]
            times = [[float(seconds) for seconds, _ in each] for each in turns]
            yield from _times(name, times, other)
            ours, theirs = (int(nodes) for _, nodes in turns[0])
            if ours:
                yield Figure(f"{name}: difference in nodes", abs(ours - theirs), "", at_most=0)


def first_games(other: Path) -> Iterator[Figure]:
    rounds = [
        [first_game.wait_in(each) for each in (first_game.CHECKOUT, other)[::order]][::order]
        for order in islice(cycle((1, -1)), FIRST_GAMES)
    ]
    yield from _times("first game", [[each.first_move for each in two] for two in rounds], other)
    yield from _times("whole set-up", [[each.end for each in two] for two in rounds], other)


def nine_men(other: Path) -> Iterator[Figure]:
    """The builds take turns of a few seconds, in the ratio at which they should end together."""
    label = f"build {morris.GAME}"
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        sides = list(zip(_pythons(other), (ours, theirs), strict=True))
        builds = [
            (python, "-I", "-m", "bw", *label.split(), "--tables", at) for python, at in sides
        ]
        costs = costs_by_slices(builds, (SLICE_SECONDS, SLICE_SECONDS * _gain(label, other)))
        yield from _times(label, [[cost.wall for cost in costs]], other)
        yield from _figures(f"{label}: CPU time", [[cost.cpu for cost in costs]], "s", None)
        yield from _figures(f"{label}: peak memory", [[c.megabytes for c in costs]], "MB", None)


def cold_probes(other: Path) -> Iterator[Figure]:
    """Of the position that takes the other checkout longest. Both read the same table."""
    path, label = bw.build_table(morris.GAME), f"cold probe {morris.GAME}"
    pythons = _pythons(other)

    def cold(python: str, position: str) -> tuple[float, float]:
        """The seconds, and the megabytes read from the disk."""
        evict(path)
        blocks = getrusage(RUSAGE_CHILDREN).ru_inblock
        probe = "probe", morris.GAME, position, "--tables", str(path.parent)
        wall = cost_of(python, "-I", "-m", "bw", *probe).wall
        return wall, (getrusage(RUSAGE_CHILDREN).ru_inblock - blocks) * BLOCK_BYTES / 1e6

    slowest = max(
        morris.positions(), key=lambda each: median(cold(pythons[1], each)[0] for _ in range(5))
    )
    times, sizes, floors = [], [], []
    for _ in range(COLD_ROUNDS):
        walls, megabytes = zip(*(cold(python, slowest) for python in pythons), strict=True)
        times.append(list(walls))
        sizes.append(list(megabytes))
        floors.append([cost_of(sys.executable, "-I", "-c", BARE_START).wall, walls[1]])
    yield from _times(label, times, other)
    yield from _figures(f"{label}: read", sizes, "MB", None)
    yield from _figures("a probe that only loads its libraries", floors, "s", None)


def _pythons(other: Path) -> tuple[str, str]:
    return sys.executable, str(other / ".venv" / "bin" / "python")


def _gain(label: str, other: Path) -> float:
    commit = run(["git", "-C", other, "rev-parse", "HEAD"], capture_output=True, text=True).stdout
    return GAINS.get(label, LEAST_RATIO) if commit.startswith(SLOW_RELEASE) else LEAST_RATIO


def _times(label: str, rounds: list[list[float]], other: Path) -> Iterator[Figure]:
    return _figures(label, rounds, "s", _gain(label, other))


def _by_turns(pythons: tuple[str, str], arguments: Sequence[str]) -> list[list[list[str]]]:
    """Both processes stay alive, so that one's turn follows the other's at once."""
    ours, theirs = (
        Popen([python, *arguments], stdin=PIPE, stdout=PIPE, text=True) for python in pythons
    )
    with ours, theirs:
        _warm_up, *turns = ([_turn(ours), _turn(theirs)] for _ in range(TURNS_EACH + 1))
    return turns


def _turn(process: Popen[str]) -> list[str]:
    assert process.stdin
    assert process.stdout
    print(file=process.stdin, flush=True)
    return process.stdout.readline().split()


def _figures(
    label: str, rounds: list[list[float]], unit: str, least: float | None
) -> Iterator[Figure]:
    yield Figure(f"{label}, ours", median(ours for ours, _ in rounds), unit)
    yield Figure(f"{label}, theirs", median(theirs for _, theirs in rounds), unit)
    # A shared core changes speed by half from one second to the next. The best time of each side
    # would tell only which met a quiet spell, so each round has a ratio of its own.
    ratio = median(theirs / ours for ours, theirs in rounds)
    yield Figure(f"{label}, theirs over ours", ratio, "times", at_least=least)
