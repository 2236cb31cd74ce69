"""What the command line and the explorer both say about a position or a table."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from bw.core.game import Game
from bw.core.position import Position
from bw.tables.extent import Extent
from bw.tables.locations import Directory, table_path
from bw.tables.tablebase import RankedMove, Tablebase
from tablegen.errors import MissingTableError, TableError
from tablegen.storage.reader import Advice, open_largest
from tablegen.values import Outcome, Value


class ValueFields(TypedDict):
    outcome: str
    plies: int | None


class MoveFields(ValueFields):
    move: str


class ProbeReport(ValueFields):
    game: str
    position: str
    chooser: NotRequired[str]
    moves: list[MoveFields]
    mainline: NotRequired[list[str]]


class GameEntry(TypedDict):
    name: str
    title: str
    table: str
    family: str


def value_fields(value: Value) -> ValueFields:
    return {"outcome": value.outcome.value, "plies": value.plies}


def value_from(fields: ValueFields) -> Value:
    return Value(Outcome(fields["outcome"]), fields["plies"])


def move_fields(ranked: Iterable[RankedMove]) -> list[MoveFields]:
    return [{"move": str(move), **value_fields(value)} for move, value in ranked]


def probe_report(tablebase: Tablebase, position: Position, mainline: bool = False) -> ProbeReport:
    game, value = tablebase.game, tablebase.probe(position)
    report: ProbeReport = {
        "game": game.name,
        "position": str(position),
        "outcome": value.outcome.value,
        "plies": value.plies,
        "moves": move_fields(tablebase.moves(position)),
    }
    if game.rules.opponent_picks:
        report["chooser"] = game.notation.letters[position.chooser]
    if mainline:
        report["mainline"] = [str(move) for move in tablebase.mainline(position)]
    return report


def describe_turn(position: Position) -> str:
    """Who acts next, as in "White to move"."""
    game = position.game
    mover = game.players[position.turn]
    if position.chooser != position.turn:
        word, square = game.notation.piece_word, game.notation.square_word
        return f"{game.players[position.chooser]} picks the {square} for {mover}'s {word}"
    return f"{mover} to {position.verb}"


def game_entry(game: Game, tables: Directory) -> GameEntry:
    """A game as `bw games --json` and the explorer list it."""
    state = table_state(game, tables)
    return {"name": game.name, "title": game.title, "table": state, "family": game.family}


def table_state(game: Game, tables: Directory) -> str:
    try:
        # Opening it as a `Tablebase` would work out the cost of each one that is missing.
        file = open_largest(table_path(game, tables), game.rules, Advice())
        return Extent.of(game.rules, file.coverage).label
    except MissingTableError:
        return "not built"
    except TableError:
        return "unusable"
