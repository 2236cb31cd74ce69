"""What a folder or an archive holds, as one kind of list, with nothing read until it is wanted."""

import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bw.classroom.errors import Undecided
from bw.text.reading import MAX_FILE, decode
from tablegen.errors import InputError

_DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError)
# zipfile raises RuntimeError for the features of the format that it lacks.
_UNREADABLE = (OSError, RuntimeError, ValueError, OverflowError, *_DAMAGE)
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_HAS_PASSWORD, _NAME_IS_UTF8 = 0x1, 0x800  # flags of a zip's member
_LONGEST_TAR_HEADER = 100_000
_LARGEST_TAR = 4_000_000_000  # to list one, all of it must be decompressed
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "node_modules"}

Opener = Callable[[], IO[bytes]]
Member = tuple[str, int, Opener | None]  # of an archive, with its path and size


class Entry(NamedTuple):
    """A file, or a folder if it has no `opener`."""

    parts: tuple[str, ...]
    size: int = 0
    opener: Opener | None = None

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_archive(self) -> bool:
        return self.opener is not None and is_archive(self.name)

    def read(self, most: int | None = None) -> bytes:
        """Never more than `size`. Raises `InputError`."""
        assert self.opener
        try:
            with self.opener() as file:
                return file.read(min(most or self.size, self.size))
        except Undecided:
            raise
        except _UNREADABLE as error:
            raise InputError(f"cannot read {self.name}: {_cause(error)}") from None

    def start(self) -> bytes:
        """As much as any source file has; nothing for a folder, or if it cannot be read."""
        with suppress(InputError):
            return self.read(MAX_FILE) if self.opener else b""
        return b""

    def text(self) -> str:
        return decode(self.start())


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or "it is cut short"


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE_ENDING.search(name))


def stem_of(name: str) -> str:
    stem, count = _ARCHIVE_ENDING.subn("", name)
    return stem if count else Path(name).stem


def composed(name: str) -> str:
    """A Mac writes an accented letter as two characters, and a course site as one."""
    return unicodedata.normalize("NFC", name)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def file_entry(path: Path, *parts: str) -> Entry:
    """If the file is not there or is not an ordinary one, it is the reading that fails."""

    def refuse() -> IO[bytes]:
        path.stat()
        raise OSError("it is not an ordinary file")

    if not os.path.isfile(path):
        return Entry(parts, 0, refuse)
    return Entry(parts, path.stat().st_size, lambda: path.open("rb"))


def files_in(folder: Path, avoid: Collection[Path]) -> dict[str, Entry]:
    """All but the resolved paths in `avoid`."""
    with suppress(OSError):
        return {
            composed(each.name): file_entry(each, composed(each.name))
            for each in folder.iterdir()
            if each.is_file()
            and not is_clutter(each.name)
            and Path(os.path.realpath(each)) not in avoid
        }
    return {}


def folder_entries(
    folder: Path, avoid: Collection[Path], parts: tuple[str, ...] = ()
) -> Iterator[Entry]:
    """All but the resolved paths in `avoid`. Only on top may a link lead out of the folder."""
    try:
        children = sorted(path for path in folder.iterdir() if not is_clutter(path.name))
    except OSError:
        yield Entry((*parts, folder.name), 0, lambda: folder.open("rb"))
        return
    for path in children:
        own, real = (*parts, composed(path.name)), Path(os.path.realpath(path))
        is_link = bool(parts) and os.path.islink(path)
        if real in avoid:
            continue
        if os.path.isdir(path):
            if not is_link:
                yield Entry(own)
                yield from folder_entries(path, avoid, own)
        elif not is_link or real.is_relative_to(path.parents[len(parts) - 1].resolve()):
            yield file_entry(path, *own)


def archive_entries(file: IO[bytes], name: str, most: int) -> Iterator[Entry]:
    """No path leads out of the archive: `..` and a leading `/` are dropped, and links skipped.

    The entries can be read while `file` is open. Raises `InputError`, as for over `most` members.
    """
    members = _zip_members(file) if name.lower().endswith(".zip") else _tar_members(file)
    try:
        for count, (path, size, opener) in enumerate(members):
            if count == most:
                raise ValueError(f"it has over {most:,} files")
            steps = composed(path).replace("\\", "/").split("/")
            parts = tuple(step for step in steps if step not in ("", ".", ".."))
            if parts and not any(map(is_clutter, parts)):
                yield Entry(parts, size, opener if steps[-1] else None)
    except _UNREADABLE as error:
        raise InputError(f"cannot unpack {name}: {_cause(error)}") from None


def _zip_members(file: IO[bytes]) -> Iterator[Member]:
    archive = ZipFile(file)
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if not stat.S_ISLNK(member.external_attr >> 16):
            yield _zip_name(member), member.file_size, partial(_open_member, archive, member)


def _open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    """The library decompresses the rarer methods with no bound on memory."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Undecided("its zip has an unusual compression: unpack it, and grade that")
    if member.flag_bits & _HAS_PASSWORD:
        raise ValueError("the zip has a password")
    return archive.open(member)


def _zip_name(member: ZipInfo) -> str:
    """The format's default is the PC's old code page, but many tools write UTF-8 unannounced."""
    if not member.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _tar_members(file: IO[bytes]) -> Iterator[Member]:
    """The archive needs no closing, since it opens nothing of its own."""
    try:
        archive = tarfile.open(fileobj=file, tarinfo=_TarHeader)  # noqa: SIM115
    except tarfile.ReadError:
        raise ValueError("it is not a tar archive") from None
    for member in archive:
        if member.offset_data + member.size > _LARGEST_TAR:
            raise ValueError("it is too large")
        if member.isfile():
            opener = partial(archive.extractfile, member)
            yield member.name, member.size, cast(Opener, opener)
        else:  # a link is counted, but has no name to be listed by
            yield member.name if member.isdir() else "", 0, None


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """The library reads a long name whole, though a small archive can make it gigabytes."""
        if not self.isfile() and self.size > _LONGEST_TAR_HEADER:
            raise tarfile.TarError("it has a header of impossible size")
        return super()._proc_member(archive)  # type: ignore[misc]
