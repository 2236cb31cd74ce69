"""Text as people save it: UTF-8, UTF-16 or UTF-32, with or without a BOM, and any line ending."""

import codecs
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from tablegen.errors import InputError

MAX_LINE = 4096
MAX_FILE = 4_000_000
_READ_SIZE = 1 << 15
_QUOTES_AND_INVISIBLES = "\"'`\u2018\u2019\u201c\u201d\u200b\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans(";\t\u2013\u2014\u2212\u2192", ",,----", _QUOTES_AND_INVISIBLES)


def _decoder_for(start: bytes) -> io.IncrementalNewlineDecoder:
    # Nothing in this call is particular to JSON: it tells the encodings by the first four bytes.
    encoding = json.detect_encoding(start)
    return io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)


def decode(content: bytes) -> str:
    # Joining files leaves a BOM in the middle, so drop them all.
    return _decoder_for(content).decode(content, final=True).replace("\ufeff", "")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"cannot read {str(path)!r}: {error}") from None
    if len(content) > MAX_FILE:
        raise InputError(f"cannot read {path}: it is over {MAX_FILE // 1_000_000} MB")
    return decode(content)


def input_batches(longest: int = MAX_LINE) -> Iterator[list[str]]:
    """The lines that each read of standard input completes, to be answered before the next wait.

    An overlong line is cut short, but stays longer than the `longest`, so that it can be refused.
    """
    read = cast(io.BufferedReader, sys.stdin.buffer).read1
    data = read(_READ_SIZE)
    while 0 < len(data) < 4 and b"\n" not in data and (more := read(_READ_SIZE)):
        data += more
    decoder, pending = _decoder_for(data), ""
    while data:
        *lines, pending = (pending + decoder.decode(data).replace("\ufeff", "")).split("\n")
        pending = pending[: longest + 1]
        yield lines
        data = read(_READ_SIZE)
    if pending := pending + decoder.decode(b"", final=True):
        yield [pending.removesuffix("\n")]


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """For code that does not know where its text came from: its errors begin with the `place`."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def content_of(line: str) -> str:
    """The line without its comment and outer spaces; often nothing."""
    if len(line) > MAX_LINE:
        raise InputError(f"the line is over {MAX_LINE} characters long")
    return line.partition("#")[0].strip()


def split_lines(text: str) -> list[str]:
    """The lines of text that may have been pasted, with its byte order mark and any line ending."""
    return re.split(r"\r\n?|\n", text.replace("\ufeff", ""))


def plain_cells(content: str) -> str:
    """Undo what spreadsheets and editors do: no quotes, plain dashes, and commas between cells."""
    return unicodedata.normalize("NFKC", content).translate(_PLAIN)


def without_empty_cells(content: str) -> str:
    """`plain_cells`, with only those that hold something; nothing for an empty row."""
    return ",".join(filter(None, map(str.strip, plain_cells(content).split(","))))
