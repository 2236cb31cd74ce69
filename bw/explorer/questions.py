"""What the page can ask about a game. Only best lines and puzzles cannot do without its table.

The server remembers no game in progress: the page sends the start and the moves each time.
"""

from collections.abc import Callable, Mapping

from bw.core.game import Game, Side
from bw.core.position import Position, Reason
from bw.engine.agent import Agent
from bw.explorer.library import Library
from bw.explorer.line_report import (
    MAX_PLIES,
    LineReport,
    MoveReport,
    RecordReport,
    VerdictReport,
    game_steps,
    line_report,
    move_report,
    record_report,
)
from bw.explorer.messages import Fields
from bw.explorer.puzzles import find_only_save, find_win
from bw.explorer.setups import setup
from bw.records import hints
from bw.records.coach import Verdict, coach
from bw.records.players import summarise, summary_rows
from bw.records.reading import Reading, read_games_assuming
from bw.records.record import HUMAN, GameRecord, computer_name
from bw.records.review import Review
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.errors import IllegalMoveError, InputError, MissingTableError

Question = Callable[[Game, Tablebase | None, Fields], Mapping[str, object]]


def line(game: Game, tablebase: Tablebase | None, fields: Fields) -> LineReport:
    return line_report(tablebase, _start(game, fields), fields.get("moves", list))


def best_line(game: Game, tablebase: Tablebase | None, fields: Fields) -> LineReport:
    start = _start(game, fields)
    moves = [] if start.result() else _required(tablebase).mainline(start)
    return line_report(tablebase, start, moves[:MAX_PLIES])


def match(game: Game, tablebase: Tablebase | None, fields: Fields) -> RecordReport:
    """A game against the computer. With a `coach`, it has a `verdict` on a last move that erred."""
    record = _replay(game, tablebase, fields)
    is_coached = "coach" in fields and fields.get("coach", bool)
    # Opinions take seconds, so the page asks for them once it has shown the end of the game.
    has_opinions = bool(record.result()) and "opinions" in fields and fields.get("opinions", bool)
    report = record_report(tablebase, record, is_graded=False, has_opinions=has_opinions)
    # A finished game has its review instead.
    report["verdict"] = _verdict(tablebase, record) if is_coached and not record.result() else None
    return report


def hint(game: Game, tablebase: Tablebase | None, fields: Fields) -> dict[str, MoveReport | str]:
    found = hints.hint(_replay(game, tablebase, fields), tablebase, game.notation.as_said)
    return {"move": move_report(game, found.move), "words": found.words}


def computer_move(game: Game, tablebase: Tablebase | None, fields: Fields) -> dict[str, str]:
    record = _replay(game, tablebase, fields)
    level = fields.get("level", str)
    agent = Agent(game, tablebase, level)
    if record.result():
        raise IllegalMoveError(f"the game is over: {record.describe_result()}")
    move = agent.choose(record).move
    return {"move": game.notation.as_said(move), "maker": _name(level, tablebase)}


def puzzle(game: Game, tablebase: Tablebase | None, fields: Fields) -> dict[str, str]:
    """A win in `plies` or, without that, a position with one saving move."""
    seed, tablebase = fields.get("seed", int), _required(tablebase)
    if "plies" in fields:
        return {"position": str(find_win(tablebase, fields.get("plies", int), seed))}
    return {"position": str(find_only_save(tablebase, seed))}


def review(
    library: Library, game: Game, tablebase: Tablebase | None, fields: Fields
) -> RecordReport | dict[str, str]:
    """If the record is of another game, the reply only names that `game`, for the page to open.

    Where the text holds several `games`, it grades the `chosen` one. Those that do not name their
    game are of the one that was open when they were pasted, which is `assumed` if it is not this.
    """
    readings = _pasted_games(library, game, fields)
    chosen = fields.get("chosen", int) if "chosen" in fields else 0
    if chosen not in range(len(readings)):
        raise InputError(f"'chosen' is from 0 to {len(readings) - 1}")
    record, remarks = readings[chosen]
    if record.game.name != game.name:
        return {"game": record.game.name}
    report = record_report(tablebase, record, has_opinions=True)
    report["summary"] = " ".join([*remarks, report["summary"]])
    if len(readings) > 1:
        report["games"] = [_label(each.record) for each in readings]
    return report


def players(
    library: Library, game: Game, tablebase: Tablebase | None, fields: Fields
) -> dict[str, list[list[str]]]:
    """The headings and rows of their summary. It grades every game, so it is asked for apart."""
    records = (reading.record for reading in _pasted_games(library, game, fields))
    reviews = (Review(library.tablebase_if_built(each.game.name), each) for each in records)
    return {"rows": summary_rows(summarise(reviews))}


QUESTIONS: dict[str, Question] = {
    "line": line,
    "best-line": best_line,
    "match": match,
    "hint": hint,
    "setup": setup,
    "computer-move": computer_move,
    "puzzle": puzzle,
}


def _required(tablebase: Tablebase | None) -> Tablebase:
    if tablebase is None:
        raise MissingTableError("That needs this game's table, which is not built.")
    return tablebase


def _name(level: str, tablebase: Tablebase | None) -> str:
    return computer_name(level, tablebase is not None and tablebase.is_whole)


def _pasted_games(library: Library, game: Game, fields: Fields) -> list[Reading]:
    assumed = library.game(fields.get("assumed", str)) if "assumed" in fields else game
    return read_games_assuming(fields.text("record"), assumed, [*library.games.values()])


def _start(game: Game, fields: Fields) -> Position:
    return Position.parse(game, fields.text("start"))


def _replay(game: Game, tablebase: Tablebase | None, fields: Fields) -> GameRecord:
    """`makers` says who made each move, since the side and level can change during a game."""
    record, moves = GameRecord(_start(game, fields)), fields.get("moves", list)
    makers = fields.get("makers", list) if "makers" in fields else [""] * len(moves)
    if len(makers) != len(moves):
        raise InputError("'makers' must be as many as 'moves'")
    if "human" in fields:
        computer = _name(fields.get("level", str), tablebase)
        is_first = fields.side("human") == Side.FIRST
        record.names = (HUMAN, computer) if is_first else (computer, HUMAN)
    for text, maker in zip(moves, makers, strict=True):
        record.push(record.position.parse_move(text), maker=str(maker))
    if "resigned" in fields and fields.get("resigned", bool):
        record.forfeit(fields.side("human"), Reason.RESIGNATION)
    return record


def _label(record: GameRecord) -> str:
    players = [record.credit(side) for side in Side]
    names = "" if set(players) == {"?"} else f"{' against '.join(players)}, "
    ending = record.ending()
    return f"{names}{plies_text(len(record.moves))}, {ending.headline if ending else 'unfinished'}"


def _verdict(tablebase: Tablebase | None, record: GameRecord) -> VerdictReport | None:
    verdict = coach(record, tablebase, record.game.notation.as_said)
    if not isinstance(verdict, Verdict):
        return None
    refuted = GameRecord(record.positions[0])
    for move in (*record.moves, *verdict.refutation):
        refuted.push(move)
    return {
        "headline": verdict.headline,
        "punishment": verdict.punishment,
        "refutation": game_steps(Review(tablebase, refuted, since=len(record.moves))),
    }
