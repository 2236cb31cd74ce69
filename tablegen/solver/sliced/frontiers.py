"""Two ways to keep the positions that the last wave decided, and to find the next wave from them.

Both keep them by the outcome that they lead their parents to: new wins under LOSS, and new losses
under WIN.
"""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from tablegen.board._board import Board
from tablegen.index._index import Index
from tablegen.machine.kernels import chosen_kernel
from tablegen.machine.parallel import Workers
from tablegen.solver.sliced._tail import POSITION_BYTES, Tail
from tablegen.solver.sliced.edges._graph import Graph
from tablegen.values import Encoding, Outcome

if TYPE_CHECKING:
    from tablegen.solver.sliced.waves._plain import Frontier, Solver

SHARES_PER_THREAD = 32
DENSE_FRONTIER = 0.5  # positions for each class
FULL_FRONTIER = 4  # so many that next to no class is without one
LISTED_AT_ONCE = 1024
LEADS_TO = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}


class Planes:
    """A bit for every position. A plane is large, so each is used again once it has been read."""

    def __init__(
        self, board: Board, index: Index, values: memoryview, workers: Workers, can_uncover: bool
    ) -> None:
        self._for_tail = board, index, values
        self._workers = workers
        self._graph = graph = Graph(board, index)
        share = graph.blocks // (SHARES_PER_THREAD * workers.threads) + 1
        self._over_blocks = partial(workers.run, total=graph.blocks, block=share)
        self._over_blocks(graph.count_edges)
        graph.allocate_edges()
        self._over_blocks(graph.link)
        kernel = import_module(f"tablegen.solver.sliced.waves._{chosen_kernel()}")
        self._solver: Solver = kernel.Solver(graph, values)
        self._spare: list[Frontier] = [kernel.Frontier(graph) for _ in range(3)]
        self._following: dict[Outcome, Frontier] = {}
        lost, won = self._spare.pop(), self._spare.pop()
        self._sources = {Outcome.WIN: lost, Outcome.LOSS: won}
        if not can_uncover:
            self._spare.append(self._sources.pop(Outcome.LOSS))  # no move leads to a win in 0
        self.finished_games: int = sum(self._over_blocks(partial(self._solver.seed, lost, won)))

    def decide(self, outcome: Outcome, code: int) -> int:
        if outcome not in self._sources:
            return 0
        source, target = self._sources[outcome], self._spare.pop()
        advance = partial(self._solver.advance, source, target, outcome is Outcome.LOSS, code)
        found: int = sum(self._over_blocks(advance))
        target.is_dense = found > self._graph.classes * DENSE_FRONTIER
        target.is_full = found > self._graph.classes * FULL_FRONTIER
        self._spare.append(source)
        if found:
            self._following[LEADS_TO[outcome]] = target
        else:
            self._spare.append(target)
        return found

    def next_wave(self) -> None:
        self._sources, self._following = self._following, {}

    def finish(self) -> None:
        self._over_blocks(self._solver.finish)

    def to_lists(self, encoding: Encoding) -> "Lists":
        self._spare.clear()  # to make room for the lists
        self.finish()
        sources = {
            outcome: b"".join(self._over_blocks(partial(self._solver.listed, frontier)))
            for outcome, frontier in self._sources.items()
        }
        return Lists(Tail(*self._for_tail, encoding.scores), sources, self._workers)


class Lists:
    """The two masks of each position."""

    def __init__(self, tail: Tail, sources: dict[Outcome, bytes], workers: Workers) -> None:
        self._tail = tail
        self._workers = workers
        self._sources = sources
        self._following: dict[Outcome, bytes] = {}

    def decide(self, outcome: Outcome, code: int) -> int:
        source = self._sources.get(outcome, b"")
        advance = partial(self._tail.advance, source, outcome is Outcome.LOSS, code)
        found = b"".join(self._workers.run(advance, len(source) // POSITION_BYTES, LISTED_AT_ONCE))
        self._following[LEADS_TO[outcome]] = found
        return len(found) // POSITION_BYTES

    def next_wave(self) -> None:
        self._sources, self._following = self._following, {}

    def finish(self) -> None:
        """Its values are in their bytes already."""
