"""A game as people meet it: rules, plus names and a notation."""

from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from bw.core.actions import action_numbers
from bw.core.move import Action, Move, move_of, squares_in
from bw.notation import NOTATIONS, Notation
from tablegen.board._board import Board, board_of
from tablegen.board.moves import move_table
from tablegen.board.rules import Point, Rules, squares_of
from tablegen.errors import IllegalMoveError, InputError


class Side(IntEnum):
    """The player who moves first (White in Black & White, Black in Teeko), and the other.

    A side indexes a pair, such as `game.players`.
    """

    FIRST = 0
    SECOND = 1

    def __bool__(self) -> bool:
        """Both are true, so that `if result.winner:` is false only for a draw."""
        return True

    @property
    def opponent(self) -> "Side":
        return SIDES[1 - self]


SIDES = tuple(Side)


def in_turn(turn: int, pair: tuple[int, int]) -> tuple[int, int]:
    """Reorders a pair from first and second player to mover and other side, or back."""
    return pair[turn], pair[1 - turn]


class Shape(NamedTuple):
    """A player holds it by owning every `filled` square while every `empty` square is free."""

    filled: tuple[int, ...]
    empty: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Game:
    """Comes from `load_game`. Only the members that the manual lists are public."""

    name: str = field(compare=False)
    title: str = field(compare=False)
    players: tuple[str, str]
    rules: Rules
    style: str  # a key of NOTATIONS
    arguments: str = field(compare=False)  # what names this game on a command line
    table_name: str = field(compare=False)
    family: str = field(default="Other games", compare=False)
    avoided_openings: int = field(default=0, compare=False)  # by the computer

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_game, tuple(getattr(self, each.name) for each in fields(self))

    @property
    def width(self) -> int:
        return self.rules.width

    @property
    def height(self) -> int:
        return self.rules.height

    @property
    def points(self) -> tuple[Point, ...]:
        """Each square's column and row, from the top left."""
        return self.rules.points

    @cached_property
    def lines(self) -> tuple[tuple[int, int], ...]:
        """The pairs of squares that a drawn line joins. A board of cells has none."""
        if not self.rules.paths:
            return ()
        joined = replace(self.rules, anywhere=False, slides=False, jumps=False)
        return tuple(way[:2] for way in move_table(joined) if way.origin < way.target)

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Those that win or, in a game with captures, take a man."""
        masks = self.rules.shapes
        return tuple(sorted(Shape(*(tuple(squares_of(mask)) for mask in each)) for each in masks))

    @cached_property
    def actions(self) -> tuple[Move, ...]:
        """Every move that a position could have. A move's number here never changes."""
        return tuple(move_of(action, self.notation) for action in action_numbers(self.rules))

    def action_of(self, move: Move) -> int:
        """The move's index in `actions`."""
        if not isinstance(move, Move):
            raise IllegalMoveError(f"expected a Move, not {move!r}; parse_move reads one from text")
        number = action_numbers(self.rules).get(Action(*squares_in(move)))
        if number is None:
            raise IllegalMoveError(f"{move} is not a move of {self.name}")
        return number

    @cached_property
    def board(self) -> Board:
        return board_of(self.rules)

    @cached_property
    def notation(self) -> Notation:
        return NOTATIONS[self.style](self.rules, self.players)

    def side_named(self, name: str) -> Side:
        """The side with this name or initial, in any case, or `first` or `second`."""
        for side, player in zip(Side, self.players, strict=True):
            if name.lower() in (player.lower(), player[0].lower(), side.name.lower()):
                return side
        raise InputError(f"{name!r} is not a side: choose {' or '.join(self.players).lower()}")


@lru_cache(maxsize=128)
def shared_game(*values: Any) -> Game:
    """One object for one game, so that its compiled tables are shared and `is` finds it."""
    return Game(*values)
