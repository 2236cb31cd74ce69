"""How long a table's win takes in a game that is drawn after so many plies with no capture.

A table counts plies to the end, and not to the next capture. A win that is no longer than the plies
left stands as it is. Of a longer one, the table's length is still the least that it can take, so a
search need follow only the lines in which that length still fits. It may take any amount of work,
so the work has a limit, and each answer says whether it is exact.
"""

from collections import defaultdict
from functools import partial

from bw.engine._amendments import AmendedTable
from tablegen.board._board import Board
from tablegen.board.rules import State

DEEPEST = 400  # plies; Python's own limit on recursion is not far beyond
PLIES_TO_REFILL = 10


class _TooMuchWork(Exception):
    pass


class CappedTable:
    """What it learns holds for as long as the amended table gains no draw."""

    def __init__(self, table: AmendedTable, board: Board, cap: int, room: int) -> None:
        """It gives up once it has looked at `room` positions."""
        self._table, self._board, self._cap = table, board, cap
        self._room = self._most_room = room
        # For each position and turn, what is known: the plies left, the budget, and the answer.
        self._known: dict[tuple[State, int], list[tuple[int, int, bool]]] = defaultdict(list)

    def start_afresh(self, table: AmendedTable) -> None:
        """For a table that has changed."""
        self._table = table
        self._known.clear()

    def allow_more(self) -> None:
        """Each ply of a game adds only a little room, since a hard position is followed by more."""
        self._room = min(max(self._room, 0) + self._most_room // PLIES_TO_REFILL, self._most_room)

    def plies(self, state: State, turn: int, left: int, most: int) -> tuple[int | None, bool]:
        """Like `AmendedTable.plies`, where a man must be taken within `left` plies.

        A win that takes more than `most` counts as a draw.
        """
        length, is_exact = self._table.plies(state, turn)
        if length is None or length <= left or not is_exact:
            return length, is_exact
        least, is_won = length, partial(self._is_won, state, turn, length, left)
        try:
            while not is_won(least):
                if least == length and not is_won(most):
                    return None, True
                least += 2  # the same side makes the last move
        except _TooMuchWork:
            return least, False
        return least, True

    def _length(self, state: State, turn: int) -> int:
        """Without the cap. A draw is -1."""
        self._room -= 1
        plies, is_exact = self._table.plies(state, turn)
        if self._room < 0 or not is_exact:
            raise _TooMuchWork
        return -1 if plies is None else plies

    def _is_won(
        self, state: State, turn: int, length: int, left: int, budget: int, depth: int = 0
    ) -> bool:
        """Whether the winner needs no more than the budget. Without the cap it needs `length`."""
        if length > budget or length <= left or left == 0:
            return length <= min(budget, left)
        for known_left, known_budget, is_won in (known := self._known[state, turn]):
            if is_won and known_left <= left and known_budget <= budget:
                return True
            if not is_won and known_left >= left and known_budget >= budget:
                return False
        if depth > DEEPEST:
            raise _TooMuchWork
        mover_wins, options = length % 2 == 1, []
        for child in self._board.moves(*state):
            plies = self._length(child.state, 1 - turn)
            if plies >= 0 and plies % 2 != length % 2:
                options.append((child.captured is None, plies, child.state))
        # The winner looks for one good move, and the loser for one that spoils the win.
        is_won = not mover_wins
        for is_quiet, plies, after in sorted(options, reverse=not mover_wins):
            still_left = left - 1 if is_quiet else self._cap
            if self._is_won(after, 1 - turn, plies, still_left, budget - 1, depth + 1) != is_won:
                is_won = not is_won
                break
        known.append((left, budget, is_won))
        return is_won
