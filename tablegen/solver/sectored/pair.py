"""Solves a group in which men move: two sectors with the same men, and either side to move.

Each sector is a `Half`. A step in one leads to the other, so each half's next wave comes from the
other's last one. Where the sides have as many men, the one half is its own opposite.
"""

from functools import partial
from itertools import count

from tablegen.index.graph import Group, after_step, can_step
from tablegen.solver.rows.placement import find_best_drops
from tablegen.solver.rows.sweeps import Removals, Sweeps
from tablegen.solver.sectored._retrograde import Arena, Frontier, Half
from tablegen.solver.workshop import Solved
from tablegen.values import CAPPED_WIN_CODE, LOSS_NOW_CODE

LISTED_BYTES = 4  # for a position on a frontier


def solve_pair(sweeps: Sweeps, group: Group) -> Solved:
    halves = [
        Half(rows, sweeps.buffer(("values", which), rows))
        for which, rows in enumerate(map(sweeps.rows, group))
    ]
    ceiling = _make_waves(sweeps, group, halves)
    if len(halves[0].values) > sweeps.largest * 4 // 5:  # the table needs room to compress them in
        sweeps.scratch.give_back("removals")
    for half in halves:
        sweeps.run(partial(half.finish, ceiling), half.batches, half.rows)
        yield half.rows.number, half.values


def _make_waves(sweeps: Sweeps, group: Group, halves: list[Half]) -> int:
    """Returns the greatest byte that is no count of moves."""
    # Only what is written costs memory, so buffers are shared by uses that never meet. The merits
    # lie where notes will next be written, and so in the end do the frontiers of the even waves.
    # Those of the odd waves take over from the removals.
    most_listed = LISTED_BYTES * 2 * sweeps.largest
    room = sum(half.most_notes for half in halves) + most_listed
    notes = Arena(sweeps.scratch.take("notes", room, later=4 * sweeps.largest + 2 * most_listed))
    spare = Arena(sweeps.scratch.take("removals", most_listed))
    frontiers = [Frontier(half.rows, notes) for half in halves]
    targets = [Frontier(half.rows, spare) for half in halves]

    # `~which` counts from the end of a list, and so picks the opposite half.
    for which, half in enumerate(halves):
        sector, removals = group[which], Removals()
        if sector.is_placing:
            find_best_drops(sweeps, sector, half.values)
        if can_step(sweeps.rules, sector):
            removals = sweeps.removals(after_step(sector), False, notes.rest)
        seed = partial(half.seed, halves[~which].rows, removals, notes, frontiers[which])
        sweeps.run(seed, half.batches, half.rows)

    end_of_notes, last_diary_code = notes.used, max(half.last_diary_code for half in halves)
    # An open position's byte counts its moves from the top of the range, so values stay below that.
    ceiling = min(CAPPED_WIN_CODE, 255 - max(half.most_moves for half in halves))
    for code in count(LOSS_NOW_CODE + 1):
        if not any(frontier.size for frontier in frontiers) and code > last_diary_code:
            break
        notes.used, spare.used = end_of_notes, 0  # a wave writes to one, and only reads the other
        for which, (half, target) in enumerate(zip(halves, targets, strict=True)):
            target.clear()
            if frontiers[~which].size or code <= half.last_diary_code:
                advance = partial(half.advance, frontiers[~which], target, code, ceiling)
                sweeps.run(advance, half.batches, half.rows)
        frontiers, targets = targets, frontiers
    return ceiling
