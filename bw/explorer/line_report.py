"""A sequence of moves, with everything that the page shows about each position on the way.

Where the opponent picks a drop, values here are for the side that picks, as in a review.
A step whose values are not all known is not `solved`, and it and its moves have none. A step's
`note` says what its value alone would not.
"""

from collections.abc import Callable, Sequence

from bw.core.game import SIDES, Game, Side
from bw.core.position import Move, Position, Reason, winner_by
from bw.engine.outlook import TOO_MANY_LINES, Outlook, Prospect
from bw.explorer.messages import Json
from bw.records.coach import remark
from bw.records.record import GameRecord
from bw.records.record_file import format_record
from bw.records.review import GradedMove, Review, grade_among
from bw.tables.reports import describe_turn, value_fields
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.board.rules import squares_of
from tablegen.errors import InputError
from tablegen.values import DRAW

MAX_PLIES = 2000


def line_report(
    tablebase: Tablebase | None, start: Position, moves: Sequence[Move | str] = ()
) -> Json:
    """`steps[n]` is the position after n plies, with the move that was `played` to reach it.

    A line is not a game, so no repetition ends it, and its values are the table's.
    """
    steps = _steps(start, moves, lambda each: Outlook(tablebase, [each]) if tablebase else None)
    _note_cycles(steps)
    return {"steps": steps}


def game_steps(
    tablebase: Tablebase | None, record: GameRecord, since: int, moves: Sequence[Move]
) -> list[Json]:
    """The steps of moves that follow a game's first `since` plies, heeding its history and cap."""
    outlook = record.outlook(tablebase, since) if tablebase else None

    def reach(position: Position) -> Outlook | None:
        if outlook and position is not outlook.position:
            outlook.advance(position)
        return outlook

    return _steps(record.positions[since], moves, reach)


def record_report(tablebase: Tablebase | None, record: GameRecord) -> Json:
    """A game's line and its review. The last step has the game's ending, whatever caused it."""
    steps, result = game_steps(tablebase, record, 0, record.moves), record.result()
    steps[-1]["ending"] = _ending_of(record)
    if result and result.winner is None:
        steps[-1] |= _finished(None)
    name = record.game.notation.as_said
    review = Review(tablebase, record, name) if tablebase else None
    deciding = review.deciding if review else None
    return {
        "steps": steps,
        "game": record.game.name,
        "result": record.describe_result() if result else None,
        "summary": review.headline if review else "Grading the moves needs the table.",
        "deciding": deciding.ply if deciding else None,
        "record": format_record(record),
    }


def _steps(
    position: Position, moves: Sequence[Move | str], reach: Callable[[Position], Outlook | None]
) -> list[Json]:
    """`reach` is told of each position in turn, and gives the outlook from there."""
    if len(moves) > MAX_PLIES:
        raise InputError(f"the page shows games of up to {MAX_PLIES:,} plies; use bw review")
    steps: list[Json] = []
    played: Json | None = None
    while True:
        outlook = reach(position)
        # The table lacks the positions that a move has ended by uncovering a shape.
        prospects = outlook.exact_moves() if outlook and not position.result() else None
        values = _values_report(position, outlook, prospects)
        steps.append(_position_report(position) | values | {"played": played})
        if len(steps) > len(moves):
            return steps
        given = moves[len(steps) - 1]
        move = given if isinstance(given, Move) else position.parse_move(given)
        played = _played_report(position, move)
        if outlook and prospects:
            played |= _grade_report(grade_among(prospects, outlook, move))
        position = position.play(move)


def _note_cycles(steps: list[Json]) -> None:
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


def _ending_of(record: GameRecord) -> Json | None:
    result, ending = record.result(), record.ending()
    if not (result and ending):
        return None
    sentence = record.describe_result()
    if result.reason is Reason.BLOCKED:
        ending = ending._replace(detail=f"by blocking: {ending.detail}")
        sentence = " ".join(ending)
    return ending._asdict() | {"winner": result.winner, "sentence": sentence}


