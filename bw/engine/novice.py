"""How a newcomer plays: it builds the shape it is nearest to, and hardly looks at yours.

Where no shape wins, it hems you in.
"""

from functools import lru_cache
from random import Random

from bw.core.game import Game
from bw.core.position import Move, Position
from bw.engine.history import History
from bw.engine.opponents import can_win, is_won_by
from tablegen.board.rules import squares_of

ALERTNESS = 0.17  # the chance that it sees a threat
BLOCKERS_ARE_PLAINER = 0.27  # how much likelier it is to see a piece in its way than a threat


def single_minded_move(game: History, moves: list[Move], alertness: float, random: Random) -> Move:
    """The first of `moves` that does most for the chooser's own plan.

    It never misses a win. `alertness` is the chance that it sees a threat.
    """
    position, met = game.position, set(game.positions)
    me = position.chooser
    distraction = random.random()
    sees_threats = distraction < alertness
    sees_blockers = distraction < alertness + BLOCKERS_ARE_PLAINER

    def appeal(move: Move) -> tuple[object, ...]:
        after = position.play(move)
        is_safe = not (can_win if sees_threats else is_won_by)(me.opponent, after)
        plan = _plan(after, sees_blockers)
        # When it picks the square for the opponent's piece, it wants the worst plan for that piece.
        sign = 1 if position.turn == me else -1
        takes = move.captured is not None
        guards_men = not (sees_threats and _can_take(after))
        progress = [sign * part for part in plan]
        return is_won_by(me, after), is_safe, takes, guards_men, after not in met, progress

    return max(moves, key=appeal)


def _can_take(position: Position) -> bool:
    moves = position.legal_moves() if position.game.rules.captures else []
    return any(move.captured is not None for move in moves)


def _plan(after: Position, sees_blockers: bool) -> tuple[int, ...]:
    """How well the side that has just moved is getting on; higher is better."""
    game, mine, theirs = after.game, after.other, after.mover if sees_blockers else 0
    shapes = [shape.filled for shape in game.rules.shapes]
    if not shapes:
        return (-len(after.legal_moves()),)
    if game.rules.captures:  # a closed mill takes no more, and a blocked one is easily seen
        shapes = [shape for shape in shapes if shape & ~mine and not shape & after.mover]
    return _nearest_shape(game, shapes, mine, theirs)


def _nearest_shape(game: Game, shapes: list[int], mine: int, theirs: int) -> tuple[int, bool, int]:
    """The most pieces in any one shape, whether it is open, and minus the way left to go."""
    most = max(((mine & shape).bit_count() for shape in shapes), default=0)
    prospects = (
        (most, not shape & theirs, -_distance(game, mine & ~shape, shape & ~mine))
        for shape in shapes
        if (mine & shape).bit_count() == most
    )
    return max(prospects, default=(0, False, 0))


@lru_cache(4096)  # a novice keeps returning to the same few shapes
def _distance(game: Game, spare: int, gaps: int) -> int:
    pieces = [game.points[square] for square in squares_of(spare)]
    return sum(
        min((abs(x - gap_x) + abs(y - gap_y) for x, y in pieces), default=0)
        for gap_x, gap_y in (game.points[gap] for gap in squares_of(gaps))
    )
