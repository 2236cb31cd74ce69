"""Runs a kernel over blocks of a range. The kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import pairwise, takewhile
from typing import Self, TypeVar

from tablegen.machine.cgroups import cpu_quotas

T = TypeVar("T")
BLOCKS_PER_ROUND = 64
TAPER = 3  # a tapering block is one part in so many of a thread's share of what is left


def available_cores() -> int:
    """How many can be kept busy. A quota is rounded down, so that each worker has a whole one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(int(min([cores or 1, *cpu_quotas()])), 1)


class Workers:
    """The calling thread is one of them, so the work gets done even if no other can start."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or available_cores()
        self._pool = ThreadPoolExecutor(self.threads)
        self._background = ThreadPoolExecutor(1)
        self._jobs: list[Future[object]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._background.shutdown(cancel_futures=True)

    def run(self, work: Callable[[int, int], T], total: int, block: int, first: int = 0) -> list[T]:
        """`work(start, stop)` for each block of `range(first, total)`, giving results in order."""
        return self.run_between(work, [*range(first, total, block), total])

    def run_tapering(self, work: Callable[[int, int], T], total: int, least: int) -> list[T]:
        """Blocks shrink down to `least`, so that they are few and yet the threads end together."""
        cuts = [0]
        while left := total - cuts[-1]:
            cuts.append(cuts[-1] + min(max(left // (TAPER * self.threads), least), left))
        return self.run_between(work, cuts)

    def run_between(self, work: Callable[[int, int], T], cuts: list[int]) -> list[T]:
        blocks = list(pairwise(cuts))
        waiting = iter(blocks)  # the GIL gives each to one thread only
        results: dict[int, T] = {}
        errors: list[BaseException] = []

        def take_blocks() -> None:
            try:
                for start, stop in takewhile(lambda _: not errors, waiting):
                    results[start] = work(start, stop)
            except BaseException as error:  # Ctrl-C too
                errors.append(error)

        helpers = []
        try:
            for _ in range(min(self.threads, len(blocks)) - 1):
                helpers.append(self._pool.submit(take_blocks))
        except RuntimeError:  # the system will give no more threads
            self._pool.shutdown(cancel_futures=True)
            self.threads, helpers = 1, []
        take_blocks()
        wait(helpers)
        if errors:
            raise errors[0]
        return [results[start] for start, _ in blocks]

    def map(
        self, work: Callable[[int, int], T], total: int, block: int, first: int = 0
    ) -> Iterator[T]:
        """Like `run`, but a round at a time, for a caller that may stop early or show progress."""
        step = block * BLOCKS_PER_ROUND * self.threads
        for start in range(first, total, step):
            yield from self.run(work, min(start + step, total), block, start)

    def later(self, job: Callable[[], object]) -> None:
        """Start a job that mostly waits, as for the disk. These run one at a time, in order."""
        try:
            self._jobs.append(self._background.submit(job))
        except RuntimeError:  # the system will give no thread, so from now on the caller does them
            self._background.shutdown(cancel_futures=True)
            job()

    @property
    def is_behind(self) -> bool:
        return bool(self._jobs) and not self._jobs[-1].done()

    def catch_up(self) -> None:
        """Wait for all those jobs, and raise what the first to fail raised."""
        wait(self._jobs)
        jobs, self._jobs = self._jobs, []
        for job in jobs:
            job.result()
