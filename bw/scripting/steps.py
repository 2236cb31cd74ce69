"""The actions of an environment in which each removal is a step of its own.

They are numbered as in OpenSpiel's Nine Men's Morris. A point's number drops a man there or, after
a mill, takes the man on it. Then come the moves, by origin and target, and last any pass.
"""

from dataclasses import dataclass
from functools import cached_property

from bw.core.game import Game
from bw.core.position import Move, Position
from bw.scripting.playing import action_number
from tablegen.board.rules import State, squares_of
from tablegen.errors import IllegalMoveError


def count_steps(game: Game) -> int:
    squares = game.rules.squares
    return squares + squares * squares + (game.rules.blocked == "passes")


@dataclass(frozen=True)
class Turn:
    """A turn so far: the position that it began in, and the steps that are `made`."""

    position: Position
    made: tuple[int, ...] = ()

    @cached_property
    def moves(self) -> list[Move]:
        """The legal ones that begin with those steps."""
        moves = self.position.legal_moves()
        if not self.made:
            return moves
        first, *men = self.made
        return [
            each for each in moves if self._first_step(each) == first and {*men} <= {*each.taken}
        ]

    @property
    def finished_move(self) -> Move | None:
        return next((move for move in self.moves if len(move.taken) == len(self.made) - 1), None)

    @property
    def removals_owed(self) -> int:
        return len(self.moves[0].taken) + 1 - len(self.made) if self.made else 0

    def state(self) -> State:
        """The position's, once those steps are made. The same side is still to move."""
        mover, other, mover_hand, other_hand = self.position.state
        if self.made:
            after = self.position.play(self.moves[0])
            mover, mover_hand = after.other, after.other_hand
        return mover, other - sum(1 << man for man in self.made[1:]), mover_hand, other_hand

    def legal_steps(self) -> list[int]:
        if not self.made:
            return sorted({self._first_step(move) for move in self.moves})
        return list(squares_of(self.position.game.board.takeable(self.state()[1])))

    def after(self, step: int) -> "Turn":
        """Raises `IllegalMoveError`."""
        if (number := action_number(step)) not in self.legal_steps():
            legal = ", ".join(map(str, self.legal_steps()))
            raise IllegalMoveError(f"action {number} is not legal here; these are: {legal}")
        return Turn(self.position, (*self.made, number))

    def _first_step(self, move: Move) -> int:
        squares = self.position.game.rules.squares
        if move.target is None:
            return squares + squares * squares
        return move.target if move.origin is None else squares + move.origin * squares + move.target
