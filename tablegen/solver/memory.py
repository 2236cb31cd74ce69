"""Large zeroed buffers."""

import mmap
from contextlib import suppress


def allocate(size: int) -> memoryview:
    """Page-aligned zeroes that cost nothing until touched, and go back to the system when freed."""
    pages = mmap.mmap(-1, size + 1, flags=mmap.MAP_PRIVATE)  # a mapping cannot be empty
    # The solver reads at random, and huge pages spare it most of its TLB misses.
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)[:size]
