"""Every failure that a caller can act on, each with a message fit to show a user."""

from operator import index
from typing import Any


class Error(Exception):
    """The base of every error this project raises on purpose."""


class InputError(Error, ValueError):
    """What the caller supplied is wrong."""


class RulesError(InputError):
    """A game is unknown, or its rules are malformed or contradictory."""


class InvalidPositionError(InputError):
    """A position is malformed, or its game ended before it could arise."""


class IllegalMoveError(InputError):
    """A move cannot be read, or cannot be made in this position."""


class TableError(Error):
    """A table cannot give the answer."""


class MissingTableError(TableError):
    """The table has not been built."""


class NotCoveredError(TableError, LookupError):
    """The table holds only a part of the game, and the position is not in it."""


class IncompatibleTableError(TableError):
    """The table was built for other rules, or in a newer format."""


class DamagedTableError(TableError):
    """The file is not a whole, unaltered table."""


class BuildError(Error):
    """A table could not be built. Any earlier table is untouched."""


class TooLargeError(BuildError, InputError):
    """A game needs more memory, disk or range of distances than there is."""


def whole_number(value: Any, what: str, least: int | None = None) -> int:
    """A caller's integer of any type, NumPy's too, as an `int`."""
    try:
        number = index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None
    if least is not None and number < least:
        raise InputError(f"{what} must be at least {least}, not {number}")
    return number
