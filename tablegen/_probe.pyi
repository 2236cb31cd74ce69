from array import array

from numpy import int8, int16, uint64
from numpy.typing import NDArray

from tablegen._board import Board
from tablegen.storage.reader import TableFile

class Prober:
    @property
    def board(self) -> Board: ...
    def __init__(self, file: TableFile) -> None: ...
    def code(self, mover: int, other: int) -> int | None: ...
    def values(
        self,
        movers: NDArray[uint64],
        others: NDArray[uint64],
        scores: array[int],
        outcomes: NDArray[int8],
        plies: NDArray[int16],
    ) -> int | None: ...
