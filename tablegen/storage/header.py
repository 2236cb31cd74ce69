"""The keys of a table, and the header that describes the rest."""

import hashlib
import json
from typing import NamedTuple, Self

from xxhash import xxh3_64_digest

from tablegen.board.rules import Rules, UnknownRule
from tablegen.board.symmetry import Symmetry
from tablegen.index.sectors import CHUNK_BITS, Coverage, all_sectors, movement_sectors

CHECKSUM_SIZE = 8

HEADER_KEY = b"header"
HEADER_CHECKSUM_KEY = b"header-checksum"
INDEX_KEY = b"index"
CHECKSUMS_KEY = b"checksums"
PLAN_KEY = b"plan"

Bytes = bytes | memoryview


def chunk_key(number: int) -> bytes:
    return b"values/%08d" % number


def plain_size_bound(entries: int, index_size: int) -> int:
    """Each chunk spills into one more page, of up to 32 KB, and each commit frees a few."""
    return entries + entries // 6 + index_size + (1 << 20)


def checksum(content: Bytes) -> bytes:
    return xxh3_64_digest(content)


def checksum_at(checksums: Bytes, number: int) -> Bytes:
    return checksums[number * CHECKSUM_SIZE : (number + 1) * CHECKSUM_SIZE]


def content_digest(checksums: Bytes) -> str:
    """Identifies the values alone, whichever build or machine produced them."""
    return hashlib.sha256(checksums).hexdigest()


class Header(NamedTuple):
    format: int
    rules: Rules
    symmetries: tuple[Symmetry, ...] | None  # the first release left them to be worked out
    coverage: Coverage
    entries: int
    index_checksum: str
    digest: str

    def to_bytes(self) -> bytes:
        has_drops = any(sector.is_placing for sector in self.coverage)
        fields = {
            "format": self.format,
            "rules": self.rules.to_json(),
            "symmetries": self.symmetries,
            "phases": ["movement", "placement"] if has_drops else ["movement"],
            "entries": self.entries,
            "index_checksum": self.index_checksum,
            "digest": self.digest,
        }
        return json.dumps(fields).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        fields = json.loads(stored)
        if fields["format"] not in CHUNK_BITS:
            raise TooNew(f"is in format {fields['format']}")
        try:
            rules = Rules.from_json(fields["rules"])
        except UnknownRule as name:
            raise TooNew(f"has the rule {name.args[0]!r}") from None
        return cls(
            fields["format"],
            rules,
            fields.get("symmetries"),
            all_sectors(rules) if "placement" in fields["phases"] else movement_sectors(rules),
            fields["entries"],
            fields["index_checksum"],
            fields["digest"],
        )


class TooNew(Exception):
    """The header is whole, but from a later release. The message follows "the table"."""
