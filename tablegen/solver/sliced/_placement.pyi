from array import array

from tablegen.board._board import Board
from tablegen.index._index import Index

class LayerSolver:
    def __init__(
        self, board: Board, index: Index, in_hand: int, values: memoryview, merits: array[int]
    ) -> None: ...
    def solve(self, start: int, stop: int) -> bool: ...
