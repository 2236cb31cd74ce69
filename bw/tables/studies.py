"""Counts that take a walk through a game: reachable positions, openings and zugzwangs.

Each gives a field of `bw stats --json`, or raises `TooLargeError` with its estimate.
"""

from collections import Counter
from itertools import product
from math import comb
from typing import Any, get_args

import numpy as np

from bw.batches.array_rules import Masks, States, list_moves, reflect
from bw.batches.batch import Batch, position_at
from bw.core.game import Game
from bw.core.position import Position
from bw.tables.arrays import PACKED_BATCH, look_up, probe_states, valued_moves
from bw.tables.filters import OUTCOMES, SIGNS, Phase, phase_of
from bw.tables.tablebase import SCAN_SIZE, Tablebase
from tablegen.board.symmetry import Symmetry, image_of, symmetries_of
from tablegen.errors import TooLargeError
from tablegen.index._index import Index
from tablegen.index.counting import count_classes
from tablegen.index.sectors import classes_per_block, sectors_of
from tablegen.machine.memory import allocate
from tablegen.progress import Progress, Reporter, silent
from tablegen.query import _scan
from tablegen.query._probe import NO_OUTCOME
from tablegen.solver.footprint import Footprint, format_duration, format_size, memory_limit
from tablegen.values import Outcome

# Seconds for each entry of a table, on one core.
REACH_TIME, ZUGZWANG_TIME, PACKED_ZUGZWANG_TIME = 8e-7, 4e-8, 1.5e-7
LINE_BYTES, LINE_TIME = 800, 5e-6
OPENING_MOVE_BYTES, OPENING_MOVE_TIME = 120, 5e-7


def count_reachable(game: Game, force: bool = False, report: Reporter = silent) -> dict[str, Any]:
    """The positions, each a board and a side to move, that legal moves lead to from the start."""
    rules, symmetries = game.rules, _symmetries_of_start(game)
    sectors = sectors_of(rules, split=False)
    boards = sum(comb(rules.squares, sector.on_board) * sector.slots for sector in sectors)
    entries = sum(count_classes(symmetries, sector.on_board) * sector.slots for sector in sectors)
    require(
        f"counting the reachable positions of {game.name}", entries * REACH_TIME, entries, force
    )

    index = Index(rules, symmetries=symmetries)
    marks = allocate(index.entries())
    _scan.mark_start(index, marks, *Position.start(game).state)
    counts: Counter[str] = Counter()
    too_few: list[Masks] = []  # states and their turns: these have no entry to mark
    # A move leads to a later stage or, once the hands are empty, stays in the same one.
    for stage in sorted({sector[:2] for sector in index.sectors}, reverse=True):
        (in_hand, on_board), before = stage, -1
        numbers = [number for number, sector in enumerate(index.sectors) if sector[:2] == stage]
        classes, step = index.classes(on_board), classes_per_block(index.sectors[numbers[0]])
        while before < counts.total():
            before = counts.total()
            for number, start in product(numbers, range(0, classes, step)):
                block = number, start, min(start + step, classes)
                ended: list[tuple[int, int, int, int]] = []
                counts[phase_of(in_hand)] += _scan.expand_marked(
                    game.board, index, *block, marks, ended
                )
                too_few.append(np.array(ended, np.uint64).reshape(-1, 4))
                report(Progress("counting positions", counts.total() / (2 * boards)))
    rows = np.concatenate(too_few)
    for turn in (1, 2):
        least, _, images = reflect(rules, States.from_rows(rows[rows[:, 3] & turn > 0]), symmetries)
        distinct = least.distinct_rows()
        counts["placement"] += int(images[distinct][least.in_hand[distinct] > 0].sum())
        counts["movement"] += int(images[distinct][least.in_hand[distinct] == 0].sum())
    return {"positions": counts.total(), **{phase: counts[phase] for phase in get_args(Phase)}}


def _symmetries_of_start(game: Game) -> tuple[Symmetry, ...]:
    """A position can be reached if its image under one of these can."""
    masks = game.rules.forbidden_openings, *game.rules.start
    return tuple(
        each
        for each in symmetries_of(game.rules)
        if all(image_of(mask, each) == mask for mask in masks)
    )


