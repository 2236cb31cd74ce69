"""Builds a table with a clock on each pass of the solver, and counts the bytes that it must move.

A pass is a call of `Workers.run_between`. The bytes are the least that its design allows: each
buffer that it needs is read or written once. Time outside every shared pass is serial.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple
from unittest.mock import patch

import bw
from benchmarks.cost import Cost, cost_of_call
from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.index.counting import estimate_edges
from tablegen.machine.parallel import Workers, available_cores
from tablegen.solver.footprint import EDGE_BYTES, PACKED_SHARE

LINE, CHILD_BYTES, LISTED_BYTES = 64, 4, 4
NAMES = {
    "Graph.count_edges": "listing edges",
    "Graph.link": "listing edges",
    "Solver.advance": "sliced waves",
    "Tail.advance_some": "listed waves",
    "Placer.solve": "placement",
    "find_removals": "best removal",
    "Half.seed": "seeding",
    "Half.advance": "waves",
    "Sweeps.merits": "reading back",
    "_bundle": "compression",
    "tally": "compression",
}


class Phases(NamedTuple):
    seconds: dict[str, float]
    moved: dict[str, float]
    serial_share: float  # of the time that one thread would take


def build(game: str, *tables: str) -> tuple[Cost, Phases]:
    """In a process of its own."""
    cost, (seconds, moved, shared) = cost_of_call(timed_build, game, *tables)
    serial = cost.wall - shared
    return cost, Phases(seconds, moved, serial / (serial + shared * available_cores()))


def timed_build(game: str, *tables: str) -> tuple[dict[str, float], dict[str, float], float]:
    rules, run = bw.load_game(game).rules, Workers.run_between
    seconds = defaultdict[str, float](float)
    sweeps: list[tuple[bool, int]] = []  # whether it follows every edge, or the positions listed
    shared = 0.0

    def timed(workers: Workers, work: Callable[..., Any], cuts: list[int]) -> Any:
        nonlocal shared
        started, results = time.perf_counter(), run(workers, work, cuts)
        spent = time.perf_counter() - started
        name = NAMES.get(getattr(work, "func", work).__qualname__.split(".<")[0], "")
        seconds[name] += spent
        shared += spent * (len(results) > 1)
        if name == "sliced waves":
            source, _, losing, _ = work.args  # type: ignore[attr-defined]
            sweeps.append((source.is_full or (losing and source.is_dense), 0))
        elif name == "listed waves":
            sweeps.append((False, cuts[-1]))
        return results

    with patch.object(Workers, "run_between", timed):
        bw.build_table(game, *tables, force=True)
    with bw.open_tablebase(game, *tables) as tablebase:
        moved = _least_bytes(rules, tablebase.table.index, sweeps)
    return seconds, moved, shared


def _least_bytes(rules: Rules, index: Index, sweeps: list[tuple[bool, int]]) -> dict[str, float]:
    entries: Counter[bool] = Counter()
    for number, section in enumerate(index.sections):
        entries[section.sectors[0].is_placing] += len(index.span(number))
    moving, placing, whole = entries[False], entries[True], entries.total()
    if rules.needs_sectors:
        return {
            "best removal": 2 * whole,  # the merits, and the removals
            "seeding": 2 * moving,  # the removals, and the counts
            "waves": (2 * LISTED_BYTES + 2) * moving,  # each is decided, listed and taken back
            "placement": 3 * placing,  # the merits, the removals and the values
            "reading back": (1 + PACKED_SHARE) * whole,
            "compression": (1 + PACKED_SHARE) * whole,
        }
    edges, classes = estimate_edges(rules, rules.full), index.classes(rules.full)
    planes = 3 * classes * max(2**rules.full // 8, 32)  # the children's, undecided, and decided
    sliced = [follows_all for follows_all, listed in sweeps if not listed]
    return {
        "listing edges": EDGE_BYTES * edges,
        "sliced waves": sum(
            EDGE_BYTES * edges + planes if follows_all else CHILD_BYTES * edges
            for follows_all in sliced
        ),
        # A line for each parent of a listed position. The mover has half the class's edges.
        "listed waves": sum(listed for _, listed in sweeps) * edges / classes / 2 * LINE,
        "placement": 2 * placing + moving,
    }
