"""Where tables live, and how to ask for one to be built."""

import os
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from bw.core.game import Game
from bw.core.games import GameLike, load_game
from bw.tables.extent import WHOLE_GAME, Extent
from bw.text.quoting import quoted
from tablegen.errors import InputError, whole_number
from tablegen.storage.reader import Advice

Directory = str | os.PathLike[str] | None


def tables_directory(tables: Directory = None) -> Path:
    """The one given, else BW_TABLES, else the checkout's `tables/`, else the user's data."""
    if chosen := tables or os.environ.get("BW_TABLES"):
        try:
            directory = Path(chosen).expanduser()
        except (RuntimeError, TypeError):
            raise InputError(f"cannot find the directory {quoted(str(chosen))}") from None
        if "\0" in str(directory):
            raise InputError("a directory's name cannot hold a NUL character")
        return directory.absolute()
    checkout = Path(__file__).parents[2]
    if (checkout / "setup.py").is_file() and (checkout / "tables").is_dir():
        return checkout / "tables"
    from platformdirs import user_data_path

    return user_data_path("bw-tablebase") / "tables"


def table_path(game: Game, tables: Directory = None) -> Path:
    return tables_directory(tables) / f"{game.table_name}.lmdb"


def build_command(game: Game, tables: Directory = None) -> str:
    where = f" --tables {shlex.quote(os.fspath(tables))}" if tables else ""
    return f"bw build {game.arguments}{where}"


def advice_for(build_command: str, extent: Extent = WHOLE_GAME) -> Advice:
    command = build_command + extent.option
    return Advice(f"build it with: {command}", f"rebuild it with: {command} --force")


def ensure_table(
    game: Game, tables: Directory = None, extent: Extent = WHOLE_GAME, **options: Any
) -> bool:
    """Return whether the table had to be built. The `options` are those of the solver's `build`."""
    # A probe alone should not wait for the solver and LMDB to load.
    from tablegen.solver.builder import build

    path, advice = table_path(game, tables), advice_for(build_command(game, tables), extent)
    return build(game.rules, extent.coverage(game.rules), path, advice, **options)


def checked_cluster(address: str | None) -> str | None:
    if address is not None and not (isinstance(address, str) and address.strip()):
        raise InputError("a cluster is the address of its scheduler, such as tcp://10.0.0.1:8786")
    if address and not find_spec("distributed"):
        raise InputError("a cluster needs Dask; install it with: pip install distributed")
    return address


def build_table(
    game: GameLike,
    tables: Directory = None,
    *,
    movement_only: bool = False,
    men: int | None = None,
    compress: bool = False,
    force: bool = False,
    threads: int | None = None,
    cluster: str | None = None,
) -> Path:
    """Solve the game and store its table, unless that is done already. Return the file's path.

    With `men`, it solves only the positions in which each side has at most so many. A table that
    is there already keeps all that it has. Uses every core unless `threads` says otherwise.
    With `cluster`, the address of a Dask scheduler, its workers do the solving.

    Raises `BuildError` if the machine lacks the memory or the disk; any earlier table then still
    works. A file that has the table's name but is no table raises `InputError`, even with `force`.
    """
    if threads is not None:
        threads = whole_number(threads, "threads", least=1)
    game = load_game(game)
    extent = Extent.asked(game, movement_only, men)
    options = {"compress": compress, "force": force, "threads": threads}
    ensure_table(game, tables, extent, cluster=checked_cluster(cluster), **options)
    return table_path(game, tables)