def _position_report(position: Position) -> Json:
    owners = {square: side for side in SIDES for square in squares_of(position.pieces(side))}
    shape = position.winning_squares()
    return {
        "position": str(position),
        "cells": [owners.get(square) for square in range(position.game.rules.squares)],
        "turn": position.turn,
        "chooser": position.chooser,
        "hands": position.hands,
        "roams": _roams(position),
        "prompt": describe_turn(position),
        "ending": _ending_of(GameRecord(position)),
        "shape": shape,
        "gaps": _gaps_of(position, shape),
    }


def _roams(position: Position) -> bool:
    """Whether the pieces of the side to move can cross the board in one move."""
    rules = position.game.rules
    flies = position.mover.bit_count() <= rules.flying
    return not position.is_placing and (rules.slides or rules.anywhere or flies)


def move_fields(game: Game, move: Move) -> Json:
    return move._asdict() | {"text": game.notation.as_said(move)}


def _finished(winner: Side | None) -> Json:
    return {"solved": True, "winner": winner, "plies": 0, "moves": []}


def _values_report(
    position: Position, outlook: Outlook | None, prospects: list[Prospect] | None
) -> Json:
    """Who wins with best play, how soon, and each move's value."""
    game = position.game
    if result := position.result():
        return _finished(result.winner)
    if not prospects:
        return {
            "solved": False,
            "moves": [move_fields(game, move) for move in position.legal_moves()],
            "note": f"No values: {TOO_MANY_LINES}" if outlook and outlook.is_covered else None,
        }
    best = prospects[0]
    is_spoiled = best.value == DRAW != best.by_table
    return {
        "solved": True,
        "winner": winner_by(best.value, position.chooser),
        "plies": best.value.plies,
        "moves": [
            move_fields(game, each.move)
            | value_fields(each.value)
            | {"best": each.value == best.value}
            for each in prospects
        ],
        "note": "Draw with best play, by repetition or the ply cap" if is_spoiled else None,
    }


def _gaps_of(position: Position, shape: list[int]) -> list[int]:
    """The squares that the winning shape needs to be empty."""
    if shape:
        squares, occupied = sum(1 << square for square in shape), position.mover | position.other
        for filled, empty in position.game.rules.shapes:
            if filled == squares and not empty & occupied:
                return list(squares_of(empty))
    return []


def _played_report(position: Position, move: Move) -> Json:
    return move_fields(position.game, move) | {
        "side": position.chooser,
        "story": _story(position, move),
        "mills": _mills_closed(position, move),
    }


def _grade_report(grade: GradedMove) -> Json:
    return value_fields(grade.after) | {
        "best": grade.after == grade.before,
        "mistake": grade.is_mistake,
        "remark": remark(grade, grade.position.game.notation.as_said),
    }


def _mills_closed(position: Position, move: Move) -> list[list[int]]:
    if move.captured is None:
        return []
    men = position.play(move).other
    return [
        list(squares_of(mill))
        for mill, _ in position.game.rules.shapes
        if mill >> move.target & 1 and men & mill == mill
    ]


def _story(position: Position, move: Move) -> str:
    game = position.game
    name, word = game.notation.square_name, game.notation.piece_word
    mover, other = game.players[position.turn], game.players[position.turn.opponent]
    effect = ""
    if move.captured is not None:
        effect = f", taking {other}'s {word} on {name(move.captured)}"
    elif move.jumped is not None:
        verb = "flipping" if game.rules.flips else "over"
        effect = f", {verb} {other}'s {word} on {name(move.jumped)}"
    if move.origin is not None:
        verb = "moved" if move.jumped is None else "jumped"
        return f"{mover} {verb} from {name(move.origin)} to {name(move.target)}{effect}."
    if position.chooser != position.turn:
        return f"{other} picked {name(move.target)} for {mover}'s {word}."
    return f"{mover} placed a {word} on {name(move.target)}{effect}."
