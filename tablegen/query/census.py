"""How many boards have each value, and which they are.

A board is counted once, as (mover, other), whatever the colours and whether or not a game can
reach it. Boards on which the mover already holds a shape, or has too few men, are left out.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablegen.index.sectors import Sector, classes_per_block
from tablegen.machine.parallel import Workers
from tablegen.query import _scan
from tablegen.storage.reader import TableFile
from tablegen.values import LAST_DISTANCE_CODE, Encoding, Value

CODES = np.arange(256)
# The masks of the movers and the others, the outcomes and the plies.
Listing = tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.int8], NDArray[np.int16]]


class CensusRow(NamedTuple):
    in_hand: int
    mover_pieces: int
    other_pieces: int
    value: Value
    boards: int


class Block(NamedTuple):
    """Some classes of a sector."""

    sector: int
    start: int
    stop: int


def blocks_of(file: TableFile, sector: int) -> list[Block]:
    counts = file.index.sectors[sector]
    classes, size = file.index.classes(counts.on_board), classes_per_block(counts)
    return [Block(sector, start, min(start + size, classes)) for start in range(0, classes, size)]


def count_boards(file: TableFile, sector: int, workers: Workers) -> bytes:
    """The tallies of the sector's blocks, from its values."""
    blocks = blocks_of(file, sector)
    return b"".join(
        workers.run(
            lambda n, _: _scan.tally(file.index, *blocks[n], file.rows(*blocks[n])), len(blocks), 1
        )
    )


class Census:
    """Reads the whole of a table in format 1, once. Format 2 has its counts stored."""

    def __init__(self, file: TableFile, encoding: Encoding) -> None:
        self._file = file
        self._encoding = encoding
        # For each sector from the start of the game on, the boards by block, split and code.
        self._tallies: dict[int, NDArray[np.uint32]] = {}
        sectors = file.index.sectors
        with Workers() as workers:
            for number in sorted(file.sectors, key=lambda number: -sectors[number].in_hand):
                counts = file.stored_tallies(number) or count_boards(file, number, workers)
                shape = -1, len(sectors[number].splits), 256
                self._tallies[number] = np.frombuffer(counts, np.uint32).reshape(shape)

    @cached_property
    def rows(self) -> list[CensusRow]:
        return [row for number in self._tallies for row in self._list_rows(number)]

    def _list_rows(self, number: int) -> list[CensusRow]:
        sector, values = self._file.index.sectors[number], self._encoding.values
        boards = self._tallies[number].sum(axis=0, dtype=np.int64)[:, : LAST_DISTANCE_CODE + 1]
        return [
            CensusRow(sector.in_hand, mine, sector.on_board - mine, values[code], count)
            for mine, counts in zip(sector.splits, boards.tolist(), strict=True)
            for code, count in enumerate(counts)
            if count
        ]

    def select(self, wanted_in: Callable[[Sector], NDArray[np.bool_]]) -> list["Selection"]:
        """The sectors with any board that is wanted. `wanted_in` gives flags by split and code."""
        found = []
        for number, tallies in self._tallies.items():
            wanted = wanted_in(self._file.index.sectors[number]) & (CODES <= LAST_DISTANCE_CODE)
            sizes = tallies[:, wanted].sum(axis=1, dtype=np.int64)
            if sizes.any():
                found.append(Selection(self._file, number, wanted.astype(np.uint8), sizes))
        return found


class Selection:
    """Some boards of one sector, numbered in the order that they are stored in."""

    def __init__(
        self, file: TableFile, number: int, wanted: NDArray[np.uint8], sizes: NDArray[np.int64]
    ) -> None:
        self._file, self._number, self._wanted = file, number, wanted
        self.sector = file.index.sectors[number]
        self.block_sizes = sizes
        self.size = int(sizes.sum())

    def boards_at(self, ordinals: NDArray[np.int64]) -> NDArray[np.uint64]:
        """Rows of (mover, other, in hand). The `ordinals` ascend."""
        bounds = np.cumsum([0, *self.block_sizes.tolist()])
        cuts, blocks = np.searchsorted(ordinals, bounds), blocks_of(self._file, self._number)
        found = np.zeros((len(ordinals), 3), np.uint64)
        for place in np.flatnonzero(np.diff(cuts)).tolist():
            block, part = blocks[place], slice(cuts[place], cuts[place + 1])
            rows, within = self._file.rows(*block), ordinals[part] - bounds[place]
            _scan.select(self._file.index, *block, rows, self._wanted, within, found[part])
        return found

    def scan(
        self, outcome_of: NDArray[np.int8], plies_of: NDArray[np.int16], mirrors: bool, most: int
    ) -> Iterator[Listing]:
        """Every board, at `most` so many at a time. The two arrays are by code."""
        index, slots = self._file.index, self.sector.slots
        goal = min(most, self.size)
        room = goal + len(index.symmetries) * slots
        for number, start, stop in compress(blocks_of(self._file, self._number), self.block_sizes):
            rows = memoryview(self._file.rows(number, start, stop))
            while start < stop:
                movers, others = np.empty(room, np.uint64), np.empty(room, np.uint64)
                outcomes, plies = np.empty(room, np.int8), np.empty(room, np.int16)
                rest = rows[len(rows) - (stop - start) * slots :]
                start, count = _scan.list_boards(
                    *(index, number, start, stop, rest, self._wanted, mirrors, goal),
                    *(outcome_of, plies_of, movers, others, outcomes, plies),
                )
                for first in range(0, count, most):
                    part = slice(first, min(first + most, count))
                    yield movers[part], others[part], outcomes[part], plies[part]
