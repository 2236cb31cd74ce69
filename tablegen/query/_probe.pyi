from array import array

from numpy import int8, int16, int64, uint8, uint64
from numpy.typing import NDArray

from tablegen.board._board import Board
from tablegen.index._index import Index
from tablegen.storage.reader import TableFile

NO_OUTCOME: int

class Prober:
    board: Board
    index: Index
    keeps_all: bool
    def __init__(self, file: TableFile, board: Board, most_chunks: int | None) -> None: ...
    def private(self) -> Prober: ...
    def code(self, mover: int, other: int, in_hand: int) -> int | None: ...
    def locate(
        self,
        movers: NDArray[uint64],
        others: NDArray[uint64],
        in_hand: NDArray[uint8] | None,
        entries: NDArray[int64],
    ) -> None: ...
    def read(
        self,
        entries: NDArray[int64],
        scores: array[int],
        outcomes: NDArray[int8],
        plies: NDArray[int16],
    ) -> None: ...
