"""Names the ways in which a piece can go, each of which a program may have left out."""

from functools import lru_cache

from bw.core.position import Move, Position
from tablegen.board.moves import move_table
from tablegen.board.rules import Rules

DROP = "drop"


def move_kind(position: Position, move: Move) -> str:
    if move.origin is None:
        return DROP
    if move.jumped is not None:
        return "jump"
    rules = position.game.rules
    # A man that may fly still only slides when it follows a line to the next point.
    if rules.anywhere or (move.origin, move.target) not in _joined(rules):
        return "flight"
    (from_x, from_y), (to_x, to_y) = rules.points[move.origin], rules.points[move.target]
    across, down = abs(to_x - from_x), abs(to_y - from_y)
    if not (across and down):
        return "straight slide"
    # A drawn line may have any slope, but on a board of cells such a step is like a knight's.
    return "diagonal slide" if across == down or rules.paths else "leap"


@lru_cache(maxsize=128)
def _joined(rules: Rules) -> frozenset[tuple[int, int]]:
    return frozenset((way.origin, way.target) for way in move_table(rules))
