"""`bw probe`."""

import json
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import click

from bw.cli import BAD_INPUT, FAILURE
from bw.cli.board import comma_board
from bw.cli.options import game_argument, json_option
from bw.cli.output import complain
from bw.core.game import Game
from bw.core.position import Position
from bw.core.position_input import PositionReader
from bw.core.turn_headings import Item
from bw.notation.base import column_width
from bw.tables.reports import describe_turn, probe_report
from bw.tables.tablebase import Tablebase, open_tablebase
from bw.text.reading import input_batches
from tablegen.errors import InputError, NotCoveredError


class Wishes(NamedTuple):
    mainline: bool
    spell: Callable[[Position], str]


Answer = Callable[[Tablebase, Position, Wishes], str]


@click.command()
@game_argument
@click.argument("words", metavar="[POSITION]", nargs=-1)
@json_option
@click.option("--mainline", is_flag=True, help="Add best play for both sides.")
@click.option(
    "--compact/--readable",
    default=None,
    help="One tab-separated line a position, or its board and moves. [default: compact for a pipe]",
)
@click.option("--fen", is_flag=True, help="Write positions as Sanmill's FEN.")
@click.option("--to-move", metavar="SIDE", help="Whose turn it is on a pasted board.")
def command(
    game: Game,
    words: tuple[str, ...],
    as_json: bool,
    mainline: bool,
    compact: bool | None,
    fen: bool,
    to_move: str | None,
    tables: str | None,
) -> int:
    """Give the value of a position, or of each line of standard input.

    A position can also be a board that `bw play` prints. Once all its pieces are down, it needs
    --to-move, or a heading such as "White to move" above or below it.
    """
    # A program at the other end of a pipe is owed an answer for every line; a file is not.
    is_whole = bool(words) or (sys.stdin.seekable() and not sys.stdin.isatty())
    reader = PositionReader(game, game.side_named(to_move) if to_move else None, is_whole)
    if compact is None:
        compact = not words and not sys.stdin.isatty()
    answer = _json if as_json else _compact if compact else _readable
    wishes = Wishes(mainline, Position.fen if fen else str)
    wishes.spell(Position.start(game))  # a game with no FEN is refused once, and not on every line
    with open_tablebase(game, tables) as tablebase:
        respond = partial(_respond, tablebase, answer, wishes, numbered=not words)
        if not words and sys.stdin.isatty():
            click.echo("Type a position on each line. Ctrl-D ends.", err=True)
        batches = [" ".join(words).splitlines()] if words else input_batches()
        if words and not "".join(words).partition("#")[0].strip():
            raise InputError("the position is empty")
        status, has_asked = 0, False
        for lines in batches:
            status = max(status, respond(reader.feed(lines)))
            if is_whole:
                continue
            status = max(status, respond(reader.pause()))
            if reader.awaits_turn and not has_asked and sys.stdin.isatty():
                choices = " or ".join(f"'{player} to move'" for player in game.players)
                click.echo(f"Whose turn is it? Type {choices}.", err=True)
            has_asked = reader.awaits_turn
        return max(status, respond(reader.finish()))


def _respond(
    tablebase: Tablebase, answer: Answer, wishes: Wishes, items: Iterable[Item], numbered: bool
) -> int:
    status = 0
    answers: list[str] = []  # written together, even where PYTHONUNBUFFERED is set

    def flush() -> None:
        sys.stdout.write("".join(answers))
        answers.clear()
        sys.stdout.flush()

    try:
        for number, item in items:
            try:
                if not isinstance(item, Position):
                    raise item
                answers.append(answer(tablebase, item, wishes))
            except (InputError, NotCoveredError) as error:
                status = max(status, BAD_INPUT if isinstance(error, InputError) else FAILURE)
                if answer is _json:
                    answers.append(json.dumps({"error": str(error), "line": number}) + "\n")
                if answer is not _json or not numbered:
                    flush()
                    where = f"line {number}: " if numbered else ""
                    complain(f"{where}{error}")
    finally:
        flush()
    return status


def _json(tablebase: Tablebase, position: Position, wishes: Wishes) -> str:
    report = probe_report(tablebase, position, wishes.mainline)
    return json.dumps(report | {"position": wishes.spell(position)}) + "\n"


def _compact(tablebase: Tablebase, position: Position, wishes: Wishes) -> str:
    value = tablebase.probe(position)
    line = (
        f"{wishes.spell(position)}\t{value.outcome!s}\t{'' if value.plies is None else value.plies}"
    )
    if wishes.mainline:
        line += "\t" + ",".join(map(str, tablebase.mainline(position)))
    return line + "\n"


def _readable(tablebase: Tablebase, position: Position, wishes: Wishes) -> str:
    value, players = tablebase.probe(position), position.game.players
    result = position.result()
    state = f"The game is over ({result.reason})" if result else describe_turn(position)
    verdict = f"{state}: {value} for {players[position.turn]}"
    lines = [comma_board(position), wishes.spell(position), verdict]
    width = column_width(position.legal_moves(), 6)
    lines += [f"  {move!s:{width}} {value}" for move, value in tablebase.moves(position)]
    if wishes.mainline:
        lines.append("Mainline: " + ", ".join(map(str, tablebase.mainline(position))))
    return "\n".join(lines) + "\n"
