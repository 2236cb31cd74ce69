from array import array
from collections.abc import Callable

from numpy import int8, int16, int64, uint8, uint64
from numpy.typing import NDArray

from tablegen.board._board import Board
from tablegen.board.rules import State
from tablegen.index._index import Index
from tablegen.machine.parallel import Workers
from tablegen.values import Encoding, LongLines

Read = Callable[[slice], bytes | memoryview]
Masks = NDArray[uint64]
Listing = tuple[Masks, Masks, NDArray[int8], NDArray[int16]]

class Block:
    start: int
    stop: int
    def __init__(
        self, index: Index, section: int, start: int, read: Read, long_lines: LongLines
    ) -> None: ...

def count_images(index: Index, section: int, member: int) -> int: ...
def tally(index: Index, section: int, read: Read, workers: Workers) -> bytes: ...
def select(
    block: Block, wanted: NDArray[uint8], ordinals: NDArray[int64], found: Masks
) -> None: ...
def list_boards(
    block: Block, wanted: NDArray[uint8], mirrors: bool, goal: int, encoding: Encoding, out: Listing
) -> int: ...
def mark_start(index: Index, marks: memoryview, state: State) -> None: ...
def expand_marked(
    board: Board, index: Index, section: int, start: int, stop: int, marks: memoryview
) -> tuple[int, list[tuple[int, ...]]]: ...
def tally_twins(
    index: Index, number: int, read: Read, long_lines: LongLines, codes: int, start: int, stop: int
) -> array[int]: ...
