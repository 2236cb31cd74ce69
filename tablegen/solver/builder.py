"""Builds a table: walks the graph of sectors, and has each group solved and stored."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from tablegen.board.rules import Rules
from tablegen.errors import BuildError, MissingTableError
from tablegen.index.graph import Group, closed_part, groups
from tablegen.index.sectors import Coverage, all_sectors
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter, silent
from tablegen.solver.footprint import estimate, require_room
from tablegen.solver.groups import solve
from tablegen.solver.pace import Pace
from tablegen.solver.workshop import Workshop
from tablegen.storage.lmdb_pages import BrokenFile
from tablegen.storage.locking import clear_debris, exclusive_build
from tablegen.storage.names import shared_path, unfinished_path
from tablegen.storage.plain_store import PlainStore
from tablegen.storage.reader import Advice, TableFile, open_finished, open_unfinished
from tablegen.storage.writer import refuse_other_file

if TYPE_CHECKING:
    from tablegen.storage.packed_store import PackedStore

Store: TypeAlias = "PlainStore | PackedStore"
# A table that is there already has every chunk checked or, if that would take seconds, a few.
MOST_CHUNKS_CHECKED, CHUNKS_SAMPLED = 1 << 15, 1000


def build(
    rules: Rules,
    coverage: Coverage,
    path: Path,
    advice: Advice,
    *,
    compress: bool = False,
    force: bool = False,
    threads: int | None = None,
    cluster: str | None = None,
    report: Reporter = silent,
) -> bool:
    """Make sure that a table with these sectors exists, and return whether this call built it.

    Without `force`, a table that is damaged or is another game's is an error, and is kept. A file
    that is no table at all is always kept. The new table has all the sectors that the old one had.
    `cluster` is the address of a Dask scheduler, whose workers then do the solving.
    """

    def will_do(table: TableFile | None) -> bool:
        return bool(table and coverage <= table.coverage and (table.is_packed or not compress))

    refuse_other_file(path)
    if not force and will_do(_earlier_table(path, rules, advice)):
        clear_debris(path)
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with exclusive_build(path, report):
            earlier = None if force else _earlier_table(path, rules, advice)
            if will_do(earlier):
                return False  # another build finished while this one waited
            # Asking for one thing more must not lose another that the table has.
            if coverage != all_sectors(rules) and (stored := open_finished(path, rules)):
                coverage |= stored.coverage
            if earlier:
                compress = compress or earlier.is_packed
            compress = compress or rules.needs_sectors
            written = _room_taken(path, rules, coverage) if compress else 0
            needed = estimate(rules, coverage, compress)
            require_room(needed if cluster is None else needed.on_a_cluster, path.parent, written)
            how = compress, earlier, threads, cluster, report
            write = partial(_write, rules, coverage, path, *how)
            with suppress(BrokenFile):
                write()
                return True
            write()  # the new file was damaged meanwhile, so solve that part again
    except BrokenFile as error:
        raise BuildError(f"the new {path} was damaged while it was built: {error}") from None
    except (MemoryError, OSError) as error:
        if not isinstance(error, OSError) or error.errno == errno.ENOMEM:
            raise BuildError(f"ran out of memory while building {path}") from None
        cause = "it is not a directory" if isinstance(error, FileExistsError) else error.strerror
        raise BuildError(f"cannot write a table in {path.parent}: {cause}") from None
    return True


def _room_taken(path: Path, rules: Rules, coverage: Coverage) -> int:
    """The bytes that this build will add to. A larger build's file is kept beside its own."""
    unfinished, begun = unfinished_path(path), open_unfinished(path, rules)
    is_larger = begun and not begun.coverage <= coverage
    return unfinished.stat().st_size if unfinished.exists() and not is_larger else 0


def _write(
    rules: Rules,
    coverage: Coverage,
    path: Path,
    compress: bool,
    earlier: TableFile | None,
    threads: int | None,
    cluster: str | None,
    report: Reporter,
) -> None:
    with (
        Workers(threads) as workers,
        _store(path, rules, coverage, compress, workers, report) as store,
    ):
        if earlier:
            _take_over(earlier, store, report)
        index = store.index
        stored = frozenset(sector for sector in coverage if index.number_of(sector) in store)
        store.offer(closed_part(rules, stored))
        to_do = [group for group in groups(rules, coverage) if not stored.issuperset(group)]
        pace = Pace(rules, coverage, to_do, workers.threads, report)
        if cluster is None:
            _solve_here(to_do, store, workers, pace)
        else:
            from tablegen.solver.cluster import Cluster  # it needs an optional extra

            with Cluster(cluster, shared_path(path), store, threads) as elsewhere:
                elsewhere.solve(to_do, pace, report)
        report(Progress("writing", 1))
        store.publish(coverage)


def _solve_here(to_do: list[Group], store: Store, workers: Workers, pace: Pace) -> None:
    workshop = Workshop(store.index.rules, store.index, workers)
    for group in to_do:
        workshop.report = pace.begin(group)
        for section in solve(workshop, group, store):
            store.add(*section)
        store.offer(group)


@contextmanager
def _store(
    path: Path, rules: Rules, coverage: Coverage, compress: bool, workers: Workers, report: Reporter
) -> Iterator[Store]:
    if not compress:
        with PlainStore(path, rules, workers) as plain:
            yield plain
        return
    from tablegen.storage.packed_store import PackedStore  # format 1 need not wait for zstd

    with PackedStore(path, rules, coverage, workers, report) as packed:
        packed.borrow()
        yield packed


def _earlier_table(path: Path, rules: Rules, advice: Advice) -> TableFile | None:
    try:
        table = TableFile(path, rules, advice)
    except MissingTableError:
        return None
    count = table.chunk_count
    for number in range(0, count, 1 if count <= MOST_CHUNKS_CHECKED else count // CHUNKS_SAMPLED):
        table.chunk(number)
    return table


def _take_over(earlier: TableFile, store: Store, report: Reporter) -> None:
    """Copy what an earlier table has solved, if its entries are numbered in the same way."""
    old, new = earlier.index, store.index
    if (old.sections, old.symmetries) == (new.sections, new.symmetries):
        for number in earlier.sections:
            report(Progress("copying", number / len(earlier.sections)))
            if number not in store:
                values = memoryview(earlier.read(number, slice(None)))
                store.add(number, values, earlier.long_lines(number))
