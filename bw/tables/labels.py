"""Positions with all that a table says of them, in a form that can be shuffled and set aside."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bw.batches.array_input import Columns, with_hands
from bw.batches.array_rules import MoveList, Rows, States
from bw.core.game import Game
from bw.core.position import Position
from bw.tables.arrays import Values, look_up, require_values, valued_moves
from tablegen.query.table import Table

MOVE = np.dtype([("action", np.int32), ("outcome", np.int8), ("plies", np.int16)])


class Labelled(NamedTuple):
    states: States
    values: Values
    move_counts: NDArray[np.int16]
    moves: NDArray[np.void]  # of the type MOVE: the first position's, then the second's, and so on

    @classmethod
    def empty(cls) -> "Labelled":
        values = Values(np.empty(0, np.int8), np.empty(0, np.int16))
        return cls(States.empty(), values, np.empty(0, np.int16), np.empty(0, MOVE))

    @classmethod
    def of(cls, table: Table, states: States, with_moves: bool) -> "Labelled":
        counts, moves = _joined_moves(
            states.size, valued_moves(table, states) if with_moves else ()
        )
        return cls(states, look_up(table, states), counts, moves)

    @classmethod
    def joined(cls, parts: Iterable["Labelled"]) -> "Labelled":
        states, values, counts, moves = zip(cls.empty(), *parts, strict=True)
        joined_values = Values(*map(np.concatenate, zip(*values, strict=True)))
        return cls(States.joined(states), joined_values, *map(np.concatenate, (counts, moves)))

    @property
    def size(self) -> int:
        return self.states.size

    @property
    def parents(self) -> Rows:
        """The row of each move."""
        return np.repeat(np.arange(self.size), self.move_counts)

    def take(self, rows: Any) -> "Labelled":
        counts = self.move_counts[rows]
        shifts = np.cumsum(self.move_counts)[rows] - np.cumsum(counts)
        moves = self.moves[np.repeat(shifts, counts) + np.arange(counts.sum())]
        values = Values(self.values.outcome[rows], self.values.plies[rows])
        return Labelled(self.states.take(rows), values, counts, moves)


class MoveLists(NamedTuple):
    """`counts` has a row for each position, and the others a row for each of its legal moves."""

    counts: NDArray[np.int16]
    action: NDArray[np.int32]
    outcome: NDArray[np.int8]
    plies: NDArray[np.int16]


def move_lists(
    game: Game, table: Table, columns: Columns, probe: Callable[[Position], object]
) -> MoveLists:
    require_values(game, columns, look_up(table, columns), probe)
    states = with_hands(game, columns)
    counts, moves = _joined_moves(states.size, valued_moves(table, states))
    action, outcome, plies = (moves[name].copy() for name in MoveLists._fields[1:])
    return MoveLists(counts, action, outcome, plies)


def _joined_moves(
    positions: int, lists: Iterable[tuple[MoveList, Values]]
) -> tuple[NDArray[np.int16], NDArray[np.void]]:
    """How many moves each position has, and all of the moves."""
    counts, found = np.zeros(positions, np.int16), [np.empty(0, MOVE)]
    for listed, values in lists:
        counts += np.bincount(listed.parents, minlength=positions)
        found.append(moves := np.empty(len(listed.actions), MOVE))
        moves["action"], moves["outcome"], moves["plies"] = listed.actions, *values
    return counts, np.concatenate(found)
