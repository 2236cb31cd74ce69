"""Drives the selective search, which learns from each move that it makes for the next.

With several threads, each of the helpers searches the same position on its own. They share only
the transposition table, in which they leave results that the main thread would have had to find.
"""

import math
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor

from bw.core.game import Game
from bw.core.position import Move, Position
from bw.engine.search._selective import Selective, new_memory
from bw.engine.search._tree import MAX_DEPTH
from bw.engine.search.network import network_for
from bw.engine.search.searcher import Searcher
from bw.engine.search.terms import NO_CAP, CaptureCap, Found, Limit, SearchOptions
from bw.engine.search.weights import evaluator_for
from bw.tables.tablebase import Tablebase
from tablegen.board.rules import State
from tablegen.board.symmetry import image_of, symmetries_keeping

TECHNIQUES = (
    "network",
    "null_windows",
    "reductions",
    "keeping",
    "deeper_entries",
    "symmetry",
    "probing",
)
# The first win that is found may not be the quickest, so the search goes on for this many depths.
SPARE_DEPTHS = 4


class SelectiveSearcher(Searcher):
    _kernel: Selective

    def __init__(self, game: Game, options: SearchOptions, tablebase: Tablebase | None) -> None:
        self._memory = new_memory() if options.transpositions else None
        self._spare_kernels: list[Selective] = []
        self._are_sure: dict[Move, bool] = {}  # of the scores at the last depth
        self._forced_depths = 0
        super().__init__(game, options, tablebase)

    def deepen(
        self,
        position: Position,
        moves: Sequence[Move] | None,
        earlier: Sequence[Position | None],
        limit: Limit,
        cap: CaptureCap = NO_CAP,
        is_direct: bool = False,
    ) -> Generator[list[Found], None, None]:
        """It is never direct, since each depth guides the next.

        If the limit comes just after a better move has turned up, the last depth is given again,
        with that move.
        """
        self._are_sure, self._forced_depths = {}, 0
        if limit.best_only and self.options.without != "symmetry":
            moves = _without_images(position, moves, earlier)
        deepening = super().deepen(position, moves, earlier, limit, cap)
        if limit.threads == 1:
            yield from deepening
            return
        yield next(deepening)  # the helpers can start only once the search has begun
        helpers = self._helpers(limit.threads - 1)
        children = [position.play(move).state for move in moves or position.legal_moves()]
        with ThreadPoolExecutor(limit.threads) as pool:
            jobs = [pool.submit(_help, each, children, n) for n, each in enumerate(helpers)]
            try:
                yield from deepening
            finally:
                for helper in helpers:
                    helper.cancel()
        for job in jobs:
            job.result()

    def _helpers(self, count: int) -> list[Selective]:
        kept = self._spare_kernels
        kept += [self._new_kernel() for _ in range(count - len(kept))]
        return kept[:count]

    def _new_kernel(self) -> Selective:
        game, options = self._game, self.options
        uses = {name: name != options.without for name in TECHNIQUES}
        is_heuristic = options.evaluation == "heuristic"
        tablebase = self._tablebase if uses["probing"] else None
        return Selective(
            game.board,
            evaluator_for(game) if is_heuristic else None,
            network_for(game) if uses["network"] and is_heuristic else None,
            tablebase.table if tablebase else None,
            self._memory,
            uses,
            options.cycles,
        )

    def _begin(self, history: list[State | None], cap: CaptureCap, limit: Limit) -> None:
        self._kernel.begin(history, *cap)
        for helper in self._helpers(limit.threads - 1):
            helper.begin(history, *cap)
            helper.age = self._kernel.age

    def _found(self, move: Move, score: int, depth: int) -> Found:
        kernel = self._kernel
        self._are_sure[move] = kernel.is_sure
        return Found(move, score, depth - kernel.stopped, self.nodes, tuple(kernel.line()))

    def _is_settled(self, ranked: list[Found]) -> bool:
        forced = [each.forced for each in ranked]
        self._forced_depths = self._forced_depths + 1 if all(forced) else 0
        return (
            self._kernel.stopped
            or all(self._are_sure[each.move] for each in ranked)
            or all(value and value.plies == 1 for value in forced)
            or self._forced_depths > SPARE_DEPTHS
        )

    def _deepest(self, position: Position, limit: Limit) -> int:
        return limit.depth or self.options.depth or MAX_DEPTH


def _without_images(
    position: Position, moves: Sequence[Move] | None, earlier: Sequence[Position | None]
) -> Sequence[Move] | None:
    """The first of each set of moves that are mirror images on a symmetrical board."""
    # If the game can still return to an earlier position, one image may repeat and another not.
    if any(each and each.in_hand == position.in_hand for each in earlier):
        return moves
    own = symmetries_keeping(position.game.rules, position.mover, position.other)
    if len(own) == 1:
        return moves
    firsts: dict[State, Move] = {}
    for move in moves or position.legal_moves():
        mover, other, hand, other_hand = position.play(move).state
        least = min((image_of(mover, each), image_of(other, each)) for each in own)
        firsts.setdefault((*least, hand, other_hand), move)
    return list(firsts.values())


def _help(kernel: Selective, children: list[State], number: int) -> None:
    """Until it is cancelled. Half of the helpers keep to even depths, so as not to be in step."""
    for depth in range(2 - number % 2, MAX_DEPTH + 1, 2):
        if not (best := kernel.best(children, depth, (math.inf, sys.maxsize))) or kernel.stopped:
            return
        children = [children[best[0]], *children[: best[0]], *children[best[0] + 1 :]]
