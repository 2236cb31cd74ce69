"""A move to try, and a reason that can be checked.

Values here are for the side that chooses the move, and count the move itself.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bw.core.move import Namer, move_phrase
from bw.core.position import Move, Position
from bw.engine.analysis import Analysis, Candidate, Certainty
from bw.engine.engine import Engine
from bw.engine.history import History, within
from bw.engine.opponents import is_won_by
from bw.engine.preferences import draw_claims, favourites, playable_moves
from bw.engine.search import MAX_DEPTH, Limit
from bw.records.coach import hindrance_in, obstacle_to
from bw.records.record import GameRecord
from bw.tables.tablebase import Tablebase
from bw.text.reports import counted, plies_text
from tablegen.errors import IllegalMoveError, InvalidPositionError
from tablegen.values import DRAW, Outcome, Value

# The limit is a count and not a clock, so that a hint never varies.
HINT_LIMIT = Limit(nodes=1_000_000, best_only=True)


class Hint(NamedTuple):
    move: Move
    value: Value | None  # None unless it is exact
    words: str  # whole sentences, as in "Try d4. It wins in 3 plies."


def hint(record: GameRecord, tablebase: Tablebase | None, name: Namer = str) -> Hint:
    """The same game always gets the same hint. It searches where no table covers the position."""
    if record.result():
        raise IllegalMoveError("the game is over")
    engine, history = Engine(record.game, tablebase), record.history()
    playable = playable_moves(record.position)
    if analysis := engine.look_up(history):
        found = _table_hint(analysis, favourites(analysis, playable), name)
    else:
        # Of equal moves the search takes the first, which should be a sure draw if there is one.
        moves = list(dict.fromkeys([*draw_claims(history, playable), *playable]))
        found = _searched_hint(*_search(engine, history, moves), moves)
    return found._replace(words=f"Try {move_phrase(name, found.move, 'a')}. {found.words}")


def _table_hint(analysis: Analysis, moves: list[Move], name: Namer) -> Hint:
    """`moves` are those that the computer would choose among."""
    best = analysis.candidate(moves[0])
    if best.value.outcome is Outcome.WIN and best.is_exact:
        wins = sum(each.value.outcome is Outcome.WIN for each in analysis.moves)
        return _forced_hint(best.move, best.value, is_only_win=wins == 1 < len(analysis.moves))
    if not analysis.is_exact:
        return Hint(best.move, None, f"It looks best, but {analysis.history.doubt}.")
    if best.value != DRAW:
        return _forced_hint(best.move, best.value)
    if analysis.best.in_theory < DRAW:
        return _escape_hint(analysis, best)
    return _drawn_hint(analysis, moves, name)


def _forced_hint(move: Move, value: Value, is_only_win: bool = False) -> Hint:
    if value.outcome is Outcome.WIN:
        only = " No other move wins." if is_only_win else ""
        return Hint(move, value, f"It wins {_when(value)}.{only}")
    length = plies_text(value.plies or 0)
    reason = f"Every move loses to best play; none holds out longer than its {length}."
    return Hint(move, value, reason)


def _escape_hint(analysis: Analysis, best: Candidate) -> Hint:
    """The table calls the position lost, but the game can be drawn."""
    if draw_claims(analysis.history, [best.move]):
        reason = "It draws at once by repetition."
    elif within(best.in_theory, analysis.history.plies_left) == DRAW:
        reason = "It can hold out until the ply cap."
    else:
        hindrance = hindrance_in(analysis.history)
        reason = f"{_opponent(analysis.position)}'s quickest win would then run into {hindrance}."
    return Hint(best.move, DRAW, f"{reason} {_how_many_hold(analysis.moves)}")


def _drawn_hint(analysis: Analysis, moves: list[Move], name: Namer) -> Hint:
    """Where the computer would look for a trap, a hint counts losing replies, as its reader can."""
    position, can_lose = analysis.position, analysis.moves[-1].value != DRAW
    replies = {move: _losing_replies(analysis, move) for move in moves}

    def appeal(move: Move) -> tuple[Value, float]:
        losing, legal = replies[move]
        return analysis.candidate(move).in_theory, losing / (legal or 1)

    move = max(moves, key=appeal)
    sentences = [_how_many_hold(analysis.moves)]
    if (best := analysis.best).is_spoiled:
        obstacle = obstacle_to(best.in_theory, analysis.history)
        sentences.insert(0, f"No move wins: the table's {best.in_theory} {obstacle}.")
    elif can_lose:
        sentences.insert(0, _threat(analysis, name))
        sentences.append(_pitfall(position, analysis.moves, name))
    if not can_lose and (losing := replies[move][0]):
        legal = counted(replies[move][1], "reply", "replies")
        sentences.append(f"After it, {losing} of {_opponent(position)}'s {legal} would lose.")
    return Hint(move, DRAW, " ".join(filter(None, sentences)))


def _how_many_hold(candidates: list[Candidate]) -> str:
    holding = sum(each.value == DRAW for each in candidates)
    if holding == 1:
        return "It is the only move that holds the draw."
    if holding == len(candidates):
        return "Every move holds the draw."
    return f"It is one of {holding} moves that hold the draw."


def _losing_replies(analysis: Analysis, drawing: Move) -> tuple[int, int]:
    """How many of the opponent's replies lose, and how many there are; none if that is unknown."""
    after = analysis.position.play(drawing)
    history = analysis.history
    is_over = after.result() or history.repeats(after) or history.plies_to_capture([after]) <= 0
    if is_over or after.chooser == analysis.position.chooser:
        return 0, 0
    replies = analysis.look_ahead([after])
    losing = sum(each.value.outcome is Outcome.LOSS for each in replies)
    return (losing, len(replies)) if all(each.is_exact for each in replies) else (0, 0)


