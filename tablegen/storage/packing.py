"""The records of one section of a compressed table: its chunks, their checksums and its census."""

import struct
import threading
from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

import zstandard as zstd

from tablegen.index._index import Index
from tablegen.index.sectors import CHUNK_BITS, PACKED
from tablegen.storage.header import (
    CHECKSUM_SIZE,
    Bytes,
    Records,
    checksum,
    checksum_at,
    wants_model,
)
from tablegen.storage.lmdb_pages import WHOLE, BrokenFile
from tablegen.values import LongLines

if TYPE_CHECKING:  # a probe starts sooner without threads
    from tablegen.machine.parallel import Workers

CHUNK_SIZE = 1 << CHUNK_BITS[PACKED]
# LMDB gives a large value whole pages, so a chunk on its own would waste much of one.
CHUNKS_PER_BUNDLE = 32
_BOUNDS = struct.Struct(f"<{CHUNKS_PER_BUNDLE + 1}I")
# Only long matches from close by save more than they cost, so the hash table is the least there
# is. With no size in a frame, a damaged one cannot ask for memory.
_SETTINGS = zstd.ZstdCompressionParameters.from_level(
    1, source_size=CHUNK_SIZE, min_match=7, hash_log=6, write_content_size=False
)

Get = Callable[[bytes, slice], Bytes]


def checksums_key(section: int) -> bytes:
    return b"checksums/%03d" % section


def census_key(section: int) -> bytes:
    return b"census/%03d" % section


def model_key(section: int) -> bytes:
    return b"model/%03d" % section


def long_lines_key(section: int) -> bytes:
    return b"long/%03d" % section


def bundle_key(section: int, bundle: int) -> bytes:
    return b"values/%03d/%05d" % (section, bundle)


def pack_section(
    index: Index, section: int, values: memoryview, long_lines: LongLines, workers: "Workers"
) -> Records:
    from tablegen.index._scan import tally  # a first game may read a table before this is compiled

    tallies = tally(index, section, values.__getitem__, workers)
    chunks = [values[start : start + CHUNK_SIZE] for start in range(0, len(values), CHUNK_SIZE)]
    records = _sealed(census_key(section), zstd.ZstdCompressor().compress(tallies))
    pack = _pack_by_zstd
    if wants_model(index.rules, index.span(len(index.sections) - 1).stop, len(values)):
        from tablegen.storage.model import coder_for, fit_model

        model = fit_model(index, section, chunks, tallies)
        records |= _sealed(model_key(section), model)
        pack = coder_for(index, section, model).pack
    bundles = workers.run(partial(_bundle, pack, chunks), len(chunks), CHUNKS_PER_BUNDLE)
    records |= {bundle_key(section, number): bundle for number, (bundle, _) in enumerate(bundles)}
    checksums = [each for _, each in bundles]
    if long_lines:
        listed = array("Q", chain(*sorted(long_lines.items()))).tobytes()
        records[long_lines_key(section)] = listed
        checksums.append(checksum(listed))
    return records | {checksums_key(section): b"".join(checksums)}


def _sealed(key: bytes, content: bytes) -> Records:
    """A record that the digest does not cover has a checksum of its own."""
    return {key: checksum(key + content) + content}


def _bundle(
    pack: Callable[[int, memoryview], bytes], chunks: list[memoryview], start: int, stop: int
) -> tuple[bytes, bytes]:
    frames = [pack(number, chunks[number]) for number in range(start, stop)]
    sizes = [*map(len, frames), *[0] * (CHUNKS_PER_BUNDLE - len(frames))]
    bounds = _BOUNDS.pack(*accumulate(sizes, initial=_BOUNDS.size))
    return b"".join([bounds, *frames]), b"".join(map(checksum, chunks[start:stop]))


class _Zstd(threading.local):
    def __init__(self) -> None:
        self.compress = zstd.ZstdCompressor(compression_params=_SETTINGS).compress
        self.decompress = zstd.ZstdDecompressor().decompress


_zstd = _Zstd()


def _pack_by_zstd(number: int, chunk: memoryview) -> bytes:
    return _zstd.compress(chunk)


def _unpack_by_zstd(number: int, frame: Bytes, size: int) -> bytes:
    if zstd.get_frame_parameters(frame).content_size != zstd.CONTENTSIZE_UNKNOWN:
        raise zstd.ZstdError
    return _zstd.decompress(frame, max_output_size=CHUNK_SIZE)


