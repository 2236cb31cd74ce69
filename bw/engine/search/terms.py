"""What a search is asked for, and what it answers with."""

import math
import sys
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple

from bw.core.position import Move
from bw.engine.search._tree import DECISIVE_SCORE, MAX_DEPTH, WIN_NOW
from tablegen.errors import InputError, whole_number
from tablegen.values import Outcome, Value

ALGORITHMS = ("selective", "alpha-beta", "minimax")
EVALUATIONS = ("heuristic", "simple")
MOST_THREADS = 64


class SearchOptions(NamedTuple):
    """With no `depth`, the search deepens until its time is up. Minimax keeps no transpositions."""

    algorithm: Literal["selective", "alpha-beta", "minimax"] = "alpha-beta"
    evaluation: Literal["heuristic", "simple"] = "heuristic"
    depth: int | None = None
    cycles: bool = True
    transpositions: bool = True
    # Whether the `Engine` has a return to any earlier position of the game scored as a draw, which
    # keeps a player from going round in circles. Otherwise only a third occurrence is.
    shuns_returns: bool = False
    # A study turns off one of the selective search's `TECHNIQUES`, to measure what it is worth.
    without: str | None = None


SELECTIVE = SearchOptions("selective")


@dataclass(frozen=True, slots=True)
class Limit:
    """How much to spend on a position. A search ends at whichever limit it meets first.

    It always finishes its first ply. With `best_only`, moves other than the best may be left out,
    which lets a search see further. A search to a set `depth` has one thread.
    """

    seconds: float = math.inf
    nodes: int = sys.maxsize
    depth: int | None = None
    best_only: bool = False
    threads: int = 1

    def __post_init__(self) -> None:
        if not (isinstance(self.seconds, float | Real) and self.seconds >= 0):
            raise InputError(f"seconds is a number from 0 up, not {self.seconds!r}")
        whole_number(self.nodes, "nodes", least=0)
        if self.depth is not None and not 1 <= whole_number(self.depth, "depth") <= MAX_DEPTH:
            raise InputError(f"depth is 1 to {MAX_DEPTH}, not {self.depth}")
        if not 1 <= whole_number(self.threads, "threads") <= MOST_THREADS:
            raise InputError(f"threads is 1 to {MOST_THREADS}, not {self.threads}")


class CaptureCap(NamedTuple):
    """The game is drawn after so many `plies` with no capture, of which so many are `left`."""

    plies: int
    left: int


NO_CAP = CaptureCap(0, 0)


class Found(NamedTuple):
    """`score` is for the player who picks the move; 100 is one unit of log-odds of winning."""

    move: Move
    score: int
    depth: int
    nodes: int
    # The two masks of each position of best play, from the one after the move. Only the selective
    # search has them, since the plain ones can find them again.
    line: tuple[tuple[int, int], ...] = ()

    @property
    def forced(self) -> Value | None:
        """The win or loss that the search proved, if it did."""
        if abs(self.score) < DECISIVE_SCORE:
            return None
        return Value(Outcome.WIN if self.score > 0 else Outcome.LOSS, WIN_NOW - abs(self.score))
