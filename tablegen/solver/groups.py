"""Solves one group exactly, with the kernel that suits the game."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import NamedTuple

from tablegen.board.rules import Rules
from tablegen.index.graph import Group
from tablegen.solver.workshop import Kernel, SolvedSectors, Workshop
from tablegen.values import LongLines

SCANNED_AT_ONCE = 1 << 24


class SolvedSection(NamedTuple):
    number: int
    values: memoryview  # the next group may overwrite them
    long_lines: LongLines


def kernel_for(rules: Rules) -> Kernel:
    """Only the one that is needed is loaded, since a small game takes little longer than that."""
    name = "sectored" if rules.needs_sectors else "sliced"
    kernel: Kernel = import_module(f"tablegen.solver.{name}").solve_group
    return kernel


def solve(workshop: Workshop, group: Group, solved: SolvedSectors) -> Iterator[SolvedSection]:
    sections = kernel_for(workshop.rules)(workshop, group, solved.read)
    if not workshop.rules.needs_sectors:  # the other kernel refuses what it would have to cap
        return (SolvedSection(number, values, {}) for number, values in sections)
    values = dict(sections)
    long_lines = _long_lines(workshop, values, solved)
    return (SolvedSection(each, values[each], long_lines.get(each, {})) for each in values)


def _long_lines(
    workshop: Workshop, values: dict[int, memoryview], solved: SolvedSectors
) -> dict[int, LongLines]:
    from tablegen.solver.sectored._retrograde import list_capped

    capped = [
        (number, place)
        for number, each in values.items()
        for places in workshop.workers.run(partial(list_capped, each), len(each), SCANNED_AT_ONCE)
        for place in places
    ]
    if not capped:
        return {}
    from tablegen.solver.long_lines import find_long_lines  # it needs numpy, and few games need it

    return find_long_lines(workshop, capped, values, solved)
