"""Divides a game's positions into sectors, by how many pieces are where.

A drop or a capture leads from a sector to an earlier one in the list.
"""

from math import comb
from typing import NamedTuple, Self

from tablegen.board.rules import FEWEST_MEN, Rules

BLOCK_ENTRIES = 1 << 20  # part of format 2


class Sector(NamedTuple):
    in_hand: int
    on_board: int
    mine: int | None  # the mover's pieces on the board, or None for any number

    @classmethod
    def of(cls, mine: int, theirs: int, in_hand: int) -> Self:
        return cls(in_hand, mine + theirs, mine)

    @property
    def slots(self) -> int:
        """The ways to share one occupancy between the sides."""
        return 1 << self.on_board if self.mine is None else comb(self.on_board, self.mine)

    @property
    def splits(self) -> range:
        """The numbers of pieces that the mover can have."""
        return range(self.on_board + 1) if self.mine is None else range(self.mine, self.mine + 1)

    @property
    def opposite(self) -> Self:
        """The same men, with the sides changed over."""
        return self._replace(mine=self.on_board - self.splits[0])


def sectors_of(rules: Rules, split: bool) -> list[Sector]:
    """Unless they are `split`, a game with flips has one sector for its whole movement phase."""
    found = []
    for in_hand in range(rules.most_in_hand + 1):
        on_board = rules.full - in_hand
        if rules.captures:
            found += _after_captures(rules, in_hand)
        elif rules.flips and not in_hand:
            found += [Sector(0, on_board, n) for n in (range(on_board + 1) if split else [None])]
        else:
            found.append(Sector(in_hand, on_board, on_board // 2))
    return found


def _after_captures(rules: Rules, in_hand: int) -> list[Sector]:
    my_hand, their_hand = rules.hands(in_hand)
    just_placed = in_hand < rules.full  # and that man is still there
    found = [
        Sector.of(mine, theirs, in_hand)
        for mine in range(max(FEWEST_MEN - my_hand, 0), rules.pieces - my_hand + 1)
        for theirs in range(
            max(FEWEST_MEN - their_hand, just_placed), rules.pieces - their_hand + 1
        )
    ]
    # While placing, this order lets each sector reuse what the one before it read.
    return found if in_hand else sorted(found)


def classes_per_block(sector: Sector) -> int:
    """A census counts a sector in blocks, so that a sample reads only those that it lands in."""
    return max(BLOCK_ENTRIES // sector.slots, 1)
