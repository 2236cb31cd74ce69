from array import array
from collections.abc import Sequence

from bw.engine.search._evaluate import Evaluator
from tablegen.board._board import Board
from tablegen.board.rules import State
from tablegen.query._probe import Prober

WIN_NOW: int
DECISIVE_SCORE: int
MAX_DEPTH: int

class Negamax:
    @property
    def nodes(self) -> int: ...
    def __init__(
        self,
        board: Board,
        evaluator: Evaluator | None,
        prober: Prober | None,
        table_scores: array[int],
        prunes: bool,
        remembers: bool,
        sees_cycles: bool,
    ) -> None: ...
    def begin(
        self, history: Sequence[State | None], capture_cap: int = 0, plies_to_capture: int = 0
    ) -> None: ...
    def cancel(self) -> None: ...
    def best(
        self, children: Sequence[State], depth: int, limits: tuple[float, int] | None
    ) -> tuple[int, int] | None: ...
