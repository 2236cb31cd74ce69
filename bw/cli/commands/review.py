"""`bw review`."""

import json
from pathlib import Path

import click

from bw.cli.building import open_or_build
from bw.cli.options import find_records, json_option, no_centre_option, tables_option
from bw.cli.output import say, tell
from bw.core.games import load_named_game
from bw.records.review import Review


@click.command()
@click.argument("words", metavar="[GAME] FILE", nargs=-1, required=True)
@json_option
@no_centre_option
@tables_option
def command(
    words: tuple[str, ...], as_json: bool, no_centre_opening: bool, tables: str | None
) -> None:
    """Grade each move of a saved game, or of several.

    FILE holds our game records, PGN, logs of positions such as teeko.log, or lists of moves.
    GAME is needed for a rules file, or where FILE could be of more than one game.
    """
    *names, file = words
    if len(names) > 1:
        raise click.UsageError("give one FILE, with or without its GAME before it")
    if not names and load_named_game(file.lower()) and not Path(file).is_file():
        raise click.UsageError("Missing argument 'FILE'.")
    readings = find_records(Path(file), names[0] if names else None, no_centre_opening)
    games = {record.game.name: record.game for record, _ in readings}
    tablebases = {name: open_or_build(game, tables, whole=True) for name, game in games.items()}
    for number, (record, remarks) in enumerate(readings, 1):
        review = Review(tablebases[record.game.name], record)
        heading = f"Game {number} of {len(readings)}" if len(readings) > 1 else ""
        if heading and not as_json:
            say(*[""] * (number > 1), heading)
        say(*[json.dumps(review.fields())] if as_json else review.lines())
        for remark in remarks:
            tell(f"{heading}: {remark}" if heading else remark)
