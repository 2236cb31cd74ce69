from numpy import int8, int16, int64
from numpy.typing import NDArray

from tablegen.board._board import Board, StateArrays
from tablegen.index._index import Index
from tablegen.storage.reader import TableFile
from tablegen.values import Encoding

Entries = NDArray[int64]

class Prober:
    board: Board
    index: Index
    keeps_all: bool
    def __init__(self, file: TableFile, board: Board, most_chunks: int | None) -> None: ...
    def private(self) -> Prober: ...
    def covers(self, mover: int, other: int, mover_hand: int, other_hand: int) -> bool: ...
    def code(self, mover: int, other: int, mover_hand: int, other_hand: int) -> int | None: ...
    def locate(self, arrays: StateArrays, entries: Entries) -> None: ...
    def read(
        self, entries: Entries, encoding: Encoding, outcomes: NDArray[int8], plies: NDArray[int16]
    ) -> None: ...
