"""Opponents that do not search, as yardsticks for those that do."""

from random import Random

from bw.core.game import Side
from bw.core.move import move_of
from bw.core.position import Move, Position


def random_move(position: Position, random: Random) -> Move:
    return random.choice(position.legal_moves())


def semi_random_move(position: Position, random: Random) -> Move:
    """Takes a win, avoids an immediate loss if it can, and is otherwise random."""
    me, moves = position.chooser, position.legal_moves()
    random.shuffle(moves)
    if wins := _winning_moves(position):
        return next(move for move in moves if move in wins)
    return next((move for move in moves if not can_win(me.opponent, position.play(move))), moves[0])


def is_won_by(side: Side, position: Position) -> bool:
    result = position.result()
    return result is not None and result.winner == side


def can_win(side: Side, position: Position) -> bool:
    if position.result() or position.chooser != side:
        return is_won_by(side, position)
    return bool(_winning_moves(position))


def _winning_moves(position: Position) -> list[Move]:
    """Only the moves that end the game are played out."""
    board, notation = position.game.board, position.game.notation
    endings = (move_of(each, notation) for each in position.children() if board.ending(*each.state))
    return [move for move in endings if is_won_by(position.chooser, position.play(move))]
