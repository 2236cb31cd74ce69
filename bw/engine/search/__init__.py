"""Looks ahead for a move, at a fixed depth or by iterative deepening against a clock."""

import math
import sys
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bw.core.game import Game
from bw.core.move import move_of
from bw.core.position import Move, Position
from bw.engine.search._negamax import DECISIVE_SCORE, MAX_DEPTH, WIN_NOW, Negamax
from bw.engine.search.weights import evaluator_for
from bw.tables.tablebase import Tablebase
from tablegen.values import Outcome, Value, encoding_for

__all__ = ["ALGORITHMS", "EVALUATIONS", "MAX_DEPTH", "Found", "SearchOptions", "Searcher"]

ALGORITHMS = ("alpha-beta", "minimax")
EVALUATIONS = ("heuristic", "simple")


class SearchOptions(NamedTuple):
    """With no `depth`, the search deepens until its time is up. Minimax keeps no transpositions."""

    algorithm: Literal["alpha-beta", "minimax"] = "alpha-beta"
    evaluation: Literal["heuristic", "simple"] = "heuristic"
    depth: int | None = None
    cycles: bool = True
    transpositions: bool = True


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

    def search(
        self,
        position: Position,
        moves: Sequence[Move] | None = None,
        earlier: Sequence[Position | None] = (),
        seconds: float = math.inf,
        node_limit: int = sys.maxsize,
        depth: int | None = None,
    ) -> Found:
        """The best of `moves` (by default, of all), or the first of several equally good.

        The game must not be over. A return to an `earlier` position of it scores as a draw,
        unless None stands in its place. The first ply is searched whatever the limits. `depth`
        overrides that of the options.
        """
        deadline = time.monotonic() + seconds
        children = {
            move_of(ply, position.game.notation): ply.state
            for ply in position.game.board.moves(*position.state)
        }
        order = list(moves or children)
        self._kernel.begin([each.state if each else None for each in (*earlier, position)])

        found = Found(order[0], 0, 0, 0)
        for plies in self._depths(position, depth or self.options.depth, seconds == math.inf):
            limits = (
                (deadline - time.monotonic(), node_limit)
                if found.depth
                else (math.inf, sys.maxsize)
            )
            result = self._kernel.best([children[move] for move in order], plies, *limits)
            if result is None:
                break
            order.insert(0, order.pop(result[0]))
            found = Found(order[0], result[1], plies, 0)
            if found.forced or (len(order) == 1 and self.options.depth is None):
                break
        return found._replace(nodes=self._kernel.nodes)

    def _depths(self, position: Position, depth: int | None, unlimited: bool) -> range:
        deepest = depth or MAX_DEPTH
        if self._probes:
            deepest = min(deepest, max(position.in_hand, 1))
        if position.game.rules.fills_board:
            deepest = min(deepest, position.in_hand)
        # Shallow passes leave a move for when time runs out; without a clock they only cost.
        return range(deepest if unlimited and depth else 1, deepest + 1)
