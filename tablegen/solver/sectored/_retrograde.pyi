from tablegen.solver.rows._rows import Rows

class Arena:
    used: int
    def __init__(self, memory: memoryview) -> None: ...
    @property
    def rest(self) -> memoryview: ...

class Frontier:
    size: int
    def __init__(self, rows: Rows, arena: Arena) -> None: ...
    def clear(self) -> None: ...

class Half:
    rows: Rows
    values: memoryview
    batches: int
    most_moves: int
    last_diary_code: int
    def __init__(self, rows: Rows, values: memoryview) -> None: ...
    @property
    def most_notes(self) -> int: ...
    def seed(
        self,
        opposite: Rows,
        removals: tuple[memoryview | None, memoryview | None],
        notes: Arena,
        lost: Frontier,
        start: int,
        stop: int,
    ) -> None: ...
    def advance(
        self, source: Frontier, target: Frontier, wave: int, ceiling: int, start: int, stop: int
    ) -> None: ...
    def finish(self, ceiling: int, start: int, stop: int) -> None: ...

def list_capped(values: memoryview, start: int, stop: int) -> list[int]: ...
