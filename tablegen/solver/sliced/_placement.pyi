from array import array

from tablegen.board._board import Board
from tablegen.index._index import Index
from tablegen.index.sectors import Sector

class Dropper:
    def __init__(
        self,
        board: Board,
        index: Index,
        sector: Sector,
        values: memoryview,
        child: Sector,
        child_values: bytes | memoryview,
        preferences: array[int],
    ) -> None: ...
    def solve(self, start: int, stop: int) -> bool: ...
