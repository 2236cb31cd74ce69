"""Runs games or questions side by side. Threads are enough: the thinking holds no GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from bw.referee.player import Clock

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


@contextmanager
def running(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], concurrency: int, clock: Clock
) -> Iterator[Iterator[Outcome]]:
    """The outcomes, in the order of the jobs. Leaving the block calls off those not yet done."""
    if concurrency == 1:  # only in the main thread does Ctrl-C interrupt a search
        yield map(work, jobs)
        return
    pool = ThreadPoolExecutor(concurrency)
    try:
        yield pool.map(work, jobs)
    except BaseException:
        clock.cancelled.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
