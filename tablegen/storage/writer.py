"""What writing either format needs. A table gets its name only once it is whole on the disk."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import lmdb

from tablegen.errors import BuildError, InputError
from tablegen.storage.header import HEADER_CHECKSUM_KEY, PLAN_KEY, Bytes, chunk_key
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile, looks_like_lmdb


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
    keys = HEADER_CHECKSUM_KEY, PLAN_KEY, chunk_key(0)
    try:
        file = LmdbFile(path)
        return any(key in file for key in keys)  # it could be some other program's database
    except BrokenFile:
        return True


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
