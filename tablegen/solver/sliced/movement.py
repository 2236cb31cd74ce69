"""Solves the movement phase, one ply at a time, outwards from the finished games.

1. The finished games are the first frontiers: the losses in 0 and, where a move can uncover the
   opponent's shape, the wins in 0.
2. A position is lost in n plies once its last move that did not lead to a win leads to one in
   n - 1. It is won in n once a move leads to a loss in n - 1. Those are the next frontiers.
3. Whatever is left when a ply decides nothing can be kept going for ever. That is the exact answer
   to cycles, and it keeps its zero byte, a draw.

`Planes` does step 2 for every position at once. When the plies have dwindled to a few positions
each, `Lists` takes over and does it for those alone.
"""

from itertools import count

from tablegen.board._board import Board
from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.solver.sliced.frontiers import Lists, Planes
from tablegen.values import DRAW_CODE, Outcome, Value, encoding_for

FEWEST_SLICED_PLIES = 8  # before that, a thin ply may be the start of the flood
THIN_PLIES = 0.3  # positions for each class, in two plies together


def solve_movement(
    rules: Rules, index: Index, values: memoryview, workers: Workers, report: Reporter
) -> None:
    encoding, classes = encoding_for(rules.can_uncover), index.classes(rules.full)
    report(Progress("movement", 0, "listing moves"))
    solver: Planes | Lists
    solver = Planes(Board(rules), index, values, workers, rules.can_uncover)
    decided = [solver.finished_games]
    for plies in count(1):
        report(Progress("movement", min(sum(decided) / len(index.span(0)), 1), f"ply {plies}"))
        if isinstance(solver, Planes) and _has_dwindled(decided, classes):
            solver = solver.to_lists(encoding)
        decided.append(0)
        for outcome in (Outcome.LOSS, Outcome.WIN):  # losses must not see their own ply's wins
            code = encoding.codes.get(Value(outcome, plies), DRAW_CODE)
            found = solver.decide(outcome, code)
            if found and code == DRAW_CODE:
                raise encoding.overflow()
            decided[-1] += found
        if not decided[-1]:
            break
        solver.next_ply()
    solver.finish()


def _has_dwindled(decided: list[int], classes: int) -> bool:
    latest = sum(decided[-2:])
    return len(decided) > FEWEST_SLICED_PLIES and latest < THIN_PLIES * classes
