"""The kernel for Morris and other large games, which keeps a byte for each position."""

from tablegen.index.graph import Group, can_step
from tablegen.solver.rows.placement import solve_placement
from tablegen.solver.rows.sweeps import Sweeps
from tablegen.solver.sectored.pair import solve_pair
from tablegen.solver.workshop import Read, Solved, Workshop
from tablegen.values import DRAW_CODE, LOSS_NOW_CODE


def solve_group(workshop: Workshop, group: Group, read: Read) -> Solved:
    """The bytes are in the workshop's scratch buffers, so the next group overwrites them.

    Those of long lines are capped.
    """
    rules, sweeps = workshop.rules, Sweeps(workshop, read)
    has_steps = any(can_step(rules, sector) for sector in group)
    workshop.scratch.use_for("steps" if has_steps else "drops")
    if has_steps:
        yield from solve_pair(sweeps, group)
        return
    [sector] = group
    number = workshop.index.number_of(sector)
    values = workshop.scratch.take("values", len(workshop.index.span(number)), sweeps.largest)
    if sector.on_board == rules.squares:
        workshop.report(0, "")
        values[:] = bytes([DRAW_CODE if rules.full_board_draws else LOSS_NOW_CODE]) * len(values)
    else:
        solve_placement(sweeps, sector, values)
    yield number, values
