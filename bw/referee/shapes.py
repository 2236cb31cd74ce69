"""Names the shape that a position is about, its phase and its moves, so misses can be grouped."""

from collections.abc import Sequence
from functools import lru_cache

from bw.core.game import Game
from bw.core.position import Move, Position
from bw.tables.tablebase import Tablebase
from tablegen.board.moves import move_table
from tablegen.board.rules import Rules

PHASES = ("placement", "movement")
DROP = "drop"
IMMEDIATE = 2  # plies: a win on this move, or a loss on the reply


def phase_of(position: Position) -> str:
    return PHASES[not position.in_hand]


def has_both_phases(game: Game) -> bool:
    return not (game.rules.start or game.rules.fills_board)


def kind_word(game: Game) -> str:
    """What tells one win from another: a mill wins nothing by itself."""
    return "shape" if game.rules.shapes and not game.rules.captures else "ending"


def shape_name(game: Game, squares: Sequence[int]) -> str:
    points = [game.points[square] for square in squares]
    left, top = min(x for x, _ in points), min(y for _, y in points)
    cells = {(x - left, y - top) for x, y in points}
    width, height = max(x for x, _ in cells), max(y for _, y in cells)
    if not (width and height):
        return "row" if width else "column"
    if len({x - y for x, y in cells}) == 1 or len({x + y for x, y in cells}) == 1:
        return "diagonal"
    if cells == {(0, 0), (width, 0), (0, width), (width, width)}:
        return "square" if width == 1 else "corners"
    return "diamond" if cells == {(1, 0), (0, 1), (2, 1), (1, 2)} else "pattern"


def deciding_shape(tablebase: Tablebase, position: Position) -> str:
    """How best play ends a won or lost position: with a shape, or else for a reason."""
    for move in () if position.result() else tablebase.mainline(position):
        position = position.play(move)
    result, squares = position.result(), position.winning_squares()
    assert result is not None
    return shape_name(position.game, squares) if squares else result.reason.value


def move_kind(position: Position, move: Move) -> str:
    """The way in which the piece goes. A program may have left any one of these out."""
    if move.target is None:
        return "pass"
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
