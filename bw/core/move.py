"""A move: its squares and its text."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bw.notation import Notation
from bw.notation.base import Captured, men_in
from tablegen.board._board import Child


class Action(NamedTuple):
    origin: int | None
    target: int | None
    jumped: int | None = None
    captured: Captured = None


PASS = Action(None, None)

# A `Move`, an `Action` and a kernel's `Child` are the same move if these agree.
squares_in = attrgetter(*Action._fields)


class Move(NamedTuple):
    """A legal move of some position. Squares count from 0, row by row from the top left.

    `origin` is None for a drop, and `target` is None too for a pass. `jumped` is None unless it is
    a jump. `captured` is None unless it takes a man, and is a pair of squares if it takes two.
    `str(move)` is the move in its game's notation.
    """

    origin: int | None
    target: int | None
    jumped: int | None
    text: str
    captured: Captured = None

    def __str__(self) -> str:
        return self.text

    @property
    def taken(self) -> tuple[int, ...]:
        """The squares of the men that it takes: none, one or two."""
        return men_in(self.captured)


# How a sentence names a move: `str` for programs, or a notation's `as_said` for people.
Namer = Callable[[Move], str]


def move_of(child: Child | Action, notation: Notation) -> Move:
    return _spelled(squares_in(child), notation)


@lru_cache(maxsize=1 << 12)  # a game has few different moves, and lists them again and again
def _spelled(
    squares: tuple[int | None, int | None, int | None, Captured], notation: Notation
) -> Move:
    origin, target, jumped, captured = squares
    if target is None:
        return Move(None, None, None, "pass")
    text = notation.format_move(origin, target, jumped)
    if captured is not None:
        text += "".join(f"x{name}" for name in notation.names_of(men_in(captured)))
    return Move(origin, target, jumped, text, captured)


def move_phrase(name: Namer, move: Move, article: str = "") -> str:
    """A bare number would read as a count, so it becomes "drop on 17", after the `article`."""
    said = name(move)
    return said if said == str(move) else f"{article} drop on {said}".lstrip()
