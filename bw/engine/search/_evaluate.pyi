from numpy import int64, uint8, uint64
from numpy.typing import NDArray

from tablegen.board._board import Board
from tablegen.board.rules import Rules

class Evaluator:
    def __init__(
        self, rules: Rules, board: Board, placement_weights: list[int], movement_weights: list[int]
    ) -> None: ...
    def features(
        self,
        movers: NDArray[uint64],
        others: NDArray[uint64],
        in_hand: NDArray[uint8],
        counts: NDArray[int64],
    ) -> None: ...
