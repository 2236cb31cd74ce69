"""The keys of a table, and the header that describes the rest."""

import hashlib
import json
from typing import NamedTuple, Self

import xxhash

from tablegen.board.rules import Rules, TooNew
from tablegen.board.symmetry import Symmetry
from tablegen.index._index import Index
from tablegen.index.sectors import (
    CHUNK_BITS,
    PACKED,
    Coverage,
    all_sectors,
    movement_sectors,
    sections_of,
)
from tablegen.values import MOST_PLIES

checksum = xxhash.xxh3_64_digest
CHECKSUM_SIZE = 8
# Format 2 with a list of the sectors that it has; and that with models or long lines too. Their own
# numbers tell an earlier release that the table is too new for it, and not damaged.
LISTED, MODELLED = 3, 4
VAST_GAME, LARGE_SECTION = 1 << 36, 1 << 25  # in entries

HEADER_KEY = b"header"
HEADER_CHECKSUM_KEY = b"header-checksum"
INDEX_KEY = b"index"
CHECKSUMS_KEY = b"checksums"
DESCRIPTION_KEYS = INDEX_KEY, CHECKSUMS_KEY, HEADER_KEY, HEADER_CHECKSUM_KEY
PLAN_KEY = b"plan"

Bytes = bytes | memoryview
Records = dict[bytes, Bytes]


def chunk_key(number: int) -> bytes:
    return b"values/%08d" % number


def plain_size_bound(entries: int, index_size: int) -> int:
    """Each chunk spills into one more page, of up to 32 KB, and each commit frees a few."""
    return entries + entries // 6 + index_size + (1 << 20)


def wants_model(rules: Rules, game_entries: int, section_entries: int) -> bool:
    """A model saves a fifth of the disk, but takes over twice as long as zstd to read."""
    return rules.captures and game_entries > VAST_GAME and section_entries > LARGE_SECTION


def checksum_at(checksums: Bytes, number: int) -> Bytes:
    return checksums[number * CHECKSUM_SIZE : (number + 1) * CHECKSUM_SIZE]


def content_digest(checksums: Bytes) -> str:
    """Identifies the values alone, whichever build or machine produced them."""
    return hashlib.sha256(checksums).hexdigest()


def description(
    index: Index, coverage: Coverage, checksums: bytes, longest: int = 0, has_models: bool = False
) -> Records:
    """The records that make a file of values into a table."""
    rules = index.rules
    bitmap, has_drops = index.bitmap(), any(each.phase == "placement" for each in coverage)
    fields = {
        "format": index.version,
        "rules": rules.to_json(),
        "symmetries": index.symmetries,
        "phases": ["movement", "placement"] if has_drops else ["movement"],
        "entries": index.entries(coverage),
        "index_checksum": checksum(bitmap).hex(),
        "digest": content_digest(checksums),
    }
    if coverage not in (all_sectors(rules), movement_sectors(rules)):
        fields |= {"format": LISTED, "sectors": index.numbers_of(coverage)}
    if longest or has_models:
        fields |= {"format": MODELLED, "sectors": index.numbers_of(coverage), "longest": longest}
    header = json.dumps(fields).encode()
    return {
        INDEX_KEY: bitmap,
        CHECKSUMS_KEY: checksums,
        HEADER_KEY: header,
        HEADER_CHECKSUM_KEY: checksum(header),
    }


class Header(NamedTuple):
    format: int  # of its values
    rules: Rules
    symmetries: tuple[Symmetry, ...] | None  # the first release left them to be worked out
    coverage: Coverage
    entries: int
    index_checksum: str
    digest: str
    longest: int  # the plies of its longest long line, or 0 if it has none

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        fields = json.loads(stored)
        if fields["format"] not in (*CHUNK_BITS, LISTED, MODELLED):
            raise TooNew(f"is in format {fields['format']}")
        rules = Rules.from_json(fields["rules"])
        coverage = (
            all_sectors(rules) if "placement" in fields["phases"] else movement_sectors(rules)
        )
        if fields["format"] in (LISTED, MODELLED):
            sections = sections_of(rules, PACKED)
            coverage = frozenset(sections[number].sectors[0] for number in fields["sectors"])
        return cls(
            min(fields["format"], PACKED),
            rules,
            fields.get("symmetries"),
            coverage,
            fields["entries"],
            fields["index_checksum"],
            fields["digest"],
            range(MOST_PLIES + 1).index(fields.get("longest", 0)),
        )
