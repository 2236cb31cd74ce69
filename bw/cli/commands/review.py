"""`bw review`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from bw.cli.building import open_best_at_hand, tell_what_it_lacks
from bw.cli.options import find_records, json_option, no_centre_option, tables_option
from bw.cli.output import say, tell
from bw.core.games import load_named_game
from bw.records.pgn_writing import format_pgn
from bw.records.players import summarise, summary_rows
from bw.records.review import Review
from bw.text.reports import table


@click.command()
@click.argument("words", metavar="[GAME] FILE", nargs=-1, required=True)
@json_option
@click.option("--pgn", "as_pgn", is_flag=True, help="Write PGN, with the verdicts as comments.")
@click.option("--summary", is_flag=True, help="Give only the summary for each player.")
@no_centre_option
@tables_option
def command(
    words: tuple[str, ...],
    as_json: bool,
    as_pgn: bool,
    summary: bool,
    no_centre_opening: bool,
    tables: str | None,
) -> None:
    """Grade each move of a saved game, or of several.

    FILE holds our game records, PGN, logs of positions such as teeko.log, or lists of moves.
    GAME is needed for a rules file, or where FILE could be of more than one game.
    """
    *names, file = words
    if len(names) > 1:
        raise click.UsageError("give one FILE, with or without its GAME before it")
    if as_pgn and (as_json or summary):
        raise click.UsageError("--pgn goes with neither --json nor --summary")
    if not names and load_named_game(file.lower()) and not Path(file).is_file():
        raise click.UsageError("Missing argument 'FILE'.")
    readings = find_records(Path(file), names[0] if names else None, no_centre_opening)
    games = {record.game.name: record.game for record, _ in readings}
    tablebases = {name: open_best_at_hand(game, tables, whole=True) for name, game in games.items()}
    for tablebase in tablebases.values():
        tell_what_it_lacks(tablebase, tables, "Moves are graded", "To grade them all")
    show = _nothing if summary else _as_pgn if as_pgn else _as_json if as_json else _as_text

    def reviews() -> Iterator[Review]:
        for number, (record, remarks) in enumerate(readings, 1):
            review = Review(tablebases[record.game.name], record)
            if not summary:
                review.consult_search()
            heading = f"Game {number} of {len(readings)}" if len(readings) > 1 else ""
            if lines := show(review, heading):
                say(*lines)
            for remark in remarks:
                tell(f"{heading}: {remark}" if heading else remark)
            yield review

    players = summarise(reviews())
    if summary and as_json:
        say(*map(json.dumps, players))
    elif summary or (len(readings) > 1 and not (as_json or as_pgn)):
        say(*table(summary_rows(players)))


def _as_text(review: Review, heading: str) -> list[str]:
    return [heading, *review.lines(), ""] if heading else review.lines()


def _as_json(review: Review, heading: str) -> list[str]:
    return [json.dumps(review.fields())]


def _as_pgn(review: Review, heading: str) -> list[str]:
    return [*format_pgn(review).splitlines(), ""]


def _nothing(review: Review, heading: str) -> list[str]:
    return []
