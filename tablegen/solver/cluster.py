"""Solves the groups on a Dask cluster: a task for each, which waits for those that it leads to.

Dask orders the tasks, and runs one again if its worker dies. The values never pass through it. A
worker leaves each section in a shared folder, for other workers and for the driver, which alone
writes the table.
"""

import gc
import shutil
import threading
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

from distributed import Client, Future

from tablegen.board.rules import Rules
from tablegen.errors import BuildError, Error, InputError
from tablegen.index._index import Index
from tablegen.index.graph import Group, successors_of_any
from tablegen.index.sectors import Sector
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.solver.groups import solve
from tablegen.solver.pace import Pace
from tablegen.solver.workshop import Workshop
from tablegen.storage.lmdb_pages import BrokenFile
from tablegen.storage.packed_store import PackedStore
from tablegen.storage.packing import pack_section
from tablegen.storage.plain_store import PlainStore
from tablegen.storage.shared_folder import SharedFolder

SECONDS_TO_CONNECT = 10
# A group uses every core and most of the memory, however many threads Dask gives its worker.
_one_at_a_time = threading.Lock()
_index_for = lru_cache(maxsize=1)(Index)


class Cluster(ExitStack):
    """Use it in a `with` block, inside `exclusive_build`, which clears the folder away."""

    def __init__(
        self, address: str, folder: Path, store: PlainStore | PackedStore, threads: int | None
    ) -> None:
        super().__init__()
        # A client that failed to connect is closed only when it is collected. If that happens while
        # the next one starts, it waits for ever for a lock that the new one holds.
        gc.collect()
        try:
            client = Client(  # type: ignore[no-untyped-call]
                address, timeout=SECONDS_TO_CONNECT, set_as_default=False
            )
        except ValueError as error:
            cause = f"{address!r} is not an address such as tcp://10.0.0.1:8786: {error}"
            raise InputError(cause) from None
        except OSError as error:
            raise BuildError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
        self._client = self.enter_context(client)  # closing it cancels whatever is left
        shutil.rmtree(folder, ignore_errors=True)  # a first try may have left a damaged file
        folder.mkdir()
        self._store, self._shared = store, SharedFolder(folder, store.index)
        self._job = store.index.rules, store.index.version, folder, threads
        self._tasks: dict[Sector, Future[None]] = {}

    def solve(self, to_do: list[Group], pace: Pace, report: Reporter) -> None:
        """Each group comes after all that it leads to, and they are stored in that order."""
        self._submit(to_do, report)
        if to_do and not self._client.nthreads():
            report(Progress("waiting", 0, "for the cluster to have a worker"))
            self._client.wait_for_workers(1)
        for group in to_do:
            pace.begin(group)(0, "")
            self._wait_for(group)
            for number in self._store.index.numbers_of(group):
                self._store.add_records(number, self._shared.records(number))
            self._store.offer(group)

    def _submit(self, to_do: list[Group], report: Reporter) -> None:
        index, solving = self._store.index, {sector for group in to_do for sector in group}
        needed = successors_of_any(index.rules, solving)
        numbers = sorted({index.number_of(sector) for sector in needed - solving})
        for done, number in enumerate(numbers):
            report(Progress("sharing", done / len(numbers)))
            self._shared.put(number, self._store.records(number))
        for place, group in enumerate(to_do):
            children = successors_of_any(index.rules, group)
            after = {self._tasks[child] for child in children if child in self._tasks}
            task = self._client.submit(
                _work, *self._job, group, *after, priority=-place, pure=False
            )
            self._tasks |= dict.fromkeys(group, task)

    def _wait_for(self, group: Group) -> None:
        try:
            self._tasks[group[0]].result()
        except (Error, BrokenFile):
            raise
        except Exception as error:  # whatever went wrong on a worker, or between the machines
            raise BuildError(f"the cluster failed: {type(error).__name__}: {error}") from None


def _work(
    rules: Rules, version: int, folder: Path, threads: int | None, group: Group, *after: None
) -> None:
    if not folder.is_dir():
        raise BuildError(
            f"a worker cannot see {folder}: build in a directory that all of them share"
        )
    with _one_at_a_time, Workers(threads) as workers:
        index = _index_for(rules, version)
        shared = SharedFolder(folder, index)
        # When a worker dies, Dask runs even its finished tasks again, but their files are there.
        if not all(number in shared for number in index.numbers_of(group)):
            for section in solve(Workshop(rules, index, workers), group, shared):
                shared.put(section.number, pack_section(index, *section, workers))
