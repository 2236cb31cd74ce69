"""Solved sections that several machines pass to one another, as a small LMDB file for each."""

import uuid
from pathlib import Path

from tablegen.index._index import Index
from tablegen.index.sectors import Sector
from tablegen.storage.header import Records, checksum
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile
from tablegen.storage.packing import PackedSection
from tablegen.storage.writer import commit, publish, writing
from tablegen.values import LongLines

SEAL_KEY = b"seal"  # a checksum of the other records, which is quicker to check than to unpack them
SLACK = 1 << 20


class SharedFolder:
    def __init__(self, folder: Path, index: Index) -> None:
        self._folder, self._index = folder, index
        self._opened: dict[int, PackedSection] = {}

    def __contains__(self, number: int) -> bool:
        return self._path(number).exists()

    def put(self, number: int, records: Records) -> None:
        """The file gets its name only when it is whole. Two workers may write one at once."""
        draft = self._folder / f"{uuid.uuid4().hex}.partial"
        with writing(draft, 2 * sum(map(len, records.values())) + SLACK, sync=True) as environment:
            commit(environment, records | {SEAL_KEY: _seal(records)})
        publish(draft, self._path(number))

    def records(self, number: int) -> Records:
        file = LmdbFile(self._path(number))
        records = PackedSection(file.get, self._index, number).records()
        if _seal(records) != file.get(SEAL_KEY):
            raise BrokenFile(f"{self._path(number)} is not what a worker wrote")
        return records

    def read(self, sector: Sector, part: slice) -> bytes:
        return self._section(sector).read(part)

    def long_lines(self, sector: Sector) -> LongLines:
        return self._section(sector).long_lines

    def _section(self, sector: Sector) -> PackedSection:
        if (number := self._index.number_of(sector)) not in self._opened:
            file = LmdbFile(self._path(number))
            self._opened[number] = PackedSection(file.get, self._index, number)
        return self._opened[number]

    def _path(self, number: int) -> Path:
        """The formats number a game's sections differently."""
        return self._folder / f"{self._index.version}-{number}.lmdb"


def _seal(records: Records) -> bytes:
    return checksum(b"".join(checksum(records[key]) for key in sorted(records)))
