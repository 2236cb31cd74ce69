"""`bw build`, and building on demand for the commands that play."""

import time

import click

from bw.cli.options import find_game, no_centre_option, tables_option, threads_option
from bw.cli.progress import showing_progress
from bw.game import Game
from bw.position import Position
from bw.tablebase import Tablebase, open_tablebase
from bw.tables import ensure_table
from tablegen.errors import MissingTableError


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@threads_option
@click.option("--movement-only", is_flag=True, help="Leave out the placement phase.")
@click.option("--force", is_flag=True, help="Rebuild a table that exists.")
@no_centre_option
@tables_option
def command(
    games: tuple[str, ...],
    threads: int | None,
    movement_only: bool,
    force: bool,
    no_centre_opening: bool,
    tables: str | None,
) -> None:
    """Solve games and store their tables."""
    from tablegen.footprint import format_size

    for game in [find_game(name, no_centre_opening) for name in games]:
        started = time.monotonic()
        with showing_progress(game.name) as report:
            built = ensure_table(
                game,
                tables,
                movement_only=movement_only,
                force=force,
                threads=threads,
                report=report,
            )
        done = f"built in {time.monotonic() - started:.1f} s" if built else "already built"
        with open_tablebase(game, tables) as tablebase:
            start = tablebase.get(Position.start(game), "not covered (movement only)")
            size = format_size(tablebase.path.stat().st_size)
            click.echo(f"{game.name}: {done}; start: {start}; {size} in {tablebase.path}")


def open_or_build(game: Game, tables: str | None, whole: bool = False) -> Tablebase:
    """Builds the table if it is missing or, with `whole`, if it lacks the placement phase."""
    try:
        tablebase = open_tablebase(game, tables)
        if not (whole and tablebase.movement_only):
            return tablebase
    except MissingTableError:
        pass
    click.echo(f"Building the table for {game.name}; this is needed only once.", err=True)
    with showing_progress(game.name) as report:
        ensure_table(game, tables, report=report)
    return open_tablebase(game, tables)
