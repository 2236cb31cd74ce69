"""Writes a compressed table, a sector at a time, into a file that a later build can go on with.

From time to time that file gets a header for what is finished, so that it can be read meanwhile. It
may lie about for weeks, so none of it is trusted: a sector that fails its checks is solved again,
and a file in which LMDB's own pages are unsound is begun again.

If the file has sectors that this build does not want, a larger build has left it. It is then kept
for that one, and this build copies what it needs into a file of its own.
"""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED, Coverage, Sector, all_sectors
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.storage.header import PLAN_KEY, Bytes, Records, checksum, description
from tablegen.storage.lmdb_audit import audit
from tablegen.storage.lmdb_pages import WHOLE, BrokenFile, LmdbFile
from tablegen.storage.names import partial_path, unfinished_path
from tablegen.storage.packing import PackedSection, checksums_key, pack_section
from tablegen.storage.writer import commit, publish, writing
from tablegen.values import LongLines

GROUPS_READ_AT_ONCE = 4
SLACK = 1 << 26  # bytes of room in the file beyond what its records can need
MOST_MAPPED = 1 << 26  # entries that are read before the file's pages are let go
MOST_WAITING = 1 << 24  # bytes of small sectors that may gather while a commit is under way
ENTRIES_PER_HEADER = 1 << 26  # about a second of work, beside which writing one costs little


