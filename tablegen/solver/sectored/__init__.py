"""The kernel for Morris and other large games, which keeps a byte for each position."""

from tablegen.index.graph import Group, after_drop
from tablegen.index.sectors import Sector
from tablegen.solver.sectored._rows import Placer
from tablegen.solver.sectored.pair import solve_pair
from tablegen.solver.sectored.sweeps import Sweeps
from tablegen.solver.workshop import Read, Solved, Workshop
from tablegen.values import encoding_for


def solve_group(workshop: Workshop, group: Group, read: Read) -> Solved:
    """The bytes are in the workshop's scratch buffers, so the next group overwrites them."""
    sweeps = Sweeps(workshop, read)
    workshop.scratch.use_for(group[0].phase)
    return _solve_placement(sweeps, *group) if group[0].is_placing else solve_pair(sweeps, group)


def _solve_placement(sweeps: Sweeps, sector: Sector) -> Solved:
    """A drop cannot be undone, so each position simply takes the value of its best one."""
    rows, child = sweeps.rows(sector), after_drop(sector)
    removals, values = sweeps.removals(child), sweeps.buffer("values", rows)
    placer = Placer(rows, sweeps.rows(child), sweeps.merits(child), removals, values)
    if not all(sweeps.run(placer.solve, rows.classes, rows)):
        raise encoding_for(False).overflow()
    yield rows.number, values
