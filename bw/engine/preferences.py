"""Which of several equally good moves the computer would rather play."""

from collections import Counter
from collections.abc import Sequence

from bw.core.position import REPETITIONS, Move, Position


def playable_moves(position: Position) -> list[Move]:
    """The legal moves, less any openings that the game's file asks the computer to avoid."""
    moves, avoided = position.legal_moves(), position.game.avoided_openings
    if position.mover | position.other:
        return moves
    return [move for move in moves if not avoided >> move.target & 1] or moves


def draw_claim(position: Position, moves: list[Move], earlier: Sequence[Position]) -> Move | None:
    """The first that draws the game at once by repetition."""
    occurrences = Counter(earlier)
    return next((m for m in moves if occurrences[position.play(m)] >= REPETITIONS - 1), None)


def least_repeated(
    position: Position, moves: list[Move], earlier: Sequence[Position]
) -> list[Move]:
    """First those that let nobody claim a draw, then those that lead somewhere new."""
    occurrences = Counter([*earlier, position])
    nearly_drawn = {
        each.state
        for each, count in occurrences.items()
        if count >= REPETITIONS - 1 and each.turn == position.turn
    }

    def repetitiveness(child: Position) -> tuple[bool, bool, int]:
        replies = position.game.board.moves(*child.state) if nearly_drawn else []
        claimable = any(reply.state in nearly_drawn for reply in replies)
        return occurrences[child] >= REPETITIONS - 1, claimable, occurrences[child]

    counts = [repetitiveness(position.play(move)) for move in moves]
    return [move for move, count in zip(moves, counts, strict=True) if count == min(counts)]
