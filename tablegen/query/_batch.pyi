from numpy import int8, int32, int64, uint8, uint64
from numpy.typing import NDArray

from tablegen.board._board import Board, StateArrays

Masks = NDArray[uint64]
Counts = NDArray[uint8]

NOWHERE: int

def count_pieces(masks: Masks, counts: Counts) -> None: ...
def first_invalid(board: Board, arrays: StateArrays) -> int | None: ...
def judge(board: Board, arrays: StateArrays, results: NDArray[int8]) -> None: ...
def list_moves(
    board: Board,
    numbers: NDArray[int32],
    arrays: StateArrays,
    row: int,
    parents: NDArray[int64],
    actions: NDArray[int32],
    child_arrays: StateArrays,
) -> tuple[int, int]: ...
def reflect(images: Masks, movers: Masks, others: Masks, frames: Counts, ties: Counts) -> None: ...
