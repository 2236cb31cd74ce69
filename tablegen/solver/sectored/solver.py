"""Solves a game sector by sector, each from those already in the store.

A drop or a capture leads to an earlier sector, so the only cycles lie within a pair of opposite
sectors of the movement phase: those with the same numbers of men, and either side to move.
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TypeVar

from tablegen.board._board import Board
from tablegen.board.rules import Rules
from tablegen.index.sectors import Sector
from tablegen.machine.memory import Scratch
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import format_duration, sector_effort
from tablegen.solver.sectored._retrograde import Frontier, Half
from tablegen.solver.sectored._rows import Placer, Rows, find_removals, to_merits
from tablegen.storage.sector_store import SectorStore
from tablegen.values import LAST_DISTANCE_CODE, LOSS_NOW_CODE, encoding_for

T = TypeVar("T")
SHARES = 48  # for each thread, so that none is left working alone for long
LEAST_SHARE = 1 << 17  # entries; fewer are not worth waking a thread for


class SectorSolver:
    def __init__(self, rules: Rules, store: SectorStore, workers: Workers, report: Reporter):
        self._board = Board(rules)
        self._captures = rules.captures
        self._index = store.index
        self._store = store
        self._workers = workers
        self._report = report
        self._numbers = {sector: number for number, sector in enumerate(store.index.sectors)}
        self._scratch = Scratch()
        self._last_read: int | None = None
        self._progress = Progress("movement", 0)

    def solve(self, movement_only: bool) -> None:
        """Solve and store every sector that the store lacks."""
        sectors, store = self._index.sectors, self._store
        efforts = {
            number: sector_effort(sectors[number], len(self._index.span(number)))
            for number in self._index.covered(movement_only)
        }

        def effort_left() -> float:
            return sum(effort for number, effort in efforts.items() if number not in store)

        started, total, to_do = time.monotonic(), sum(efforts.values()), effort_left()
        for number in efforts:
            if number in store:
                continue
            if sectors[number].in_hand and not sectors[number - 1].in_hand:
                self._scratch, self._last_read = Scratch(), None  # the lists are done with
            sector, left = sectors[number], effort_left()
            # Until enough has been done to measure, the estimate's own speed stands in.
            spent, prior = time.monotonic() - started, to_do / 20
            pace = (spent + prior / self._workers.threads) / (to_do - left + prior)
            detail = (
                f"sector {len(store) + 1} of {len(efforts)}, {format_duration(left * pace)} left"
            )
            stage = "placement" if sector.in_hand else "movement"
            self._progress = Progress(stage, 1 - left / total, detail)
            (self._solve_placement if sector.in_hand else self._solve_pair)(sector)

    def _solve_pair(self, sector: Sector) -> None:
        halves = [
            Half(self._rows(each), self._taker(side))
            for side, each in enumerate(dict.fromkeys((sector, sector.opposite)))
        ]
        frontiers = [
            Frontier(half.rows, partial(self._scratch.take, ("men", side)))
            for side, half in enumerate(halves)
        ]
        found = []
        for half, opposite, lost in zip(halves, reversed(halves), frontiers, strict=True):
            seed = partial(half.seed, opposite.rows, self._removals(opposite.rows), lost)
            found.append(sum(self._sweep_batches(half, seed)))

        # The seeds have been drawn from these two buffers, which can now hold lists.
        self._last_read = None
        targets = [
            Frontier(half.rows, partial(self._scratch.take, name))
            for half, name in zip(halves, ("merits", "removals"), strict=False)
        ]
        last_diary_code = max(half.last_diary_code for half in halves)
        limit = min(LAST_DISTANCE_CODE, 255 - max(half.most_moves for half in halves))
        for code in count(LOSS_NOW_CODE + 1):
            if not any(found) and code > last_diary_code:
                break
            if code > limit:
                raise encoding_for(False).overflow(limit - 2)
            before, found = found, []
            for side, (half, target) in enumerate(zip(halves, targets, strict=True)):
                target.clear()
                advance = partial(half.advance, frontiers[~side], target, code)
                has_news = before[~side] or code <= half.last_diary_code
                found.append(sum(self._sweep_batches(half, advance)) if has_news else 0)
            frontiers, targets = targets, frontiers

        for half in halves:
            self._sweep_batches(half, partial(half.finish, code - 1))
            self._store.add(half.rows.number, half.values)

    def _solve_placement(self, sector: Sector) -> None:
        rows = self._rows(sector)
        children = self._rows(Sector(sector.in_hand - 1, sector.on_board + 1, sector.opposite.mine))
        removals, values = self._removals(children), self._buffer("values", rows)
        placer = Placer(rows, children, self._merits(children), removals, values)
        if not all(self._sweep(rows, placer.solve)):
            raise encoding_for(False).overflow()
        self._store.add(rows.number, values)

    def _removals(self, rows: Rows) -> memoryview | None:
        """The merit of closing a mill on the way to each entry, or None if that always wins."""
        in_hand, on_board, mine = self._index.sectors[rows.number]
        if not self._captures or not mine or (in_hand, on_board - 1, mine - 1) not in self._numbers:
            return None
        fewer = self._rows(Sector(in_hand, on_board - 1, mine - 1))
        merits, removals = self._merits(fewer), self._buffer("removals", rows)
        self._sweep(rows, partial(find_removals, rows, fewer, merits, removals))
        return removals

    def _merits(self, rows: Rows) -> memoryview:
        merits = self._buffer("merits", rows)
        if self._last_read != rows.number:
            self._last_read = rows.number
            self._store.read(rows.number, merits, to_merits)
        return merits

    def _buffer(self, name: str, rows: Rows) -> memoryview:
        return self._scratch.take(name, rows.classes * rows.slots)

    def _taker(self, side: int) -> Callable[[str, int], memoryview]:
        return lambda name, size: self._scratch.take((name, side), size)

    def _rows(self, sector: Sector) -> Rows:
        return Rows(self._board, self._index, self._numbers[sector])

    def _sweep(self, rows: Rows, work: Callable[[int, int], T]) -> list[T]:
        return self._share_out(work, rows.classes, rows)

    def _sweep_batches(self, half: Half, work: Callable[[int, int], T]) -> list[T]:
        return self._share_out(work, half.batches, half.rows)

    def _share_out(self, work: Callable[[int, int], T], total: int, rows: Rows) -> list[T]:
        self._report(self._progress)
        shares = min(rows.classes * rows.slots // LEAST_SHARE, SHARES * self._workers.threads)
        return self._workers.run(work, total, total // (shares + 1) + 1)
