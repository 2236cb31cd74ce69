"""How many boards have each value, and uniform samples of them.

A board is counted once, as (mover, other), whatever the colours and whether or not a game can
reach it. Boards on which the mover already holds a shape are left out.
"""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablegen import _scan
from tablegen.parallel import Workers
from tablegen.table import Table
from tablegen.values import LAST_DISTANCE_CODE, Value

BLOCKS_PER_LAYER = 256

# Chooses boards by the mover's pieces, the other side's pieces and the value.
Filter = Callable[[int, int, Value], bool]


class CensusRow(NamedTuple):
    mover_pieces: int
    other_pieces: int
    value: Value
    boards: int


class _Block(NamedTuple):
    on_board: int
    start: int
    stop: int
    boards: NDArray[np.int64]  # by the mover's pieces and the code


class Census:
    """Reads the whole table once. After that, a sample reads only the blocks it lands in."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._blocks: list[_Block] = []
        self.rows: list[CensusRow] = []
        with Workers() as workers:
            for on_board in table.layers:
                classes = table.index.classes(on_board)
                size = classes // BLOCKS_PER_LAYER + 64
                blocks = list(workers.map(partial(self._tally, on_board), classes, size))
                self._blocks += blocks
                self._add_rows(on_board, np.sum([block.boards for block in blocks], axis=0))

    def _tally(self, on_board: int, start: int, stop: int) -> _Block:
        boards = np.zeros((on_board + 1, 256), np.int64)
        _scan.tally(self._table.prober, on_board, start, stop, boards)
        return _Block(on_board, start, stop, boards)

    def _add_rows(self, on_board: int, boards: NDArray[np.int64]) -> None:
        for mine, code in np.argwhere(boards[:, : LAST_DISTANCE_CODE + 1]).tolist():
            value = self._table.encoding.values[code]
            self.rows.append(CensusRow(mine, on_board - mine, value, int(boards[mine, code])))

    def sample(self, count: int, accept: Filter, random: Random) -> NDArray[np.uint64]:
        """Rows of (mover, other): `count` different boards in random order, or all there are."""
        wanted = {n: np.zeros((n + 1, 256), np.uint8) for n in self._table.layers}
        for mine, theirs, value, _ in self.rows:
            code = self._table.encoding.codes[value]
            wanted[mine + theirs][mine, code] = accept(mine, theirs, value)
        sizes = [np.vdot(block.boards, wanted[block.on_board]) for block in self._blocks]
        bounds = np.cumsum([0, *sizes])
        population = range(bounds[-1])
        ordinals = np.array(random.sample(population, min(count, len(population))), np.int64)

        order = np.argsort(ordinals)
        ascending = ordinals[order]
        cuts = np.searchsorted(ascending, bounds)
        found = np.zeros((len(ordinals), 2), np.uint64)
        for number in np.flatnonzero(np.diff(cuts)).tolist():
            on_board, start, stop, _boards = self._blocks[number]
            part = slice(cuts[number], cuts[number + 1])
            within = ascending[part] - bounds[number]
            _scan.select(
                self._table.prober, on_board, start, stop, wanted[on_board], within, found[part]
            )
        return found[np.argsort(order)]
