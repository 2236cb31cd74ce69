"""Runs a kernel over blocks of a range. The kernels release the GIL, so threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self, TypeVar

from tablegen.machine.cgroups import cpu_quotas

T = TypeVar("T")
BLOCKS_PER_WAVE = 64


def available_cores() -> int:
    """How many can be kept busy. A quota is rounded down, so that each worker has a whole one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(int(min([cores or 1, *cpu_quotas()])), 1)


class Workers:
    """The calling thread is one of them, so the work gets done even if no other can start."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or available_cores()
        self._pool = ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def run(self, work: Callable[[int, int], T], total: int, block: int, first: int = 0) -> list[T]:
        """`work(start, stop)` for each block of `range(first, total)`, giving results in order."""
        starts = deque(range(first, total, block))
        results: dict[int, T] = {}
        errors: list[BaseException] = []

        def take_blocks() -> None:
            try:
                while (start := _next_of(starts)) is not None:
                    results[start] = work(start, min(start + block, total))
            except BaseException as error:  # Ctrl-C too
                starts.clear()
                errors.append(error)

        helpers = []
        try:
            for _ in range(min(self.threads, len(starts)) - 1):
                helpers.append(self._pool.submit(take_blocks))
        except RuntimeError:  # the system will give no more threads
            self._pool.shutdown(cancel_futures=True)
            self.threads, helpers = 1, []
        take_blocks()
        wait(helpers)
        if errors:
            raise errors[0]
        return [results[start] for start in sorted(results)]

    def map(self, work: Callable[[int, int], T], total: int, block: int) -> Iterator[T]:
        """Like `run`, but a wave at a time, for a caller that may stop early or show progress."""
        wave = block * BLOCKS_PER_WAVE * self.threads
        for first in range(0, total, wave):
            yield from self.run(work, min(first + wave, total), block, first)


def _next_of(starts: deque[int]) -> int | None:
    try:
        return starts.popleft()
    except IndexError:
        return None


class Background:
    """Runs one job at a time beside the caller, or in its place if no thread can start."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._error: BaseException | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def start(self, job: Callable[[], object]) -> None:
        def run() -> None:
            try:
                job()
            except BaseException as error:
                self._error = error

        self.finish()
        thread = threading.Thread(target=run)
        try:
            thread.start()
            self._thread = thread
        except RuntimeError:
            job()

    def finish(self) -> None:
        """Wait for the job, and raise what it raised."""
        if self._thread:
            self._thread.join()
        error, self._error, self._thread = self._error, None, None
        if error:
            raise error
