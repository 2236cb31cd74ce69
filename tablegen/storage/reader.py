"""Opens a table file, and hands out its chunks only once their checksums have been checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablegen._index import Index
from tablegen.errors import (
    DamagedTableError,
    IncompatibleTableError,
    MissingTableError,
    TableError,
)
from tablegen.rules import Rules
from tablegen.storage import header
from tablegen.storage.header import CHECKSUM_SIZE, CHUNK_SIZE, Header, checksum
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile


class TableFile:
    """`build_command` is what error messages tell the user to run."""

    def __init__(self, path: Path, rules: Rules, build_command: str) -> None:
        self.path = path
        self.build_command = build_command
        try:
            with self._reporting_damage():
                self._file = LmdbFile(path)
                self.header = self._read_header(rules)
                self._checksums = self._read_checksums()
                self.index = self._read_index()
        except (FileNotFoundError, NotADirectoryError):
            message = f"there is no table at {path}; build it with: {build_command}"
            raise MissingTableError(message) from None
        except OSError as error:
            raise TableError(f"cannot read {path}: {error.strerror}") from None
        self.size = self._file.size
        self.chunk_count = len(self._checksums) // CHECKSUM_SIZE

    @property
    def fewest_on_board(self) -> int:
        return self.header.rules.full if self.header.movement_only else 0

    def chunk(self, number: int) -> memoryview:
        with self._reporting_damage():
            chunk = self._file.get(header.chunk_key(number))
            expected = self._checksums[number * CHECKSUM_SIZE : (number + 1) * CHECKSUM_SIZE]
            size = min(CHUNK_SIZE, self.header.entries - number * CHUNK_SIZE)
            if len(chunk) != size or checksum(chunk) != expected:
                raise BrokenFile(f"chunk {number} fails its checksum")
            return chunk

    def damaged(self, cause: str) -> DamagedTableError:
        return DamagedTableError(f"{self.path} is damaged: {cause}; {self._remedy}")

    @property
    def _remedy(self) -> str:
        return f"rebuild it with: {self.build_command} --force"

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except BrokenFile as error:
            raise self.damaged(str(error)) from None

    def _read_header(self, rules: Rules) -> Header:
        stored = bytes(self._file.get(header.HEADER_KEY))
        if checksum(stored) != self._file.get(header.HEADER_CHECKSUM_KEY):
            raise BrokenFile("its header fails its checksum")
        try:
            found = Header.from_bytes(stored)
        except header.UnknownFormat as version:
            raise IncompatibleTableError(
                f"{self.path} is in format {version}, and this release reads format "
                f"{header.FORMAT_VERSION}; upgrade, or {self._remedy}"
            ) from None
        except (ValueError, KeyError, TypeError):
            raise BrokenFile("its header is malformed") from None
        if found.rules != rules:
            raise IncompatibleTableError(f"{self.path} was built for other rules; {self._remedy}")
        return found

    def _read_checksums(self) -> bytes:
        checksums = bytes(self._file.get(header.CHECKSUMS_KEY))
        if header.content_digest(checksums) != self.header.digest:
            raise BrokenFile("its list of checksums has changed")
        return checksums

    def _read_index(self) -> Index:
        bitmap = self._file.get(header.INDEX_KEY)
        if checksum(bitmap).hex() != self.header.index_checksum:
            raise BrokenFile("its index fails its checksum")
        try:
            index = Index(self.header.rules, bitmap)
        except ValueError:
            raise BrokenFile("its index does not fit its rules") from None
        if index.entries(self.fewest_on_board) != self.header.entries:
            raise BrokenFile("its index does not match its header")
        return index
