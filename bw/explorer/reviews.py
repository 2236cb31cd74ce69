"""Grades the text that the user has pasted into Review."""

from bw.core.game import Game
from bw.explorer.library import Library
from bw.explorer.line_report import record_report
from bw.explorer.messages import Fields, Json
from bw.records.record_file import recognise_record
from bw.tables.tablebase import Tablebase


def review(library: Library, game: Game, tablebase: Tablebase | None, fields: Fields) -> Json:
    """Of another game's record it gives only the `game`, which the page then opens."""
    record = recognise_record(fields.text("record"), game, library.games.values())
    if record.game.name != game.name:
        return {"game": record.game.name}
    return record_report(tablebase, record)
