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
    children = {move: position.play(move) for move in moves}
    for move in moves:
        if is_won_by(me, children[move]):
            return move
    return next((move for move in moves if not can_win(me.opponent, children[move])), moves[0])


def is_won_by(side: Side, position: Position) -> bool:
    result = position.result()
    return result is not None and result.winner == side


def can_win(side: Side, position: Position) -> bool:
    if position.result() or position.chooser != side:
        return is_won_by(side, position)
    # Only a move that leaves no reply can have ended the game, and the kernel tells that quickly.
    board, notation = position.game.board, position.game.notation
    endings = (ply for ply in board.moves(*position.state) if not board.moves(*ply.state))
    return any(is_won_by(side, position.play(move_of(ply, notation))) for ply in endings)
