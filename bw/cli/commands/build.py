"""`bw build`."""

import time

import click

from bw.cli.options import find_game, no_centre_option, tables_option, threads_option
from bw.cli.output import say, tell
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.core.position import Position
from bw.tables.extent import Extent
from bw.tables.locations import ensure_table, table_path
from bw.tables.tablebase import open_tablebase
from tablegen.index.sectors import all_sectors
from tablegen.solver.builder import stored_coverage
from tablegen.solver.footprint import estimate, format_size


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@threads_option
@click.option("--movement-only", is_flag=True, help="Leave out the placement phase.")
@click.option(
    "--men", type=int, metavar="N", help="Only the endgames with at most N men on each side."
)
@click.option("--compress", is_flag=True, help="Store it in about half the room.")
@click.option("--force", is_flag=True, help="Rebuild a table that exists.")
@no_centre_option
@tables_option
def command(
    games: tuple[str, ...],
    threads: int | None,
    movement_only: bool,
    men: int | None,
    compress: bool,
    force: bool,
    no_centre_opening: bool,
    tables: str | None,
) -> None:
    """Solve games and store their tables."""
    options = {"compress": compress, "force": force, "threads": threads}
    chosen = [find_game(name, no_centre_opening) for name in games]
    for game, extent in [(game, Extent.asked(game, movement_only, men)) for game in chosen]:
        started = time.monotonic()
        if estimate(game.rules, all_sectors(game.rules), compress).is_high:
            _tell_any_long_wait(game, extent, tables, compress, force)
        with showing_progress(game.name) as report:
            built = ensure_table(game, tables, extent, report=report, **options)
        done = f"built in {time.monotonic() - started:.1f} s" if built else "already built"
        with open_tablebase(game, tables) as tablebase:
            part = f"it holds {tablebase.extent}" if tablebase.men else "movement only"
            start = tablebase.get(Position.start(game), f"not covered ({part})")
            size = format_size(tablebase.path.stat().st_size)
            say(f"{game.name}: {done}; start: {start}; {size} in {tablebase.path}")


def _tell_any_long_wait(
    game: Game, extent: Extent, tables: str | None, compress: bool, force: bool
) -> None:
    wanted = extent.coverage(game.rules)
    stored = stored_coverage(table_path(game, tables), game.rules)
    cost = estimate(game.rules, wanted | stored, compress)
    if cost.is_high and (force or not wanted <= stored):
        tell(f"{game.name}: this takes about {cost}.")