class PackedSection:
    """Reads those records back through `get`, and raises `BrokenFile` for any fault in them."""

    def __init__(self, get: Get, index: Index, number: int) -> None:
        self.checksums = bytes(get(checksums_key(number), WHOLE))
        self.checksum = checksum(self.checksums)
        self._get, self._index, self._number = get, index, number
        self._entries = len(index.span(number))
        self._chunk_count = -(-self._entries // CHUNK_SIZE)
        self._long_checksum = self.checksums[self._chunk_count * CHECKSUM_SIZE :]
        if len(self.checksums) - self._chunk_count * CHECKSUM_SIZE not in (0, CHECKSUM_SIZE):
            raise BrokenFile(f"the checksums of sector {number} have changed")

    @cached_property
    def model(self) -> bytes | None:
        """If one has been lost or damaged, the chunks fail their checksums."""
        with suppress(BrokenFile, KeyError):
            return self._unsealed(model_key(self._number))
        return None

    @cached_property
    def long_lines(self) -> LongLines:
        if not self._long_checksum:
            return {}
        listed = self._get(long_lines_key(self._number), WHOLE)
        if checksum(listed) != self._long_checksum:
            raise BrokenFile(f"the long lines of sector {self._number} fail their checksum")
        return dict(struct.iter_unpack("<QQ", listed))

    @cached_property
    def longest(self) -> int:
        return max(self.long_lines.values(), default=0)

    def tallies(self) -> bytes:
        """What `tally` gave for the section."""
        return _zstd.decompress(self._unsealed(census_key(self._number)))

    def check(self, workers: "Workers") -> None:
        self.tallies()
        self.long_lines  # noqa: B018
        workers.run(lambda *ends: len(self.chunks(*ends)), self._chunk_count, CHUNKS_PER_BUNDLE)

    def records(self) -> Records:
        number, bundles = self._number, range(-(-self._chunk_count // CHUNKS_PER_BUNDLE))
        keys = [census_key(number), *(bundle_key(number, bundle) for bundle in bundles)]
        keys += [model_key(number)] * bool(self.model)
        keys += [long_lines_key(number)] * bool(self._long_checksum)
        return {key: self._get(key, WHOLE) for key in [*keys, checksums_key(number)]}

    def read(self, part: slice) -> bytes:
        """The part must start at a chunk."""
        entries = range(self._entries)[part]
        return b"".join(self.chunks(entries.start // CHUNK_SIZE, -(-entries.stop // CHUNK_SIZE)))

    def chunks(self, start: int, stop: int) -> list[bytes]:
        found: list[bytes] = []
        while (first := start + len(found)) < stop:
            frames = self._frames(first, stop)
            found += [self._unpack(frame, number) for number, frame in enumerate(frames, first)]
        return found

    def _frames(self, start: int, stop: int) -> list[Bytes]:
        """Those that are in one bundle with the first. No more of it is asked of the disk."""
        bundle, first = divmod(start, CHUNKS_PER_BUNDLE)
        key = bundle_key(self._number, bundle)
        try:
            bounds = _BOUNDS.unpack(self._get(key, slice(_BOUNDS.size)))
        except struct.error:
            raise BrokenFile(f"its {key.decode()} record is cut short") from None
        bounds = bounds[first : first + stop - start + 1]
        frames, base = self._get(key, slice(bounds[0], bounds[-1])), bounds[0]
        return [frames[begin - base : end - base] for begin, end in pairwise(bounds)]

    def _unpack(self, frame: Bytes, number: int) -> bytes:
        size, unpack = min(CHUNK_SIZE, self._entries - number * CHUNK_SIZE), _unpack_by_zstd
        try:
            if self.model:
                from tablegen.storage.model import coder_for

                unpack = coder_for(self._index, self._number, self.model).unpack
            chunk = unpack(number, frame, size)
        except (zstd.ZstdError, ValueError):
            chunk = b""
        if len(chunk) != size or checksum(chunk) != checksum_at(self.checksums, number):
            raise BrokenFile(f"chunk {number} of sector {self._number} fails its checksum")
        return chunk

    def _unsealed(self, key: bytes) -> bytes:
        record = bytes(self._get(key, WHOLE))
        if _sealed(key, record[CHECKSUM_SIZE:])[key] != record:
            raise BrokenFile(f"its {key.decode()} record fails its checksum")
        return record[CHECKSUM_SIZE:]
