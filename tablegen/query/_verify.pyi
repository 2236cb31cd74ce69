from array import array
from collections.abc import Mapping

from tablegen.board._board import Board
from tablegen.board.rules import Rules, State
from tablegen.query._probe import Prober

class Judge:
    def __init__(self, rules: Rules, board: Board, scores: array[int]) -> None: ...
    def is_right(
        self, prober: Prober, mover: int, other: int, mover_hand: int, other_hand: int
    ) -> bool: ...

class Sweep:
    def __init__(
        self, judge: Judge, prober: Prober, number: int, values: Mapping[int, memoryview]
    ) -> None: ...
    def first_wrong(self, start: int, stop: int) -> State | None: ...
