"""What a teacher would say after a move: a verdict on a mistake, or a remark on a missed chance.

Values here are for the side that chooses the move, and count the move itself.
"""

from functools import reduce
from itertools import islice
from typing import NamedTuple

from bw.core.move import Namer, move_phrase
from bw.core.position import Move, Position
from bw.engine.analysis import Analysis
from bw.engine.engine import Engine
from bw.engine.history import History, within
from bw.records.record import GameRecord
from bw.records.review import GradedMove, grade_move
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.values import DRAW, Outcome, Value

REFUTATION_PLIES = 7


class Verdict(NamedTuple):
    """What the coach says of a move that changed the outcome."""

    grade: GradedMove
    refutation: list[Move]  # the start of best play after the move; empty if it ended the game
    change: str  # what the move does, as in "turns a draw into a loss in 8."
    headline: str  # the same, as a sentence about the move
    punishment: str  # the refutation in words


def coach(record: GameRecord, tablebase: Tablebase | None, name: Namer = str) -> Verdict | str:
    """Gives a verdict if the last move was a mistake, or else a remark, which is often empty."""
    if not record.moves:
        return ""
    move, ply = record.moves[-1], len(record.moves)
    analysis = Engine(record.game, tablebase).look_up(record.history(ply - 1))
    if not (analysis and (grade := grade_move(analysis, move, ply))):
        return ""
    if not grade.is_mistake:
        return remark(grade, name)
    refutation = refute(analysis, move)
    change = f"turns a {grade.before} into a {grade.after}."
    if grade.after == DRAW:
        refutation = refutation[:1]
        punishment = _how_drawn(record, analysis, refutation, name)
    else:
        punishment = _how_lost(record.position, grade, refutation, name)
    headline = f"{move_phrase(name, move, 'The')} {change}"
    return Verdict(grade, refutation, change, headline, punishment)


def remark(grade: GradedMove, name: Namer) -> str:
    """Points out that a move which still wins has passed over a win at once."""
    if grade.is_mistake or not grade.after < grade.before == Value(Outcome.WIN, 1):
        return ""
    move, quicker = move_phrase(name, grade.move, "The"), grade.best_moves[0]
    return (
        f"{move} still wins, in {plies_text(grade.after.plies or 0)}, "
        f"but {move_phrase(name, quicker, 'a')} would have won at once."
    )


def refute(analysis: Analysis | None, mistake: Move) -> list[Move]:
    """Best play after a mistake in the analysed position, to the end or for `REFUTATION_PLIES`.

    If the mistake left a draw, the line stops at the opponent's reply. That is its first move,
    unless the rules let one side pick two drops running.
    """
    line: list[Move] = []
    if analysis:
        is_draw = analysis.candidate(mistake).value == DRAW
        for position, move in islice(analysis.play_after(mistake), REFUTATION_PLIES):
            line.append(move)
            if is_draw and position.chooser != analysis.position.chooser:
                break
    return line


def obstacle_to(in_theory: Value, history: History) -> str:
    """Why a win or a loss in the table is a draw in this game, in words that follow it."""
    if within(in_theory, history.plies_left) == DRAW:
        return "comes after the ply cap"
    return f"runs into {hindrance_in(history)}"


def hindrance_in(history: History) -> str:
    """What can spoil a win that would come before the ply cap."""
    if not history.capture_cap:
        return "a repetition"
    return "a repetition or the capture cap" if history.has_repeated else "the capture cap"


def _how_drawn(record: GameRecord, before: Analysis, reply: list[Move], name: Namer) -> str:
    if ending := record.ending():
        return f"The game is drawn {ending.detail}."
    sentences = []
    if (played := before.candidate(record.moves[-1])).is_spoiled:
        obstacle = obstacle_to(played.in_theory, before.history)
        sentences.append(f"The table's {played.in_theory} {obstacle}.")
    if reply:
        replier = record.game.players[record.position.chooser]
        sentences.append(f"{replier} holds the draw with {move_phrase(name, reply[0], 'a')}.")
    return " ".join(sentences)


def _how_lost(after: Position, grade: GradedMove, line: list[Move], name: Namer) -> str:
    opponent = after.game.players[grade.side.opponent]
    if not line:
        return f"It gives {opponent} the game at once."
    more = "" if reduce(Position.play, line, after).result() else " and so on"
    # A drop may be named by its square alone. The drops are set apart from the moves after them,
    # or the numbers would run together.
    bare = [name(move) for move in line if name(move) != str(move)]
    drops = f"{'a drop' if len(bare) == 1 else 'drops'} on {', '.join(bare)}"
    parts = drops if bare else "", ", ".join(map(str, line[len(bare) :]))
    return f"{opponent} wins by {', then '.join(filter(None, parts))}{more}."
