"""Writes a table file, which is whole or absent: it gets its name only once it is on the disk."""

import errno
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import lmdb

from tablegen.board.rules import Rules
from tablegen.errors import BuildError, InputError
from tablegen.index._index import Index
from tablegen.machine.parallel import Background
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import plain_size_bound
from tablegen.storage import header
from tablegen.storage.header import CHUNK_BITS, PLAIN, Bytes, Header, checksum
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile, looks_like_lmdb
from tablegen.storage.locking import partial_path

CHUNK_SIZE = 1 << CHUNK_BITS[PLAIN]
# LMDB keeps a transaction's pages in memory until it commits.
CHUNKS_PER_COMMIT = 16


def refuse_other_file(path: Path) -> None:
    """Raises `InputError` if what has the table's name is not a table, whole or damaged."""
    try:
        is_other = os.path.exists(path) and not (path.is_file() and _is_table(path))  # noqa: PTH110
    except OSError as error:
        raise InputError(f"cannot tell whether {path} is a table: {error.strerror}") from None
    if is_other:
        raise InputError(f"{path} is not a table, so it is kept: move it away, or delete it")


def _is_table(path: Path) -> bool:
    if not looks_like_lmdb(path):
        return path.stat().st_size == 0
    keys = header.HEADER_CHECKSUM_KEY, header.PLAN_KEY, header.chunk_key(0)
    try:
        file = LmdbFile(path)
        return any(key in file for key in keys)  # it could be some other program's database
    except BrokenFile:
        return True


def write_table(
    path: Path,
    rules: Rules,
    index: Index,
    values: memoryview,
    report: Reporter,
    solve_placement: Callable[[], None] | None = None,
) -> None:
    """In format 1, inside `exclusive_build`. Values that stop short are the movement phase.

    That phase goes to the disk while `solve_placement` fills in the rest.
    """
    offsets, checksums = range(0, len(values), CHUNK_SIZE), bytearray()
    size = plain_size_bound(len(values), len(index.bitmap()))
    ready, writer = index.entries(movement_only=True) // CHUNK_SIZE, Background()

    def write(offsets: range) -> None:
        for first in range(0, len(offsets), CHUNKS_PER_COMMIT):
            chunks = {
                header.chunk_key(offset // CHUNK_SIZE): values[offset : offset + CHUNK_SIZE]
                for offset in offsets[first : first + CHUNKS_PER_COMMIT]
            }
            checksums.extend(b"".join(map(checksum, chunks.values())))
            written = partial_path(path).stat().st_size
            commit(environment, chunks)
            _start_flushing(partial_path(path), written)

    with writing(partial_path(path), size, sync=False) as environment:
        writer.start(lambda: write(offsets[:ready]))
        try:
            if solve_placement:
                solve_placement()
            report(Progress("writing", ready / len(offsets)))
        finally:
            writer.finish()
        write(offsets[ready:])
        movement_only = len(values) < index.entries()
        commit(environment, description(PLAIN, rules, index, movement_only, bytes(checksums)))
        environment.sync(True)
    publish(partial_path(path), path)


def _start_flushing(path: Path, offset: int) -> None:
    """So that the disk works meanwhile. Linux keeps the pages in its cache, as they are dirty."""
    with suppress(AttributeError, OSError), path.open("rb") as file:
        os.posix_fadvise(file.fileno(), offset, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def writing(path: Path, size: int, sync: bool) -> Iterator[lmdb.Environment]:
    try:
        with lmdb.open(
            str(path), map_size=size, subdir=False, lock=False, sync=sync, mode=0o666, lib_version=0
        ) as environment:
            yield environment
    except (lmdb.CorruptedError, lmdb.InvalidError, lmdb.PageNotFoundError) as error:
        path.unlink()  # liblmdb would refuse it again at every later build
        raise BrokenFile(f"LMDB refuses it: {error}") from None
    except lmdb.Error as error:
        raise BuildError(f"cannot write {path} (is the disk full?): {error}") from None


def commit(environment: lmdb.Environment, records: Mapping[bytes, Bytes]) -> None:
    with environment.begin(write=True) as transaction:
        for key, content in records.items():
            transaction.put(key, content)


def description(
    version: int, rules: Rules, index: Index, movement_only: bool, checksums: bytes
) -> dict[bytes, bytes]:
    """The records that make a file of values into a table."""
    bitmap = index.bitmap()
    described = Header(
        version,
        rules,
        index.symmetries,
        movement_only,
        index.entries(movement_only),
        checksum(bitmap).hex(),
        header.content_digest(checksums),
    ).to_bytes()
    return {
        header.INDEX_KEY: bitmap,
        header.CHECKSUMS_KEY: checksums,
        header.HEADER_KEY: described,
        header.HEADER_CHECKSUM_KEY: checksum(described),
    }


def publish(written: Path, path: Path) -> None:
    written.replace(path)
    descriptor = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.EOPNOTSUPP):  # network file systems say these
            raise
    finally:
        os.close(descriptor)
