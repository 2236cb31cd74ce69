from numpy import int8, int16, int32, int64, uint8
from numpy.typing import NDArray

from tablegen.board._board import StateArrays
from tablegen.query._probe import Prober
from tablegen.values import Encoding

class MoveSheet:
    def __init__(
        self,
        prober: Prober,
        encoding: Encoding,
        numbers: NDArray[int32],
        legal: NDArray[uint8],
        outcomes: NDArray[int8],
        plies: NDArray[int16],
    ) -> None: ...
    def look_up(self, arrays: StateArrays, start: int, stop: int) -> bool: ...
    def spread(
        self,
        start: int,
        stop: int,
        parents: NDArray[int64],
        actions: NDArray[int32],
        outcomes: NDArray[int8],
        plies: NDArray[int16],
    ) -> None: ...