def _threat(analysis: Analysis, name: Namer) -> str:
    """How the opponent would win if it were their move, which the hands may not allow."""
    position = analysis.position
    if position.in_hand and not position.game.rules.place_or_move:
        return ""
    with suppress(InvalidPositionError):
        mover, other, mover_hand, other_hand = position.state
        turn = position.turn.opponent
        passed = Position(position.game, turn, other, mover, other_hand, mover_hand)
        for threat in analysis.look_ahead([passed])[:1]:
            is_win = threat.value.outcome is Outcome.WIN
            if is_win and threat.is_exact and threat.value == threat.in_theory:
                stopped = f"{_opponent(position)}'s threat of {name(threat.move)}"
                return f"It stops {stopped}, which would win {_when(threat.value)}."
    return ""


def _pitfall(position: Position, candidates: list[Candidate], name: Namer) -> str:
    """While placing, warns of the reply that would punish the most moves by winning at once."""
    winning: Counter[Move] = Counter()
    opponent = position.chooser.opponent
    for each in candidates if position.is_placing else ():
        after = position.play(each.move)
        if each.value == Value(Outcome.LOSS, 2) and after.chooser == opponent:
            winning.update(r for r in after.legal_moves() if is_won_by(opponent, after.play(r)))
    for reply, count in winning.most_common(1):
        others = "any other" if count == len(candidates) - 1 else f"{count} of the others"
        phrase = move_phrase(name, reply, "a")
        return f"After {others}, {_opponent(position)} wins at once with {phrase}."
    return ""


def _search(engine: Engine, history: History, moves: list[Move]) -> tuple[Analysis, bool]:
    """Also gives whether its win is the quickest, or its loss the slowest.

    The selective search cannot tell that, so a plain one is asked to find the same again.
    """
    analysis = engine.analyse(history, limit=HINT_LIMIT, among=moves)
    if plies := analysis.best.in_theory.plies:
        limit = replace(HINT_LIMIT, depth=min(plies, MAX_DEPTH))
        plain = engine.analyse(history, limit=limit, among=moves)
        # An endgame table can give it a long win before it has seen a shorter one.
        has_endgames = engine.tablebase and engine.tablebase.men
        if (found := plain.best.in_theory.plies) and (found <= plain.depth or not has_endgames):
            return plain, True
    return analysis, False


def _searched_hint(analysis: Analysis, is_exact: bool, searched: list[Move]) -> Hint:
    best = analysis.best
    # A move that the rules ask the computer to avoid has not been looked at, and may be better.
    if best.in_theory > DRAW or len(searched) == len(analysis.position.legal_moves()):
        if best.certainty is Certainty.AT_MOST:
            return _forced_hint(best.move, best.value) if is_exact else _bounded_hint(best)
        if best.is_spoiled and is_exact:
            return Hint(best.move, DRAW, f"Its {best.in_theory} would come after the ply cap.")
    reason = f"It looks best {plies_text(analysis.depth)} ahead; only a table could be sure."
    if draw_claims(analysis.history, [best.move]):
        reason = f"It draws at once by repetition. {reason}"
    return Hint(best.move, None, reason)


def _bounded_hint(best: Candidate) -> Hint:
    what = "It wins" if best.value.outcome is Outcome.WIN else "Every move loses to best play,"
    return Hint(best.move, None, f"{what} within {plies_text(best.value.plies or 0)}.")


def _opponent(position: Position) -> str:
    return position.game.players[position.chooser.opponent]


def _when(win: Value) -> str:
    return "at once" if win.plies == 1 else f"in {plies_text(win.plies or 0)}"
