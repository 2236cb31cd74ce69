"""Building on demand, for the commands that play."""

import io
import sys
from contextlib import suppress
from functools import cache, partial

import click

from bw.cli.output import tell
from bw.cli.progress import showing_progress
from bw.cli.wrapping import wrapped
from bw.core.game import Game
from bw.tables.extent import Extent, cost_to_finish, quick_endgames
from bw.tables.locations import build_command, ensure_table, table_path
from bw.tables.tablebase import Tablebase, open_tablebase
from bw.text.quoting import printable
from tablegen.errors import BuildError, MissingTableError
from tablegen.index.sectors import Coverage
from tablegen.progress import Progress
from tablegen.solver.footprint import estimate
from tablegen.storage.reader import open_unfinished


class DeclinedBuildError(BuildError):
    """The build is a long one, and nobody has agreed to it."""


class _OtherBuildError(BuildError):
    """It may be of the whole table, so waiting for it could take an hour."""


def forgive_typed_bytes() -> None:
    """Bytes that are not text become a wrong answer. It cannot be set once a line has been read."""
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")


def is_long_build(game: Game) -> bool:
    return estimate(game.rules).is_high


def open_or_build(
    game: Game, tables: str | None, whole: bool = False, otherwise: str = ""
) -> Tablebase:
    """Builds the table if it is missing or, with `whole`, if it covers only a part of the game.

    A long build starts only if somebody at a terminal agrees to it. `otherwise` is a sentence
    that tells them what happens if they do not. If there is such a way on, a vast build is not even
    offered.
    """
    part = None
    with suppress(MissingTableError):
        tablebase = open_tablebase(game, tables)
        if tablebase.is_whole or not whole:
            return tablebase
        part = tablebase.table.file
    cost = cost_to_finish(game.rules, part)
    if cost.is_high:
        needs = f"the table for {game.name} takes about {cost}"
        if (otherwise and cost.is_vast) or not _is_agreed(f"Building {needs}. {otherwise}"):
            raise DeclinedBuildError(f"{needs}; build it with: {build_command(game, tables)}")
    tell(f"Building the table for {game.name}; this is needed only once.")
    with showing_progress(game.name) as report:
        ensure_table(game, tables, report=report)
    return open_tablebase(game, tables)


def open_best_at_hand(
    game: Game, tables: str | None, whole: bool = False, otherwise: str = ""
) -> Tablebase:
    """Like `open_or_build`, but it makes do with a part of a table that is long to build.

    If there is no part either, it builds the endgames, which take a few seconds.
    """
    if not is_long_build(game):
        return open_or_build(game, tables, whole)
    endgames = None if table_path(game, tables).exists() else quick_endgames(game.rules)
    if endgames and not endgames.coverage(game.rules) <= _finished_so_far(game, tables):
        try:
            _build_endgames(game, tables, endgames)
        except _OtherBuildError:
            if not _finished_so_far(game, tables):
                raise
    return open_or_build(game, tables, otherwise=otherwise)


def tell_what_it_lacks(tablebase: Tablebase, tables: str | None, exact: str, for_more: str) -> None:
    """`exact` begins a sentence on what the table gives, and `for_more` one on the rest."""
    if not tablebase.is_whole:
        game = tablebase.game
        limit = f"{exact} only once {tablebase.extent.when}."
        rest = cost_to_finish(game.rules, tablebase.table.file)
        cost = f"{for_more}, build the whole table. It takes about {rest}:"
        tell(*wrapped(f"{limit} {cost}"), f"  {build_command(game, tables)}")


def _build_endgames(game: Game, tables: str | None, endgames: Extent) -> None:
    news = f"Building the endgame table for {game.name}; this is needed only once."
    announce = cache(partial(tell, news))
    with showing_progress(game.name) as show:

        def report(progress: Progress) -> None:
            if progress.stage == "waiting":
                raise _OtherBuildError(f"another build of the table for {game.name} is under way")
            announce()
            show(progress)

        ensure_table(game, tables, endgames, report=report)


def _finished_so_far(game: Game, tables: str | None) -> Coverage:
    unfinished = open_unfinished(table_path(game, tables), game.rules)
    return unfinished.coverage if unfinished else frozenset()


def _is_agreed(terms: str) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    forgive_typed_bytes()
    tell(*wrapped(printable(terms)))
    return click.confirm("Build it now?", err=True)
