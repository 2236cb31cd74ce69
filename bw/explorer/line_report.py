"""A sequence of moves, with everything that the page shows about each position on the way.

Where the opponent picks a drop, values here are for the side that picks, as in a review.
"""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from bw.core.game import SIDES, Game, Side
from bw.core.move import move_phrase
from bw.core.position import Move, Position, Reason, winner_by
from bw.engine.analysis import Analysis
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.notation.fen import has_sanmills_board
from bw.records.coach import remark
from bw.records.opinions import in_words
from bw.records.pgn_writing import format_pgn
from bw.records.record import GameRecord
from bw.records.record_file import format_record
from bw.records.review import Review, grade_move
from bw.tables.reports import describe_turn
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.board.rules import squares_of
from tablegen.errors import InputError
from tablegen.values import Outcome, Value

MAX_PLIES = 2000


class MoveReport(TypedDict):
    origin: int | None
    target: int | None  # neither is given for a pass
    jumped: int | None
    taken: tuple[int, ...]
    text: str
    # A move has these if the step that it is made from is solved.
    outcome: NotRequired[Outcome]
    plies: NotRequired[int | None]
    best: NotRequired[bool]
    # One that was played from such a step has these too.
    mistake: NotRequired[bool]
    remark: NotRequired[str]


class PlayedReport(MoveReport):
    side: Side
    story: str
    mills: list[list[int]]
    doubt: str  # the search's, in a review, about a move that no table covers


class EndingReport(TypedDict):
    headline: str
    detail: str
    winner: Side | None
    sentence: str


class StepValues(TypedDict):
    solved: bool  # whether the value of every move is known exactly
    moves: list[MoveReport]
    winner: NotRequired[Side | None]  # with best play
    plies: NotRequired[int | None]
    note: NotRequired[str | None]  # what the value alone would not say


class Step(StepValues):
    position: str
    cells: list[Side | None]
    turn: Side
    chooser: Side
    hands: tuple[int, int]
    flying: list[Side]
    roams: bool  # whether badges on the targets of all its moves would pile up
    fen: str | None  # Sanmill's, if the game is on its board
    prompt: str
    ending: EndingReport | None
    shape: list[int]
    gaps: list[int]
    played: PlayedReport | None  # the move that led here


class LineReport(TypedDict):
    steps: list[Step]  # `steps[n]` is the position after n plies


class VerdictReport(TypedDict):
    headline: str
    punishment: str
    refutation: list[Step]


class RecordReport(LineReport):
    game: str
    result: str | None
    summary: str
    deciding: int | None
    lacksOpinions: bool  # whether it could have some, and was not asked for them
    record: str
    pgn: str
    verdict: NotRequired[VerdictReport | None]  # in a game against the computer
    games: NotRequired[list[str]]  # a label for each, if a pasted text holds several


def line_report(
    tablebase: Tablebase | None, start: Position, given: Sequence[Move | str] = ()
) -> LineReport:
    """A line is not a game, so no repetition ends it, and its values are the table's."""
    _check_length(given)
    engine, positions, moves = Engine(start.game, tablebase), [start], []
    for each in given:
        moves.append(each if isinstance(each, Move) else positions[-1].parse_move(each))
        positions.append(positions[-1].play(moves[-1]))
    steps = _steps(positions, moves, [engine.look_up(History([each])) for each in positions])
    _note_cycles(steps)
    return {"steps": steps}


def game_steps(review: Review) -> list[Step]:
    """The steps of the plies that were reviewed, whose values heed the game's history and cap."""
    record, analyses = review.record, [*review.analyses, review.last_analysis]
    since = len(record.positions) - len(analyses)
    return _steps(record.positions[since:], record.moves[since:], analyses)


def record_report(
    tablebase: Tablebase | None,
    record: GameRecord,
    is_graded: bool = True,
    has_opinions: bool = False,
) -> RecordReport:
    """A game's line and its review. The last step has the game's ending, whatever caused it.

    Unless it `is_graded`, its PGN has verdicts only once it is over.
    """
    _check_length(record.moves)
    review = Review(tablebase, record, record.game.notation.as_said)
    steps, result = game_steps(review), record.result()
    for opinion in review.consult_search().opinions if has_opinions else ():
        if opinion.is_doubtful and (played := steps[opinion.ply]["played"]):
            better = move_phrase(record.game.notation.as_said, opinion.best.move, "a")
            played["doubt"] = (
                f"In the search's opinion, a {in_words(opinion.played)}; "
                f"{better} was a {in_words(opinion.best)}."
            )
    headline = review.headline if tablebase else "Grading the moves needs the table."
    steps[-1]["ending"] = _ending_of(record)
    if result and result.winner is None:
        steps[-1] = {**steps[-1], **_finished(None)}
    return {
        "steps": steps,
        "game": record.game.name,
        "result": record.describe_result() if result else None,
        "summary": f"{headline} {review.search_summary}".rstrip(),
        "lacksOpinions": bool(review.uncovered) and not has_opinions,
        "deciding": review.deciding.ply if review.deciding else None,
        "record": format_record(record),
        "pgn": format_pgn(review if result or is_graded else Review(None, record)),
    }


def _check_length(moves: Sequence[object]) -> None:
    if len(moves) > MAX_PLIES:
        raise InputError(f"the page shows games of up to {MAX_PLIES:,} plies; use bw review")


