"""A section's model: how common each byte is in each context, which its coder must know."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import zstandard as zstd

from tablegen.board._board import board_of
from tablegen.index._index import Index
from tablegen.storage._coder import CONTEXTS, WHOLE_SHARE, Coder, Contexts

CHUNKS_COUNTED = 128  # spread over the section


def fit_model(index: Index, section: int, chunks: Sequence[memoryview], tallies: bytes) -> bytes:
    """Every byte that the section's tallies count gets a share, even if the sample misses it."""
    present = {byte for byte in range(256) if any(memoryview(tallies).cast("I")[byte::256])}
    contexts, counts = _contexts(index, section), array("q", bytes(8 * 256 * CONTEXTS))
    for number in range(0, len(chunks), len(chunks) // CHUNKS_COUNTED + 1):
        contexts.count(number, chunks[number], counts)
    sizes = array("H")
    for first in range(0, len(counts), 256):
        sizes.extend(_share_out(counts[first : first + 256], present))
    return zstd.compress(sizes.tobytes())


@lru_cache(maxsize=32)  # each takes 740 KB, and a table can have a thousand
def coder_for(index: Index, section: int, model: bytes) -> Coder:
    return Coder(_contexts(index, section), memoryview(zstd.decompress(model)).cast("H"))


def _contexts(index: Index, section: int) -> Contexts:
    return Contexts(board_of(index.rules), index, section)


def _share_out(counts: Sequence[int], present: set[int]) -> list[int]:
    """The rare bytes get the least share there is, and the others divide what is left."""
    total = sum(counts)
    common = [byte for byte in present if counts[byte] * WHOLE_SHARE > 2 * total]
    sizes = [int(byte in present) for byte in range(256)]
    left, uses = WHOLE_SHARE - len(present) + len(common), sum(counts[byte] for byte in common)
    for byte in sorted(common, key=counts.__getitem__):
        sizes[byte] = round(left * counts[byte] / uses)
        left, uses = left - sizes[byte], uses - counts[byte]
    return sizes