def list_openings(tablebase: Tablebase, depth: int, force: bool = False) -> dict[str, Any]:
    """The positions after each ply, less mirror images, and one line to each of the last.

    Values are for the first player, and count the plies from the position.
    """
    game, start = tablebase.game, Position.start(tablebase.game)
    tablebase.probe(start)
    states, lines = Batch.of(game, [start]).states, np.zeros((1, 0), np.int16)
    plies: list[dict[str, int]] = []
    outcome, distance = probe_states(tablebase, states)
    for ply in range(1, depth + 1):
        moves = sum(len(each.actions) for each in list_moves(game, states))
        if not moves:
            break
        cost = moves * OPENING_MOVE_TIME, moves * (OPENING_MOVE_BYTES + 2 * ply)
        require(f"listing the {moves:,} moves of ply {ply} of {game.name}", *cost, force)
        listed, values = zip(*valued_moves(tablebase, states), strict=True)
        children = States.joined(each.children for each in listed)
        rows = reflect(game.rules, children).least.distinct_rows()
        parents = np.concatenate([each.parents for each in listed])[rows]
        actions = np.concatenate([each.actions for each in listed])[rows]
        states, lines = children.take(rows), np.column_stack([lines[parents], actions])
        outcome, distance = (np.concatenate(column)[rows] for column in zip(*values, strict=True))
        outcome, distance = outcome * (1 if ply % 2 else -1), distance - (outcome != 0)
        counts = {name: int(np.sum(outcome == sign)) for sign, name in OUTCOMES.items()}
        plies.append({"ply": ply, "positions": states.size, **counts})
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
    table = tablebase.table
    each = ZUGZWANG_TIME if table.prober.keeps_all else PACKED_ZUGZWANG_TIME
    seconds = each * table.index.entries(movement_only=True)
    require(f"counting the zugzwangs of {tablebase.game.name}", seconds, 0, force)


def count_zugzwangs(
    tablebase: Tablebase, force: bool = False, report: Reporter = silent
) -> list[dict[str, Any]]:
    """The boards of the movement phase whose side to move would get a better outcome by passing."""
    game, table = tablebase.game, tablebase.table
    afford_zugzwangs(tablebase, force)
    entries = table.index.entries(movement_only=True)
    kinds: list[dict[str, Any]] = [
        {"outcome": outcome, "after_pass": better, "boards": 0, "position": None}
        for outcome, better in (("loss", "win"), ("loss", "draw"), ("draw", "win"))
    ]
    done, size = 0, SCAN_SIZE if table.prober.keeps_all else PACKED_BATCH
    for batch, values in tablebase.scan(phase="movement", finished=False, mirrors=False, size=size):
        done += len(batch)
        may_gain = values.outcome < 1
        states, outcome = batch.states.take(may_gain), values.outcome[may_gain]
        reply = look_up(table, States(states.others, states.movers, states.in_hand)).outcome
        rows = np.flatnonzero((reply != NO_OUTCOME) & (-reply > outcome))
        for kind in kinds:
            is_kind = outcome[rows] == SIGNS[Outcome(kind["outcome"])]
            is_kind &= -reply[rows] == SIGNS[Outcome(kind["after_pass"])]
            if (found := states.take(rows[is_kind])).size:
                kind["boards"] += int(reflect(game.rules, found).images.sum())
                kind["position"] = kind["position"] or str(position_at(game, found, 0))
        report(Progress("counting zugzwangs", done / entries))
    return kinds


def require(job: str, seconds: float, memory: int, force: bool, way_out: str = "") -> None:
    """Refuse a job that cannot be done, or that is long or large and has not been forced."""
    needs = f"{job} would take about {format_duration(seconds)}"
    needs += f" and {format_size(memory)} of memory" * bool(memory)
    if memory > memory_limit():
        limit = f"this machine has {format_size(memory_limit())}"
        raise TooLargeError(f"{needs}, and {limit}" + f"; give {way_out}" * bool(way_out))
    if Footprint(memory, 0, seconds).is_high and not force:
        raise TooLargeError(f"{needs}; {f'give {way_out}, or ' * bool(way_out)}add --force")
