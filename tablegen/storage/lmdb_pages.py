"""Looks up keys in a finished LMDB file, trusting none of its bytes.

liblmdb follows the page numbers and offsets in a file unchecked, so one flipped byte can end the
process with SIGSEGV or an abort. It also refuses to open a file twice, and its handles do not
survive `fork`. A table never changes once written, so reading it needs only this walk down the
B-tree of a plain memory map. liblmdb does all the writing.
"""

import mmap
import struct
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

SIGNATURE = 0xBEEFC0DE, 1  # the magic number, and the version of LMDB's format
# After the page header: magic, version, page size, the main tree's root, last page, transaction.
_META = struct.Struct("=16x II 16x I 44x 40x Q QQ")
PAGE_HEADER = struct.Struct("=Q 2x H H 2x")  # number, flags, end of the node offsets
NODE = struct.Struct("=I H H")  # size (in a branch, the child's page), flags, key size
PAGE_NUMBER = struct.Struct("=Q")
BRANCH_PAGE, _LEAF_PAGE = 1, 2
VALUE_ON_OWN_PAGES = 1
MAX_DEPTH = 32
WHOLE = slice(None)
_PAGE_SIZES = 4096, 8192, 16384, 32768
_MOST_FETCHED = 1 << 17  # bytes: Linux may ignore the rest of a larger request


class BrokenFile(Exception):
    """The file is not what its message says it should be."""


class Node(NamedTuple):
    key: bytes
    size: int
    flags: int
    data_offset: int

    @property
    def child(self) -> int:
        """The page that a node of a branch leads to."""
        return self.size | self.flags << 32


def looks_like_lmdb(path: Path) -> bool:
    """Whether it begins as one does, even if one of its two meta pages is damaged."""
    with path.open("rb") as file:
        start = file.read(2 * _PAGE_SIZES[-1])
    magic = struct.pack("=I", SIGNATURE[0])
    return any(start.startswith(magic, page + PAGE_HEADER.size) for page in (0, *_PAGE_SIZES))


class LmdbFile:
    def __init__(self, path: Path, reads_ahead: bool = True) -> None:
        """Reading ahead suits a pass over the file, but a few probes would waste most of it."""
        with path.open("rb") as file:
            try:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            except ValueError:
                raise BrokenFile("it is empty") from None
        self._bytes, self.size = memoryview(self._map), len(self._map)
        self.read_ahead(reads_ahead)
        if self.size < _META.size or self.unpack(_META, 0)[:2] != SIGNATURE:
            raise BrokenFile("it is not an LMDB file")
        self.page_size = self.unpack(_META, 0)[2]
        metas = [self.unpack(_META, offset) for offset in (0, self.page_size)]
        *_, self._root, last_page, self._transaction = max(metas, key=lambda meta: meta[-1])
        if (last_page + 1) * self.page_size > self.size:
            raise BrokenFile("it is truncated")
        self._pages: dict[int, tuple[int, list[Node]]] = {}

    def get(self, key: bytes, part: slice = WHOLE) -> memoryview:
        """The key's value, mapped and not copied. The file stays mapped while the view lives."""
        if (node := self._find(key)) is None:
            raise BrokenFile(f"its {key.decode()} record is missing")
        return self.value(node, part)

    def read_ahead(self, is_wanted: bool) -> None:
        self._reads_ahead = is_wanted
        self._map.madvise(mmap.MADV_NORMAL if is_wanted else mmap.MADV_RANDOM)

    def let_pages_go(self) -> None:
        """What has been read counts as this process's memory until then. It can be read again."""
        self._map.madvise(mmap.MADV_DONTNEED)

    def __contains__(self, key: bytes) -> bool:
        return self._find(key) is not None

    def _find(self, key: bytes) -> Node | None:
        number = self._root
        for _ in range(MAX_DEPTH):
            flags, nodes = self.page(number)
            # The first key of a branch page stands for "anything lower".
            node = nodes[bisect_right(nodes, key, lo=1, key=lambda node: node.key) - 1]
            if flags != BRANCH_PAGE:
                return node if node.key == key else None
            number = node.child
        raise BrokenFile("its LMDB pages lead round in a circle")

    def value(self, node: Node, part: slice = WHOLE) -> memoryview:
        offset = node.data_offset
        if node.flags & VALUE_ON_OWN_PAGES:
            offset = self.unpack(PAGE_NUMBER, offset)[0] * self.page_size + PAGE_HEADER.size
        value = self._slice(offset, node.size)[part]
        if not self._reads_ahead:  # or the disk would be asked for one page after another
            start, stop, _ = (offset + each for each in part.indices(node.size))
            for first in range(start - start % mmap.PAGESIZE, stop, _MOST_FETCHED):
                self._map.madvise(mmap.MADV_WILLNEED, first, min(stop - first, _MOST_FETCHED))
        return value

    def page(self, number: int) -> tuple[int, list[Node]]:
        if number not in self._pages:
            start = number * self.page_size
            stated_number, flags, end = self.unpack(PAGE_HEADER, start)
            count = (end - PAGE_HEADER.size) // 2
            if stated_number != number or flags not in (BRANCH_PAGE, _LEAF_PAGE) or count < 1:
                raise BrokenFile(f"its LMDB page {number} is malformed")
            offsets = self.unpack(struct.Struct(f"={count}H"), start + PAGE_HEADER.size)
            self._pages[number] = flags, [self._node(start + offset) for offset in offsets]
        return self._pages[number]

    def _node(self, offset: int) -> Node:
        size, flags, key_size = self.unpack(NODE, offset)
        key = bytes(self._slice(offset + NODE.size, key_size))
        return Node(key, size, flags, offset + NODE.size + key_size)

    def unpack(self, layout: struct.Struct, offset: int) -> tuple[int, ...]:
        return layout.unpack(self._slice(offset, layout.size))

    def _slice(self, offset: int, size: int) -> memoryview:
        if offset + size > self.size:
            raise BrokenFile("an LMDB page points past the end of the file")
        return self._bytes[offset : offset + size]
