"""Grades the text that the user has pasted into Review."""

from bw.core.game import Game, Side
from bw.explorer.library import Library
from bw.explorer.line_report import record_report
from bw.explorer.messages import Fields
from bw.explorer.steps import RecordReport
from bw.records.reading import read_games_assuming
from bw.records.record import GameRecord
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.errors import InputError


def review(
    library: Library, game: Game, tablebase: Tablebase | None, fields: Fields
) -> RecordReport | dict[str, str]:
    """If the record is of another game, the reply only names that `game`, for the page to open.

    Where the text holds several `games`, it grades the `chosen` one. Those that do not name their
    game are of the one that was open when they were pasted, which is `assumed` if it is not this.
    """
    assumed = library.game(fields.get("assumed", str)) if "assumed" in fields else game
    readings = read_games_assuming(fields.text("record"), assumed, [*library.games.values()])
    chosen = fields.get("chosen", int) if "chosen" in fields else 0
    if chosen not in range(len(readings)):
        raise InputError(f"'chosen' is from 0 to {len(readings) - 1}")
    record, remarks = readings[chosen]
    if record.game.name != game.name:
        return {"game": record.game.name}
    report = record_report(tablebase, record)
    report["summary"] = " ".join([*remarks, report["summary"]])
    if len(readings) > 1:
        report["games"] = [_label(each.record) for each in readings]
    return report


def _label(record: GameRecord) -> str:
    players = [record.credit(side) for side in Side]
    names = "" if set(players) == {"?"} else f"{' against '.join(players)}, "
    ending = record.ending()
    return f"{names}{plies_text(len(record.moves))}, {ending.headline if ending else 'unfinished'}"
