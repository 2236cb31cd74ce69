"""Turns lines, squares and drawings into every placement of them on a board."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bw.core.games.grid import Grid
from bw.core.games.settings import require
from tablegen.board.rules import MAX_SQUARES, Shape
from tablegen.errors import RulesError

# Each drawn cell (x, y), and whether it must be filled (or else empty).
Figure = dict[tuple[int, int], bool]


def lines(length: int) -> list[Figure]:
    directions = ((1, 0), (0, 1), (1, 1), (1, -1))
    return [{(n * dx, n * dy): True for n in range(length)} for dx, dy in directions]


def square(size: int) -> Figure:
    """The four corners of an upright square."""
    return {(x, y): True for x in (0, size - 1) for y in (0, size - 1)}


def drawn(pattern: str) -> Figure:
    """`x` is a piece, `o` must be empty and `.` may hold anything. `/` or a new line ends a row."""
    rows = ["".join(row.split()) for row in re.split(r"[/\n]", pattern.lower()) if row.strip()]
    marks = "".join(rows)
    strange = marks.strip("xo.")[:1]
    cause = f"{strange!r} is none of x (a piece), o (must be empty) and . (any)"
    require("patterns", not strange, cause)
    require("patterns", len(set(map(len, rows))) <= 1, "the rows of a pattern must be equally long")
    require("patterns", "x" in marks, "a pattern needs at least one x")
    cause = f"a pattern of over {MAX_SQUARES} squares cannot fit on any board"
    require("patterns", len(marks.replace(".", "")) <= MAX_SQUARES, cause)
    cells = ((x, y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row))
    return {(x, y): cell == "x" for x, y, cell in cells if cell != "."}


def orientations(figure: Figure) -> list[Figure]:
    mirrored = [
        {(x * x_sign, y * y_sign): filled for (x, y), filled in figure.items()}
        for x_sign in (1, -1)
        for y_sign in (1, -1)
    ]
    return mirrored + [{(y, x): filled for (x, y), filled in each.items()} for each in mirrored]


def placements(figure: Figure, grid: Grid) -> Iterator[Shape]:
    """Wherever each of its cells falls on a square."""
    x0, y0 = next(iter(figure))
    for left, top in grid.points:
        masks = {True: 0, False: 0}
        for (x, y), filled in figure.items():
            if (square := grid.square_at.get((left + x - x0, top + y - y0))) is None:
                break
            masks[filled] |= 1 << square
        else:
            yield Shape(masks[True], masks[False])


def straight_runs(path: tuple[int, ...], length: int, grid: Grid) -> Iterator[Shape]:
    """Each `length` points that follow one another along the path without a bend."""
    if path[0] == path[-1]:
        path += path[1 : length - 1]
    for start in range(len(path) - length + 1):
        run = path[start : start + length]
        points = [grid.points[square] for square in run]
        legs = [(x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in pairwise(points)]
        if all(a * d == b * c and a * c + b * d > 0 for (a, b), (c, d) in pairwise(legs)):
            yield Shape(sum(1 << square for square in run))


def centre_of(grid: Grid) -> int:
    square = grid.square_at.get((grid.width // 2, grid.height // 2))
    if grid.width % 2 == 0 or grid.height % 2 == 0 or square is None:
        raise RulesError(f"no-centre-opening: {grid} has no centre square")
    return 1 << square
