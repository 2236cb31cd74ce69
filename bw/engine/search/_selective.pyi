from collections.abc import Mapping, Sequence

from bw.engine.search._evaluate import Evaluator
from bw.engine.search._network import Network
from bw.engine.search._tree import Tree
from tablegen.board._board import Board
from tablegen.board.rules import State
from tablegen.query.table import Table

def new_memory() -> memoryview: ...

class Selective(Tree):
    age: int
    @property
    def is_sure(self) -> bool: ...
    def __init__(
        self,
        board: Board,
        evaluator: Evaluator | None,
        network: Network | None,
        table: Table | None,
        memory: memoryview | None,
        uses: Mapping[str, bool],
        sees_cycles: bool,
    ) -> None: ...
    def best(
        self, children: Sequence[State], depth: int, limits: tuple[float, int] | None
    ) -> tuple[int, int] | None: ...
    def line(self) -> list[tuple[int, int]]: ...
