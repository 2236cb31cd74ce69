"""Counts that take a walk through a game: reachable positions, openings and zugzwangs.

Each gives a field of `bw stats --json`, or raises `TooLargeError` with its estimate.
"""

from collections import Counter
from itertools import product
from math import comb
from typing import TypedDict

import numpy as np

from bw.batches.array_rules import Masks, States, list_moves, reflect
from bw.batches.batch import Batch, position_at
from bw.core.game import Game
from bw.core.position import Position
from bw.tables.arrays import PACKED_BATCH, look_up, valued_moves
from bw.tables.filters import OUTCOMES
from bw.tables.reports import ValueFields
from bw.tables.tablebase import SCAN_SIZE, Tablebase
from tablegen.board.symmetry import Symmetry, symmetries_keeping
from tablegen.errors import TooLargeError
from tablegen.index import _scan
from tablegen.index._index import Index
from tablegen.index.counting import count_classes
from tablegen.index.graph import groups
from tablegen.index.sectors import PLAIN, Phase, all_sectors, movement_sectors, sections_of
from tablegen.machine.memory import allocate
from tablegen.progress import Progress, Reporter, silent
from tablegen.solver.footprint import Footprint, format_duration, format_size, memory_limit
from tablegen.values import NO_OUTCOME, Outcome

# Seconds for each entry of a table, on one core.
REACH_TIME, ZUGZWANG_TIME, PACKED_ZUGZWANG_TIME = 8e-7, 4e-8, 1.5e-7
LINE_BYTES, LINE_TIME = 800, 5e-6
OPENING_MOVE_BYTES, OPENING_MOVE_TIME = 120, 5e-7


class Reachable(TypedDict):
    positions: int
    placement: int
    movement: int


class PlyCounts(TypedDict):
    ply: int
    positions: int
    win: int
    draw: int
    loss: int


class Line(ValueFields):
    moves: list[str]


class Openings(TypedDict):
    plies: list[PlyCounts]
    lines: list[Line]


class Zugzwangs(TypedDict):
    outcome: str
    after_pass: str
    boards: int
    position: str | None


def count_reachable(game: Game, force: bool = False, report: Reporter = silent) -> Reachable:
    """The positions, each a board and a side to move, that legal moves lead to from the start."""
    rules, symmetries = game.rules, _symmetries_of_start(game)
    sections = sections_of(rules, PLAIN)
    boards = sum(comb(rules.squares, each.on_board) * each.slots for each in sections)
    entries = sum(count_classes(symmetries, each.on_board) * each.slots for each in sections)
    job = f"counting the reachable positions of {game.name}"
    require(job, entries * REACH_TIME, entries, force)

    index = Index(rules, symmetries=symmetries)
    marks = allocate(entries)
    _scan.mark_start(index, marks, rules.first_state)
    counts: Counter[Phase] = Counter()
    too_few: list[Masks] = []  # states and their turns: these have no entry to mark
    # From the start of the game on, mark what follows in each group until nothing is new.
    for group in reversed(groups(rules, all_sectors(rules))):
        numbers, classes, before = index.numbers_of(group), index.classes(group[0].on_board), -1
        step = sections[numbers[0]].classes_per_block
        while before < counts.total():
            before = counts.total()
            for number, start in product(numbers, range(0, classes, step)):
                block = number, start, min(start + step, classes)
                positions, ended = _scan.expand_marked(game.board, index, *block, marks)
                counts[group[0].phase] += positions
                too_few.append(np.array(ended, np.uint64).reshape(-1, 5))
                report(Progress("counting positions", counts.total() / (2 * boards)))
    rows = np.concatenate(too_few)
    for turn in (1, 2):
        states = States.from_rows(rows[rows[:, 4] & turn > 0, :4])
        least, _, images = reflect(rules, states, symmetries)
        distinct = least.distinct_rows()
        is_placing = least.in_hand[distinct] > 0
        counts["placement"] += int(images[distinct][is_placing].sum())
        counts["movement"] += int(images[distinct][~is_placing].sum())
    return Reachable(
        positions=counts.total(), placement=counts["placement"], movement=counts["movement"]
    )


def _symmetries_of_start(game: Game) -> tuple[Symmetry, ...]:
    """A position can be reached if its image under one of these can."""
    return symmetries_keeping(game.rules, game.rules.forbidden_openings, *game.rules.start)


