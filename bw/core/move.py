"""A move, as callers see it."""

from typing import NamedTuple

from bw.core.actions import Action
from bw.notation import Notation
from tablegen.board._board import Ply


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


def move_of(ply: Ply | Action, notation: Notation) -> Move:
    text = notation.format_move(ply.origin, ply.target, ply.jumped)
    if ply.captured is not None:
        text += f"x{notation.square_name(ply.captured)}"
    return Move(ply.origin, ply.target, ply.jumped, text, ply.captured)


def is_ply(move: Move, ply: Ply) -> bool:
    return (
        ply.target == move.target
        and ply.origin == move.origin
        and ply.jumped == move.jumped
        and ply.captured == move.captured
    )
