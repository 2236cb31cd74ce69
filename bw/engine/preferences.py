"""Which of several equally good moves the computer would rather play, or suggest."""

from bw.core.position import Move, Position
from bw.engine.analysis import Analysis
from bw.engine.history import History
from tablegen.board.rules import squares_of
from tablegen.values import DRAW


def playable_moves(position: Position) -> list[Move]:
    """The legal moves, less any openings that the game's file asks the computer to avoid."""
    moves = position.legal_moves()
    if position.mover | position.other:
        return moves
    avoided = [*squares_of(position.game.avoided_openings)]
    return [move for move in moves if move.target not in avoided] or moves


def favourites(analysis: Analysis, playable: list[Move]) -> list[Move]:
    """Those of a table's best moves that do most for the side that chooses.

    A side that is worse off in theory claims a draw if it can. Any other keeps a drawn game going,
    since the opponent may yet go wrong. Otherwise they come in the order of `playable`.
    """
    best, history = analysis.best, analysis.history
    equals = analysis.equals()
    if not best.is_exact:  # a slower win is better than one that may be a draw
        proved = [each.move for each in analysis.moves if each.is_exact and each.value > DRAW]
        if proved:
            return proved[:1]
    soundest = [each.move for each in equals if each.in_theory == best.in_theory]
    moves = [move for move in playable if move in soundest] or soundest
    if best.value != DRAW:
        return moves
    drawing = [each.move for each in equals]
    if best.in_theory < DRAW:
        return draw_claims(history, drawing) or moves
    return least_repeated(history, drawing if best.is_spoiled else moves)


def draw_claims(history: History, moves: list[Move]) -> list[Move]:
    """Those that draw the game at once by repetition."""
    if not history.has_repeated:
        return []
    return [move for move in moves if history.repeats(history.position.play(move))]


def least_repeated(history: History, moves: list[Move]) -> list[Move]:
    """Those that let nobody claim a draw, if any do, and of them those that lead somewhere new."""
    position, met = history.position, {each.state for each in history.positions}
    if not history.has_repeated and met.isdisjoint(each.state for each in position.children()):
        return moves  # this is the usual case, and it saves playing each of them
    nearly_drawn = {
        each.state
        for each in history.occurrences
        if each.turn == position.turn and history.repeats(each)
    }

    def repetitiveness(child: Position) -> tuple[bool, bool, int]:
        replies = child.children() if nearly_drawn else []
        claimable = any(reply.state in nearly_drawn for reply in replies)
        return history.repeats(child), claimable, history.occurrences[child]

    counts = [repetitiveness(position.play(move)) for move in moves]
    least = min(counts)
    return [move for move, count in zip(moves, counts, strict=True) if count == least]
