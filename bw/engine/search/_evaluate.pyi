from numpy import int64
from numpy.typing import NDArray

from tablegen.board._board import Board, StateArrays
from tablegen.board.rules import Rules

class Evaluator:
    def __init__(
        self, rules: Rules, board: Board, placement_weights: list[int], movement_weights: list[int]
    ) -> None: ...
    def features(self, arrays: StateArrays, counts: NDArray[int64]) -> None: ...
