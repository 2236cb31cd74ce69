"""Writes a game as PGN, which we read back whole, and Sanmill imports if it has the game."""

import re
from collections.abc import Iterator

from bw.core.game import Game, Side
from bw.core.games import load_named_game
from bw.core.position import Move, Position, Reason
from bw.notation.fen import has_sanmills_board
from bw.records.endings import FORFEITS, RESULT_IS_GIVEN, white_in
from bw.records.opinions import Opinion, in_words
from bw.records.record import GameRecord
from bw.records.review import GradedMove, Review
from bw.records.sanmill import TWELVE
from bw.text.quoting import one_line
from bw.text.reports import some

RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}
VERDICT = "bw:"  # begins a comment of ours, so that a second review can replace it
_OUR_OWN_WORDS = re.compile(
    rf"(^| )({VERDICT} (draw|win in|loss in|by search)\b|{RESULT_IS_GIVEN}).*"
)


def format_pgn(review: Review) -> str:
    """Each move that was graded has its verdict as a comment, and any other its opinion."""
    record = review.record
    result = RESULTS[record.score(white_in(record.game))]
    tags = [f'[{name} "{_escaped(value)}"]' for name, value in _tags(record, result)]
    return "\n".join([*tags, "", *_move_lines(review), result, ""])


def _tags(record: GameRecord, result: str) -> Iterator[tuple[str, object]]:
    game, start, white = record.game, record.positions[0], white_in(record.game)
    is_named = (named := load_named_game(game.name)) and named.rules == game.rules
    labels = {"Event": game.title, "Site": "?", "Date": "????.??.??", "Round": "?"} | record.tags
    if labels["Site"].lower() == "playok":  # Sanmill would take the moves for numbered points
        labels["Site"] = "playok.com"
    yield from labels.items()
    yield from ((game.players[side], record.credit(side)) for side in (white, white.opponent))
    yield "Result", result
    yield "Variant", _variant(game) if is_named else game.name
    if not is_named:
        yield "Rules", game.rules.fingerprint
    if start != Position.start(game):
        yield "SetUp", 1
        yield "FEN", start.fen() if has_sanmills_board(game.notation) else start
    if record.has_had_cap:
        yield "PlyCap", record.ply_cap
    if record.capture_cap:
        yield "CaptureCap", record.capture_cap
    if (ending := record.result()) and ending.reason in FORFEITS:
        yield "Termination", "time forfeit" if ending.reason is Reason.TIME else ending.reason


def _variant(game: Game) -> str:
    """Sanmill's Morabaraba would refuse some of our moves. Its Twelve Men's Morris has them all."""
    if game.name == "morabaraba":
        return TWELVE
    return game.title if game.family == "Morris" and "," not in game.title else game.name


def _escaped(value: object) -> str:
    return re.sub(r'(["\\\u201d])', r"\\\1", one_line(str(value)))


def _move_lines(review: Review) -> list[str]:
    record, grades = review.record, {grade.ply: grade for grade in review.grades}
    verdicts = {ply: _verdict(review, grade) for ply, grade in grades.items()}
    verdicts |= {each.ply: _opinion(record.game, each) for each in review.opinions}
    lacking = int(record.positions[0].turn is Side.SECOND)
    lines: list[str] = []
    is_commented = False
    for ply, (move, note) in enumerate(zip(record.moves, record.notes, strict=True), 1):
        grade, (pair, is_second) = grades.get(ply), divmod(ply + lacking - 1, 2)
        comments = [_OUR_OWN_WORDS.sub("", note), verdicts.get(ply, "")]
        text = _spelt(record.game, move) + "?" * bool(grade and grade.is_mistake)
        text += "".join(f" {{{one_line(each).replace('}', ')')}}}" for each in comments if each)
        if is_second and lines and not is_commented:
            lines[-1] += f" {text}"
        else:
            lines.append(f"{pair + 1}{'...' if is_second else '.'} {text}")
        is_commented = any(comments)
    return lines


def _spelt(game: Game, move: Move) -> str:
    """A space would part one of Teeko's moves into two."""
    return game.notation.as_said(move).replace(" ", "-")


def _opinion(game: Game, opinion: Opinion) -> str:
    words = f"{VERDICT} by search, {in_words(opinion.played)}"
    if opinion.is_doubtful:
        return f"{words}; perhaps {_spelt(game, opinion.best.move)}, a {in_words(opinion.best)}"
    return words


def _verdict(review: Review, grade: GradedMove) -> str:
    if grade.move in grade.best_moves:
        return f"{VERDICT} {grade.after}"
    better = some([_spelt(review.record.game, move) for move in grade.best_moves])
    deciding = "; this decided the game" if grade is review.deciding else ""
    return f"{VERDICT} {grade.after}; better was {better}, a {grade.before}{deciding}"
