"""Builds a table: choose the solver and the format, make sure of the room, solve and write."""

import errno
from contextlib import suppress
from functools import partial
from pathlib import Path

from tablegen.board.rules import Rules
from tablegen.errors import BuildError, MissingTableError
from tablegen.index._index import Index
from tablegen.machine.memory import allocate
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter, silent
from tablegen.query._scan import take_split
from tablegen.solver.footprint import estimate, require_room
from tablegen.solver.sliced.movement import solve_movement
from tablegen.solver.sliced.placement import solve_placement
from tablegen.storage.lmdb_pages import BrokenFile
from tablegen.storage.locking import clear_debris, exclusive_build, unfinished_path
from tablegen.storage.reader import Advice, TableFile
from tablegen.storage.writer import refuse_other_file, write_table

MOST_CHUNKS_CHECKED = 1 << 15  # of a table that is there already; `verify` checks them all


def build(
    rules: Rules,
    path: Path,
    advice: Advice,
    *,
    movement_only: bool = False,
    compress: bool = False,
    force: bool = False,
    threads: int | None = None,
    report: Reporter = silent,
) -> bool:
    """Make sure that the table exists, and return whether this call built it.

    Without `force`, a table that is damaged or is another game's is an error, and is kept. A file
    that is no table at all is always kept.
    """
    refuse_other_file(path)
    movement_only = movement_only and not rules.start

    table: TableFile | None = None

    def is_complete() -> bool:
        nonlocal movement_only, compress, table
        try:
            table = TableFile(path, rules, advice)
        except MissingTableError:
            return False
        for number in range(0, table.chunk_count, table.chunk_count // MOST_CHUNKS_CHECKED + 1):
            table.chunk(number)
        # Asking for one thing more must not lose another that the table has.
        movement_only &= table.header.movement_only
        compress |= table.is_packed
        return (movement_only, compress) == (table.header.movement_only, table.is_packed)

    if not force and is_complete():
        clear_debris(path)
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive_build(path, report):
            if not force and is_complete():
                return False  # another build finished while this one waited
            unfinished = unfinished_path(path)
            written = unfinished.stat().st_size if unfinished.exists() else 0
            require_room(estimate(rules, movement_only, compress), path.parent, written)
            if rules.needs_sectors or compress:
                arguments = rules, path, movement_only, threads, report, rules.needs_sectors, table
                with suppress(BrokenFile):
                    build_packed(*arguments)
                    return True
                build_packed(*arguments)  # it was damaged meanwhile, so solve that part again
            else:
                _build_plain(rules, path, movement_only, threads, report)
    except BrokenFile as error:
        raise BuildError(f"the new {path} was damaged while it was built: {error}") from None
    except (MemoryError, OSError) as error:
        if not isinstance(error, OSError) or error.errno == errno.ENOMEM:
            raise BuildError(f"ran out of memory while building {path}") from None
        cause = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise BuildError(f"cannot write a table in {path.parent}: {cause}") from None
    return True


def solve(
    rules: Rules, movement_only: bool = False, threads: int | None = None, report: Reporter = silent
) -> tuple[Index, memoryview]:
    """By the bit-sliced solver: the index of format 1, and the byte for each of its entries."""
    index = Index(rules)
    values = allocate(index.entries(movement_only))
    with Workers(threads) as workers:
        solve_movement(rules, index, values, workers, report)
        if not movement_only:
            solve_placement(rules, index, values, workers, report)
    return index, values


def _build_plain(
    rules: Rules, path: Path, movement_only: bool, threads: int | None, report: Reporter
) -> None:
    index = Index(rules)
    values = allocate(index.entries(movement_only))
    with Workers(threads) as workers:
        solve_movement(rules, index, values, workers, report)
        rest = partial(solve_placement, rules, index, values, workers, report)
        write_table(path, rules, index, values, report, None if movement_only else rest)


def build_packed(
    rules: Rules,
    path: Path,
    movement_only: bool,
    threads: int | None,
    report: Reporter,
    by_sectors: bool,
    earlier: TableFile | None = None,
) -> None:
    """Write a table in format 2, from either solver."""
    # A game in format 1 should not wait for these to load.
    from tablegen.solver.sectored.solver import SectorSolver
    from tablegen.storage.sector_store import SectorStore

    with Workers(threads) as workers, SectorStore(path, rules, workers, report) as store:
        if by_sectors:
            if earlier and earlier.index.symmetries == store.index.symmetries:
                store.adopt(earlier)
            SectorSolver(rules, store, workers, report).solve(movement_only)
        else:
            index, values = solve(rules, movement_only, threads, report)
            covered = store.index.covered(movement_only)
            for number in covered:
                report(Progress("writing", number / len(covered)))
                store.add(number, _split_off(index, values, store.index, number))
        store.publish(movement_only)


def _split_off(index: Index, values: memoryview, split: Index, number: int) -> memoryview:
    """One sector of the split index, from values in the order of format 1."""
    in_hand = split.sectors[number].in_hand
    span = index.span(in_hand)
    whole = values[span.start : span.stop]
    if index.sectors[in_hand].mine is not None:
        return whole
    rows = allocate(len(split.span(number)))
    take_split(split, whole, number, rows)
    return rows
