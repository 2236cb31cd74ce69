"""The table of moves: every way that a piece can go, compiled once from the rules.

Whether a row applies depends on the occupancy alone. The generator, both solvers, the memory
estimate, the symmetries, the heuristic and the explanations of illegal moves all read these rows.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tablegen.board.rules import Rules


class Way(NamedTuple):
    """The mover's piece goes from `origin` to `target`."""

    origin: int
    target: int
    empty: int  # the squares that must be free, the target among them
    taken: int = 0  # the square that must be occupied: the one jumped, or what stops a slide
    jumped: int | None = None  # this square must hold an enemy piece

    @property
    def is_step(self) -> bool:
        return self.empty == 1 << self.target and not self.taken


@lru_cache(maxsize=128)
def move_table(rules: Rules) -> tuple[Way, ...]:
    """Flying is not listed: it depends on the count of pieces, and allows any empty target."""
    ways = (
        way
        for origin in range(rules.squares)
        for ray in rays_from(rules, origin)
        for way in _ways_along(rules, origin, ray)
    )
    return tuple(dict.fromkeys(ways))


def rays_from(rules: Rules, origin: int) -> Iterator[list[int]]:
    """The squares that a piece would meet, in each direction that it can set out in."""
    if rules.anywhere:
        yield from ([target] for target in range(rules.squares) if target != origin)
    for dx, dy in rules.steps:
        ray, square = [], rules.shifted(origin, dx, dy)
        while square is not None:
            ray.append(square)
            square = rules.shifted(square, dx, dy)
        if ray:
            yield ray
    for path in rules.paths:
        is_ring = path[0] == path[-1]
        for course in (path, path[::-1]):
            for index, square in enumerate(course[:-1]):
                if square == origin:
                    ahead = course[index + 1 :] + course[1:] * is_ring
                    yield list(takewhile(origin.__ne__, ahead))


def _ways_along(rules: Rules, origin: int, ray: list[int]) -> Iterator[Way]:
    if rules.slides:
        passed = 0
        for index, target in enumerate(ray, 1):
            passed |= 1 << target
            yield Way(origin, target, passed, 1 << ray[index] if index < len(ray) else 0)
    else:
        yield Way(origin, ray[0], 1 << ray[0])
    if rules.jumps and len(ray) > 1:
        yield Way(origin, ray[1], 1 << ray[1], 1 << ray[0], ray[0])


def ambiguous_way(rules: Rules) -> Way | None:
    """A row that can apply together with another between the same two squares, if there is one."""
    earlier: dict[tuple[int, int], list[Way]] = {}
    for way in move_table(rules):
        rivals = earlier.setdefault((way.origin, way.target), [])
        if any(not (way.empty | rival.empty) & (way.taken | rival.taken) for rival in rivals):
            return way
        rivals.append(way)
    return None
