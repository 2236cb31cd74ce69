"""Counts a game's classes, and the moves from them, without listing any.

Dividing the occupancies by the number of symmetries can give far too few: a symmetry that moves
only a few squares leaves most occupancies as they are. Burnside's lemma is exact. The number of
classes is the mean, over the symmetries, of the number of occupancies that each one leaves alone.
"""

from functools import lru_cache
from math import comb

from tablegen.board.moves import move_table
from tablegen.board.rules import Rules
from tablegen.board.symmetry import Symmetry, symmetries_of


def count_classes(symmetries: tuple[Symmetry, ...], on_board: int) -> int:
    return sum(_left_alone(each)[on_board] for each in symmetries) // len(symmetries)


@lru_cache(maxsize=256)
def estimate_edges(rules: Rules, on_board: int) -> int:
    """The ways that apply, over all classes, if a class has as many as the mean occupancy."""
    applying = 0
    for way in move_table(rules):
        men = (way.taken | 1 << way.origin).bit_count()
        if men <= on_board:
            applying += comb(rules.squares - men - way.empty.bit_count(), on_board - men)
    return count_classes(symmetries_of(rules), on_board) * applying // comb(rules.squares, on_board)


@lru_cache(maxsize=256)
def _left_alone(symmetry: Symmetry) -> list[int]:
    """By the number of men, the occupancies in which each cycle of squares is full or empty."""
    counts, unseen = [1] + [0] * len(symmetry), set(symmetry)
    while unseen:
        square, length = min(unseen), 0
        while square in unseen:
            unseen.remove(square)
            square, length = symmetry[square], length + 1
        for men in range(len(symmetry), length - 1, -1):
            counts[men] += counts[men - length]
    return counts
