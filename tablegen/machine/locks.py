"""Keeps two processes from writing the same files at once."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)  # as on some network file systems


@contextmanager
def locked(path: Path, if_busy: Callable[[], None]) -> Iterator[None]:
    """Hold the lock file at `path`, and remove it afterwards.

    If another process holds it, call `if_busy` and then wait. To give up, raise from `if_busy`.
    """
    # A soft lock would outlive a job that is killed on another host, and block every later one.
    lock = FileLock(path, fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if_busy()
        lock.acquire()
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        lock.release()
