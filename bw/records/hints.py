"""A move to try, and a reason that can be checked.

Values here are for the side that chooses the move, and count the move itself.
"""

from collections import Counter
from contextlib import suppress
from typing import Literal, NamedTuple

from bw.core.position import Move, Position
from bw.engine.opponents import is_won_by
from bw.engine.outlook import TOO_MANY_LINES, Outlook, Prospect, are_exact, obstacle_to, within
from bw.engine.preferences import playable_moves
from bw.engine.search import Searcher, SearchOptions
from bw.records.naming import Namer, move_phrase
from bw.records.record import GameRecord
from bw.tables.tablebase import Tablebase
from bw.text.reports import counted, plies_text
from tablegen.errors import IllegalMoveError, InvalidPositionError
from tablegen.values import DRAW, Outcome, Value

HINT_NODES = 2_000_000  # a count and not a clock, so that a hint never varies


class Hint(NamedTuple):
    move: Move
    kind: Literal["wins", "holds", "delays", "guess"]
    value: Value | None  # None for a guess
    words: str  # whole sentences, as in "Try d4. It wins in 3 plies."


def hint(record: GameRecord, tablebase: Tablebase | None, name: Namer = str) -> Hint:
    """Always the same for one game so far. It searches where no table covers the position."""
    if record.result():
        raise IllegalMoveError("the game is over")
    outlook = record.outlook(tablebase) if tablebase else None
    if outlook and outlook.is_covered:
        found = _table_hint(outlook, name)
    else:
        found = _searched_hint(record, tablebase)
    return found._replace(words=f"Try {move_phrase(name, found.move, 'a')}. {found.words}")


def _table_hint(outlook: Outlook, name: Namer) -> Hint:
    prospects, playable = outlook.moves(), playable_moves(outlook.position)
    equals = [each for each in prospects if each.value == prospects[0].value]
    preferred = [each for each in equals if each.move in playable] or equals
    best, is_exact = preferred[0], are_exact(prospects)
    if best.value.outcome is Outcome.WIN and best.is_exact:
        wins = sum(each.value.outcome is Outcome.WIN for each in prospects)
        return _forced_hint(best.move, best.value, is_only_win=wins == 1 < len(prospects))
    if not is_exact:
        return Hint(best.move, "guess", None, f"It looks best, but {TOO_MANY_LINES}.")
    if best.value != DRAW:
        return _forced_hint(best.move, best.value)
    if best.by_table.outcome is Outcome.LOSS:
        return _escape_hint(outlook, preferred, prospects)
    return _drawn_hint(outlook, preferred, prospects, name)


def _forced_hint(move: Move, value: Value, is_only_win: bool = False) -> Hint:
    if value.outcome is Outcome.WIN:
        only = " No other move wins." if is_only_win else ""
        return Hint(move, "wins", value, f"It wins {_when(value)}.{only}")
    length = plies_text(value.plies or 0)
    reason = f"Every move loses to best play; none holds out longer than its {length}."
    return Hint(move, "delays", value, reason)


def _escape_hint(outlook: Outlook, drawing: list[Prospect], prospects: list[Prospect]) -> Hint:
    """The table calls the position lost, but the game can be drawn."""
    position = outlook.position
    claims = [each for each in drawing if outlook.repeats(position.play(each.move))]
    best = (claims or drawing)[0]
    if claims:
        reason = "It draws at once by repetition."
    elif within(best.by_table, outlook.plies_left) == DRAW:
        reason = "It can hold out until the ply cap."
    else:
        reason = f"{_opponent(position)}'s quickest win would then run into a repetition."
    return Hint(best.move, "holds", DRAW, f"{reason} {_how_many_hold(prospects)}")


