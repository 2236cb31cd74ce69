"""Runs a kernel over blocks of a range. The kernels release the GIL, so threads are enough."""

import os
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

    def map(self, work: Callable[[int, int], T], total: int, block: int) -> Iterator[T]:
        """`work(start, stop)` for each block of `range(total)`, with the results in order."""
        return self._pool.map(
            lambda start: work(start, min(start + block, total)), range(0, total, block)
        )
