"""Estimates what a build needs, so that a game too large for the machine is refused at once."""

import os
import resource
import shutil
from collections.abc import Iterable
from functools import lru_cache
from math import comb
from pathlib import Path
from typing import NamedTuple

from tablegen.board.rules import Rules
from tablegen.board.symmetry import symmetries_of
from tablegen.errors import TooLargeError
from tablegen.index.counting import count_classes, estimate_edges
from tablegen.index.graph import after_step, can_step, successors
from tablegen.index.sectors import Coverage, Sector, all_sectors
from tablegen.machine.cgroups import memory_limits
from tablegen.machine.parallel import available_cores
from tablegen.storage.header import plain_size_bound, wants_model
from tablegen.storage.names import is_unfinished
from tablegen.storage.reader import TableFile

INTERPRETER_BYTES = 50_000_000
EDGE_BYTES, LINK_BYTES = 13, 8  # for a move of a class: in the sliced solver, and by sectors
# Of its bytes that a compressed sector keeps. Nine Men's Morris keeps 0.44, and Lasker Morris, with
# its models, 0.37.
PACKED_SHARE, MODELLED_SHARE = 0.5, 0.39
BYTES_PER_SECTOR_ENTRY = 6  # the pair, the removals and what they are made from, and the lists
# And for the house rules that need more: the drops and their diaries, or more buffers of removals.
DROP_BYTES, DOUBLE_MILL_BYTES, SPARED_BYTES = 4, 2, 1
# In seconds of one core of the benchmark's machine.
SLICED_EDGE_TIME, SLICED_ENTRY_TIME = 2e-7, 2e-8
MOVEMENT_ENTRY_TIME, PLACEMENT_ENTRY_TIME, LINK_TIME = 2.7e-8, 1.1e-8, 8e-8
DROP_ROW_TIME = 5.6e-6  # to find the rows of a class's drops and removals, however short they are
READ_BACK_TIME = 6e-10  # for an entry, once the table is whole
MODEL_TIME = 2.5e-9  # more for an entry with a model, for each sector that it leads to


class Footprint(NamedTuple):
    memory: int
    disk: int
    seconds: float

    @property
    def is_high(self) -> bool:
        """Whether it is more than anyone should spend without being asked."""
        return self.seconds > 60 or max(self.memory, self.disk) > 10**9

    @property
    def is_vast(self) -> bool:
        """Whether it is too much even to offer to someone who only wants to play."""
        return self.seconds > 1800 or self.disk > 25 * 10**9

    @property
    def on_a_cluster(self) -> "Footprint":
        """The driver's part. The shared folder holds a second copy until the end."""
        return Footprint(INTERPRETER_BYTES, 2 * self.disk, self.seconds)

    def __str__(self) -> str:
        memory, disk = format_size(self.memory), format_size(self.disk)
        return f"{format_duration(self.seconds)}, {memory} of memory and {disk} of disk"


