from collections.abc import Mapping
from typing import Any

from numpy import float32, int16, int32
from numpy.typing import NDArray

from tablegen.board._board import Board, StateArrays
from tablegen.board.rules import Rules

SIZES: tuple[int, int]
ROW_SCALE: int
WEIGHT_SCALE: int

class Inputs:
    @property
    def count(self) -> int: ...
    @property
    def rows(self) -> int: ...
    def __init__(self, rules: Rules, board: Board) -> None: ...
    def choose(self, arrays: StateArrays, rows: NDArray[int32]) -> None: ...

class Network:
    def __init__(self, inputs: Inputs, arrays: Mapping[str, NDArray[Any]]) -> None: ...
    def score(self, arrays: StateArrays, scores: NDArray[int16]) -> None: ...

def add_rows(
    rows: NDArray[float32], chosen: NDArray[int32], sums: NDArray[float32], backwards: bool
) -> None: ...
