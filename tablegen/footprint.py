"""Estimates what a build needs, so that a game too large for the machine is refused at once."""

import os
import resource
import shutil
from contextlib import suppress
from math import comb
from pathlib import Path
from typing import NamedTuple

from tablegen.errors import TooLargeError
from tablegen.rules import Rules
from tablegen.solver._graph import EDGE_BYTES
from tablegen.storage.writer import file_size_bound

INTERPRETER_BYTES = 50_000_000
CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Footprint(NamedTuple):
    memory: int
    disk: int


def estimate(rules: Rules, movement_only: bool) -> Footprint:
    squares, full, symmetries = rules.squares, rules.full, len(rules.symmetries)
    classes = comb(squares, full) // symmetries
    entries = classes * (2**full if rules.jumps else comb(full, rules.pieces))
    if not movement_only:
        entries += sum(comb(squares, n) * comb(n, n // 2) for n in range(full)) // symmetries

    def pairs(stride: int) -> int:
        return sum(
            rules.shifted(square, stride * dx, stride * dy) is not None
            for square in range(squares)
            for dx, dy in rules.steps
        )

    # A step needs one square taken and one free; a jump needs two taken and one free.
    moves = pairs(1) * comb(squares - 2, full - 1)
    if rules.jumps:
        moves += pairs(2) * comb(squares - 3, full - 2)
    planes = 5 if rules.can_uncover else 4
    per_class = planes * max(2**full // 8, 32) + 24
    index = sum(comb(squares, n) for n in range(full + 1)) // 8
    working = classes * per_class + moves // symmetries * EDGE_BYTES + 2 * index
    return Footprint(INTERPRETER_BYTES + entries + working, file_size_bound(entries, index))


def memory_limit() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        limits.append(address_space)
    for name in CGROUP_LIMITS:
        with suppress(OSError, ValueError):  # no such controller, or "max"
            limits.append(int(Path(name).read_text()))
    return min(limits)


def require_room(rules: Rules, movement_only: bool, directory: Path) -> None:
    needed = estimate(rules, movement_only)
    for amount, limit, what in (
        (needed.memory, memory_limit(), "memory, and this machine has"),
        (needed.disk, shutil.disk_usage(directory).free, f"disk, and {directory} has"),
    ):
        if amount > limit:
            raise TooLargeError(
                f"this game needs about {format_size(amount)} of {what} {format_size(limit)}"
            )


def format_size(size: int) -> str:
    if size < 1e6:
        return f"{size / 1e3:.0f} KB"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
