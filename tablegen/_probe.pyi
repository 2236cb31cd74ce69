from numpy import uint8, uint64
from numpy.typing import NDArray

from tablegen._board import Board
from tablegen.storage.reader import TableFile

class Prober:
    @property
    def board(self) -> Board: ...
    def __init__(self, file: TableFile) -> None: ...
    def code(self, mover: int, other: int) -> int | None: ...
    def codes(
        self, movers: NDArray[uint64], others: NDArray[uint64], codes: NDArray[uint8]
    ) -> int | None: ...
