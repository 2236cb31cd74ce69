from collections.abc import Sequence

from bw.engine.search._evaluate import Evaluator
from bw.engine.search._tree import Tree
from tablegen.board._board import Board
from tablegen.board.rules import State
from tablegen.query.table import Table

class Negamax(Tree):
    def __init__(
        self,
        board: Board,
        evaluator: Evaluator | None,
        table: Table | None,
        prunes: bool,
        remembers: bool,
        sees_cycles: bool,
    ) -> None: ...
    def best(
        self, children: Sequence[State], depth: int, limits: tuple[float, int] | None
    ) -> tuple[int, int] | None: ...
