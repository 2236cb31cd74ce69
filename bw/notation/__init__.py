"""Positions, moves and boards as text."""

from bw.notation.base import Notation
from bw.notation.grid import GridNotation
from bw.notation.numbers import NumberNotation

NOTATIONS: dict[str, type[Notation]] = {"grid": GridNotation, "numbers": NumberNotation}

__all__ = ["NOTATIONS", "Notation"]
