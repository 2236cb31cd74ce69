"""The numpy side of `Tablebase`: the values of positions and moves, by the million."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_input import Columns, read_columns, with_hands
from bw.batches.array_rules import (
    LISTED_MOVES,
    MoveList,
    Rows,
    States,
    action_table,
    list_moves,
    results,
)
from bw.batches.batch import Batch, position_at, raise_for_row, states_of
from bw.core.game import Game
from bw.core.position import Position
from tablegen.errors import InputError
from tablegen.machine.parallel import Workers
from tablegen.query._moves import MoveSheet
from tablegen.query._probe import Prober
from tablegen.query.table import Table
from tablegen.values import NO_OUTCOME

PLAIN_BATCH = 1 << 14  # what is worked out for it stays in the cache
SHARED_BATCH = 1 << 20  # or more positions are looked up on every core
PACKED_BATCH = 1 << 22  # read in order, so that a chunk is unpacked once for all of it
SHARED_CELLS = 1 << 17  # of `moves_many`; fewer are not worth waking a thread for
LEAST_SHARE = 256  # probes of a packed table; fewer are not worth waking a thread for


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


def entries_of(table: Table, columns: Columns) -> Rows:
    """Where each position's byte is. It is negative if there is none."""
    entries = np.empty(len(columns[0]), np.int64)
    table.prober.locate(columns, entries)
    return entries


def look_up(table: Table, columns: Columns) -> Values:
    """The outcome is NO_OUTCOME where a position is invalid or is not covered."""
    size, is_cached = len(columns[0]), table.prober.keeps_all
    outcome, plies = np.empty(size, np.int8), np.empty(size, np.int16)

    def fill(start: int, stop: int) -> None:
        part = slice(start, stop)
        entries = entries_of(table, _part_of(columns, part))
        if is_cached:
            table.prober.read(entries, table.encoding, outcome[part], plies[part])
        else:
            order = np.argsort(entries)
            outcome[part][order], plies[part][order] = _read_in_order(table, entries[order])

    with Workers(None if is_cached and size >= SHARED_BATCH else 1) as workers:
        workers.run(fill, size, PLAIN_BATCH if is_cached else PACKED_BATCH)
    return Values(outcome, plies)


def _part_of(columns: Columns, part: slice) -> Columns:
    return cast(Columns, tuple(each if each is None else each[part] for each in columns))


def _read_in_order(table: Table, entries: Rows) -> Values:
    """The entries ascend, so each thread need hold only the chunk that it is reading."""
    outcome, plies = np.empty(len(entries), np.int8), np.empty(len(entries), np.int16)

    def read(start: int, stop: int) -> None:
        prober, part = Prober(table.file, table.prober.board, 1), slice(start, stop)
        prober.read(entries[part], table.encoding, outcome[part], plies[part])

    with Workers() as workers:
        workers.run(read, len(entries), max(len(entries) // (8 * workers.threads), LEAST_SHARE))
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
    def require_all_values() -> None:
        require_values(game, columns, look_up(table, columns), probe)

    # Probing the positions themselves is slow, so it is done only if one may have no value.
    if not (table.is_whole and table.prober.keeps_all) or game.rules.can_uncover:
        require_all_values()
    shape = len(columns[0]), len(game.actions)
    cells = np.zeros(shape, np.uint8), np.empty(shape, np.int8), np.empty(shape, np.int16)
    sheet = MoveSheet(table.prober, table.encoding, action_table(game.rules), *cells)
    if table.prober.keeps_all and not table.file.header.longest:
        fill = partial(sheet.look_up, columns)
        with Workers() as workers:
            if not all(workers.run_tapering(fill, shape[0], SHARED_CELLS // shape[1] + 1)):
                require_all_values()
    else:
        for (rows, parents, actions, _), values in valued_moves(table, with_hands(game, columns)):
            sheet.spread(rows.start, rows.stop, parents, actions, *values)
    return MoveValues(cells[0].view(np.bool_), *cells[1:])
