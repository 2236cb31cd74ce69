"""Divides a game's positions into sectors, and lays the sectors out as a table stores them."""

from functools import lru_cache
from math import comb
from typing import Literal, NamedTuple

from tablegen.board._board import board_of
from tablegen.board.rules import Hands, Rules

PLAIN, PACKED = 1, 2  # the formats of a table
CHUNK_BITS = {PLAIN: 18, PACKED: 15}
BLOCK_ENTRIES = 1 << 20  # part of format 2

Phase = Literal["placement", "movement"]


class Sector(NamedTuple):
    """The positions that have these numbers of men on the board and in hand."""

    mover_men: int
    other_men: int
    mover_hand: int
    other_hand: int

    @property
    def on_board(self) -> int:
        return self.mover_men + self.other_men

    @property
    def most_men(self) -> int:
        """Of the side that has more, on the board and in hand."""
        return max(self.mover_men + self.mover_hand, self.other_men + self.other_hand)

    @property
    def hands(self) -> Hands:
        return self.mover_hand, self.other_hand

    @property
    def is_placing(self) -> bool:
        return self.mover_hand > 0

    @property
    def phase(self) -> Phase:
        return "placement" if any(self.hands) else "movement"


# The sectors that a table has. With each one, it has every sector that can follow it.
Coverage = frozenset[Sector]


class Section(NamedTuple):
    """A stretch of a table, with a row for each class. It nearly always holds one sector.

    The exception is in format 1, where a game with flips keeps its whole movement phase together.
    """

    sectors: tuple[Sector, ...]
    on_board: int
    slots: int  # in a row: the ways to share the men on the board between the sides

    @property
    def classes_per_block(self) -> int:
        """A census counts in blocks, so that a sample reads only those that it lands in."""
        return max(BLOCK_ENTRIES // self.slots, 1)


@lru_cache(maxsize=128)
def all_sectors(rules: Rules) -> Coverage:
    return frozenset(map(Sector._make, board_of(rules).counts()))


def movement_sectors(rules: Rules) -> Coverage:
    return frozenset(sector for sector in all_sectors(rules) if sector.phase == "movement")


def endgame_sectors(rules: Rules, men: int) -> Coverage:
    """For a game with captures, in which no side ever gains a man."""
    return frozenset(sector for sector in all_sectors(rules) if sector.most_men <= men)


@lru_cache(maxsize=128)
def sections_of(rules: Rules, version: int) -> tuple[Section, ...]:
    """In the order of a table of that format, which must never change."""
    ordered = sorted(all_sectors(rules), key=_stored_order)
    together = len(movement_sectors(rules)) if rules.flips and version == PLAIN else 1
    return _section(*ordered[:together]), *map(_section, ordered[together:])


def _stored_order(sector: Sector) -> tuple[int, ...]:
    if sector.phase == "placement":
        return sum(sector.hands), sector.mover_men, sector.other_men, sector.mover_hand
    return 0, sector.on_board, sector.mover_men


def _section(*sectors: Sector) -> Section:
    on_board = sectors[0].on_board
    return Section(sectors, on_board, sum(comb(on_board, each.mover_men) for each in sectors))