def list_openings(tablebase: Tablebase, depth: int, force: bool = False) -> Openings:
    """The positions after each ply, less mirror images, and one line to each of the last.

    Values are for the first player, and count the plies from the position.
    """
    game, start = tablebase.game, Position.start(tablebase.game)
    tablebase.probe(start)
    states, lines = Batch.of(game, [start]).states, np.zeros((1, 0), np.int16)
    plies: list[PlyCounts] = []
    outcome, distance = look_up(tablebase.table, states)
    for ply in range(1, depth + 1):
        moves = sum(len(each.actions) for each in list_moves(game.rules, states))
        if not moves:
            break
        cost = moves * OPENING_MOVE_TIME, moves * (OPENING_MOVE_BYTES + 2 * ply)
        require(f"listing the {moves:,} moves of ply {ply} of {game.name}", *cost, force)
        listed, values = zip(*valued_moves(tablebase.table, states), strict=True)
        children = States.joined(each.children for each in listed)
        rows = reflect(game.rules, children).least.distinct_rows()
        parents = np.concatenate([each.parents for each in listed])[rows]
        actions = np.concatenate([each.actions for each in listed])[rows]
        states, lines = children.take(rows), np.column_stack([lines[parents], actions])
        outcome, distance = (np.concatenate(column)[rows] for column in zip(*values, strict=True))
        outcome, distance = outcome * (1 if ply % 2 else -1), distance - (outcome != 0)
        win, draw, loss = (int(np.sum(outcome == each.sign)) for each in Outcome)
        plies.append(PlyCounts(ply=ply, positions=states.size, win=win, draw=draw, loss=loss))
    cost = states.size * LINE_TIME, states.size * LINE_BYTES
    require(f"listing {states.size:,} openings of {game.name}", *cost, force)
    texts = np.array([move.text for move in game.actions], object)
    valued = zip(texts[lines].tolist(), outcome.tolist(), distance.tolist(), strict=True)
    return {
        "plies": plies,
        "lines": [
            {"moves": line, "outcome": OUTCOMES[sign], "plies": left if sign else None}
            for line, sign, left in valued
        ],
    }


def afford_zugzwangs(tablebase: Tablebase, force: bool) -> None:
    each = ZUGZWANG_TIME if tablebase.table.prober.keeps_all else PACKED_ZUGZWANG_TIME
    seconds = each * _movement_entries(tablebase)
    require(f"counting the zugzwangs of {tablebase.game.name}", seconds, 0, force)


def count_zugzwangs(
    tablebase: Tablebase, force: bool = False, report: Reporter = silent
) -> list[Zugzwangs]:
    """The boards of the movement phase whose side to move would get a better outcome by passing."""
    game, table = tablebase.game, tablebase.table
    afford_zugzwangs(tablebase, force)
    entries = _movement_entries(tablebase)
    kinds: list[Zugzwangs] = [
        {"outcome": outcome, "after_pass": better, "boards": 0, "position": None}
        for outcome, better in (("loss", "win"), ("loss", "draw"), ("draw", "win"))
    ]
    done, size = 0, SCAN_SIZE if table.prober.keeps_all else PACKED_BATCH
    for batch, values in tablebase.scan(phase="movement", finished=False, mirrors=False, size=size):
        done += len(batch)
        may_gain = values.outcome < 1
        states, outcome = batch.states.take(may_gain), values.outcome[may_gain]
        reply = look_up(table, states._replace(movers=states.others, others=states.movers)).outcome
        rows = np.flatnonzero((reply != NO_OUTCOME) & (-reply > outcome))
        for kind in kinds:
            is_kind = outcome[rows] == Outcome(kind["outcome"]).sign
            is_kind &= -reply[rows] == Outcome(kind["after_pass"]).sign
            if (found := states.take(rows[is_kind])).size:
                kind["boards"] += int(reflect(game.rules, found).images.sum())
                kind["position"] = kind["position"] or str(position_at(game, found, 0))
        report(Progress("counting zugzwangs", done / entries))
    return kinds


def _movement_entries(tablebase: Tablebase) -> int:
    table = tablebase.table
    return table.index.entries(movement_sectors(table.rules) & table.file.coverage)


def require(job: str, seconds: float, memory: int, force: bool, way_out: str = "") -> None:
    """Refuse a job that cannot be done, or that is long or large and has not been forced."""
    needs = f"{job} would take about {format_duration(seconds)}"
    needs += f" and {format_size(memory)} of memory" * bool(memory)
    if memory > memory_limit():
        limit = f"this machine has {format_size(memory_limit())}"
        raise TooLargeError(f"{needs}, and {limit}" + f"; give {way_out}" * bool(way_out))
    if Footprint(memory, 0, seconds).is_high and not force:
        raise TooLargeError(f"{needs}; {f'give {way_out}, or ' * bool(way_out)}add --force")
