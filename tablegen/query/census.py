"""How many boards have each value, and which they are.

A board is counted once, as (mover, other), whatever the colours and whether or not a game can
reach it. Boards on which the mover already holds a shape, or has too few men, are left out.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablegen.index import _scan
from tablegen.index.sectors import Section, Sector
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.storage.reader import TableFile
from tablegen.values import NO_OUTCOME, Encoding, Value, capped_code, long_code

BLOCKS_AT_ONCE = 8
# The masks of the movers and the others, the outcomes and the plies.
Listing = tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.int8], NDArray[np.int16]]


class CensusRow(NamedTuple):
    sector: Sector
    value: Value
    boards: int


def count_boards(file: TableFile, section: int, workers: Workers) -> bytes:
    """The tallies of the section's blocks, from its values."""
    return _scan.tally(file.index, section, partial(file.read, section), workers)


class Census:
    """Reads the whole of a table in format 1, once. Format 2 has its counts stored."""

    def __init__(self, file: TableFile, encoding: Encoding) -> None:
        self._file = file
        self._encoding = encoding
        self._has_value = np.not_equal(encoding.signs, NO_OUTCOME)  # by code
        # For each section from the start of the game on, the boards by block, sector and code.
        self._tallies: dict[int, NDArray[np.uint32]] = {}
        sections = file.index.sections
        with Workers() as workers:
            for number in sorted(file.sections, key=lambda n: -sum(sections[n].sectors[0].hands)):
                counts = file.stored_tallies(number) or count_boards(file, number, workers)
                shape = -1, len(sections[number].sectors), 256
                self._tallies[number] = np.frombuffer(counts, np.uint32).reshape(shape)
                if file.long_lines(number):
                    self._count_long_lines(number)

    @cached_property
    def rows(self) -> list[CensusRow]:
        return [row for number in self._tallies for row in self._rows(number, self._boards(number))]

    def rows_without_mirrors(self, report: Reporter) -> list[CensusRow]:
        """A board and all its images count as one. It reads the rows of symmetrical classes."""
        index, done = self._file.index, 0
        rows: list[CensusRow] = []
        with Workers() as workers:
            for number in self._tallies:
                report(Progress("counting boards", done / self._file.header.entries))
                section, boards = index.sections[number], self._boards(number)
                read, long_lines = partial(self._file.read, number), self._file.long_lines(number)
                tally = partial(_scan.tally_twins, index, number, read, long_lines, boards.shape[1])
                classes, block = index.classes(section.on_board), section.classes_per_block
                for more in workers.run(tally, classes, BLOCKS_AT_ONCE * block):
                    boards += np.reshape(more, boards.shape)
                rows += self._rows(number, boards // len(index.symmetries))
                done += len(index.span(number))
        return rows

    def _count_long_lines(self, number: int) -> None:
        """The tallies are of bytes, so each of these moves from its capped byte to its code."""
        index, more = self._file.index, len(self._encoding.values) - 256
        section = index.sections[number]
        tallies = self._tallies[number] = np.pad(self._tallies[number], [(0, 0), (0, 0), (0, more)])
        for place, plies in self._file.long_lines(number).items():
            member = place // section.slots
            [counts] = tallies[member // section.classes_per_block]
            images = _scan.count_images(index, number, member)
            counts[capped_code(plies)] -= images
            counts[long_code(plies)] += images

    def _boards(self, number: int) -> NDArray[np.int64]:
        """By sector and code."""
        return np.asarray(self._tallies[number].sum(axis=0, dtype=np.int64))

    def _rows(self, number: int, boards: NDArray[np.int64]) -> Iterator[CensusRow]:
        sectors, values = self._file.index.sections[number].sectors, self._encoding.values
        boards = boards * self._has_value[: boards.shape[1]]
        for sector, counts in zip(sectors, boards.tolist(), strict=True):
            yield from (CensusRow(sector, values[code], n) for code, n in enumerate(counts) if n)

    def select(self, wanted_in: Callable[[Section], NDArray[np.bool_]]) -> list["Selection"]:
        """The sections with any wanted board. `wanted_in` gives flags by sector and code."""
        found = []
        for number, tallies in self._tallies.items():
            wanted = wanted_in(self._file.index.sections[number]) & self._has_value
            sizes = tallies[:, wanted[:, : tallies.shape[2]]].sum(axis=1, dtype=np.int64)
            if sizes.any():
                found.append(Selection(self._file, number, wanted.astype(np.uint8), sizes))
        return found


class Selection:
    """Some boards of one section, numbered in the order that they are stored in."""

    def __init__(
        self, file: TableFile, number: int, wanted: NDArray[np.uint8], sizes: NDArray[np.int64]
    ) -> None:
        self._file, self._number, self._wanted = file, number, wanted
        self.section = file.index.sections[number]
        self.block_sizes = sizes
        self.size = int(sizes.sum())

    def boards_at(self, ordinals: NDArray[np.int64]) -> NDArray[np.uint64]:
        """A row with each one's state. The `ordinals` ascend."""
        bounds = np.cumsum([0, *self.block_sizes.tolist()])
        cuts = np.searchsorted(ordinals, bounds)
        found = np.zeros((len(ordinals), 4), np.uint64)
        for number in np.flatnonzero(np.diff(cuts)).tolist():
            part = slice(cuts[number], cuts[number + 1])
            within = ordinals[part] - bounds[number]
            _scan.select(self._block(number), self._wanted, within, found[part])
        return found

    def scan(self, encoding: Encoding, mirrors: bool, most: int) -> Iterator[Listing]:
        """Every board, at `most` so many at a time."""
        goal = min(most, self.size)
        room = goal + len(self._file.index.symmetries) * self.section.slots
        for block in map(self._block, np.flatnonzero(self.block_sizes).tolist()):
            while block.start < block.stop:
                movers, others = np.empty(room, np.uint64), np.empty(room, np.uint64)
                outcomes, plies = np.empty(room, np.int8), np.empty(room, np.int16)
                listing = movers, others, outcomes, plies
                count = _scan.list_boards(block, self._wanted, mirrors, goal, encoding, listing)
                for first in range(0, count, most):
                    part = slice(first, min(first + most, count))
                    yield movers[part], others[part], outcomes[part], plies[part]

    def _block(self, number: int) -> _scan.Block:
        start = number * self.section.classes_per_block
        file, read = self._file, partial(self._file.read, self._number)
        return _scan.Block(file.index, self._number, start, read, file.long_lines(self._number))
