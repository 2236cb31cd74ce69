"""Looks ahead for a move, at a fixed depth or by iterative deepening against a clock."""

import math
import sys
import time
from collections.abc import Generator, Sequence
from typing import Any, Protocol

from bw.core.game import Game
from bw.core.move import move_of, squares_in
from bw.core.position import Move, Position
from bw.engine.search._negamax import Negamax
from bw.engine.search._tree import MAX_DEPTH
from bw.engine.search.terms import NO_CAP, CaptureCap, Found, Limit, SearchOptions
from bw.engine.search.weights import evaluator_for
from bw.tables.tablebase import Tablebase
from tablegen.board.rules import State


class Kernel(Protocol):
    @property
    def nodes(self) -> int: ...
    def begin(
        self, history: Sequence[State | None], capture_cap: int, plies_left: int, /
    ) -> None: ...
    def cancel(self) -> None: ...
    def best(
        self, children: Sequence[State], depth: int, limits: tuple[float, int] | None
    ) -> tuple[int, int] | None: ...


class Searcher:
    """Plain minimax or alpha-beta, for one thread at a time. It probes whatever a table covers."""

    def __init__(
        self, game: Game, options: SearchOptions, tablebase: Tablebase | None = None
    ) -> None:
        self.options = options
        self._game, self._tablebase = game, tablebase
        self._kernel = self._new_kernel()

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
    ) -> Generator[list[Found], None, None]:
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
        self._begin([each.state if each else None for each in (*earlier, position)], cap, limit)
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
                found[rivals[index]] = self._found(listed[rivals[index]], score, depth)
            ranked = dict(sorted(found.items(), key=lambda item: -item[1].score))
            yield list(ranked.values())
            if self._is_settled(list(ranked.values())):
                return
            order = [*ranked, *(number for number in order if number not in ranked)]

    def stop(self) -> None:
        """Ends the search that is under way. Any thread may call it."""
        self._kernel.cancel()

    def _new_kernel(self) -> Kernel:
        game, options, prunes = self._game, self.options, self.options.algorithm == "alpha-beta"
        return Negamax(
            game.board,
            evaluator_for(game) if options.evaluation == "heuristic" else None,
            self._tablebase.table if self._tablebase else None,
            prunes,
            remembers=prunes and options.transpositions,
            sees_cycles=options.cycles,
        )

    def _begin(self, history: list[State | None], cap: CaptureCap, limit: Limit) -> None:
        self._kernel.begin(history, *cap)

    def _found(self, move: Move, score: int, depth: int) -> Found:
        return Found(move, score, depth, self.nodes)

    def _is_settled(self, ranked: list[Found]) -> bool:
        """Whether looking deeper would change nothing."""
        return all(each.forced for each in ranked)

    def _deepest(self, position: Position, limit: Limit) -> int:
        """There is nothing to find beyond the last drop if the table or a full board is there."""
        deepest = limit.depth or self.options.depth or MAX_DEPTH
        rules = position.game.rules
        has_movement = self._tablebase and (
            self._tablebase.is_whole or self._tablebase.movement_only
        )
        if (has_movement and rules.shares_hands) or rules.fills_board:
            return min(deepest, max(sum(position.hands), 1))
        return deepest
