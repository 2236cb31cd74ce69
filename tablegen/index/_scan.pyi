from array import array

from numpy import int8, int16, int64, uint8, uint64
from numpy.typing import NDArray

from tablegen.board._board import Board
from tablegen.board.rules import State
from tablegen.index._index import Index

Bytes = bytes | bytearray | memoryview

def tally(index: Index, section: int, start: int, stop: int, rows: Bytes) -> bytes: ...
def select(
    index: Index,
    section: int,
    start: int,
    stop: int,
    rows: Bytes,
    wanted: NDArray[uint8],
    ordinals: NDArray[int64],
    found: NDArray[uint64],
) -> None: ...
def list_boards(
    index: Index,
    section: int,
    start: int,
    stop: int,
    rows: Bytes,
    wanted: NDArray[uint8],
    mirrors: bool,
    goal: int,
    outcome_of: array[int],
    plies_of: array[int],
    movers: NDArray[uint64],
    others: NDArray[uint64],
    outcomes: NDArray[int8],
    plies: NDArray[int16],
) -> tuple[int, int]: ...
def mark_start(index: Index, marks: memoryview, state: State) -> None: ...
def expand_marked(
    board: Board,
    index: Index,
    section: int,
    start: int,
    stop: int,
    marks: memoryview,
    too_few: list[tuple[int, ...]],
) -> int: ...
def take_split(
    index: Index, section: int, unsplit: Bytes, rows: memoryview, start: int, stop: int
) -> None: ...
