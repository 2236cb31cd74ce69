"""Writes a table in format 2, a sector at a time, into a file that a later build can go on with.

That file has no header and another name, so nothing can take it for a table. It may lie about for
weeks, so none of it is trusted: a sector that fails its checks is solved again, and a file in which
LMDB's own pages are unsound is begun again.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.machine.parallel import Background, Workers
from tablegen.progress import Progress, Reporter
from tablegen.storage.header import PACKED, PLAN_KEY, Bytes, checksum
from tablegen.storage.lmdb_audit import audit
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile
from tablegen.storage.locking import unfinished_path
from tablegen.storage.packing import (
    BUNDLE_SIZE,
    CHUNK_SIZE,
    PackedSector,
    Records,
    checksums_key,
    pack_sector,
)
from tablegen.storage.reader import TableFile
from tablegen.storage.writer import commit, description, publish, writing

GROUPS_READ_AT_ONCE = 4
MOST_WAITING = 1 << 24  # bytes of small sectors that may gather while a commit is under way


class SectorStore:
    """Use it in a `with` block, inside `exclusive_build`."""

    def __init__(self, path: Path, rules: Rules, workers: Workers, report: Reporter) -> None:
        self.index = Index(rules, split=True)
        self._path = path
        self._rules = rules
        self._workers = workers
        self._report = report
        self._plan = repr((PACKED, rules.fingerprint, self.index.symmetries)).encode()
        self._sealed: dict[int, bytes] = {}  # the checksum of each stored sector's checksums
        # The checksum that each record must have in the file, in a group for each sector.
        self._expected: list[dict[bytes, bytes]] = []
        # A record is in `_waiting`, then in `_committing`, and then in `_file`.
        self._waiting: Records = {PLAN_KEY: self._plan}
        self._committing: Records = {}
        self._file: LmdbFile | None = None
        self._writer = Background()

    def __enter__(self) -> Self:
        self._resume()
        with ExitStack() as stack:
            size = self.index.entries() * 9 // 8 + len(self.index.bitmap()) + (1 << 26)
            self._environment = stack.enter_context(
                writing(unfinished_path(self._path), size, sync=True)
            )
            stack.callback(self._writer.finish)
            stack.callback(lambda: self._waiting and self._commit())  # after Ctrl-C, say
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        self._resources.__exit__(*failure)  # type: ignore[arg-type]

    def __contains__(self, sector: int) -> bool:
        return sector in self._sealed

    def __len__(self) -> int:
        return len(self._sealed)

    def add(self, sector: int, values: memoryview) -> None:
        if sector in self:  # its opposite was not, and they are solved together
            return
        records = pack_sector(self.index, sector, values, self._workers)
        self._sealed[sector] = checksum(records[checksums_key(sector)])
        self._queue(records)
        if not self._writer.is_busy or sum(map(len, self._waiting.values())) > MOST_WAITING:
            self._commit()

    def adopt(self, table: TableFile) -> None:
        """Take over the sectors of a movement-only table, rather than solve them again."""
        for sector in table.sectors:
            self._report(Progress("copying", sector / len(table.sectors)))
            if sector not in self:
                classes = self.index.classes(self.index.sectors[sector].on_board)
                self.add(sector, memoryview(table.rows(sector, 0, classes)))

    def read(self, sector: int, values: memoryview, convert: Callable[[memoryview], None]) -> None:
        """Fill `values` with the sector's bytes, and `convert` each part in place."""
        packed = PackedSector(self._get, sector, len(values))

        def unpack(start: int, stop: int) -> None:
            for offset in range(start, stop, CHUNK_SIZE):
                values[offset : offset + CHUNK_SIZE] = packed.chunk(offset // CHUNK_SIZE)
            convert(values[start:stop])

        self._workers.run(unpack, len(values), BUNDLE_SIZE)

    def publish(self, movement_only: bool) -> None:
        """Add the header and, if every record reads back as written, give the file its name."""
        self._report(Progress("writing", 1))
        covered = self.index.covered(movement_only)
        checksums = b"".join(self._sealed[sector] for sector in covered)
        self._queue(description(PACKED, self._rules, self.index, movement_only, checksums))
        self._commit()
        self._writer.finish()
        self._file = None
        self._workers.run(self._read_back, len(self._expected), GROUPS_READ_AT_ONCE)
        publish(unfinished_path(self._path), self._path)

    def _queue(self, records: Records) -> None:
        self._expected.append({key: checksum(content) for key, content in records.items()})
        self._waiting |= records

    def _read_back(self, start: int, stop: int) -> None:
        file = LmdbFile(unfinished_path(self._path))  # anew, or its pages would add up in memory
        for group in self._expected[start:stop]:
            for key, expected in group.items():
                if checksum(file.get(key)) != expected:
                    raise BrokenFile(f"its {key.decode()} record is not what was written")

    def _commit(self) -> None:
        self._writer.finish()
        # LMDB never overwrites the pages of its last commit, so those can be read meanwhile.
        if self._committing:
            self._file = LmdbFile(unfinished_path(self._path))
        self._committing, self._waiting = self._waiting, {}
        self._writer.start(partial(commit, self._environment, self._committing))

    def _get(self, key: bytes) -> Bytes:
        for records in (self._waiting, self._committing):
            if key in records:
                return records[key]
        assert self._file
        return self._file.get(key)

    def _resume(self) -> None:
        """Keep each whole sector that an earlier build of these rules committed."""
        path = unfinished_path(self._path)
        with suppress(FileNotFoundError, BrokenFile):
            audit(path)
            if LmdbFile(path).get(PLAN_KEY) == self._plan:
                for sector in self.index.covered(movement_only=False):
                    self._file = LmdbFile(path)  # anew, or its pages would add up in memory
                    if checksums_key(sector) in self._file:
                        self._report(Progress("checking", sector / len(self.index.sectors)))
                        with suppress(BrokenFile):
                            self._keep_if_whole(sector)
                return
        self._sealed, self._expected, self._file = {}, [], None
        path.unlink(missing_ok=True)

    def _keep_if_whole(self, sector: int) -> None:
        entries = len(self.index.span(sector))
        packed = PackedSector(self._get, sector, entries)
        packed.tallies()
        self._workers.run(
            lambda start, stop: all(map(packed.chunk, range(start, stop))),
            -(-entries // CHUNK_SIZE),
            BUNDLE_SIZE // CHUNK_SIZE,
        )
        self._sealed[sector] = checksum(packed.checksums)
        self._expected.append({key: checksum(self._get(key)) for key in packed.record_keys()})
