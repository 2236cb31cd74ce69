"""Writes a table in format 1, a section at a time, while the next is being solved."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.index.sectors import CHUNK_BITS, PLAIN, Coverage, Sector, all_sectors
from tablegen.machine.parallel import Workers
from tablegen.storage.header import (
    Bytes,
    Records,
    checksum,
    chunk_key,
    description,
    plain_size_bound,
)
from tablegen.storage.names import partial_path
from tablegen.storage.writer import commit, publish, writing
from tablegen.values import LongLines

CHUNK_SIZE = 1 << CHUNK_BITS[PLAIN]
# LMDB keeps a transaction's pages in memory until it commits.
CHUNKS_PER_COMMIT = 16


class PlainStore(ExitStack):
    """Use it in a `with` block, inside `exclusive_build`.

    Sections must come in the index's order. It keeps their buffers, which must not change.
    """

    def __init__(self, path: Path, rules: Rules, workers: Workers) -> None:
        super().__init__()
        self.index = Index(rules, PLAIN)
        self._path = path
        self._workers = workers
        self._values: dict[int, memoryview] = {}
        self._checksums: list[bytes] = []
        self._left_over = b""  # a chunk can begin in one section and end in a later one
        size = plain_size_bound(self.index.entries(all_sectors(rules)), len(self.index.bitmap()))
        self._environment = self.enter_context(writing(partial_path(path), size, sync=False))
        self.callback(workers.catch_up)

    def __contains__(self, number: int) -> bool:
        return number in self._values

    def add(self, number: int, values: memoryview, long_lines: LongLines) -> None:
        assert not long_lines
        self._values[number] = values
        room = CHUNK_SIZE - len(self._left_over)
        chunks: list[Bytes] = [self._left_over + values[:room]]
        chunks += [values[at : at + CHUNK_SIZE] for at in range(room, len(values), CHUNK_SIZE)]
        self._left_over = bytes(chunks.pop()) if len(chunks[-1]) < CHUNK_SIZE else b""
        self._workers.later(partial(self._write, chunks))

    def add_records(self, number: int, records: Records) -> None:
        from tablegen.storage.packing import PackedSection  # only a cluster needs zstd

        packed = PackedSection(lambda key, part: records[key][part], self.index, number)
        self.add(number, memoryview(packed.read(slice(None))), {})

    def records(self, number: int) -> Records:
        from tablegen.storage.packing import pack_section

        return pack_section(self.index, number, self._values[number], {}, self._workers)

    def read(self, sector: Sector, part: slice) -> memoryview:
        return self._values[self.index.number_of(sector)][part]

    def long_lines(self, sector: Sector) -> LongLines:
        return {}

    def offer(self, sectors: Iterable[Sector]) -> None:
        """It is of no use until it is published."""

    def publish(self, coverage: Coverage) -> None:
        self._workers.catch_up()
        self._write([self._left_over] if self._left_over else [])
        checksums = b"".join(self._checksums)
        commit(self._environment, description(self.index, coverage, checksums))
        self._environment.sync(True)
        publish(partial_path(self._path), self._path)

    def _write(self, chunks: list[Bytes]) -> None:
        for first in range(0, len(chunks), CHUNKS_PER_COMMIT):
            some, written = chunks[first : first + CHUNKS_PER_COMMIT], partial_path(self._path)
            records = {chunk_key(n): chunk for n, chunk in enumerate(some, len(self._checksums))}
            self._checksums += map(checksum, some)
            old_size = written.stat().st_size
            commit(self._environment, records)
            _start_flushing(written, old_size)


def _start_flushing(path: Path, offset: int) -> None:
    """Set the disk to work now, so that the last sync has little to wait for.

    This advice starts the writing on Linux, and drops no page that has yet to be written.
    """
    with suppress(AttributeError, OSError), path.open("rb") as file:
        os.posix_fadvise(file.fileno(), offset, 0, os.POSIX_FADV_DONTNEED)
