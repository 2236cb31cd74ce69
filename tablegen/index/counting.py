"""Counts a game's classes, and the moves from them, without listing any.

Dividing the occupancies by the number of symmetries can give far too few: a symmetry that moves
only a few squares leaves most occupancies as they are. Burnside's lemma is exact. The number of
classes is the mean, over the symmetries, of the number of occupancies that each one leaves alone.
"""

from collections import Counter
from functools import cache, lru_cache
from math import comb

from tablegen.board.moves import move_table
from tablegen.board.rules import Rules, squares_of
from tablegen.board.symmetry import Symmetry, symmetries_of


@lru_cache(maxsize=1024)
def count_classes(symmetries: tuple[Symmetry, ...], on_board: int) -> int:
    return sum(_Cycles(each).occupancies(on_board) for each in symmetries) // len(symmetries)


@lru_cache(maxsize=1024)
def count_edges(rules: Rules, on_board: int) -> int:
    """The ways that apply, summed over the classes.

    The members of a class all have as many, so the lemma holds with that number as a weight.
    """
    symmetries, ways = symmetries_of(rules), move_table(rules)
    return sum(
        cycles.occupancies(on_board, way.taken | 1 << way.origin, way.empty)
        for cycles in map(_Cycles, symmetries)
        for way in ways
    ) // len(symmetries)


class _Cycles:
    """A symmetry leaves an occupancy alone if each of its cycles of squares is full or empty."""

    def __init__(self, symmetry: Symmetry) -> None:
        self._through: list[int] = []  # the mask of each square's cycle
        self._by_length: Counter[int] = Counter()  # the mask of all the cycles of each length
        for square in range(len(symmetry)):
            cycle, image = 0, square
            while not cycle >> image & 1:
                cycle, image = cycle | 1 << image, symmetry[image]
            self._through.append(cycle)
            self._by_length[cycle.bit_count()] |= 1 << square

    def occupancies(self, on_board: int, taken: int = 0, empty: int = 0) -> int:
        """How many it leaves alone, of those in which these squares are taken and those empty."""
        taken, empty = self._whole_cycles(taken), self._whole_cycles(empty)
        if taken & empty:
            return 0
        free = [
            (length, (squares & ~(taken | empty)).bit_count() // length)
            for length, squares in self._by_length.items()
        ]
        return _fillings(tuple(free), on_board - taken.bit_count())

    def _whole_cycles(self, squares: int) -> int:
        whole = 0
        for square in squares_of(squares):
            whole |= self._through[square]
        return whole


@cache
def _fillings(cycles: tuple[tuple[int, int], ...], pieces: int) -> int:
    """The ways for the pieces to fill whole cycles, given each length and how many have it."""
    if not cycles:
        return int(pieces == 0)
    length, number = cycles[0]
    return sum(
        comb(number, filled) * _fillings(cycles[1:], pieces - filled * length)
        for filled in range(pieces // length + 1)
    )
