"""Solves a group of the movement phase: two sectors with the same men, and either side to move.

Each sector is a `Half`. A step in one leads to the other, so each half's next wave comes from the
other's last one. Where the sides have as many men, the one half is its own opposite.
"""

from collections.abc import Callable
from functools import partial
from itertools import count

from tablegen.index.graph import Group, after_step
from tablegen.solver.sectored._retrograde import Frontier, Half
from tablegen.solver.sectored.sweeps import Sweeps
from tablegen.solver.workshop import Solved
from tablegen.values import LAST_DISTANCE_CODE, LOSS_NOW_CODE, encoding_for


def solve_pair(sweeps: Sweeps, group: Group) -> Solved:
    def take(which: int, name: str, size: int) -> memoryview:
        return sweeps.scratch.take((name, which), size)

    def sweep(half: Half, work: Callable[[int, int], int]) -> int:
        return sum(sweeps.run(work, half.batches, half.rows))

    halves = [Half(sweeps.rows(sector), partial(take, which)) for which, sector in enumerate(group)]
    frontiers = [
        Frontier(half.rows, partial(take, which, "men")) for which, half in enumerate(halves)
    ]
    found = []
    # `~which` counts from the end of a list, and so picks the opposite half.
    for which, half in enumerate(halves):
        removals = sweeps.removals(after_step(group[which]))
        seed = partial(half.seed, halves[~which].rows, removals, frontiers[which])
        found.append(sweep(half, seed))

    # A wave reads one frontier while it writes the next, so each half needs a second. Seeding was
    # the last use of the merits and removals, so the second frontiers take over their memory.
    targets = [
        Frontier(half.rows, partial(sweeps.scratch.take, name))
        for half, name in zip(halves, ("merits", "removals"), strict=False)
    ]
    last_diary_code = max(half.last_diary_code for half in halves)
    # An open position's byte counts its moves from the top of the range, so values stay below that.
    limit = min(LAST_DISTANCE_CODE, 255 - max(half.most_moves for half in halves))
    for code in count(LOSS_NOW_CODE + 1):
        if not any(found) and code > last_diary_code:
            break
        if code > limit:
            raise encoding_for(False).overflow(limit - 2)
        before, found = found, []
        for which, (half, target) in enumerate(zip(halves, targets, strict=True)):
            target.clear()
            advance = partial(half.advance, frontiers[~which], target, code)
            has_news = before[~which] or code <= half.last_diary_code
            found.append(sweep(half, advance) if has_news else 0)
        frontiers, targets = targets, frontiers

    for half in halves:
        sweeps.run(partial(half.finish, code - 1), half.batches, half.rows)
        yield half.rows.number, half.values
