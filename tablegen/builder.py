"""Builds a table: solve the movement phase, then the placement phase, then write."""

import errno
from pathlib import Path

from tablegen._index import Index
from tablegen.errors import BuildError, MissingTableError
from tablegen.footprint import require_room
from tablegen.parallel import Workers
from tablegen.progress import Reporter, silent
from tablegen.rules import Rules
from tablegen.solver.memory import allocate
from tablegen.solver.movement import solve_movement
from tablegen.solver.placement import solve_placement
from tablegen.storage.reader import TableFile
from tablegen.storage.writer import clear_debris, exclusive_build, write_table


def solve(
    rules: Rules, movement_only: bool = False, threads: int | None = None, report: Reporter = silent
) -> tuple[Index, memoryview]:
    """The index of a game, and the byte for each of its entries."""
    index = Index(rules)
    values = allocate(index.entries(rules.full if movement_only else 0))
    with Workers(threads) as workers:
        solve_movement(rules, index, values, workers, report)
        if not movement_only:
            solve_placement(rules, index, values, workers, report)
    return index, values


def build(
    rules: Rules,
    path: Path,
    build_command: str,
    *,
    movement_only: bool = False,
    force: bool = False,
    threads: int | None = None,
    report: Reporter = silent,
) -> bool:
    """Make sure that the table exists, and return whether this call built it.

    Without `force`, a file that is damaged or is not this game's table is an error, and is kept.
    """

    def is_complete() -> bool:
        try:
            table = TableFile(path, rules, build_command)
        except MissingTableError:
            return False
        for number in range(table.chunk_count):
            table.chunk(number)
        return movement_only or not table.header.movement_only

    if not force and is_complete():
        clear_debris(path)
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive_build(path, report):
            if not force and is_complete():
                return False  # another build finished while this one waited
            require_room(rules, movement_only, path.parent)
            write_table(path, rules, *solve(rules, movement_only, threads, report), report)
    except (MemoryError, OSError) as error:
        if not isinstance(error, OSError) or error.errno == errno.ENOMEM:
            raise BuildError(f"ran out of memory while building {path}") from None
        cause = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise BuildError(f"cannot write a table in {path.parent}: {cause}") from None
    return True
