from numpy import int64, uint8, uint64
from numpy.typing import NDArray

from tablegen._probe import Prober

def tally(prober: Prober, on_board: int, start: int, stop: int, boards: NDArray[int64]) -> None: ...
def select(
    prober: Prober,
    on_board: int,
    start: int,
    stop: int,
    wanted: NDArray[uint8],
    ordinals: NDArray[int64],
    found: NDArray[uint64],
) -> None: ...
