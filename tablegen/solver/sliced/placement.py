"""Solves the placement phase. It has no cycles, so each layer takes one backward sweep."""

from array import array
from functools import cache, partial

from tablegen.board._board import Board
from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.solver.sliced._placement import LayerSolver
from tablegen.values import WIN_SCORE, Encoding, encoding_for, score

BLOCK = 2048
DID_NOT_FIT = 0x100


def solve_placement(
    rules: Rules, index: Index, values: memoryview, workers: Workers, report: Reporter
) -> None:
    board = Board(rules)
    encoding = encoding_for(rules.can_uncover)
    merits_for = cache(partial(_merits, encoding))
    first, last = index.entries(movement_only=True), index.entries()
    for in_hand in range(1, rules.most_in_hand + 1):
        on_board, done = rules.full - in_hand, (index.span(in_hand).start - first) / (last - first)
        report(Progress("placement", done, f"{on_board} on the board"))
        merits = merits_for(rules.opponent_chooses(in_hand))
        solver = LayerSolver(board, index, in_hand, values, merits)
        if not all(workers.run(solver.solve, index.classes(on_board), BLOCK)):
            raise encoding.overflow()


def _merits(encoding: Encoding, opponent_chooses: bool) -> "array[int]":
    sign = -1 if opponent_chooses else 1
    return array(
        "I",
        (
            (WIN_SCORE + sign * score(value)) << 9 | encoding.codes.get(value, DID_NOT_FIT)
            for value in encoding.move_values
        ),
    )
