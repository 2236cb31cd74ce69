"""The numpy side of `Tablebase`: the values of positions and moves, by the million."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_input import Columns, read_columns, with_hands
from bw.batches.array_rules import LISTED_MOVES, MoveList, States, list_moves, results
from bw.batches.batch import Batch, position_at, raise_for_row, states_of
from bw.core.game import Game
from bw.core.position import Position
from tablegen.errors import InputError
from tablegen.machine.parallel import Workers
from tablegen.query import _batch
from tablegen.query.table import Table
from tablegen.values import NO_OUTCOME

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


def require_values(
    game: Game, columns: Columns, values: Values, probe: Callable[[Position], object]
) -> Values:
    """Raises what `probe` does for the first position with no value."""
    if values.outcome.size and values.outcome[row := int(values.outcome.argmin())] == NO_OUTCOME:
        raise_for_row(row, lambda: probe(position_at(game, with_hands(game, columns), row)))
    return values


def look_up(table: Table, columns: Columns) -> Values:
    """The outcome is NO_OUTCOME where a position is invalid or is not covered."""
    prober, size = table.prober.private(), len(columns[0])
    outcome, plies = np.empty(size, np.int8), np.empty(size, np.int16)

    def fill(start: int, stop: int) -> None:
        part, entries = slice(start, stop), np.empty(stop - start, np.int64)
        prober.locate([each if each is None else each[part] for each in columns], entries)
        if prober.keeps_all:
            prober.read(entries, table.encoding, outcome[part], plies[part])
        else:
            order = np.argsort(entries)
            found = np.empty_like(outcome[part]), np.empty_like(plies[part])
            prober.read(entries[order], table.encoding, *found)
            outcome[part][order], plies[part][order] = found

    with Workers(None if prober.keeps_all and size >= SHARED_BATCH else 1) as workers:
        workers.run(fill, size, PLAIN_BATCH if prober.keeps_all else PACKED_BATCH)
    return Values(outcome, plies)


def valued_moves(table: Table, states: States) -> Iterator[tuple[MoveList, Values]]:
    """The moves of positions that the table covers, and their values to the side to move."""
    room = LISTED_MOVES if table.prober.keeps_all else PACKED_BATCH
    for moves in list_moves(table.rules, states, room):
        outcome, plies = look_up(table, moves.children)
        if table.rules.can_uncover:  # a move that uncovers a shape leaves a board with no value
            ended = np.flatnonzero(outcome == NO_OUTCOME)
            outcome[ended] = results(table.rules, moves.children.take(ended))
            plies[ended] = 0
        yield moves, Values(-outcome, plies + (outcome != 0))


def move_arrays(
    game: Game, table: Table, columns: Columns, probe: Callable[[Position], object]
) -> MoveValues:
    states = with_hands(game, columns)
    # Probing the positions themselves is slow, so it is done only if one may have no value.
    may_lack_values = not table.is_whole or game.rules.can_uncover
    if may_lack_values or _batch.first_invalid(game.board, states) is not None:
        require_values(game, states, look_up(table, states), probe)
    shape = states.size, len(game.actions)
    legal = np.empty(shape, np.uint8)
    outcome, plies = np.empty(shape, np.int8), np.empty(shape, np.int16)
    for (rows, parents, actions, _), values in valued_moves(table, states):
        _batch.spread(parents, actions, *values, rows.start, rows.stop, legal, outcome, plies)
    return MoveValues(legal.view(np.bool_), outcome, plies)