def _drawn_hint(
    outlook: Outlook, drawing: list[Prospect], prospects: list[Prospect], name: Namer
) -> Hint:
    position = outlook.position
    replies = {each.move: _losing_replies(outlook, each.move) for each in drawing}

    def appeal(each: Prospect) -> tuple[bool, Value, float]:
        losing, legal = replies[each.move]
        return not outlook.repeats(position.play(each.move)), each.by_table, losing / (legal or 1)

    move = max(drawing, key=appeal).move
    sentences = [_how_many_hold(prospects)]
    if (quickest := max(each.by_table for each in prospects)).outcome is Outcome.WIN:
        obstacle = obstacle_to(quickest, outlook.plies_left)
        sentences.insert(0, f"No move wins: the table's {quickest} {obstacle}.")
    elif prospects[-1].value != DRAW:
        sentences.insert(0, _threat(outlook, name))
        sentences.append(_pitfall(position, prospects, name))
    if prospects[-1].value == DRAW and (losing := replies[move][0]):
        legal = counted(replies[move][1], "reply", "replies")
        sentences.append(f"After it, {losing} of {_opponent(position)}'s {legal} would lose.")
    return Hint(move, "holds", DRAW, " ".join(filter(None, sentences)))


def _how_many_hold(prospects: list[Prospect]) -> str:
    holding = sum(each.value == DRAW for each in prospects)
    if holding == 1:
        return "It is the only move that holds the draw."
    if holding == len(prospects):
        return "Every move holds the draw."
    return f"It is one of {holding} moves that hold the draw."


def _losing_replies(outlook: Outlook, drawing: Move) -> tuple[int, int]:
    """How many of the opponent's replies lose, and how many there are; none if that is unknown."""
    after = outlook.position.play(drawing)
    if after.result() or outlook.repeats(after) or after.chooser == outlook.position.chooser:
        return 0, 0
    replies = outlook.moves(after, ahead=1)
    losing = sum(each.value.outcome is Outcome.LOSS for each in replies)
    return (losing, len(replies)) if are_exact(replies) else (0, 0)


def _threat(outlook: Outlook, name: Namer) -> str:
    """How the opponent would win if it were their move, which while placing it cannot be."""
    position = outlook.position
    if position.is_placing:
        return ""
    with suppress(InvalidPositionError):
        passed = Position.from_masks(
            position.game, position.other, position.mover, position.turn.opponent
        )
        for threat in outlook.moves(passed)[:1]:
            is_win = threat.value.outcome is Outcome.WIN
            if is_win and threat.is_exact and threat.value == threat.by_table:
                return (
                    f"It stops {_opponent(position)}'s threat of {name(threat.move)}, "
                    f"which would win {_when(threat.value)}."
                )
    return ""


def _pitfall(position: Position, prospects: list[Prospect], name: Namer) -> str:
    """While placing, the reply that wins at once after the most moves."""
    winning: Counter[Move] = Counter()
    opponent = position.chooser.opponent
    for each in prospects if position.is_placing else ():
        after = position.play(each.move)
        if each.value == Value(Outcome.LOSS, 2) and after.chooser == opponent:
            winning.update(r for r in after.legal_moves() if is_won_by(opponent, after.play(r)))
    for reply, count in winning.most_common(1):
        others = "any other" if count == len(prospects) - 1 else f"{count} of the others"
        phrase = move_phrase(name, reply, "a")
        return f"After {others}, {_opponent(position)} wins at once with {phrase}."
    return ""


def _searched_hint(record: GameRecord, tablebase: Tablebase | None) -> Hint:
    position, drawn = record.position, record.repeated_positions()
    moves = playable_moves(position)
    moves.sort(key=lambda move: position.play(move) not in drawn)  # a sure draw, of equal moves
    earlier = [each if each in drawn else None for each in record.positions[:-1]]
    searcher = Searcher(position.game, SearchOptions(), tablebase)
    move, _, depth, _ = found = searcher.search(position, moves, earlier, node_limit=HINT_NODES)
    # A move that the rules ask the computer to avoid has not been looked at, and may be better.
    if found.forced and (found.score > 0 or len(moves) == len(position.legal_moves())):
        if within(found.forced, record.plies_left) != DRAW:
            return _forced_hint(move, found.forced)
        return Hint(move, "holds", DRAW, f"Its {found.forced} would come after the ply cap.")
    reason = f"It looks best {plies_text(depth)} ahead; only a table could be sure."
    if position.play(move) in drawn:
        reason = f"It draws at once by repetition. {reason}"
    return Hint(move, "guess", None, reason)


def _opponent(position: Position) -> str:
    return position.game.players[position.chooser.opponent]


def _when(win: Value) -> str:
    return "at once" if win.plies == 1 else f"in {plies_text(win.plies or 0)}"
