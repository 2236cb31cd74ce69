"""Writes a table file, which is whole or absent: it gets its name only once it is on the disk."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import lmdb

from tablegen._index import Index
from tablegen.errors import BuildError
from tablegen.progress import Progress, Reporter
from tablegen.rules import Rules
from tablegen.storage import header
from tablegen.storage.header import CHUNK_SIZE, Header, checksum

# LMDB keeps a transaction's pages in memory until it commits.
CHUNKS_PER_COMMIT = 16


def file_size_bound(entries: int, index_size: int) -> int:
    """Each chunk spills into one more page, of up to 32 KB, and each commit frees a few."""
    return entries + entries // 6 + index_size + (1 << 20)


def partial_path(path: Path) -> Path:
    return path.with_name(path.name + ".partial")


def clear_debris(path: Path) -> None:
    """Remove what a killed build left, unless a live one owns it or the medium is read-only."""
    with suppress(OSError), _lock_path(path).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(lock.fileno()).st_nlink:
            partial_path(path).unlink(missing_ok=True)
            _lock_path(path).unlink()


def _lock_path(path: Path) -> Path:
    return path.with_name(path.name + ".lock")


@contextmanager
def exclusive_build(path: Path, report: Reporter) -> Iterator[None]:
    """Wait for any other build of this table, and clear what a killed one left."""
    lock_path = _lock_path(path)
    while True:
        with lock_path.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                report(Progress("waiting", 0, "for another build of this table"))
                fcntl.flock(lock, fcntl.LOCK_EX)
            if os.fstat(lock.fileno()).st_nlink == 0:
                continue  # the build before us removed the file that we waited on
            try:
                partial_path(path).unlink(missing_ok=True)
                yield
                return
            finally:
                partial_path(path).unlink(missing_ok=True)
                lock_path.unlink(missing_ok=True)


def write_table(
    path: Path, rules: Rules, index: Index, values: memoryview, report: Reporter
) -> None:
    """Call this inside `exclusive_build`. Values that stop short cover only the movement phase."""
    bitmap = index.bitmap()
    try:
        with lmdb.open(
            str(partial_path(path)),
            map_size=file_size_bound(len(values), len(bitmap)),
            subdir=False,
            lock=False,
            sync=False,
            mode=0o666,
            lib_version=0,
        ) as environment:
            checksums = _write_chunks(environment, values, report)
            described = Header(
                rules,
                movement_only=len(values) < index.entries(0),
                entries=len(values),
                index_checksum=checksum(bitmap).hex(),
                digest=header.content_digest(checksums),
            ).to_bytes()
            with environment.begin(write=True) as transaction:
                transaction.put(header.INDEX_KEY, bitmap)
                transaction.put(header.CHECKSUMS_KEY, checksums)
                transaction.put(header.HEADER_KEY, described)
                transaction.put(header.HEADER_CHECKSUM_KEY, checksum(described))
            environment.sync(True)
    except lmdb.Error as error:
        raise BuildError(f"cannot write {path} (is the disk full?): {error}") from None
    partial_path(path).replace(path)
    _sync_directory(path.parent)


def _write_chunks(environment: lmdb.Environment, values: memoryview, report: Reporter) -> bytes:
    checksums = []
    offsets = range(0, len(values), CHUNK_SIZE)
    for first in range(0, len(offsets), CHUNKS_PER_COMMIT):
        report(Progress("writing", first / len(offsets)))
        with environment.begin(write=True) as transaction:
            for offset in offsets[first : first + CHUNKS_PER_COMMIT]:
                chunk = values[offset : offset + CHUNK_SIZE]
                checksums.append(checksum(chunk))
                transaction.put(header.chunk_key(offset // CHUNK_SIZE), chunk, append=True)
    return b"".join(checksums)


def _sync_directory(directory: Path) -> None:
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
