"""Solves the movement phase, outwards from the finished games.

It works in *waves*: wave n decides every position that is n plies from the end.

1. The finished games are the first frontiers: the losses in 0 and, where a move can uncover the
   opponent's shape, the wins in 0.
2. A position is lost in n plies once its last move that did not lead to a win leads to one in
   n - 1. It is won in n once a move leads to a loss in n - 1. Those are the next frontiers.
3. Whatever is left when a wave decides nothing can be kept going for ever. That is the exact answer
   to cycles, and it keeps its zero byte, a draw.

`Planes` does step 2 for every position at once. When the waves have dwindled to a few positions
each, `Lists` takes over and does it for those alone.
"""

from itertools import count

from tablegen.index._index import Index
from tablegen.machine.memory import allocate
from tablegen.solver.sliced.frontiers import Lists, Planes
from tablegen.solver.workshop import Workshop
from tablegen.values import DRAW_CODE, Outcome, Value, encoding_for

FEWEST_SLICED_WAVES = 8  # before that, a thin wave may be the start of the flood
THIN_WAVES = 0.3  # positions for each class, in two waves together


def solve_movement(workshop: Workshop, index: Index) -> memoryview:
    """The bytes of the first section of `index`, which must hold the whole phase."""
    rules, values = workshop.rules, allocate(len(index.span(0)))
    encoding, classes = encoding_for(rules.can_uncover), index.classes(rules.full)
    workshop.report(0, "listing moves")
    solver: Planes | Lists
    solver = Planes(workshop.board, index, values, workshop.workers, rules.can_uncover)
    decided = [solver.finished_games]
    for plies in count(1):
        workshop.report(min(sum(decided) / len(values), 1), f"ply {plies}")
        if isinstance(solver, Planes) and _has_dwindled(decided, classes):
            solver = solver.to_lists(encoding)
        decided.append(0)
        for outcome in (Outcome.LOSS, Outcome.WIN):  # losses must not see their own wave's wins
            code = encoding.codes.get(Value(outcome, plies), DRAW_CODE)
            found = solver.decide(outcome, code)
            if found and code == DRAW_CODE:
                raise encoding.overflow()
            decided[-1] += found
        if not decided[-1]:
            break
        solver.next_wave()
    solver.finish()
    return values


def _has_dwindled(decided: list[int], classes: int) -> bool:
    latest = sum(decided[-2:])
    return len(decided) > FEWEST_SLICED_WAVES and latest < THIN_WAVES * classes
