"""The keys of a table, and the header that describes the rest."""

import hashlib
import json
from typing import NamedTuple, Self

from xxhash import xxh3_64_digest

from tablegen.rules import Rules

FORMAT_VERSION = 1
CHUNK_SIZE = 1 << 18  # `_probe.pxd` has the same figure
CHECKSUM_SIZE = 8

HEADER_KEY = b"header"
HEADER_CHECKSUM_KEY = b"header-checksum"
INDEX_KEY = b"index"
CHECKSUMS_KEY = b"checksums"


def chunk_key(number: int) -> bytes:
    return b"values/%08d" % number


def checksum(content: bytes | memoryview) -> bytes:
    return xxh3_64_digest(content)


def content_digest(chunk_checksums: bytes | memoryview) -> str:
    """Identifies the values alone, whichever build or machine produced them."""
    return hashlib.sha256(chunk_checksums).hexdigest()


class Header(NamedTuple):
    rules: Rules
    movement_only: bool
    entries: int
    index_checksum: str
    digest: str

    def to_bytes(self) -> bytes:
        fields = {
            "format": FORMAT_VERSION,
            "rules": self.rules.to_json(),
            "phases": ["movement"] if self.movement_only else ["movement", "placement"],
            "entries": self.entries,
            "index_checksum": self.index_checksum,
            "digest": self.digest,
        }
        return json.dumps(fields).encode()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        fields = json.loads(stored)
        if fields["format"] != FORMAT_VERSION:
            raise UnknownFormat(fields["format"])
        return cls(
            Rules.from_json(fields["rules"]),
            "placement" not in fields["phases"],
            fields["entries"],
            fields["index_checksum"],
            fields["digest"],
        )


class UnknownFormat(Exception):
    """The header is whole, but of a version that this release does not know."""
