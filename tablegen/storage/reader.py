"""Opens a table file, and hands out its chunks only once their checksums have been checked."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tablegen.board.rules import FEWEST_MEN, Rules, TooNew
from tablegen.errors import DamagedTableError, IncompatibleTableError, MissingTableError, TableError
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED, all_sectors, endgame_sectors, movement_sectors
from tablegen.storage import header
from tablegen.storage.growing import GrowingFile
from tablegen.storage.header import Bytes, Header, checksum, checksum_at
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile
from tablegen.storage.names import is_unfinished, unfinished_path
from tablegen.values import LongLines, long_code

if TYPE_CHECKING:
    from tablegen.storage.packing import PackedSection

MOST_CHUNKS_MAPPED = 1024  # of format 2, or a pass over a table would seem to hold all its file


class Advice(NamedTuple):
    """The caller's words for what to do about a table that is missing, and one that is no use."""

    build: str = "build it"
    rebuild: str = "rebuild it"


class TableFile:
    def __init__(self, path: Path, rules: Rules, advice: Advice) -> None:
        self.path = path
        self.advice = advice
        self._packed: dict[int, PackedSection] = {}
        self._unpacked = count(1)
        try:
            with self._reporting_damage():
                self._file = _open(path)
                self.header = self._read_header(rules)
                self.is_packed = self.header.format == PACKED
                self._file.read_ahead(not self.is_packed)
                self._checksums = self._read_checksums()
                self.index = self._read_index()
        except (FileNotFoundError, NotADirectoryError):
            raise MissingTableError(f"there is no table at {path}; {advice.build}") from None
        except OSError as error:
            raise TableError(f"cannot read {path}: {error.strerror}") from None
        self.size = self._file.size
        self.coverage = self.header.coverage
        self.sections = self.index.numbers_of(self.coverage)
        self._starts = [self.index.span(number).start for number in self.sections]
        self._chunk_size = 1 << self.index.chunk_bits
        self.chunk_count = -(-self.index.span(self.sections[-1]).stop // self._chunk_size)

    def chunk(self, number: int) -> Bytes:
        """In format 1 this is mapped, not copied. In format 2 each call unpacks it again."""
        first = number * self._chunk_size
        with self._reporting_damage():
            if self.is_packed:
                if next(self._unpacked) % MOST_CHUNKS_MAPPED == 0:
                    self._file.let_pages_go()
                    self._file.read_ahead(True)  # so many are more than a few probes
                section, place = self._place_of(first)
                within = place // self._chunk_size
                return self._packed_section(section).chunks(within, within + 1)[0]
            chunk = self._file.get(header.chunk_key(number))
            size = min(self._chunk_size, self.header.entries - first)
            if len(chunk) != size or checksum(chunk) != checksum_at(self._checksums, number):
                raise BrokenFile(f"chunk {number} fails its checksum")
            return chunk

    def read(self, section: int, part: slice) -> bytes:
        """Some of the bytes of a section."""
        wanted, size = self.index.span(section)[part], self._chunk_size
        return b"".join(
            memoryview(self.chunk(first // size))[
                max(wanted.start - first, 0) : wanted.stop - first
            ]
            for first in range(wanted.start // size * size, wanted.stop, size)
        )

    def long_lines(self, section: int) -> LongLines:
        if not self.header.longest:
            return {}
        with self._reporting_damage():
            return self._packed_section(section).long_lines

    def long_code(self, entry: int) -> int | None:
        """The code of an entry that is a long line."""
        section, place = self._place_of(entry)
        plies = self.long_lines(section).get(place)
        return plies and long_code(plies)

    def stored_tallies(self, section: int) -> bytes | None:
        """Only format 2 has them."""
        with self._reporting_damage():
            return self._packed_section(section).tallies() if self.is_packed else None

    def damaged(self, cause: str) -> DamagedTableError:
        return DamagedTableError(f"{self.path} is damaged: {cause}; {self.advice.rebuild}")

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except BrokenFile as error:
            raise self.damaged(str(error)) from None

    def _place_of(self, entry: int) -> tuple[int, int]:
        which = bisect_right(self._starts, entry) - 1
        return self.sections[which], entry - self._starts[which]

    def _packed_section(self, number: int) -> "PackedSection":
        if number not in self._packed:
            from tablegen.storage.packing import PackedSection  # format 1 need not wait for zstd

            packed = PackedSection(self._file.get, self.index, number)
            place = self.sections.index(number)
            if packed.checksum != checksum_at(self._checksums, place):
                raise BrokenFile(f"the checksums of sector {number} have changed")
            self._packed[number] = packed
        return self._packed[number]

    def _read_header(self, rules: Rules) -> Header:
        stored = bytes(self._file.get(header.HEADER_KEY))
        if checksum(stored) != self._file.get(header.HEADER_CHECKSUM_KEY):
            raise BrokenFile("its header fails its checksum")
        try:
            found = Header.from_bytes(stored)
        except TooNew as novelty:
            raise IncompatibleTableError(
                f"{self.path} {novelty}, from a newer release; upgrade, or {self.advice.rebuild}"
            ) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BrokenFile("its header is malformed") from None
        if found.rules != rules:
            raise IncompatibleTableError(
                f"{self.path} was built for other rules; {self.advice.rebuild}"
            )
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
            version, rules, symmetries, coverage, *_ = self.header
            index = Index(rules, version, symmetries, bitmap, coverage)
        except (ValueError, TypeError):
            raise BrokenFile("its index does not fit its rules") from None
        if index.entries(self.header.coverage) != self.header.entries:
            raise BrokenFile("its index does not match its header")
        return index


def open_largest(path: Path, rules: Rules, advice: Advice) -> TableFile:
    """The table of that name or, if it has more, what a build of it has finished so far."""
    try:
        table = TableFile(path, rules, advice)
    except MissingTableError:
        if not (unfinished := open_unfinished(path, rules)):
            return TableFile(path, rules, advice)  # its build may have ended just now
        return unfinished
    if table.coverage == all_sectors(rules):
        return table
    unfinished = open_unfinished(path, rules)
    return unfinished if unfinished and unfinished.coverage > table.coverage else table


def open_finished(path: Path, rules: Rules) -> TableFile | None:
    """The table of that name, if its header can be read."""
    with suppress(TableError):
        return TableFile(path, rules, Advice())
    return None


def open_unfinished(path: Path, rules: Rules) -> TableFile | None:
    """If it has come as far as the movement phase, or as the endgames with the fewest men."""
    with suppress(TableError):
        table = TableFile(unfinished_path(path), rules, Advice())
        has_endgames = rules.captures and endgame_sectors(rules, FEWEST_MEN) <= table.coverage
        if has_endgames or movement_sectors(rules) <= table.coverage:
            return table
    return None


def _open(path: Path) -> LmdbFile:
    return GrowingFile(path) if is_unfinished(path) else LmdbFile(path, reads_ahead=False)
