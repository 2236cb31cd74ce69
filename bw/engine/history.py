"""A game so far, with the two draws that a position alone cannot show."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from bw.core.position import REPETITIONS, Position, Reason, Result
from tablegen.values import DRAW, Value

UNCAPPED = 10**9


class History:
    """The positions of a game, from its start to the present one.

    The game is drawn when a position occurs for the third time, or when it reaches its ply cap.
    """

    def __init__(self, positions: Iterable[Position], ply_cap: int = UNCAPPED) -> None:
        self.positions = list(positions)
        self.ply_cap = ply_cap

    @cached_property
    def occurrences(self) -> Counter[Position]:
        return Counter(self.positions)

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def plies_left(self) -> int:
        return self.ply_cap - len(self.positions) + 1

    @property
    def has_repeated(self) -> bool:
        """Whether any position has occurred more than once."""
        return len(self.occurrences) < len(self.positions)

    def advance(self, position: Position) -> None:
        self.occurrences[position] += 1
        self.positions.append(position)

    def retreat(self) -> None:
        self.occurrences -= Counter([self.position])
        self.positions.pop()

    def repeats(self, position: Position) -> bool:
        """Whether reaching it again would draw the game."""
        return self.occurrences[position] >= REPETITIONS - 1

    def result(self) -> Result | None:
        """None while the game goes on. A win outranks both draws."""
        if result := self.position.result():
            return result
        if self.occurrences[self.position] >= REPETITIONS:
            return Result(None, Reason.REPETITION)
        return Result(None, Reason.PLY_CAP) if self.plies_left <= 0 else None


def within(value: Value, plies_left: int) -> Value:
    """A win or a loss becomes a draw if it would come after the last ply."""
    return DRAW if (value.plies or 0) > plies_left else value
