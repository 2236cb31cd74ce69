"""One build of a table at a time, and the files that a build keeps beside it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tablegen.errors import BuildError
from tablegen.machine.locks import locked
from tablegen.progress import Progress, Reporter


def partial_path(path: Path) -> Path:
    """A table that is being written, and is of no use once its build has stopped."""
    return path.with_name(path.name + ".partial")


def unfinished_path(path: Path) -> Path:
    """The sectors of a table in format 2 so far, which the next build goes on from."""
    return path.with_name(path.name + ".unfinished")


def _lock_path(path: Path) -> Path:
    return path.with_name(path.name + ".lock")


def clear_debris(path: Path) -> None:
    """Remove what a killed build left, unless a live one owns it or the medium is read-only."""

    def leave_it() -> None:
        raise BlockingIOError

    if _lock_path(path).exists():
        with suppress(OSError), locked(_lock_path(path), leave_it):
            partial_path(path).unlink(missing_ok=True)


@contextmanager
def exclusive_build(path: Path, report: Reporter) -> Iterator[None]:
    """Wait for any other build of this table, and clear what a killed one left."""
    lock = _lock_path(path)
    waiting = Progress("waiting", 0, "for another build of this table")
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, lambda: report(waiting)))
        except PermissionError:
            if not lock.exists():
                raise
            cause = f"{lock} belongs to another user; if they are not building, remove it"
            raise BuildError(cause) from None
        partial_path(path).unlink(missing_ok=True)
        stack.callback(partial_path(path).unlink, missing_ok=True)
        yield
