"""Runs a kernel over blocks of a range. The kernels release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

T = TypeVar("T")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or available_cores()
        self._pool = ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def run(self, work: Callable[[int, int], T], total: int, block: int) -> list[T]:
        """Like `map`, but in any order: the calling thread sleeps, and so takes no core."""
        starts = deque(range(0, total, block))

        def take_blocks() -> list[T]:
            results: list[T] = []
            while True:
                try:
                    start = starts.popleft()
                except IndexError:
                    return results
                results.append(work(start, min(start + block, total)))

        try:
            takers = [self._pool.submit(take_blocks) for _ in range(self.threads)]
            return [result for taker in takers for result in taker.result()]
        finally:
            starts.clear()  # after Ctrl-C or an error

    def map(self, work: Callable[[int, int], T], total: int, block: int) -> Iterator[T]:
        """`work(start, stop)` for each block of `range(total)`, with the results in order."""
        return self._pool.map(
            lambda start: work(start, min(start + block, total)), range(0, total, block)
        )