def _note_cycles(steps: list[Step]) -> None:
    """Says why a drawn line need go no further."""
    drawn_since: dict[str, int] = {}  # the positions since the game last was not a draw
    for ply, step in enumerate(steps):
        if not step["solved"] or step["winner"] is not None:
            drawn_since.clear()
            continue
        if (earlier := drawn_since.get(step["position"])) is not None:
            step["note"] = (
                f"Draw: this position also came {plies_text(ply - earlier)} ago, "
                "and best play can go round for ever"
            )
        drawn_since[step["position"]] = ply


def _ending_of(record: GameRecord) -> EndingReport | None:
    result, ending = record.result(), record.ending()
    if not (result and ending):
        return None
    headline, detail, sentence = *ending, record.describe_result()
    if result.reason is Reason.BLOCKED and result.winner:
        detail = f"by blocking: {detail}"
        sentence = f"{headline} {detail}"
    return {"headline": headline, "detail": detail, "winner": result.winner, "sentence": sentence}


def _steps(
    positions: Sequence[Position], moves: Sequence[Move], analyses: Sequence[Analysis | None]
) -> list[Step]:
    played = [None, *map(_played_report, positions, moves, analyses)]
    return list(map(_step, positions, analyses, played))


def _step(position: Position, analysis: Analysis | None, played: PlayedReport | None) -> Step:
    owners = {square: side for side in SIDES for square in squares_of(position.pieces(side))}
    rules, shape = position.game.rules, position.winning_squares()
    flying = [side for side in SIDES if position.flies(side) and not position.result()]
    goes_far = rules.slides or rules.anywhere or position.turn in flying
    return {
        "position": str(position),
        "cells": [owners.get(square) for square in range(rules.squares)],
        "turn": position.turn,
        "chooser": position.chooser,
        "hands": position.hands,
        "flying": flying,
        "roams": rules.place_or_move if position.is_placing else goes_far,
        "fen": position.fen() if has_sanmills_board(position.game.notation) else None,
        "prompt": describe_turn(position),
        "ending": _ending_of(GameRecord(position)),
        "shape": shape,
        "gaps": _gaps_of(position, shape),
        **_values_report(position, analysis),
        "played": played,
    }


def move_report(game: Game, move: Move) -> MoveReport:
    return {
        "origin": move.origin,
        "target": move.target,
        "jumped": move.jumped,
        "text": game.notation.as_said(move),
        "taken": move.taken,
    }


def _valued(game: Game, move: Move, value: Value, best: Value) -> MoveReport:
    report = move_report(game, move)
    return {**report, "outcome": value.outcome, "plies": value.plies, "best": value == best}


def _finished(winner: Side | None) -> StepValues:
    return {"solved": True, "winner": winner, "plies": 0, "moves": []}


def _values_report(position: Position, analysis: Analysis | None) -> StepValues:
    """Who wins with best play, how soon, and each move's value."""
    game = position.game
    if result := position.result():
        return _finished(result.winner)
    if not (analysis and analysis.is_exact):
        return {
            "solved": False,
            "moves": [move_report(game, move) for move in position.legal_moves()],
            "note": f"No values: {analysis.history.doubt}" if analysis else None,
        }
    best, cap = analysis.best, "a cap" if analysis.history.capture_cap else "the ply cap"
    return {
        "solved": True,
        "winner": winner_by(best.value, position.chooser),
        "plies": best.value.plies,
        "moves": [_valued(game, each.move, each.value, best.value) for each in analysis.moves],
        "note": f"Draw with best play, by repetition or {cap}" if best.is_spoiled else None,
    }


def _gaps_of(position: Position, shape: list[int]) -> list[int]:
    """The squares that the winning shape needs to be empty."""
    if shape:
        squares, occupied = sum(1 << square for square in shape), position.mover | position.other
        for filled, empty in position.game.rules.shapes:
            if filled == squares and not empty & occupied:
                return list(squares_of(empty))
    return []


def _played_report(position: Position, move: Move, analysis: Analysis | None) -> PlayedReport:
    game, grade = position.game, grade_move(analysis, move, ply=1)  # no word of it names the ply
    mills = _mills_closed(position, move)
    report: PlayedReport = {
        **(_valued(game, move, grade.after, grade.before) if grade else move_report(game, move)),
        "side": position.chooser,
        "story": _story(position, move, closes_mill=bool(mills)),
        "mills": mills,
        "doubt": "",
    }
    if grade:
        report["mistake"], report["remark"] = grade.is_mistake, remark(grade, game.notation.as_said)
    return report


def _mills_closed(position: Position, move: Move) -> list[list[int]]:
    if move.target is None or not position.game.rules.captures:
        return []
    mills = position.game.rules.mills_through(move.target, position.play(move).other)
    return [list(squares_of(mill)) for mill in mills]


def _story(position: Position, move: Move, closes_mill: bool) -> str:
    game = position.game
    name, word = game.notation.square_name, game.notation.piece_word
    mover, other = game.players[position.turn], game.players[position.turn.opponent]
    effect = ""
    if move.target is None:
        return f"{mover} had no move, and passed."
    if move.taken:
        men = game.notation.pieces_word if len(move.taken) > 1 else word
        effect = f", taking {other}'s {men} on {' and '.join(game.notation.names_of(move.taken))}"
    elif closes_mill:
        effect = ", closing a mill that finds no man to take"
    elif move.jumped is not None:
        verb = "flipping" if game.rules.flips else "over"
        effect = f", {verb} {other}'s {word} on {name(move.jumped)}"
    if move.origin is not None:
        verb = "moved" if move.jumped is None else "jumped"
        return f"{mover} {verb} from {name(move.origin)} to {name(move.target)}{effect}."
    if position.chooser != position.turn:
        return f"{other} picked {name(move.target)} for {mover}'s {word}."
    return f"{mover} placed a {word} on {name(move.target)}{effect}."
