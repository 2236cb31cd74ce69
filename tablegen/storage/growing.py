"""Reads the file of an unfinished build, to which that build or a later one may yet add.

A sector's records stay where they were first written. But each commit frees the pages of the tree
that it changed, and those of the description that it replaced, and the next but one writes over
them. So a reader takes its own copy of those.
"""

from contextlib import suppress
from pathlib import Path

from tablegen.storage.header import DESCRIPTION_KEYS
from tablegen.storage.lmdb_pages import (
    BRANCH_PAGE,
    MAX_DEPTH,
    PAGE_HEADER,
    WHOLE,
    BrokenFile,
    LmdbFile,
)

TRIES = 20  # a try fails only if a commit ends during its few milliseconds


class GrowingFile(LmdbFile):
    """The file as one commit left it."""

    def __init__(self, path: Path) -> None:
        for _ in range(TRIES):
            self._copies: dict[int, memoryview] = {}  # by the number of the page
            self._description: dict[bytes, memoryview] = {}
            with suppress(BrokenFile):
                super().__init__(path, reads_ahead=False)
                self._copy_tree(self._root)
                self._description = {
                    key: memoryview(bytes(self.get(key))) for key in DESCRIPTION_KEYS
                }
                if self._transaction == LmdbFile(path)._transaction:
                    return
        raise BrokenFile("it holds no table yet")

    def get(self, key: bytes, part: slice = WHOLE) -> memoryview:
        return self._description[key][part] if key in self._description else super().get(key, part)

    def _copy_tree(self, number: int, depth: int = 0) -> None:
        if number in self._copies or depth > MAX_DEPTH:
            raise BrokenFile("its LMDB pages lead round in a circle")
        start = number * self.page_size
        self._copies[number] = memoryview(bytes(self._slice(start, self.page_size)))
        if self.unpack(PAGE_HEADER, start)[1] == BRANCH_PAGE:
            for node in self.page(number)[1]:
                self._copy_tree(node.child, depth + 1)

    def _slice(self, offset: int, size: int) -> memoryview:
        number, start = divmod(offset, self.page_size) if self._copies else (-1, 0)
        if number in self._copies and start + size <= self.page_size:
            return self._copies[number][start : start + size]
        return super()._slice(offset, size)
