"""What the `Engine` answers with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile
from typing import Literal, NamedTuple

from bw.core.position import Move, Position
from bw.engine.history import History
from tablegen.values import DRAW, Value


class Certainty(StrEnum):
    """How much of a value has been proved."""

    EXACT = "exact"
    # A search has proved the win or the loss. It scores a return to a position as a draw, though
    # only a third occurrence is one, so it may have missed a quicker way.
    AT_MOST = "at most"
    # The table has the win or the loss, but the game's repetitions or its capture cap bear on too
    # many lines to follow. It takes at least this long, or it ends in a draw.
    AT_LEAST = "at least"
    # Nothing is proved. The value is a draw only in that no win or loss was found in time.
    GUESS = "guess"


class Candidate(NamedTuple):
    """A move, and its value to the side that chooses it, counting the move itself."""

    move: Move
    value: Value
    certainty: Certainty
    in_theory: Value  # the value before the caps and the repetitions are taken into account
    score: int | None = None  # from a search; 100 points are one unit of log-odds of winning

    @property
    def is_exact(self) -> bool:
        return self.certainty is Certainty.EXACT

    @property
    def is_spoiled(self) -> bool:
        """Whether a repetition or a cap makes a draw of what would be won or lost."""
        return self.value == DRAW != self.in_theory


@dataclass(frozen=True, slots=True)
class Analysis:
    """The moves of a position, the best first. `depth` and `nodes` are 0 if nothing is searched."""

    position: Position
    moves: list[Candidate]
    source: Literal["table", "search"]
    # These two are not public. Given the positions that would follow this one, `look_ahead` values
    # the moves of the last of them. It gives none beyond the depth of a search.
    history: History = field(repr=False, compare=False)
    look_ahead: Callable[[list[Position]], list[Candidate]] = field(repr=False, compare=False)
    depth: int = 0
    nodes: int = 0

    @property
    def best(self) -> Candidate:
        return self.moves[0]

    @property
    def is_exact(self) -> bool:
        """Whether the value of every move is exact."""
        return all(each.is_exact for each in self.moves)

    def line(self) -> list[Move]:
        """The best move and the best play after it, which is worked out only now.

        It goes to the end of the game, to a repetition, or to the depth of the search.
        """
        return [self.best.move, *(move for _, move in self.play_after(self.best.move))]

    def equals(self) -> list[Candidate]:
        """The best move, and those of the same value. It is not public."""
        best = self.best.value
        return list(takewhile(lambda each: each.value == best, self.moves))

    def candidate(self, move: Move) -> Candidate:
        """The entry for one of the moves. It is not public."""
        return next(each for each in self.moves if each.move == move)

    def play_after(self, move: Move) -> Iterator[tuple[Position, Move]]:
        """Each position of best play after a move, with the move made there. It is not public."""
        path = [position := self.position.play(move)]
        while len(path) < self.history.plies_left and not position.result():
            is_repeated = self.history.repeats(position) or position in path[:-1]
            is_capped = self.history.plies_to_capture(path) <= 0
            if is_repeated or is_capped or not (replies := self.look_ahead(path)):
                return
            yield position, replies[0].move
            path.append(position := position.play(replies[0].move))
