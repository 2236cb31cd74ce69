"""Positions, moves and boards as text."""

from bw.notation.base import Notation
from bw.notation.grid import GridNotation
from bw.notation.numbers import NumberNotation
from bw.notation.points import PointNotation

NOTATIONS: dict[str, type[Notation]] = {
    "grid": GridNotation,
    "numbers": NumberNotation,
    "points": PointNotation,
}

__all__ = ["NOTATIONS", "Notation"]
