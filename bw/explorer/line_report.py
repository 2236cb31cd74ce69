"""A sequence of moves, with everything that the page shows about each position on the way.

Where the opponent picks a drop, values here are for the side that picks, as in a review.
A step that no table covers is not `solved`, and it and its moves have no values.
"""

from collections.abc import Sequence

from bw.core.game import SIDES, Game
from bw.core.position import Move, Position, seen_by
from bw.explorer.messages import Json
from bw.records.record import GameRecord
from bw.records.record_file import format_record
from bw.records.review import Review, grade_move
from bw.tables.reports import describe_turn, value_fields
from bw.tables.tablebase import Tablebase
from tablegen.errors import InputError
from tablegen.rules import squares_of
from tablegen.values import Outcome

MAX_PLIES = 2000


def line_report(
    tablebase: Tablebase | None, start: Position, moves: Sequence[Move | str] = ()
) -> Json:
    """`steps[n]` is the position after n plies, with the move that was `played` to reach it.

    A line is not a game, so no repetition ends it.
    """
    if len(moves) > MAX_PLIES:
        raise InputError(f"the page shows games of up to {MAX_PLIES:,} plies; use bw review")
    position, steps = start, [_position_report(tablebase, start) | {"played": None}]
    for given in moves:
        move = given if isinstance(given, Move) else position.parse_move(given)
        played = _played_report(tablebase, position, move)
        position = position.play(move)
        steps.append(_position_report(tablebase, position) | {"played": played})
    return {"steps": steps}


def record_report(tablebase: Tablebase | None, record: GameRecord) -> Json:
    """A game's line and its review. The last step has the game's ending, whatever caused it."""
    report = line_report(tablebase, record.positions[0], record.moves)
    report["steps"][-1]["ending"] = _ending_of(record)
    review = Review(tablebase, record) if tablebase else None
    deciding = review.deciding if review else None
    return report | {
        "game": record.game.name,
        "result": record.describe_result() if record.result() else None,
        "summary": review.headline if review else "Grading the moves needs the table.",
        "deciding": deciding.ply if deciding else None,
        "record": format_record(record),
    }


def _ending_of(record: GameRecord) -> Json | None:
    result, ending = record.result(), record.ending()
    return ending._asdict() | {"winner": result.winner} if result and ending else None


def _position_report(tablebase: Tablebase | None, position: Position) -> Json:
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
        **_prospects(tablebase, position),
    }


def _roams(position: Position) -> bool:
    """Whether the pieces of the side to move can cross the board in one move."""
    rules = position.game.rules
    flies = position.mover.bit_count() <= rules.flying
    return not position.is_placing and (rules.slides or rules.anywhere or flies)


def move_fields(game: Game, move: Move) -> Json:
    return move._asdict() | {"text": game.notation.as_said(move), "captured": move.captured}


def _prospects(tablebase: Tablebase | None, position: Position) -> Json:
    """Who wins with best play, how soon, and each move's value."""
    if result := position.result():  # the table lacks those that a move ended by uncovering
        return {"solved": True, "winner": result.winner, "plies": 0, "moves": []}
    if tablebase is None or tablebase.get(position) is None:
        return {
            "solved": False,
            "moves": [move_fields(position.game, move) for move in position.legal_moves()],
        }
    chooser, value = position.chooser, tablebase.probe(position)
    winners = {Outcome.WIN: position.turn, Outcome.LOSS: position.turn.opponent}
    return {
        "solved": True,
        "winner": winners.get(value.outcome),
        "plies": value.plies,
        "moves": [
            move_fields(position.game, move)
            | value_fields(seen_by(chooser, position, own))
            | {"best": own == value}
            for move, own in tablebase.moves(position)
        ],
    }


def _gaps_of(position: Position, shape: list[int]) -> list[int]:
    """The squares that the winning shape needs to be empty."""
    if shape:
        squares, occupied = sum(1 << square for square in shape), position.mover | position.other
        for filled, empty in position.game.rules.shapes:
            if filled == squares and not empty & occupied:
                return list(squares_of(empty))
    return []


def _played_report(tablebase: Tablebase | None, position: Position, move: Move) -> Json:
    report = move_fields(position.game, move) | {
        "side": position.chooser,
        "story": _story(position, move),
        "mills": _mills_closed(position, move),
    }
    if tablebase is None or tablebase.get(position) is None:
        return report
    grade = grade_move(tablebase, position, move)
    verdict = {"best": move in grade.best_moves, "mistake": grade.is_mistake}
    return report | value_fields(grade.after) | verdict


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
