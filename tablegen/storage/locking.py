"""One build of a table at a time."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tablegen.errors import BuildError
from tablegen.machine.locks import locked
from tablegen.progress import Progress, Reporter
from tablegen.storage.names import lock_path, partial_path, shared_path


def clear_debris(path: Path) -> None:
    """Remove what a killed build left, unless a live one owns it or the medium is read-only."""

    def leave_it() -> None:
        raise BlockingIOError

    if lock_path(path).exists():
        with suppress(OSError), locked(lock_path(path), leave_it):
            _clear(path)


@contextmanager
def exclusive_build(path: Path, report: Reporter) -> Iterator[None]:
    """Wait for any other build of this table, and clear what a killed one left."""
    lock = lock_path(path)
    waiting = Progress("waiting", 0, "for another build of this table")
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, lambda: report(waiting)))
        except PermissionError:
            if not lock.exists():
                raise
            cause = f"{lock} belongs to another user; if they are not building, remove it"
            raise BuildError(cause) from None
        _clear(path)
        stack.callback(_clear, path)
        yield


def _clear(path: Path) -> None:
    partial_path(path).unlink(missing_ok=True)
    shutil.rmtree(shared_path(path), ignore_errors=True)
