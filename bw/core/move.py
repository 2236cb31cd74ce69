"""A move, as callers see it."""

from operator import attrgetter
from typing import NamedTuple

from bw.core.actions import Action
from bw.notation import Notation
from tablegen.board._board import Child

# A `Move`, an `Action` and a kernel's `Child` are the same move if these agree.
squares_in = attrgetter(*Action._fields)


class Move(NamedTuple):
    """A legal move of some position. Squares count from 0, row by row from the top left.

    `origin` is None for a drop, `jumped` is None unless it is a jump, and `captured` is None unless
    it takes a man. `str(move)` is the move in its game's notation.
    """

    origin: int | None
    target: int
    jumped: int | None
    text: str
    captured: int | None = None

    def __str__(self) -> str:
        return self.text


def move_of(child: Child | Action, notation: Notation) -> Move:
    text = notation.format_move(child.origin, child.target, child.jumped)
    if child.captured is not None:
        text += f"x{notation.square_name(child.captured)}"
    return Move(child.origin, child.target, child.jumped, text, child.captured)
