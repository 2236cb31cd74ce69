"""A game as data. Every generator and solver reads the same `Rules`.

Squares are numbered row by row from the top left, skipping holes, and a set of them is a bit mask:

     0  1  2  3  4
     5  6  7  8  9        0b100011 is the squares 0, 1 and 5
    10 11 ...

A position is a `State`: the men that each side has on the board, and the men in each hand. It has
no colours, so `mover` is always the side to move. The phase and the turn follow from the hands.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from tablegen.errors import RulesError

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray

MAX_SQUARES = 36
MAX_PIECES = 12
MAX_STEPS = 16
MAX_SLICED_PIECES = 5  # more, or captures, take the sector solver
MAX_SECTOR_SQUARES = 27
FEWEST_MEN = 3  # where there are captures, a side with fewer has lost

State = tuple[int, int, int, int]  # the masks of the mover and the other side, then their hands
Hands = tuple[int, int]  # the men that the mover and the other side have yet to place
Point = tuple[int, int]  # column and row, from the top left
Count = TypeVar("Count", int, "NDArray[uint8]")


class Shape(NamedTuple):
    """A player holds it by owning every `filled` square while every `empty` square is free."""

    filled: int
    empty: int = 0


def squares_of(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def share_out(in_hand: Count) -> tuple[Count, Count]:
    """The two hands, from their total or an array of totals.

    The sides place in turn, so the mover has the odd man.
    """
    return in_hand - in_hand // 2, in_hand // 2


class TooNew(Exception):
    """Stored rules, or their table, are from a later release. The message follows "the table"."""


@dataclass(frozen=True)
class Rules:
    """Everything that decides a position's value. Equal games have equal records.

    Stored files are named after these fields, in this order. A field with a default counts only
    where it is set, so a new rule must come last and have one.
    """

    width: int
    height: int
    pieces: int
    steps: tuple[Point, ...]
    jumps: bool
    shapes: tuple[Shape, ...]
    forbidden_openings: int
    opponent_picks: tuple[int, ...]  # the rounds of placement, counted from 1
    holes: tuple[Point, ...] = ()
    paths: tuple[tuple[int, ...], ...] = ()  # a piece can go either way along each
    anywhere: bool = False  # a piece moves to any empty square
    slides: bool = False  # a piece goes on along its step or path until it is stopped
    jumps_flip: bool = True
    start: tuple[int, ...] = ()  # the first and second players' pieces, if none are placed
    captures: bool = False  # closing a shape takes a piece, and does not win
    takes_from_mills: bool = False
    flying: int = 0  # a side with this many pieces or fewer moves anywhere

    def __post_init__(self) -> None:
        object.__setattr__(self, "paths", [min(path, path[::-1]) for path in self.paths])
        for field in ("steps", "shapes", "opponent_picks", "holes", "paths"):
            object.__setattr__(self, field, tuple(sorted(set(getattr(self, field)))))
        for fault in self._faults():
            raise RulesError(fault)

    def __hash__(self) -> int:
        """Many caches are keyed by rules, and there can be hundreds of shapes to hash."""
        return hash((self.width, self.height, self.pieces, len(self.shapes)))

    def _faults(self) -> Iterator[str]:
        """What the kernels take for granted. A rules file is held to more, in its own words."""
        if min(self.width, self.height) < 1 or not 0 < self.squares <= MAX_SQUARES:
            yield f"the board must have 1 to {MAX_SQUARES} squares"
        if not 1 <= self.pieces <= MAX_PIECES or 2 * self.pieces > self.squares + 1:
            yield f"a side has 1 to {MAX_PIECES} pieces, and they must fit on the board"
        if len(self.steps) > MAX_STEPS or (0, 0) in self.steps:
            yield f"there can be at most {MAX_STEPS} steps, and each must lead somewhere"
        if any(not 0 <= square < self.squares for path in self.paths for square in path):
            yield "a path must lie on the board"
        for filled, empty in self.shapes:
            if not filled or filled & empty or (filled | empty) & ~self.all_squares:
                yield "a shape must lie on the board, fill a square and leave its gaps empty"
        if not 0 <= self.forbidden_openings < self.all_squares:
            yield "at least one opening must be allowed"
        if any(not 1 <= number <= self.pieces for number in self.opponent_picks):
            yield f"the rounds of placement are 1 to {self.pieces}"
        if self.flying and not self.captures:
            yield "only a side that has lost pieces can fly"
        beyond_sectors = (self.jumps, self.slides, self.can_uncover, self.opponent_picks)
        if self.needs_sectors and (
            self.squares > MAX_SECTOR_SQUARES or self.fills_board or any(beyond_sectors)
        ):
            yield "the sector solver cannot take this board or these moves"

    @cached_property
    def squares(self) -> int:
        return self.width * self.height - len(self.holes)

    @cached_property
    def all_squares(self) -> int:
        return (1 << self.squares) - 1

    @cached_property
    def points(self) -> tuple[Point, ...]:
        """Where each square lies."""
        grid = ((x, y) for y in range(self.height) for x in range(self.width))
        return tuple(point for point in grid if point not in self.holes)

    @cached_property
    def square_at(self) -> dict[Point, int]:
        return {point: square for square, point in enumerate(self.points)}

    def shifted(self, square: int, dx: int, dy: int) -> int | None:
        """The square `dx` to the right and `dy` down, if that is on the board."""
        x, y = self.points[square]
        return self.square_at.get((x + dx, y + dy))

    @cached_property
    def full(self) -> int:
        """The pieces of both sides together."""
        return min(2 * self.pieces, self.squares)

    @property
    def fills_board(self) -> bool:
        """Whether placing fills the board, which ends the game in a draw."""
        return self.full == self.squares

    @property
    def flips(self) -> bool:
        return self.jumps and self.jumps_flip

    @cached_property
    def can_uncover(self) -> bool:
        """Whether a move can complete the opponent's shape, by vacating one of its gaps."""
        return any(shape.empty for shape in self.shapes)

    @property
    def needs_sectors(self) -> bool:
        return self.captures or self.pieces > MAX_SLICED_PIECES

    @property
    def most_in_hand(self) -> int:
        """Both hands together, at the start."""
        return 0 if self.start else self.full

    @property
    def first_state(self) -> State:
        first, second = self.start or (0, 0)
        return first, second, *share_out(self.most_in_hand)

    def implied_hands(self, occupied: int) -> Hands:
        """The hands that go with a board. After captures it cannot tell, and they are empty."""
        return share_out(0 if self.captures else max(self.full - occupied.bit_count(), 0))

    def implied_turn(self, hands: Hands) -> int | None:
        """0 if it must be the first player's turn, 1 the second's, and None if either can be."""
        return self._drops_made(hands) % 2 if any(hands) or self.fills_board else None

    def opponent_chooses(self, hands: Hands) -> bool:
        """Whether the opponent picks the mover's square."""
        return hands[0] > 0 and self._drops_made(hands) // 2 + 1 in self.opponent_picks

    def _drops_made(self, hands: Hands) -> int:
        return self.full - hands[0] - hands[1]

    @property
    def sets_optional_fields(self) -> bool:
        return any(each.default not in (MISSING, getattr(self, each.name)) for each in fields(self))

    def to_json(self) -> dict[str, object]:
        values = {field: getattr(self, field.name) for field in fields(self)}
        return {field.name: value for field, value in values.items() if value != field.default}

    @cached_property
    def fingerprint(self) -> str:
        """Stored in file names and game records, so it must never change for the same rules."""
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:12]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        if unknown := stored.keys() - {field.name for field in fields(cls)}:
            raise TooNew(f"has the rule {min(unknown)!r}")
        typed = {name: _frozen(value) for name, value in stored.items()}
        typed["shapes"] = tuple(Shape(*shape) for shape in typed["shapes"])
        return cls(**typed)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
