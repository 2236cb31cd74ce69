"""`bw export`."""

import re
import sys
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from typing import Any, cast, get_args

import click

from bw.cli.options import game_argument
from bw.cli.output import tell
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.tables.data_sets import MoveForm
from bw.tables.exporting import Export, kind_of_file
from bw.tables.filters import Filters
from bw.tables.sampling import RANDOM_SHARES, Play
from bw.tables.tablebase import open_tablebase
from bw.text.writing import is_stream
from tablegen.errors import InputError
from tablegen.index.sectors import Phase
from tablegen.progress import silent
from tablegen.values import Outcome


def _counts(value: str) -> range:
    match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", value.strip())
    if match and (counts := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return counts
    raise click.BadParameter(f"{value!r} is not a number or a rising range, as in 5 or 3-7")


def _play(value: str) -> float:
    try:
        return RANDOM_SHARES[value.lower()] if value.lower() in RANDOM_SHARES else float(value)
    except ValueError:
        raise click.BadParameter(f"{value!r} is not perfect, random or a share, 0 to 1") from None


_counts_option = partial(click.option, type=_counts, metavar="N[-N]")


@click.command()
@game_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--count", type=click.IntRange(0), metavar="N", help="Sample this many. [default: take all]"
)
@click.option("--seed", type=int, default=0, help="Varies the sample.")
@click.option(
    "--play",
    type=_play,
    metavar="HOW",
    help="Sample from games: perfect, random, or with this share of random moves.",
)
@click.option("--outcome", type=click.Choice([each.value for each in Outcome], False))
@_counts_option("--plies", help="To the end of the game.")
@click.option("--phase", type=click.Choice(get_args(Phase), False))
@_counts_option("--mover-pieces", help="On the board, of the side to move.")
@_counts_option("--other-pieces", help="On the board, of the other side.")
@_counts_option("--in-hand", help="In both hands together.")
@click.option("--finished/--no-finished", default=True, help="Keep or leave out finished games.")
@click.option("--mirrors/--no-mirrors", default=True, help="Keep or leave out mirror images.")
@click.option("--moves", is_flag=True, help="Label each legal move too.")
@click.option("--sparse", is_flag=True, help="The same, but an .npz has only the legal actions.")
@click.option("--force", is_flag=True, help="Export even if it takes over a minute.")
def command(
    game: Game,
    file: Path,
    count: int | None,
    seed: int,
    play: Play | None,
    moves: bool,
    sparse: bool,
    force: bool,
    tables: str | None,
    **given: Any,
) -> None:
    """Write positions and their values to FILE: .csv, .npz, or - for CSV on standard output."""
    filters, is_piped = cast(Filters, given), str(file) == "-"
    is_csv = is_piped or file.suffix.lower() == ".csv"
    if not is_csv and file.suffix.lower() != ".npz":
        raise InputError(f"cannot tell the format of {file}: end its name with .csv or .npz")
    if play is not None and count is None:
        raise InputError("--play draws a sample, so it needs --count")
    if not file.absolute().parent.is_dir():
        raise InputError(f"cannot write {file}: there is no directory {file.parent}")
    if not is_piped:
        kind_of_file(is_csv).check(file)
    # Drafts lie beside the file, since the system's folder for them is often kept in memory.
    folder = Path(gettempdir()) if is_piped or is_stream(file) else file.resolve().parent
    with open_tablebase(game, tables) as tablebase:
        form: MoveForm = "sparse" if sparse else "dense" if moves else None
        export = Export(tablebase, filters, count, seed, play, form, folder)
        if count is not None or not is_piped:  # otherwise its reader can stop it at any time
            export.require_room(is_csv, force)
        with showing_progress(game.name, after_seconds=1) as report:
            if is_piped:
                export.write(sys.stdout.buffer, True, silent if sys.stdout.isatty() else report)
            else:
                export.save(file, is_csv, report)
    if not tablebase.is_whole:
        tell(f"The table holds only {tablebase.extent}.")
    written = export.written
    is_short = not written or written < (count or 0)
    if is_short or not is_piped:
        why = "; play met no more" if play is not None else "; no more match"
        tell(f"Wrote {written:,} position{'s' * (written != 1)}{why * is_short}.")