class PackedStore(ExitStack):
    """Use it in a `with` block, inside `exclusive_build`."""

    def __init__(
        self, path: Path, rules: Rules, coverage: Coverage, workers: Workers, report: Reporter
    ) -> None:
        super().__init__()
        self.index = Index(rules, PACKED)
        self._path = path
        self._workers = workers
        self._report = report
        self._plan = repr((PACKED, rules.fingerprint, self.index.symmetries)).encode()
        self._packed: dict[int, PackedSection] = {}  # those that are stored
        # The checksum that each record must have in the file, in a group for each sector.
        self._expected: list[dict[bytes, bytes]] = []
        self._offered: set[Sector] = set()
        self._undescribed = 0  # entries that have been offered since the last header
        # A record is in `_waiting`, then in `_committing`, and then in `_file`.
        self._waiting: Records = {PLAN_KEY: self._plan}
        self._committing: Records = {}
        self._file: LmdbFile | None = None
        left, wanted = self._left_unfinished(), set(self.index.numbers_of(coverage))
        self._written = unfinished_path(path) if left <= wanted else partial_path(path)
        if left <= wanted:
            self._resume(left)
        size = self.index.entries(all_sectors(rules)) * 9 // 8 + len(self.index.bitmap()) + SLACK
        self._environment = self.enter_context(writing(self._written, size, sync=True))
        self.callback(workers.catch_up)
        # Commit any solved sectors that are still waiting, so that Ctrl-C loses none.
        self.callback(lambda: self._commit() if self._waiting else None)
        self.callback(lambda: self._describe() if self._undescribed else None)
        self._to_borrow = [] if left <= wanted else sorted(left & wanted)

    def borrow(self) -> None:
        """Copy any sound sectors that a larger build has left unfinished."""
        for done, number in enumerate(self._to_borrow):
            self._report(Progress("copying", done / len(self._to_borrow)))
            with suppress(FileNotFoundError, BrokenFile):
                file = LmdbFile(unfinished_path(self._path))
                packed = PackedSection(file.get, self.index, number)
                packed.check(self._workers)
                self.add_records(number, packed.records())

    def __contains__(self, number: int) -> bool:
        return number in self._packed

    def add(self, number: int, values: memoryview, long_lines: LongLines) -> None:
        records = pack_section(self.index, number, values, long_lines, self._workers)
        self.add_records(number, records)

    def add_records(self, number: int, records: Records) -> None:
        if number in self:  # its opposite was not, and they are solved together
            return
        self._expect(records)
        self._waiting |= records
        self._packed[number] = PackedSection(self._get, self.index, number)
        if not self._workers.is_behind or sum(map(len, self._waiting.values())) > MOST_WAITING:
            self._commit()

    def records(self, number: int) -> Records:
        if self._file:
            self._file.let_pages_go()
        return self._packed[number].records()

    def read(self, sector: Sector, part: slice) -> bytes:
        """The part must start at a chunk."""
        if self._file and (part.start or 0) % MOST_MAPPED == 0:
            self._file.let_pages_go()
        return self._packed[self.index.number_of(sector)].read(part)

    def long_lines(self, sector: Sector) -> LongLines:
        return self._packed[self.index.number_of(sector)].long_lines

    def offer(self, sectors: Iterable[Sector]) -> None:
        """Readers may have these. They are stored, and so is all that they lead to."""
        for sector in sectors:
            self._offered.add(sector)
            self._undescribed += len(self.index.span(self.index.number_of(sector)))
        if self._undescribed >= ENTRIES_PER_HEADER:
            self._describe()

    def publish(self, coverage: Coverage) -> None:
        """Add the header and, if every record reads back as written, give the file its name."""
        self._offered = set(coverage)
        self._expect(self._describe())
        self._commit()
        self._workers.catch_up()
        self._file = None
        rounds = self._workers.map(self._read_back, len(self._expected), GROUPS_READ_AT_ONCE)
        for done, _ in enumerate(rounds):
            self._report(Progress("reading back", done * GROUPS_READ_AT_ONCE / len(self._expected)))
        publish(self._written, self._path)

    def _describe(self) -> Records:
        coverage, self._undescribed = frozenset(self._offered), 0
        covered = [self._packed[number] for number in self.index.numbers_of(coverage)]
        checksums = b"".join(each.checksum for each in covered)
        longest = max(each.longest for each in covered)
        has_models = any(each.model for each in covered)
        records = description(self.index, coverage, checksums, longest, has_models)
        self._waiting |= records
        return records

    def _expect(self, records: Records) -> None:
        self._expected.append({key: checksum(content) for key, content in records.items()})

    def _read_back(self, start: int, stop: int) -> None:
        file = LmdbFile(self._written)  # anew, or its pages would add up in memory
        for group in self._expected[start:stop]:
            for key, expected in group.items():
                if checksum(file.get(key)) != expected:
                    raise BrokenFile(f"its {key.decode()} record is not what was written")

    def _commit(self) -> None:
        self._workers.catch_up()
        self._committing, self._waiting = self._waiting, {}
        self._workers.later(self._write_out)

    def _write_out(self) -> None:
        commit(self._environment, self._committing)
        # LMDB never overwrites the pages of its last commit, so those can be read during the next.
        self._file = LmdbFile(self._written)
        self._committing = {}

    def _get(self, key: bytes, part: slice = WHOLE) -> Bytes:
        for records in (self._waiting, self._committing):
            if key in records:
                return memoryview(records[key])[part]
        if not self._file:
            raise BrokenFile(f"its {key.decode()} record is missing")
        return self._file.get(key, part)

    def _left_unfinished(self) -> set[int]:
        """The sectors that an earlier build of these rules committed."""
        with suppress(FileNotFoundError, BrokenFile):
            file = LmdbFile(unfinished_path(self._path))
            if file.get(PLAN_KEY) == self._plan:
                return {n for n in range(len(self.index.sections)) if checksums_key(n) in file}
        return set()

    def _resume(self, left: set[int]) -> None:
        """Keep each of those that is whole."""
        with suppress(FileNotFoundError, BrokenFile):
            if left:
                audit(self._written)
                for done, number in enumerate(sorted(left)):
                    self._file = LmdbFile(self._written)  # anew, or its pages would add up
                    self._report(Progress("checking", done / len(left)))
                    with suppress(BrokenFile):
                        self._keep_if_whole(number)
                return
        self._packed, self._expected, self._file = {}, [], None
        self._written.unlink(missing_ok=True)

    def _keep_if_whole(self, number: int) -> None:
        packed = PackedSection(self._get, self.index, number)
        packed.check(self._workers)
        self._packed[number] = packed
        self._expect(packed.records())
