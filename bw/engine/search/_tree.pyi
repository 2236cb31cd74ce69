from collections.abc import Sequence

from tablegen.board.rules import State

WIN_NOW: int
DECISIVE_SCORE: int
MAX_DEPTH: int

class Tree:
    @property
    def nodes(self) -> int: ...
    @property
    def stopped(self) -> bool: ...
    def begin(
        self, history: Sequence[State | None], capture_cap: int = 0, plies_to_capture: int = 0
    ) -> None: ...
    def cancel(self) -> None: ...
