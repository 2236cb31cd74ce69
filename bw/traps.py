"""Chooses among drawing moves: the one most likely to make the opponent go wrong."""

from collections.abc import Sequence

from bw.position import Move, Position
from bw.tablebase import Tablebase
from tablegen.values import Outcome


class TrapSetter:
    def __init__(self, tablebase: Tablebase) -> None:
        self._tablebase = tablebase

    def pick(
        self, position: Position, moves: list[Move], earlier: Sequence[Position], deadline: float
    ) -> tuple[Move, int, int]:
        def losing_share(move: Move) -> float:
            replies = self._tablebase.moves(position.play(move))
            return sum(value.outcome is not Outcome.DRAW for _, value in replies) / len(replies)

        return max(moves, key=losing_share), 0, 0
