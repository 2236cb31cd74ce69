"""`bw verify`."""

import time

import click

from bw.cli.options import game_argument, threads_option
from bw.cli.output import say
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.tables.tablebase import open_tablebase
from bw.tables.verification import verify_table


@click.command()
@game_argument
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Check N random entries.")
@click.option("--seed", type=int, help="Make the sample repeatable.")
@click.option("--checksums-only", is_flag=True, help="Check no entries.")
@threads_option
def command(
    game: Game,
    sample: int | None,
    seed: int | None,
    checksums_only: bool,
    threads: int | None,
    tables: str | None,
) -> None:
    """Check a table's checksums, then every entry against its children."""
    if sample and checksums_only:
        raise click.UsageError("give --sample or --checksums-only, not both")
    started = time.monotonic()
    with open_tablebase(game, tables) as tablebase, showing_progress(game.name) as report:
        checked = verify_table(tablebase, 0 if checksums_only else sample, seed, threads, report)
    part = "" if tablebase.is_whole else f"; it holds only {tablebase.extent}"
    say(f"{game.name}: ok; {checked} are right ({time.monotonic() - started:.1f} s){part}")
