"""Looks ahead for a move, at a fixed depth or by iterative deepening against a clock."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, NamedTuple

from bw.core.game import Game
from bw.core.move import move_of, squares_in
from bw.core.position import Move, Position
from bw.engine.search._negamax import DECISIVE_SCORE, MAX_DEPTH, WIN_NOW, Negamax
from bw.engine.search.weights import evaluator_for
from bw.tables.tablebase import Tablebase
from tablegen.errors import InputError, whole_number
from tablegen.values import Outcome, Value, encoding_for

__all__ = [
    "ALGORITHMS",
    "EVALUATIONS",
    "MAX_DEPTH",
    "CaptureCap",
    "Found",
    "Limit",
    "SearchOptions",
    "Searcher",
]

ALGORITHMS = ("alpha-beta", "minimax")
EVALUATIONS = ("heuristic", "simple")


class SearchOptions(NamedTuple):
    """With no `depth`, the search deepens until its time is up. Minimax keeps no transpositions."""

    algorithm: Literal["alpha-beta", "minimax"] = "alpha-beta"
    evaluation: Literal["heuristic", "simple"] = "heuristic"
    depth: int | None = None
    cycles: bool = True
    transpositions: bool = True
    # Whether the `Engine` has a return to any earlier position of the game scored as a draw, which
    # keeps a player from going round in circles. Otherwise only a third occurrence is.
    shuns_returns: bool = False


@dataclass(frozen=True, slots=True)
class Limit:
    """How much to spend on a position. A search ends at whichever limit it meets first.

    It always finishes its first ply. With `best_only`, moves other than the best may be left out,
    which lets a search see further.
    """

    seconds: float = math.inf
    nodes: int = sys.maxsize
    depth: int | None = None
    best_only: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.seconds, float | Real) and self.seconds >= 0):
            raise InputError(f"seconds is a number from 0 up, not {self.seconds!r}")
        whole_number(self.nodes, "nodes", least=0)
        if self.depth is not None and not 1 <= whole_number(self.depth, "depth") <= MAX_DEPTH:
            raise InputError(f"depth is 1 to {MAX_DEPTH}, not {self.depth}")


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

    @property
    def forced(self) -> Value | None:
        """The win or loss that the search proved, if it did."""
        if abs(self.score) < DECISIVE_SCORE:
            return None
        return Value(Outcome.WIN if self.score > 0 else Outcome.LOSS, WIN_NOW - abs(self.score))


class Searcher:
    """For one thread at a time. Given a table, it probes every movement position it reaches."""

    def __init__(
        self, game: Game, options: SearchOptions, tablebase: Tablebase | None = None
    ) -> None:
        self.options = options
        self._probes = tablebase is not None
        prunes = options.algorithm == "alpha-beta"
        self._kernel = Negamax(
            game.board,
            evaluator_for(game) if options.evaluation == "heuristic" else None,
            tablebase.table.prober if tablebase else None,
            encoding_for(game.rules.can_uncover).scores,
            prunes,
            remembers=prunes and options.transpositions,
            sees_cycles=options.cycles,
        )

    @property
    def nodes(self) -> int:
        """How many the latest search has visited, with those of a depth that it did not finish."""
        return self._kernel.nodes

    def search(
        self,
        position: Position,
        earlier: Sequence[Position | None] = (),
        cap: CaptureCap = NO_CAP,
        **limits: Any,
    ) -> Found:
        """The best move at the last depth that `deepen` finishes. `limits` are as for `Limit`."""
        limit = Limit(**limits, best_only=True)
        # Shallow passes leave a move for when time runs out. Without a clock they only cost.
        is_direct = limit.seconds == math.inf and bool(limit.depth or self.options.depth)
        *_, [found] = self.deepen(position, None, earlier, limit, cap, is_direct)
        return found._replace(nodes=self.nodes)

    def deepen(
        self,
        position: Position,
        moves: Sequence[Move] | None,
        earlier: Sequence[Position | None],
        limit: Limit,
        cap: CaptureCap = NO_CAP,
        is_direct: bool = False,
    ) -> Iterator[list[Found]]:
        """For each depth that it finishes, `moves` (by default, all) with the best first.

        The game must not be over. A return to an `earlier` position of it scores as a draw,
        unless None stands in its place. The limit's depth overrides that of the options, and a
        search that `is_direct` goes straight to it.
        """
        deadline = time.monotonic() + limit.seconds
        children = {squares_in(each): each for each in position.children()}
        listed = moves or [move_of(each, position.game.notation) for each in children.values()]
        states = [children[squares_in(move)].state for move in listed]
        order = list(range(len(listed)))
        self._kernel.begin([each.state if each else None for each in (*earlier, position)], *cap)
        has_no_choice = limit.best_only and len(order) == 1 and self.options.depth is None
        deepest = 1 if has_no_choice and not is_direct else self._deepest(position, limit)
        shallowest = deepest if is_direct else 1

        for depth in range(shallowest, deepest + 1):
            found = {}
            # The kernel scores only the best of the moves that it is given.
            for rivals in [order] if limit.best_only else [[number] for number in order]:
                limits = deadline - time.monotonic(), min(limit.nodes, sys.maxsize)
                # The first depth is always finished, so that there is a move to answer with.
                best = self._kernel.best(
                    [states[n] for n in rivals], depth, None if depth == shallowest else limits
                )
                if best is None:
                    return
                index, score = best
                found[rivals[index]] = Found(listed[rivals[index]], score, depth, self.nodes)
            ranked = dict(sorted(found.items(), key=lambda item: -item[1].score))
            yield list(ranked.values())
            if all(each.forced for each in ranked.values()):
                return
            order = [*ranked, *(number for number in order if number not in ranked)]

    def stop(self) -> None:
        """Ends the search that is under way. Any thread may call it."""
        self._kernel.cancel()

    def _deepest(self, position: Position, limit: Limit) -> int:
        """There is nothing to find beyond the last drop if the table or a full board is there."""
        deepest = limit.depth or self.options.depth or MAX_DEPTH
        rules = position.game.rules
        if (self._probes and rules.shares_hands) or rules.fills_board:
            return min(deepest, max(sum(position.hands), 1))
        return deepest
