"""A move: its squares, its text and its number."""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations
from operator import attrgetter
from typing import NamedTuple

from bw.notation import Notation
from tablegen.board._board import Child
from tablegen.board.moves import move_table
from tablegen.board.rules import Rules


class Action(NamedTuple):
    origin: int | None
    target: int
    jumped: int | None = None
    captured: int | None = None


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


# How a sentence names a move: `str` for programs, or a notation's `as_said` for people.
Namer = Callable[[Move], str]


def move_of(child: Child | Action, notation: Notation) -> Move:
    text = notation.format_move(child.origin, child.target, child.jumped)
    if child.captured is not None:
        text += f"x{notation.square_name(child.captured)}"
    return Move(child.origin, child.target, child.jumped, text, child.captured)


def move_phrase(name: Namer, move: Move, article: str = "") -> str:
    """A bare number would read as a count, so it becomes "drop on 17", after the `article`."""
    said = name(move)
    return said if said == str(move) else f"{article} drop on {said}".lstrip()


@lru_cache(maxsize=32)
def action_numbers(rules: Rules) -> dict[Action, int]:
    """Numbers every move that a game could ever have, and holds them in that order.

    Programs store these numbers, in data sets and in the outputs of networks, so for the same rules
    they must never change: drops by square, then moves by origin and target, then all of those
    again with each man that they might take.
    """
    squares = range(rules.squares)
    actions = [Action(None, target) for target in squares if not rules.start]
    if not rules.fills_board:
        moves = {Action(way.origin, way.target, way.jumped) for way in move_table(rules)}
        if rules.flying:
            moves |= {Action(origin, target) for origin, target in permutations(squares, 2)}
        actions += sorted(moves, key=lambda move: (move[:2], move.jumped is not None, move.jumped))
    if rules.captures:
        actions += [
            Action(origin, target, None, victim)
            for origin, target, _, _ in actions
            for victim in squares
            if victim not in (origin, target)
        ]
    return {action: number for number, action in enumerate(actions)}
