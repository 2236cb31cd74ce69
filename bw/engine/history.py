"""A game so far, with the draws that a position alone cannot show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from bw.core.game import Game
from bw.core.position import REPETITIONS, Position, Reason, Result
from tablegen.errors import InputError, whole_number
from tablegen.values import DRAW, Value

UNCAPPED = 10**9


class History:
    """The positions of a game, from its start to the present one.

    The game is drawn when a position occurs for the third time, when it reaches its ply cap, or
    when as many plies as its capture cap have passed since the start or the last capture.
    """

    def __init__(
        self, positions: Iterable[Position], ply_cap: int = UNCAPPED, capture_cap: int | None = None
    ) -> None:
        self.positions = list(positions)
        self.ply_cap = ply_cap
        self.capture_cap = capture_cap

    def with_positions(self, positions: Iterable[Position]) -> "History":
        """Another game under the same caps."""
        return History(positions, self.ply_cap, self.capture_cap)

    @cached_property
    def occurrences(self) -> Counter[Position]:
        return Counter(self.positions)

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def plies_left(self) -> int:
        return self.ply_cap - len(self.positions) + 1

    def plies_to_capture(self, ahead: Sequence[Position] = ()) -> int:
        """The plies in which a man must be taken, now or after the positions `ahead`."""
        if self.capture_cap is None:
            return UNCAPPED
        recent = [*self.positions[-self.capture_cap - 1 :], *ahead]
        return self.capture_cap + 1 - [each.men for each in recent].count(recent[-1].men)

    @property
    def doubt(self) -> str:
        """Why a table's values may not be exact in this game."""
        if not self.capture_cap:
            cause = "the repetitions so far bear"
        elif self.has_repeated:
            cause = "the repetitions so far and the capture cap bear"
        else:
            cause = "the capture cap bears"
        return f"{cause} on too many lines to follow"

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
        """None while the game goes on. A win outranks the draws."""
        if result := self.position.result():
            return result
        if self.occurrences[self.position] >= REPETITIONS:
            return Result(None, Reason.REPETITION)
        if self.plies_to_capture() <= 0:
            return Result(None, Reason.CAPTURE_CAP)
        return Result(None, Reason.PLY_CAP) if self.plies_left <= 0 else None


def checked_capture_cap(game: Game, cap: object) -> int | None:
    """A caller's cap, or None for no cap."""
    if cap is None:
        return None
    if not game.rules.captures:
        raise InputError(f"{game.name} has no captures, so it takes a ply cap and no capture cap")
    return min(whole_number(cap, "capture_cap", least=1), UNCAPPED)


def within(value: Value, plies_left: int) -> Value:
    """A win or a loss becomes a draw if it would come after the last ply."""
    return DRAW if (value.plies or 0) > plies_left else value
