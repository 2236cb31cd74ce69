"""`bw build`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bw.cli.options import find_game, no_centre_option, tables_option, threads_option
from bw.cli.output import say, tell
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.core.position import Position
from bw.tables.extent import Extent
from bw.tables.locations import build_command, checked_cluster, ensure_table, table_path
from bw.tables.tablebase import Tablebase
from tablegen.errors import BuildError
from tablegen.index.sectors import all_sectors
from tablegen.machine.parallel import available_cores
from tablegen.solver.footprint import estimate, estimate_rest, format_size
from tablegen.storage.names import unfinished_path
from tablegen.storage.reader import open_finished, open_unfinished


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@threads_option
@click.option("--movement-only", is_flag=True, help="Leave out the placement phase.")
@click.option(
    "--men", type=int, metavar="N", help="Only the endgames with at most N men on each side."
)
@click.option("--compress", is_flag=True, help="Store it in about half the room.")
@click.option("--force", is_flag=True, help="Rebuild a table that exists.")
@click.option("--cluster", metavar="ADDRESS", help="Solve on the workers of this Dask scheduler.")
@no_centre_option
@tables_option
def command(
    games: tuple[str, ...],
    threads: int | None,
    movement_only: bool,
    men: int | None,
    compress: bool,
    force: bool,
    cluster: str | None,
    no_centre_opening: bool,
    tables: str | None,
) -> None:
    """Solve games and store their tables. A stopped build of Morris goes on when run again."""
    options = {"compress": compress, "force": force, "threads": threads}
    if cluster := checked_cluster(cluster):
        import logging

        logging.disable(logging.ERROR)  # Dask logs a traceback for faults that we tell in a line
    chosen = [find_game(name, no_centre_opening) for name in games]
    for game, extent in [(game, Extent.asked(game, movement_only, men)) for game in chosen]:
        started = time.monotonic()
        if estimate(game.rules, all_sectors(game.rules), compress).is_high:
            _tell_any_long_wait(game, extent, tables, compress, force, threads, cluster)
        path, command = table_path(game, tables), build_command(game, tables)
        with _telling_how_to_go_on(path), showing_progress(game.name) as report:
            built = ensure_table(game, tables, extent, cluster=cluster, report=report, **options)
        done = f"built in {time.monotonic() - started:.1f} s" if built else "already built"
        with Tablebase(game, path, command, finished=True) as tablebase:
            part = f"it holds {tablebase.extent}" if tablebase.men else "movement only"
            start = tablebase.get(Position.start(game), f"not covered ({part})")
            size = format_size(tablebase.path.stat().st_size)
            say(f"{game.name}: {done}; start: {start}; {size} in {tablebase.path}")


@contextmanager
def _telling_how_to_go_on(path: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, BuildError):
        if (kept := unfinished_path(path)).exists():
            tell(f"What is solved so far is in {kept}; the same command goes on from there.")
        raise


def _tell_any_long_wait(
    game: Game,
    extent: Extent,
    tables: str | None,
    compress: bool,
    force: bool,
    threads: int | None,
    cluster: str | None,
) -> None:
    rules, path = game.rules, table_path(game, tables)
    stored = open_finished(path, rules)
    had = stored.coverage if stored else frozenset()
    wanted = extent.coverage(rules) | had
    if not estimate(rules, wanted, compress).is_high or (wanted == had and not force):
        return
    begun = [file for file in (None if force else stored, open_unfinished(path, rules)) if file]
    cost, subject = estimate_rest(rules, wanted, begun, compress), "the rest" if begun else "this"
    if cluster:
        disk = format_size(cost.on_a_cluster.disk)
        memory = f"{format_size(cost.memory)} of memory on each worker"
        tell(f"{game.name}: {subject} takes about {memory}, and {disk} of disk until it ends.")
    else:
        slower = max(available_cores() / (threads or available_cores()), 1)
        tell(f"{game.name}: {subject} takes about {cost._replace(seconds=cost.seconds * slower)}.")
