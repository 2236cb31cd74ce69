from array import array

from tablegen.board._board import Board
from tablegen.index._index import Index

POSITION_BYTES: int

class Tail:
    def __init__(
        self, board: Board, index: Index, values: memoryview, scores: array[int]
    ) -> None: ...
    def advance(self, listed: bytes, losing: bool, code: int, start: int, stop: int) -> bytes: ...
