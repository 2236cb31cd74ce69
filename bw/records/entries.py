"""The pieces that a written game is made of, each with the line that it stands on."""

from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import NamedTuple

from bw.text.quoting import quoted
from bw.text.reading import blaming
from tablegen.errors import InputError


class Kind(Enum):
    FIELD = auto()  # of our own header
    TAG = auto()  # of a PGN header
    TITLE = auto()
    GAP = auto()  # a blank line
    NOTE = auto()  # on the move before it
    VARIATION = auto()  # where one starts
    SIDE = auto()  # who is said to make the next move
    TEXT = auto()  # any of the four below, which only the game's notation can tell apart
    NUMBER = auto()
    MOVES = auto()
    POSITION = auto()
    RESULT = auto()


class Entry(NamedTuple):
    line: int
    kind: Kind
    text: str = ""
    key: str = ""  # of a field or a tag

    def fault(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")


Fields = dict[str, Entry]


def at_line(number: int) -> AbstractContextManager[None]:
    return blaming(f"line {number}")


def add_once(fields: Fields, key: str, entry: Entry) -> None:
    if key in fields:
        raise entry.fault(f"a second {quoted(entry.key)} for one game")
    fields[key] = entry
