"""Reads all of a submission's files, and those in its archives, within limits."""

import errno
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PurePosixPath

from bw.classroom.confinement.premises import LONGEST_PATH
from bw.classroom.downloads.listing import Entry, archive_entries, stem_of
from bw.classroom.downloads.loose import may_be_player
from bw.classroom.sources import sources_in
from tablegen.errors import Error, InputError

MAX_BYTES = 50_000_000
MAX_FILES = 2000
MAX_ARCHIVE_DEPTH = 2
MOST_MEMBERS = 50 * MAX_FILES  # of an archive, with its folders and clutter

Files = dict[PurePosixPath, bytes]


def read_files(entries: Iterable[Entry], opens_archives: bool = True) -> Files:
    """Raises `InputError` for a fault of the submission's."""
    return dict(_Allowance(opens_archives).files(entries, PurePosixPath(), 0))


def digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(ascii((str(path), len(content))).encode() + content)
    return digest.hexdigest()


def write_files(files: Files, folder: Path) -> None:
    """Raises `InputError` for a fault of the submission's, and `Error` for one of the machine's."""
    folder.mkdir()
    for path, content in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        except OSError as error:
            is_ours = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE)
            kind = Error if is_ours else InputError
            raise kind(f"cannot unpack {path.name}: {error.strerror}") from None
        except ValueError:
            raise InputError(f"cannot unpack {path.name}: its path is impossible") from None


class _Allowance:
    """Counts sizes as declared, before reading: `Entry.read` gives no more than that."""

    def __init__(self, opens_archives: bool) -> None:
        self._opens_archives = opens_archives
        self._bytes = self._files = 0

    def files(
        self, entries: Iterable[Entry], folder: PurePosixPath, depth: int
    ) -> Iterator[tuple[PurePosixPath, bytes]]:
        listed = {folder.joinpath(*each.parts): each for each in entries if each.opener}
        environments = {path.parent for path in listed if path.name == "pyvenv.cfg"} - {folder}
        files = {
            path: self._counted(path, entry)
            for path, entry in listed.items()
            if environments.isdisjoint(path.parents)
        }
        archives = [
            path for path, entry in files.items() if entry.is_archive and self._opens_archives
        ]
        others = (entry for entry in files.values() if not entry.is_archive)
        has_player = bool(archives) and any(map(may_be_player, others))
        for path, entry in files.items():
            if path not in archives:
                yield path, entry.read()
            elif has_player:
                yield path, entry.read()
                yield from self._if_it_holds_a_player(path, entry, depth)
            else:
                place = path.parent / stem_of(path.name) if archives[1:] else path.parent
                yield from self._unpacked(entry, place, depth)

    def _unpacked(
        self, archive: Entry, place: PurePosixPath, depth: int
    ) -> Iterator[tuple[PurePosixPath, bytes]]:
        if depth == MAX_ARCHIVE_DEPTH:
            raise InputError(f"it has archives over {MAX_ARCHIVE_DEPTH} deep")
        inside = archive_entries(BytesIO(archive.read()), archive.name, MOST_MEMBERS)
        return self.files(inside, place, depth + 1)

    def _if_it_holds_a_player(
        self, path: PurePosixPath, archive: Entry, depth: int
    ) -> Iterable[tuple[PurePosixPath, bytes]]:
        """Beside a player, an archive may be only its data, or may be the real work."""
        before = self._bytes, self._files
        with suppress(InputError):
            files = dict(self._unpacked(archive, path.with_name(f"{path.name} unpacked"), depth))
            if any(each.plays for each in sources_in(files)):
                return files.items()
        self._bytes, self._files = before
        return ()

    def _counted(self, path: PurePosixPath, entry: Entry) -> Entry:
        if len(str(path)) > LONGEST_PATH:
            raise InputError(f"it has a path of over {LONGEST_PATH} characters")
        self._files += 1
        self._bytes += entry.size
        if self._files > MAX_FILES:
            raise InputError(f"it has over {MAX_FILES:,} files")
        if self._bytes > MAX_BYTES:
            raise InputError(f"it unpacks to over {MAX_BYTES // 1_000_000} MB")
        return entry
