"""Checks all that liblmdb will rely on when it writes to a file that it did not just create.

Finding a key takes only a few of a file's fields. Writing takes the rest on trust: a wrong bit in
the list of free pages makes liblmdb write over a record, and one in a page's header can crash it.

A file is two meta pages, and two B-trees: the records, and the lists of the pages that each
transaction freed. A value too large for its leaf lies on a run of pages of its own.
"""

import struct
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tablegen.storage import lmdb_pages as layout
from tablegen.storage.lmdb_pages import NODE, PAGE_HEADER, PAGE_NUMBER, BrokenFile, LmdbFile, Node

# What never changes in a meta page: its flags, magic, version, fixed address, page size, and the
# flags of the two trees, with a spare field between them.
_SETTINGS = struct.Struct("=10x H 4x I I Q 8x I H 42x I H")
_STATE = struct.Struct("=40x 6x H 32x Q 6x H 32x Q Q Q")
_RUN_HEADER = struct.Struct("=Q 2x H I")  # number, flags, length in pages
_FIRST_NODE = struct.Struct("=14x H")  # its offset; the nodes fill the page from there to its end
_RUN_PAGE, _META_PAGE = 4, 8
_FREE_TREE_FLAGS = 0x4008  # MDB_NOSUBDIR | MDB_INTEGERKEY
_NO_PAGE = 2**64 - 1


class _State(NamedTuple):
    free_depth: int
    free_root: int
    depth: int
    root: int
    last_page: int
    transaction: int


def audit(path: Path) -> None:
    """Raises `BrokenFile` unless liblmdb can safely add to the file. Values are not looked at."""
    file = LmdbFile(path)
    state = _latest_state(file)
    records = _Tree(file, state.root, state.depth, bytes)
    # The keys of the free lists are little-endian numbers.
    free = _Tree(file, state.free_root, state.free_depth, lambda key: key[::-1])
    pages = [range(2), *records.pages, *free.pages]
    for node in free.leaves:
        listed = file.value(node)
        _require(len(node.key) == 8 <= len(listed) and len(listed) % 8 == 0, "free pages")
        count, *numbers = listed.cast("Q")
        is_committed = 0 < int.from_bytes(node.key, "little") <= state.transaction
        _require(is_committed and count <= len(numbers), "free pages")
        pages += [range(number, number + 1) for number in numbers[:count]]
    # No page has two uses, and none lies beyond the last.
    pages.sort(key=lambda run: run.start)
    _require(all(one.stop <= other.start for one, other in pairwise(pages)), "page numbers")
    _require(pages[-1].stop <= state.last_page + 1, "page numbers")


def _latest_state(file: LmdbFile) -> _State:
    """Transactions write the two meta pages by turns."""
    offsets = 0, file.page_size
    settings = _META_PAGE, *layout.SIGNATURE, 0, file.page_size, _FREE_TREE_FLAGS, 0, 0
    _require(all(file.unpack(_SETTINGS, offset) == settings for offset in offsets), "meta pages")
    even, odd = (_State(*file.unpack(_STATE, offset)) for offset in offsets)
    is_in_turn = even.transaction % 2 == 0 and abs(even.transaction - odd.transaction) == 1
    _require(is_in_turn, "meta pages")
    return max(even, odd, key=lambda state: state.transaction)


class _Tree:
    """Walks a whole B-tree, whose keys rise as `order` compares them."""

    def __init__(
        self, file: LmdbFile, root: int, depth: int, order: Callable[[bytes], bytes]
    ) -> None:
        self.pages: list[range] = []
        self.leaves: list[Node] = []
        self._file = file
        self._seen: set[int] = set()
        self._keys: list[tuple[bytes, bool]] = []  # a branch's key comes before a leaf's equal one
        _require(depth <= layout.MAX_DEPTH and (depth == 0) == (root == _NO_PAGE), "meta pages")
        if depth:
            self._walk(root, depth)
        keys = [(order(key), is_in_leaf) for key, is_in_leaf in self._keys]
        _require(all(one < other for one, other in pairwise(keys)), "keys")

    def _walk(self, number: int, depth: int) -> None:
        flags, nodes = self._file.page(number)
        is_branch = flags == layout.BRANCH_PAGE
        _require(is_branch == (depth > 1) and number not in self._seen, "branches")
        self._seen.add(number)
        self.pages.append(range(number, number + 1))
        self._check_layout(number, nodes, is_branch)
        for index, node in enumerate(nodes):
            if index or not is_branch:  # the first key of a branch stands for "anything lower"
                self._keys.append((node.key, not is_branch))
            if is_branch:
                self._walk(node.child, depth - 1)
            else:
                self._add_leaf(node)

    def _check_layout(self, number: int, nodes: list[Node], is_branch: bool) -> None:
        """The nodes lie end to end, each at an even offset, up to the end of the page."""
        start = number * self._file.page_size
        offset = start + self._file.unpack(_FIRST_NODE, start)[0]
        _require(offset >= start + PAGE_HEADER.size + 2 * len(nodes), "nodes")
        for node in sorted(nodes, key=lambda node: node.data_offset):
            _require(node.data_offset == offset + NODE.size + len(node.key), "nodes")
            data = 0 if is_branch else PAGE_NUMBER.size if node.flags else node.size
            offset = (node.data_offset + data + 1) // 2 * 2
        _require(offset == start + self._file.page_size, "nodes")

    def _add_leaf(self, node: Node) -> None:
        _require(node.flags in (0, layout.VALUE_ON_OWN_PAGES), "nodes")
        self.leaves.append(node)
        if node.flags:
            page_size = self._file.page_size
            [first] = self._file.unpack(PAGE_NUMBER, node.data_offset)
            number, flags, length = self._file.unpack(_RUN_HEADER, first * page_size)
            has_room = PAGE_HEADER.size + node.size <= length * page_size
            _require((number, flags) == (first, _RUN_PAGE) and has_room, "large values")
            self.pages.append(range(first, first + length))


def _require(is_sound: bool, what: str) -> None:
    if not is_sound:
        raise BrokenFile(f"its LMDB {what} are malformed")
