"""Runs games or questions side by side. Threads are enough: the thinking holds no GIL."""

import resource
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event
from typing import TypeVar

from bw.referee.player import Clock

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

FILES_FOR_A_GAME = 18  # two programs, one of them starting
SPARE_FILES = 32
# Enough to keep every thread busy behind one long game, and few enough to keep memory flat.
JOBS_AHEAD_FOR_A_THREAD = 64


def affordable(concurrency: int) -> int:
    """As many of that many games as the limit on open files allows, once raised if it can be."""
    needed = SPARE_FILES + FILES_FOR_A_GAME * concurrency
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < needed:
        with suppress(OSError, ValueError):
            raised = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
        return max((soft - SPARE_FILES) // FILES_FOR_A_GAME, 1)
    return concurrency


@contextmanager
def running(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], concurrency: int, clock: Clock
) -> Iterator[Iterator[Outcome]]:
    """The outcomes, in the order of the jobs. Leaving the block calls off those not yet done.

    Jobs are taken from `jobs` only a little ahead of need, and by the calling thread.
    """
    threads, pool = concurrency, None
    while threads > 1 and not (pool := _start_pool(threads)):
        threads //= 2
    if pool is None:  # this thread does the work, and Ctrl-C interrupts that directly
        yield map(work, jobs)
        return
    try:
        yield _results((pool.submit(work, job) for job in jobs), JOBS_AHEAD_FOR_A_THREAD * threads)
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)  # first, so that no other job begins
        clock.cancel()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_pool(threads: int) -> ThreadPoolExecutor | None:
    """None if the system will not give that many. Left to itself, a pool finds out in mid-match."""
    pool, all_started = ThreadPoolExecutor(threads), Event()
    try:
        for _ in range(threads):  # each takes a new thread, since the others are kept waiting
            pool.submit(all_started.wait)
        return pool
    except RuntimeError:
        all_started.set()
        pool.shutdown(cancel_futures=True)
        return None
    finally:
        all_started.set()


def _results(futures: Iterable[Future[Outcome]], most_ahead: int) -> Iterator[Outcome]:
    awaited: deque[Future[Outcome]] = deque()
    for future in futures:
        awaited.append(future)
        if len(awaited) >= most_ahead:
            yield awaited.popleft().result()
    while awaited:
        yield awaited.popleft().result()
