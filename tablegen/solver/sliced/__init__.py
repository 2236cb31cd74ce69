"""The bit-sliced kernel, for games without captures of up to five men a side."""

from functools import partial

from tablegen.index._index import Index
from tablegen.index._scan import take_split
from tablegen.index.graph import Group
from tablegen.index.sectors import PLAIN
from tablegen.machine.memory import allocate
from tablegen.solver.sliced._placement import solve_placement
from tablegen.solver.sliced.movement import solve_movement
from tablegen.solver.workshop import Read, Solved, Workshop

CLASSES_SPLIT_AT_ONCE = 1 << 13


def solve_group(workshop: Workshop, group: Group, read: Read) -> Solved:
    index = workshop.index
    numbers = index.numbers_of(group)
    if group[0].is_placing:
        yield numbers[0], solve_placement(workshop, group[0], read)
    elif len(numbers) == 1:
        yield numbers[0], solve_movement(workshop, index)
    else:
        # Flips are solved in rows that have every colouring, but this table keeps sectors apart.
        together = Index(workshop.rules, PLAIN, index.symmetries, index.bitmap())
        values = solve_movement(workshop, together)
        for number in numbers:
            rows = allocate(len(index.span(number)))
            split = partial(take_split, index, number, values, rows)
            workshop.workers.run(split, index.classes(workshop.rules.full), CLASSES_SPLIT_AT_ONCE)
            yield number, rows
