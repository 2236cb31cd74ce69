"""Solves a game with no table file, as a kernel allows."""

from tablegen.index._index import Index
from tablegen.index.graph import groups
from tablegen.index.sectors import PLAIN, all_sectors
from tablegen.machine.parallel import Workers
from tablegen.solver.groups import kernel_for
from tablegen.solver.workshop import Workshop


def solve(rules, kernel=None, version=PLAIN):
    """Each section's bytes, by its number."""
    index, solved = Index(rules, version), {}

    def read(sector, part):
        return solved[index.number_of(sector)][part]

    with Workers() as workers:
        workshop = Workshop(rules, index, workers)
        for group in groups(rules, all_sectors(rules)):
            for number, values in (kernel or kernel_for(rules))(workshop, group, read):
                solved[number] = bytes(values)
    return solved
