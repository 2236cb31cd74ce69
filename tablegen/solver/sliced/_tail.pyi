from array import array

from tablegen.board._board import Board
from tablegen.index._index import Index
from tablegen.machine.parallel import Workers

class Tail:
    def __init__(
        self, board: Board, index: Index, values: memoryview, scores: array[int], workers: Workers
    ) -> None: ...
    def advance(self, listed: bytes, losing: bool, code: int) -> tuple[bytes, int]: ...
