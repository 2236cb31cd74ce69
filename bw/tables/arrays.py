"""The numpy side of `Tablebase`: the values of positions and moves, by the million."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_input import Columns, read_columns, with_hands
from bw.batches.array_rules import LISTED_MOVES, MoveList, States, list_moves
from bw.batches.batch import Batch, position_at, raise_for_row, states_of
from bw.core.game import Game
from tablegen.errors import InputError
from tablegen.machine.parallel import Workers
from tablegen.query import _batch
from tablegen.query._probe import NO_OUTCOME
from tablegen.query.table import Table

if TYPE_CHECKING:
    from bw.tables.tablebase import Tablebase

PLAIN_BATCH = 1 << 14  # what is worked out for it stays in the cache
SHARED_BATCH = 1 << 20  # or more positions are looked up on every core
PACKED_BATCH = 1 << 22  # read in order, so that a chunk is unpacked once for all of it


class Values(NamedTuple):
    """`outcome` is 1, 0 or -1 for a win, draw or loss, and `plies` is -1 for a draw."""

    outcome: NDArray[np.int8]
    plies: NDArray[np.int16]


class MoveValues(NamedTuple):
    """Each is N x actions. An illegal action has the `outcome` NO_OUTCOME, and `plies` of -1."""

    legal: NDArray[np.bool_]
    outcome: NDArray[np.int8]
    plies: NDArray[np.int16]


def given_columns(
    game: Game,
    first: Batch | ArrayLike,
    second: ArrayLike | None,
    in_hand: ArrayLike | None,
    strict: bool = True,
) -> Columns:
    if not isinstance(first, Batch):
        return read_columns(game, first, second, in_hand, strict)
    if second is not None or in_hand is not None:
        raise InputError("a Batch has its own masks and hands: pass it alone")
    return states_of(game, first)


def probe_states(tablebase: "Tablebase", columns: Columns) -> Values:
    """Raises what `probe` does for the first position with no value."""
    game, values = tablebase.game, look_up(tablebase.table, columns)
    if values.outcome.size and values.outcome[row := int(values.outcome.argmin())] == NO_OUTCOME:
        states = with_hands(game, columns)
        raise_for_row(row, lambda: tablebase.probe(position_at(game, states, row)))
    return values


def look_up(table: Table, columns: Columns) -> Values:
    """The outcome is NO_OUTCOME where a position is invalid or is not covered."""
    prober, scores = table.prober.private(), table.encoding.scores
    movers, others, in_hand = columns
    size = len(movers)
    outcome, plies = np.empty(size, np.int8), np.empty(size, np.int16)

    def fill(start: int, stop: int) -> None:
        part, entries = slice(start, stop), np.empty(stop - start, np.int64)
        hands = None if in_hand is None else in_hand[part]
        prober.locate(movers[part], others[part], hands, entries)
        if prober.keeps_all:
            prober.read(entries, scores, outcome[part], plies[part])
        else:
            order = np.argsort(entries)
            found = np.empty_like(outcome[part]), np.empty_like(plies[part])
            prober.read(entries[order], scores, *found)
            outcome[part][order], plies[part][order] = found

    with Workers(None if prober.keeps_all and size >= SHARED_BATCH else 1) as workers:
        workers.run(fill, size, PLAIN_BATCH if prober.keeps_all else PACKED_BATCH)
    return Values(outcome, plies)


def valued_moves(tablebase: "Tablebase", states: States) -> Iterator[tuple[MoveList, Values]]:
    """The moves of positions that the table covers, and their values to the side to move."""
    game, table = tablebase.game, tablebase.table
    for moves in list_moves(game, states, LISTED_MOVES if table.prober.keeps_all else PACKED_BATCH):
        outcome, plies = look_up(table, moves.children)
        if game.rules.can_uncover:  # a move that uncovers a shape leaves a board with no value
            ended = np.flatnonzero(outcome == NO_OUTCOME)
            outcome[ended] = Batch.trusting(game, moves.children.take(ended)).results()
            plies[ended] = 0
        yield moves, Values(-outcome, plies + (outcome != 0))


def move_arrays(tablebase: "Tablebase", columns: Columns) -> MoveValues:
    game, states = tablebase.game, with_hands(tablebase.game, columns)
    # Probing the positions themselves is slow, and otherwise finds no fault.
    may_lack_values = tablebase.movement_only or game.rules.can_uncover
    if may_lack_values or _batch.first_invalid(game.board, *states) is not None:
        probe_states(tablebase, states)
    shape = states.size, len(game.actions)
    legal = np.empty(shape, np.uint8)
    outcome, plies = np.empty(shape, np.int8), np.empty(shape, np.int16)
    for (rows, parents, actions, _), values in valued_moves(tablebase, states):
        _batch.spread(parents, actions, *values, rows.start, rows.stop, legal, outcome, plies)
    return MoveValues(legal.view(np.bool_), outcome, plies)
