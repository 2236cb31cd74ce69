"""Times the computer's moves, and its search."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import bw
from benchmarks.cost import BW, Cost, cost_of, evict, median_of
from benchmarks.figure import Figure
from bw.engine.search import Searcher, SearchOptions
from bw.referee.lineup import find_player
from bw.referee.match import Match
from bw.referee.player import Clock
from tablegen.machine.parallel import available_cores

GAMES = ("black-white", "teeko")
RUNS = 11
SEARCHED_POSITIONS, SEARCH_DEPTH = 50, 8
BUSY_PROCESSES_PER_CORE = 3


def measure() -> Iterator[Figure]:
    for game in GAMES:
        bw.build_table(game)
        with bw.open_tablebase(game) as tablebase:
            rate = _search_rate(tablebase) / 1e6
            yield Figure(f"{game}: heuristic search", rate, "M nodes/s", at_least=10)
            slowest = _slowest_reply(tablebase)
            yield Figure(f"{game}: slowest reply with a table", slowest, "s", at_most=0.3)

    first = median_of(_first_move("teeko") for _ in range(RUNS))
    yield Figure("teeko: engine, from start to first move and exit", first.wall, "s", at_most=0.2)

    evict(bw.build_table("black-white"))
    with ExitStack() as stack:
        for _ in range(BUSY_PROCESSES_PER_CORE * available_cores()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(busy.kill)
        for label, options in (("cold table", []), ("no table", ["--no-table", "--depth=30"])):
            cost = _first_move("black-white", *options)
            yield Figure(f"black-white: first move, busy machine, {label}", cost.wall, "s", 7)


def _search_rate(tablebase: bw.Tablebase) -> float:
    positions = tablebase.sample(SEARCHED_POSITIONS, outcome="draw", phase="movement", seed=1)
    searcher = Searcher(tablebase.game, SearchOptions(depth=SEARCH_DEPTH))
    rates = []
    for _ in range(RUNS):
        started = time.perf_counter()
        nodes = sum(searcher.search(position).nodes for position in positions)
        rates.append(nodes / (time.perf_counter() - started))
    return max(rates)


def _slowest_reply(tablebase: bw.Tablebase) -> float:
    """Against itself, which makes it look hardest for traps."""
    player = find_player("perfect", tablebase.game, lambda: tablebase)
    match = Match(tablebase, (player, player), Clock(), ply_cap=120)
    seats = [seat for number in (1, 2) for seat in match.play(number).seats]
    return max(each.wall for seat in seats for each in seat.times)


def _first_move(game: str, *options: str) -> Cost:
    return cost_of(*BW, "engine", game, *options, stdin=f"{bw.Position.start(game)}\n")
