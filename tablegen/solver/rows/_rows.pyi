from collections.abc import Callable

from tablegen.board._board import Board
from tablegen.index._index import Index
from tablegen.index.sectors import Sector

class Rows:
    number: int
    slots: int
    classes: int
    def __init__(
        self, board: Board, index: Index, sector: Sector, take: Callable[[int], memoryview]
    ) -> None: ...

class Placer:
    def __init__(
        self,
        rows: Rows,
        children: Rows,
        merits: memoryview,
        removals: tuple[memoryview | None, memoryview | None],
        values: memoryview,
        code_for: bytes | None,
        keeps_merits: bool,
    ) -> None: ...
    def solve(self, start: int, stop: int) -> bool: ...

def to_merits(codes: bytes | memoryview, merits: memoryview, table: bytes | None) -> None: ...
def take_split(
    index: Index, section: int, unsplit: bytes | memoryview, rows: memoryview, start: int, stop: int
) -> None: ...
def find_removals(
    rows: Rows,
    fewer: Rows | None,
    merits: memoryview | None,
    spared: memoryview | None,
    removals: memoryview,
    start: int,
    stop: int,
) -> None: ...