@lru_cache(maxsize=32)
def estimate(rules: Rules, coverage: Coverage | None = None, compress: bool = False) -> Footprint:
    """Positions are counted exactly. The time also depends on how long the lines are.

    With no `coverage`, it is for the whole table. The time is with every core.
    """
    sizes = {sector: _entries_in(rules, sector) for sector in coverage or all_sectors(rules)}
    entries = sum(sizes.values())
    index = sum(comb(rules.squares, n) for n in range(rules.full + 1)) // 8
    disk = plain_size_bound(entries, index)
    if compress or rules.needs_sectors:
        packed = (
            size * (MODELLED_SHARE if _has_model(rules, sector) else PACKED_SHARE)
            for sector, size in sizes.items()
        )
        disk = int(sum(packed)) + index + (1 << 20)
    if rules.needs_sectors:
        links = {sector: _count_links(rules, sector) for sector in sizes}
        pairs = (sum(links.get(each, 0) for each in {one, after_step(one)}) for one in links)
        working = _bytes_per_entry(rules) * max(sizes.values()) + max(pairs, default=0) * LINK_BYTES
        seconds = sum(sector_effort(rules, sector) for sector in sizes)
        seconds += read_back_effort(rules, sizes)
    else:
        edges = estimate_edges(rules, rules.full)
        planes = 5 if rules.can_uncover else 4
        per_class = planes * max(2**rules.full // 8, 32) + 24
        working = entries + _classes_with(rules, rules.full) * per_class + edges * EDGE_BYTES
        seconds = edges * SLICED_EDGE_TIME + entries * SLICED_ENTRY_TIME
    colourings = 8 << rules.full
    return Footprint(
        INTERPRETER_BYTES + working + 3 * index + colourings, disk, seconds / available_cores()
    )


def estimate_rest(
    rules: Rules, coverage: Coverage, begun: Iterable[TableFile], compress: bool = False
) -> Footprint:
    """What those files have is not solved again, and an unfinished one is added to in place."""
    whole, solved, written = estimate(rules, coverage, compress), frozenset[Sector](), 0
    for file in begun:
        solved |= file.coverage & coverage
        written += file.size * (is_unfinished(file.path) and file.coverage <= coverage)
    seconds = estimate(rules, solved, compress).seconds if solved else 0
    return Footprint(whole.memory, max(whole.disk - written, 0), whole.seconds - seconds)


def sector_effort(rules: Rules, sector: Sector) -> float:
    """In seconds of one core, by the sector kernel."""
    moves = can_step(rules, sector) or not sector.is_placing
    each = PLACEMENT_ENTRY_TIME * sector.is_placing + MOVEMENT_ENTRY_TIME * moves
    if _has_model(rules, sector):
        each += MODEL_TIME * len(successors(rules, sector))
    rows = DROP_ROW_TIME * sector.is_placing * _classes_with(rules, sector.on_board)
    return each * _entries_in(rules, sector) + rows + LINK_TIME * _count_links(rules, sector)


def read_back_effort(rules: Rules, sectors: Iterable[Sector]) -> float:
    return READ_BACK_TIME * sum(_entries_in(rules, sector) for sector in sectors)


def _entries_in(rules: Rules, sector: Sector) -> int:
    return _classes_with(rules, sector.on_board) * comb(sector.on_board, sector.mover_men)


def _has_model(rules: Rules, sector: Sector) -> bool:
    return wants_model(rules, _entries_of_game(rules), _entries_in(rules, sector))


@lru_cache(maxsize=32)
def _entries_of_game(rules: Rules) -> int:
    return sum(_entries_in(rules, sector) for sector in all_sectors(rules))


@lru_cache(maxsize=256)
def _classes_with(rules: Rules, on_board: int) -> int:
    return count_classes(symmetries_of(rules), on_board)


def _bytes_per_entry(rules: Rules) -> int:
    doubles = DOUBLE_MILL_BYTES * rules.double_mills
    spared = SPARED_BYTES * rules.spares_mills * (1 + rules.double_mills)
    return BYTES_PER_SECTOR_ENTRY + DROP_BYTES * rules.place_or_move + doubles + spared


def _count_links(rules: Rules, sector: Sector) -> int:
    """The edges that the sector solver lists for a sector, if men move in it."""
    if not can_step(rules, sector):
        return 0
    if sector.mover_men + sector.mover_hand > rules.flying:
        return estimate_edges(rules, sector.on_board)
    flights = sector.on_board * (rules.squares - sector.on_board)
    return _classes_with(rules, sector.on_board) * flights


def memory_limit() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    return min([*limits, *memory_limits()])


def require_room(needed: Footprint, directory: Path, written: int = 0) -> None:
    """`written` is what an earlier build of the table has already put on the disk."""
    for amount, limit, what in (
        (needed.memory, memory_limit(), "memory, and this machine has"),
        (needed.disk - written, shutil.disk_usage(directory).free, f"disk, and {directory} has"),
    ):
        if amount > limit:
            raise TooLargeError(
                f"this game needs about {format_size(amount)} of {what} {format_size(limit)}"
            )


def format_size(size: int) -> str:
    if size < 1e6:
        return f"{size / 1e3:.0f} KB"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def format_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.0f} hours"
