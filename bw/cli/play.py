"""`bw play`: reads the options and starts a session."""

from pathlib import Path

import click

from bw.cli.computer import Computer, computer_options
from bw.cli.options import find_game, no_centre_option, tables_option
from bw.cli.session import Session
from bw.game import Game, Side
from bw.position import Position
from bw.record import PLY_CAP, GameRecord
from bw.record_file import read_record

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("name", metavar="[GAME]", required=False)
@click.option(
    "--human",
    "--as",
    metavar="SIDE",
    default="first",
    show_default=True,
    help="Who you play: a colour, first, second, both or none.",
)
@click.option("--from", "start", metavar="POSITION", help="Start from this position.")
@click.option("--load", type=FILE, help="Go on with a saved game.")
@click.option("--log", type=FILE, help="Keep a record of the game in this file.")
@click.option(
    "--ply-cap",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Draw after N plies. [default: {PLY_CAP}]",
)
@computer_options
@no_centre_option
@tables_option
def command(
    name: str | None,
    human: str,
    start: str | None,
    load: Path | None,
    log: Path | None,
    ply_cap: int | None,
    computer: Computer,
    no_centre_opening: bool,
    tables: str | None,
) -> None:
    """Play against the computer; Black & White unless GAME says otherwise."""
    if load and start:
        raise click.UsageError("give --from or --load, not both")
    game = find_game(name or "black-white", no_centre_opening)
    if load:
        record = read_record(load, game if name else None)
    else:
        record = GameRecord(Position.start(game) if start is None else Position.parse(game, start))
    game, record.ply_cap = record.game, ply_cap or record.ply_cap

    humans = _human_sides(game, human)
    first, second = ("human" if side in humans else computer.name for side in Side)
    record.names = first, second
    tablebase = computer.open_table(game, tables, needed=len(humans) < len(Side))
    Session(record, humans, computer, tablebase, log).run()


def _human_sides(game: Game, human: str) -> set[Side]:
    if human.lower() in ("both", "none"):
        return set(Side) if human.lower() == "both" else set()
    return {game.side_named(human)}
