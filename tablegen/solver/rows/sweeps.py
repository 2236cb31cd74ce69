"""Passes over a whole sector, shared between threads, and the two that every group needs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from tablegen.index.graph import after_removal
from tablegen.index.sectors import Sector, all_sectors
from tablegen.solver.rows._rows import Rows, find_removals, to_merits
from tablegen.solver.workshop import Read, Workshop

T = TypeVar("T")
MOST_SHARES = 256  # for each thread, if all were as small as the last
LEAST_SHARE = 1 << 17  # entries; fewer are not worth waking a thread for
ROW_COST = 256  # entries that take as long as finding a row's children
READ_AT_ONCE = 1 << 20  # entries; they are still in the cache when they are turned into merits


class Removals(NamedTuple):
    """For each entry of a sector, the merit of a move that would lead to it but closes mills.

    Each is None if there are no captures, or if every such move wins the game.
    """

    after_one: memoryview | None = None
    after_two: memoryview | None = None  # only where a double mill takes two men


class Sweeps:
    def __init__(self, workshop: Workshop, read: Read) -> None:
        self.rules, self.scratch = workshop.rules, workshop.scratch
        self._workshop = workshop
        self._read = read
        self.largest = workshop.index.largest_section

    def rows(self, sector: Sector) -> Rows:
        take = partial(self.scratch.take, ("occupancies", sector.on_board))
        return Rows(self._workshop.board, self._workshop.index, sector, take)

    def buffer(self, name: object, rows: Rows) -> memoryview:
        return self.scratch.take(name, rows.classes * rows.slots, later=self.largest)

    def run(self, work: Callable[[int, int], T], total: int, rows: Rows) -> list[T]:
        """Share out `total` parts of these rows, such as classes."""
        workers = self._workshop.workers
        self._workshop.report(0, "")
        cost = rows.classes * (rows.slots + ROW_COST)
        shares = min(cost // LEAST_SHARE, MOST_SHARES * workers.threads)
        return workers.run_tapering(work, total, total // (shares + 1) + 1)

    def merits(
        self, sector: Sector, room: memoryview | None = None, merit_of: bytes | None = None
    ) -> memoryview:
        """For each entry of a solved sector, the merit of a move that leads to it.

        Unless they are given `room`, they are kept until others are asked for.
        """
        index, labels, label = self._workshop.index, self.scratch.labels, (sector, merit_of)
        size = len(index.span(index.number_of(sector)))
        is_kept = room is None and labels.get("merits") == label
        merits = self.scratch.take("merits", size, self.largest) if room is None else room[:size]

        def convert(start: int, stop: int) -> None:
            to_merits(self._read(sector, slice(start, stop)), merits[start:stop], merit_of)

        if not is_kept:
            self._workshop.workers.run(convert, size, READ_AT_ONCE)
        if room is None:
            labels["merits"] = label
        return merits

    def removals(
        self, sector: Sector, is_solved: bool, room_for_merits: memoryview | None = None
    ) -> Removals:
        """A mill that takes nothing leads to the sector itself, and counts if it `is_solved`."""
        if not self.rules.captures:
            return Removals()
        fewer, spared = after_removal(sector), self._spared(sector, "spared") if is_solved else None
        merits = self._merits_if_any(fewer, room_for_merits)
        after_one = self._best_removals("removals", sector, merits, spared)
        if not self.rules.double_mills:
            return Removals(after_one)
        if merits is None:
            return Removals(after_one, after_one)  # the first removal ends the game
        # The first of two removals is worth what the best second one is.
        merits = self._merits_if_any(after_removal(fewer), room_for_merits)
        second = self._best_removals("second", fewer, merits, self._spared(fewer, "spared next"))
        return Removals(after_one, self._best_removals("double", sector, second, spared))

    def _merits_if_any(self, sector: Sector, room: memoryview | None) -> memoryview | None:
        return self.merits(sector, room) if sector in all_sectors(self.rules) else None

    def _spared(self, sector: Sector, name: str) -> memoryview | None:
        if not self._workshop.board.may_take_nothing(sector.mover_men):
            return None
        return self.merits(sector, self.buffer(name, self.rows(sector)))

    def _best_removals(
        self, name: str, sector: Sector, merits: memoryview | None, spared: memoryview | None
    ) -> memoryview | None:
        if merits is None and spared is None:
            return None
        rows = self.rows(sector)
        fewer = None if merits is None else self.rows(after_removal(sector))
        removals = self.buffer(name, rows)
        self.run(partial(find_removals, rows, fewer, merits, spared, removals), rows.classes, rows)
        return removals
