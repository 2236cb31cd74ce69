"""The bit-sliced kernel, for games without captures of up to five men a side."""

from functools import partial

from tablegen.index._index import Index
from tablegen.index.graph import Group, after_drop
from tablegen.index.sectors import PACKED, PLAIN, Sector
from tablegen.machine.memory import allocate
from tablegen.solver.rows._rows import take_split
from tablegen.solver.rows.placement import solve_placement
from tablegen.solver.rows.sweeps import Sweeps
from tablegen.solver.sliced.movement import solve_movement
from tablegen.solver.workshop import Read, Solved, Workshop
from tablegen.values import encoding_for

CLASSES_SPLIT_AT_ONCE = 1 << 13


def solve_group(workshop: Workshop, group: Group, read: Read) -> Solved:
    index = workshop.index
    numbers = index.numbers_of(group)
    if group[0].is_placing:
        values = allocate(len(index.span(numbers[0])))
        sweeps = _sweeps_for_drops(workshop, after_drop(group[0]), read)
        if not solve_placement(sweeps, group[0], values):
            raise encoding_for(workshop.rules.can_uncover).overflow()
        yield numbers[0], values
    elif len(numbers) == 1:
        yield numbers[0], solve_movement(workshop, index)
    else:
        # Flips are solved in rows that have every colouring, but this table keeps sectors apart.
        together = solve_movement(workshop, _in_format(workshop, PLAIN).index)
        for number in numbers:
            yield number, _split(workshop, number, together)


def _sweeps_for_drops(workshop: Workshop, child: Sector, read: Read) -> Sweeps:
    """If the table keeps the child together with other sectors, it is first set apart."""
    if len(workshop.index.sections[workshop.index.number_of(child)].sectors) == 1:
        return Sweeps(workshop, read)
    apart = _in_format(workshop, PACKED)
    values = _split(apart, apart.index.number_of(child), read(child, slice(None)))
    return Sweeps(apart, lambda _, part: values[part])


def _in_format(workshop: Workshop, version: int) -> Workshop:
    index = Index(workshop.rules, version, workshop.index.symmetries, workshop.index.bitmap())
    return Workshop(workshop.rules, index, workshop.workers)


def _split(workshop: Workshop, number: int, together: bytes | memoryview) -> memoryview:
    index = workshop.index
    rows = allocate(len(index.span(number)))
    split = partial(take_split, index, number, together, rows)
    workshop.workers.run(split, index.classes(workshop.rules.full), CLASSES_SPLIT_AT_ONCE)
    return rows
