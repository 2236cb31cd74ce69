"""The board that a rules file describes: its size, its holes, and its points by name."""

import re
from typing import Self

from bw.core.games.settings import require
from bw.notation.points import COLUMNS, point_name
from bw.text.quoting import quoted
from bw.text.settings import Settings
from tablegen.board.rules import MAX_SQUARES, Point

_NAME = re.compile(r"([a-z])([1-9][0-9]?)")
MAX_ROWS = 36


class Grid:
    def __init__(self, width: int, height: int, holes: frozenset[Point] = frozenset()) -> None:
        self.width, self.height, self.holes = width, height, holes
        self.points = [(x, y) for y in range(height) for x in range(width) if (x, y) not in holes]
        self.square_at = {point: square for square, point in enumerate(self.points)}

    def __str__(self) -> str:
        return f"a {self.width}x{self.height} board" + (" with these holes" if self.holes else "")

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings["points"]:
            return cls._of_points(settings)
        for key in ("width", "height"):
            size = settings[key]
            require(key, size is not None, "is missing; set it, or start from a base game")
            require(key, size >= 1, f"must be at least 1, not {size}")
        width, height = settings["width"], settings["height"]
        names = set(names_in(settings["holes"]))
        cause = f"{width}x{height} is more than the limit of {MAX_SQUARES} squares"
        require("width and height", width * height - len(names) <= MAX_SQUARES, cause)
        whole = cls(width, height)
        return cls(width, height, frozenset(whole.points[whole.square("holes", n)] for n in names))

    @classmethod
    def _of_points(cls, settings: Settings) -> Self:
        for key in ("width", "height", "holes"):
            require(key, not settings[key], "the points give the board; set one or the other")
        names = names_in(settings["points"])
        for name in names:
            require("points", names.count(name) == 1, f"{quoted(name)} is listed twice")
            cause = f"{len(names)} are more than the limit of {MAX_SQUARES}"
            require("points", len(names) <= MAX_SQUARES, cause)
        spots = [_column_and_row("points", name) for name in names]
        require("points", spots, "there are none")
        width, height = (max(axis) + 1 for axis in zip(*spots, strict=True))
        require("points", height <= MAX_ROWS, f"the rows are 1 to {MAX_ROWS}")
        whole = {(x, y) for x in range(width) for y in range(height)}
        return cls(width, height, frozenset(whole - {(x, height - 1 - up) for x, up in spots}))

    def square(self, key: str, name: str) -> int:
        x, up = _column_and_row(key, name)
        square = self.square_at.get((x, self.height - 1 - up))
        require(key, square is not None, f"there is no point {name} on this board")
        return square or 0

    def squares(self, key: str, text: str) -> list[int]:
        return [self.square(key, name) for name in names_in([text])]

    def name(self, square: int) -> str:
        return point_name(self.points[square], self.height)


def names_in(texts: list[str]) -> list[str]:
    return [name for text in texts for name in re.split(r"[-\s,]+", text.lower()) if name]


def _column_and_row(key: str, name: str) -> Point:
    """The column, and the row from the bottom."""
    match = _NAME.fullmatch(name)
    require(key, match, f"{quoted(name)} is not a point's name, such as a1 for the bottom left")
    assert match
    return COLUMNS.index(match[1]), int(match[2]) - 1
