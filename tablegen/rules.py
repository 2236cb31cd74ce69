"""A game as data. One move generator and one solver serve every `Rules`.

Squares are numbered row by row from the top left, and a set of squares is a bit mask:

     0  1  2  3  4
     5  6  7  8  9        0b100011 is the squares 0, 1 and 5
    10 11 ...
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Self

from tablegen.errors import RulesError

MAX_SQUARES = 36
MAX_PIECES = 5
MAX_STEPS = 16


class Shape(NamedTuple):
    """A player wins by owning every `filled` square while every `empty` square is free."""

    filled: int
    empty: int = 0


def squares_of(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


@dataclass(frozen=True)
class Rules:
    """Everything that decides a position's value. Equal games have equal records."""

    width: int
    height: int
    pieces: int
    steps: tuple[tuple[int, int], ...]
    jumps: bool
    shapes: tuple[Shape, ...]
    forbidden_openings: int = 0
    opponent_picks: tuple[int, ...] = ()  # the rounds of placement, counted from 1

    def __post_init__(self) -> None:
        for field in ("steps", "shapes", "opponent_picks"):
            object.__setattr__(self, field, tuple(sorted(set(getattr(self, field)))))
        for fault in self._faults():
            raise RulesError(fault)

    def _faults(self) -> Iterator[str]:
        if min(self.width, self.height) < 1 or self.squares > MAX_SQUARES:
            yield f"the board must have 1 to {MAX_SQUARES} squares"
        if not 1 <= self.pieces <= MAX_PIECES or self.full >= self.squares:
            yield f"a side has 1 to {MAX_PIECES} pieces, and they must leave a square empty"
        if len(self.steps) > MAX_STEPS or any((2 * x, 2 * y) in self.steps for x, y in self.steps):
            yield f"there can be at most {MAX_STEPS} steps, none of them twice another"
        # The heuristic looks for the pieces that can reach a square among that square's steps.
        if any((-x, -y) not in self.steps for x, y in self.steps):
            yield "every step must be reversible"
        for filled, empty in self.shapes:
            if not filled or filled & empty or (filled | empty) & ~self.all_squares:
                yield "a shape must lie on the board, fill a square and leave its gaps empty"
        if not 0 <= self.forbidden_openings < self.all_squares:
            yield "at least one opening must be allowed"
        if any(not 1 <= number <= self.pieces for number in self.opponent_picks):
            yield f"the rounds of placement are 1 to {self.pieces}"

    @cached_property
    def squares(self) -> int:
        return self.width * self.height

    @cached_property
    def all_squares(self) -> int:
        return (1 << self.squares) - 1

    @cached_property
    def full(self) -> int:
        """The number of pieces on the board throughout the movement phase."""
        return 2 * self.pieces

    @cached_property
    def can_uncover(self) -> bool:
        """Whether a move can complete the opponent's shape, by vacating one of its gaps."""
        return any(shape.empty for shape in self.shapes)

    def opponent_chooses(self, on_board: int) -> bool:
        """Whether the opponent picks the mover's square when this many pieces are down."""
        return on_board // 2 + 1 in self.opponent_picks

    def shifted(self, square: int, dx: int, dy: int) -> int | None:
        """The square `dx` to the right and `dy` down, if that is on the board."""
        x, y = square % self.width + dx, square // self.width + dy
        return y * self.width + x if 0 <= x < self.width and 0 <= y < self.height else None

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """The image of each square under each symmetry the rules have, the identity first.

        Forbidden openings do not count: they affect only the empty board, which is its own image.
        """
        found = []
        for transpose, y_sign, x_sign in product((False, True), (1, -1), (1, -1)):
            if transpose and self.width != self.height:
                continue
            order = -1 if transpose else 1
            points = product(range(self.height)[::y_sign], range(self.width)[::x_sign])
            images = tuple(y * self.width + x for y, x in (point[::order] for point in points))
            steps = {(x * x_sign, y * y_sign)[::order] for x, y in self.steps}
            shapes = {
                tuple(sum(1 << images[square] for square in squares_of(mask)) for mask in shape)
                for shape in self.shapes
            }
            if steps == set(self.steps) and shapes == set(self.shapes) and images not in found:
                found.append(images)
        return tuple(found)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def fingerprint(self) -> str:
        """Stored in file names and game records: a new field must not change it by default."""
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:12]

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        steps = tuple((x, y) for x, y in fields["steps"])
        shapes = tuple(Shape(*shape) for shape in fields["shapes"])
        typed: dict[str, Any] = {**fields, "steps": steps, "shapes": shapes}
        return cls(**typed)
