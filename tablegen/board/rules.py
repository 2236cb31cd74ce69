"""A game as data. Every generator and solver reads the same `Rules`.

Squares are numbered row by row from the top left, skipping holes, and a set of them is a bit mask:

     0  1  2  3  4
     5  6  7  8  9        0b100011 is the squares 0, 1 and 5
    10 11 ...

A position is a `State`: the men that each side has on the board, and the men in each hand. It has
no colours, so `mover` is always the side to move. `Rules.turns` says which player that can be.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeVar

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
Blocked = Literal["loses", "draws", "passes"]  # what a side with no legal move does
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

    Where the sides have as many men and place them in turn, the mover has the odd one.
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
    pieces: int  # for each side, or for the side that has more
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
    flying: int = 0  # a side with this many pieces or fewer, counting its hand, moves anywhere
    handicap: tuple[int, ...] = ()  # the first and second players' pieces, if they differ
    place_or_move: bool = False  # a side with pieces in hand may move one instead
    double_mills: bool = False  # closing two mills at once takes two pieces
    spares_mills: bool = False  # a piece in a mill is never taken
    blocked: Blocked = "loses"
    full_board_draws: bool = False  # with captures, where the side to move would otherwise lose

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
        needed = 2 * FEWEST_MEN if self.captures else 2 * self.pieces - 1
        if not 1 <= self.pieces <= MAX_PIECES or needed > self.squares:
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
        if self.handicap and (len(self.handicap), max(self.handicap)) != (2, self.pieces):
            yield "a handicap is two numbers of pieces, of which the greater is `pieces`"
        house_rules = self.flying, self.handicap, self.place_or_move, self.full_board_draws
        if (any(house_rules) or self.blocked != "loses") and not self.captures:
            yield "only a game with captures has the house rules of Morris"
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

    @property
    def pieces_each(self) -> tuple[int, int]:
        """Of the first player and the second."""
        first, second = self.handicap or (self.pieces, self.pieces)
        return first, second

    @cached_property
    def full(self) -> int:
        """The most pieces that are ever on the board."""
        return min(sum(self.pieces_each), self.squares)

    @property
    def can_fill_board(self) -> bool:
        return self.full == self.squares

    @cached_property
    def fills_board(self) -> bool:
        """Whether placing is sure to fill the board, so that no piece ever moves."""
        return self.can_fill_board and not self.captures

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
    def first_hands(self) -> Hands:
        if self.start:
            return 0, 0
        return self.pieces_each if self.captures else share_out(self.full)

    @property
    def most_in_hand(self) -> int:
        """Both hands together, at the start."""
        return sum(self.first_hands)

    @property
    def first_state(self) -> State:
        first, second = self.start or (0, 0)
        return first, second, *self.first_hands

    @property
    def shares_hands(self) -> bool:
        """Whether `share_out` gives the two hands from their total."""
        return not (self.place_or_move or (self.handicap and not self.start))

    @cached_property
    def turns(self) -> dict[Hands, tuple[int, ...]]:
        """Every pair of hands that can occur, and who can be to move: 0 is the first player."""
        turns: dict[Hands, tuple[int, ...]] = {}
        hands, turn = self.first_hands, 0
        if self.place_or_move:
            for turn, (mine, theirs) in enumerate((hands, hands[::-1])):
                for pair in product(range(mine + 1), range(theirs + 1)):
                    turns[pair] = (*turns.get(pair, ()), turn)
            return turns
        while any(hands):  # a side whose hand is empty first moves, while the other places
            turns[hands] = (turn,)
            hands, turn = (hands[1], max(hands[0] - 1, 0)), 1 - turn
        return turns | {(0, 0): (turn,) if self.fills_board else (0, 1)}

    def turns_in(self, state: State) -> tuple[int, ...]:
        """The players who can be to move. With a handicap, the numbers of men may tell too."""
        turns = self.turns.get(state[2:], ())
        if not self.handicap:
            return turns
        mine, theirs = state[0].bit_count() + state[2], state[1].bit_count() + state[3]
        most = self.handicap
        return tuple(turn for turn in turns if mine <= most[turn] and theirs <= most[1 - turn])

    def implied_turn(self, state: State, otherwise: int = 0) -> int:
        """Who is to move, if only one player can be."""
        turns = self.turns_in(state)
        return turns[0] if len(turns) == 1 else otherwise

    def mills_through(self, square: int, men: int) -> list[int]:
        """The masks of those that the men hold. Without captures a shape is no mill."""
        shapes = self.shapes if self.captures else ()
        return [mill for mill, _ in shapes if mill >> square & 1 and men & mill == mill]

    def implied_hands(self, occupied: int) -> Hands:
        """The hands that go with a board. After captures it cannot tell, and they are empty."""
        return share_out(0 if self.captures else max(self.full - occupied.bit_count(), 0))

    def opponent_chooses(self, hands: Hands) -> bool:
        """Whether the opponent picks the mover's square."""
        return hands[0] > 0 and (self.full - sum(hands)) // 2 + 1 in self.opponent_picks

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
