"""Builds Lasker Morris or Morabaraba anew, in the usual place, and holds it to what it promised."""

import heapq
import re
import time
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import bw
from benchmarks.cost import Cost, cold_cost_of, cost_of_call
from benchmarks.figure import Figure
from bw.tables.locations import ensure_table, table_path
from tablegen.board.rules import Rules
from tablegen.index.graph import Group, groups, successors_of_any
from tablegen.index.sectors import Sector, all_sectors
from tablegen.progress import Progress
from tablegen.solver.footprint import estimate
from tablegen.storage.names import unfinished_path

WITHIN_A_THIRD = {"at_least": 0.67, "at_most": 1.33}
JUDGED_UNTIL = 300  # seconds before the end; after that, the time left is rounded too coarsely
CLUSTERS = 8, 64
POSITIONS = 6

# As each group begins: the seconds that have passed, and those that are said to be left.
Log = list[tuple[float, float]]


def measure(name: str) -> Iterator[Figure]:
    game = bw.load_game(name)
    path = table_path(game)
    if path.exists() or unfinished_path(path).exists():
        raise ChildProcessError(f"{path} is built or begun: remove it, to time the whole build")
    cost, log = cost_of_call(logged_build, name)
    yield from _costs(game.rules, cost, path.stat().st_size, log)
    seconds = [later - earlier for (earlier, _), (later, _) in pairwise(log)]
    for workers in CLUSTERS:
        speed_up = sum(seconds) / _time_on(workers, game.rules, seconds)
        yield Figure(f"speed-up that the graph allows on {workers} workers", speed_up)
    yield from _answers(name, path)


def logged_build(name: str) -> Log:
    log: dict[str, tuple[float, float]] = {}
    started = time.monotonic()

    def report(progress: Progress) -> None:
        if said := re.fullmatch(
            r"(sector \d+) of \d+, (\d+) (s|minutes|hours) left", progress.detail
        ):
            left = int(said[2]) * {"s": 1, "minutes": 60, "hours": 3600}[said[3]]
            log.setdefault(said[1], (time.monotonic() - started, left))
        elif progress.stage == "writing":
            log["end"] = time.monotonic() - started, 0

    ensure_table(bw.load_game(name), report=report)
    return [*log.values()]


def _costs(rules: Rules, cost: Cost, size: int, log: Log) -> Iterator[Figure]:
    promised = estimate(rules)
    yield Figure("build, wall time", cost.wall / 60, "minutes", at_most=90)
    yield Figure("build, CPU time", cost.cpu / 60, "minutes")
    yield Figure("build, peak memory", cost.megabytes, "MB", at_most=8000)
    yield Figure("table", size / 1e6, "MB", at_most=55_000)
    ratios = {
        "estimated time": promised.seconds / cost.wall,
        "estimated memory": promised.memory / 1e6 / cost.megabytes,
        "estimated disk": promised.disk / size,
    }
    errors = [left / (cost.wall - spent) for spent, left in log if cost.wall - spent > JUDGED_UNTIL]
    ratios |= {"time left, at its lowest": min(errors), "time left, at its highest": max(errors)}
    for label, ratio in ratios.items():
        yield Figure(f"{label}, over the truth", ratio, "", **WITHIN_A_THIRD)


def _time_on(workers: int, rules: Rules, seconds: list[float]) -> float:
    """If a free worker always takes the first group that is ready, and passing files is free."""
    waiting = {
        group: (time_taken, successors_of_any(rules, group) - {*group})
        for group, time_taken in zip(groups(rules, all_sectors(rules)), seconds, strict=True)
    }
    now, solved, running = 0.0, set[Sector](), list[tuple[float, Group]]()
    while waiting or running:
        ready = [group for group, (_, needs) in waiting.items() if needs <= solved]
        for group in ready[: workers - len(running)]:
            heapq.heappush(running, (now + waiting.pop(group)[0], group))
        now, group = heapq.heappop(running)
        solved.update(group)
    return now


def _answers(name: str, path: Path) -> Iterator[Figure]:
    cold = partial(cold_cost_of, path)
    with bw.open_tablebase(name) as tablebase:
        drawn = tablebase.sample(POSITIONS, outcome="draw", seed=1)
        positions = [*map(str, [bw.Position.start(name), *drawn])]
    probes = [cold("probe", name, position).wall for position in positions]
    yield Figure("slowest cold bw probe", max(probes), "s", at_most=0.5)
    moves = [cold("engine", name, stdin=position).wall for position in positions]
    yield Figure("slowest move with a cold table", max(moves), "s", at_most=7)
    yield Figure("cold bw stats", cold("stats", name).wall, "s")
