"""`bw draw`."""

from pathlib import Path

import click

from bw.cli.options import game_argument
from bw.core.game import Game
from bw.core.position import Position
from bw.core.position_input import read_position
from bw.render.svg import is_picture
from bw.tables.tablebase import open_tablebase
from bw.text.replacing import FileKind, start_of
from tablegen.errors import InputError

ANY_PATH = click.Path(path_type=Path)
DRAWING = FileKind("a drawing by bw", lambda path: is_picture(start_of(path)))


@click.command()
@game_argument
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--values", is_flag=True, help="Mark each move with its value.")
@click.option("--histogram", is_flag=True, help="Draw the table's distances instead.")
@click.option("-o", "--output", type=ANY_PATH, metavar="FILE", help="[default: standard output]")
def command(
    game: Game,
    words: tuple[str, ...],
    values: bool,
    histogram: bool,
    output: Path | None,
    tables: str | None,
) -> None:
    """Draw a position as SVG: by default, the start."""
    if histogram and (words or values):
        raise InputError("--histogram draws the whole table, so it takes no position or --values")
    if output and output.suffix.lower() in (".png", ".pdf", ".jpg", ".jpeg", ".eps"):
        raise InputError(f"drawings are SVG, not {output.suffix}: name the file {output.stem}.svg")
    output = None if str(output) == "-" else output
    if output:
        DRAWING.check(output)
    position = read_position(game, " ".join(words)) if words else Position.start(game)
    if histogram or values:
        with open_tablebase(game, tables) as tablebase:
            svg = tablebase.histogram() if histogram else position.svg(tablebase.moves(position))
    else:
        svg = position.svg()
    if output:
        DRAWING.write(output, f"{svg}\n")
    else:
        click.echo(svg.encode())
