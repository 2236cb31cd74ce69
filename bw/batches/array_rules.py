"""Moves and mirror images for arrays of positions, which are not checked here."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.core.actions import action_numbers
from bw.core.move import Action
from bw.notation.base import men_in
from tablegen.board._board import board_of
from tablegen.board.rules import Hands, Rules
from tablegen.board.symmetry import Symmetry, symmetries_of
from tablegen.query import _batch

Masks = NDArray[np.uint64]
Rows = NDArray[np.int64]
LISTED_MOVES = 1 << 17  # at a time: with fewer, each step spends longer refilling the cache
SLICES, SLICE_BITS = 4, 9  # as in `tablegen/board/_bits.pxd`


class States(NamedTuple):
    """An array for each field of a `State`."""

    movers: Masks
    others: Masks
    mover_hands: NDArray[np.uint8]
    other_hands: NDArray[np.uint8]

    @classmethod
    def empty(cls, size: int = 0) -> "States":
        return cls(*np.empty((2, size), np.uint64), *np.empty((2, size), np.uint8))

    @classmethod
    def from_rows(cls, states: ArrayLike) -> "States":
        movers, others, *hands = np.asarray(states, np.uint64).reshape(-1, 4).T
        return cls(movers.copy(), others.copy(), *(each.astype(np.uint8) for each in hands))

    @classmethod
    def with_hands(cls, movers: Masks, others: Masks, hands: Hands) -> "States":
        return cls(movers, others, *(np.full(len(movers), each, np.uint8) for each in hands))

    @classmethod
    def joined(cls, parts: Iterable["States"]) -> "States":
        return cls(*map(np.concatenate, zip(cls.empty(), *parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.movers)

    @property
    def in_hand(self) -> NDArray[np.uint8]:
        return self.mover_hands + self.other_hands

    @property
    def hands(self) -> NDArray[np.uint8]:
        return np.column_stack([self.mover_hands, self.other_hands])

    def take(self, rows: Any) -> "States":
        return States(*(np.ascontiguousarray(column[rows]) for column in self))

    def first_twins(self) -> Rows:
        """For each row, the first that equals it."""
        byte = np.uint64(8)
        order = np.lexsort(
            (self.movers << byte | self.mover_hands, self.others << byte | self.other_hands)
        )
        is_new = np.zeros(self.size, np.bool_)
        is_new[:1] = True
        for column in self.take(order):
            is_new[1:] |= column[1:] != column[:-1]
        twins = np.empty(self.size, np.int64)
        twins[order] = order[is_new][np.cumsum(is_new) - 1]
        return twins

    def distinct_rows(self) -> Rows:
        return np.flatnonzero(self.first_twins() == np.arange(self.size))


class MoveList(NamedTuple):
    """Every legal move of some `rows`, in order of `parents`."""

    rows: range
    parents: Rows
    actions: NDArray[np.int32]
    children: States


class Reflection(NamedTuple):
    least: States
    symmetry: NDArray[np.uint8]  # the first that gives it
    images: NDArray[np.uint8]  # how many different ones each position has


def count_pieces(masks: Masks) -> NDArray[np.uint8]:
    counts = np.empty(len(masks), np.uint8)
    _batch.count_pieces(masks, counts)
    return counts


def list_moves(rules: Rules, states: States, room: int = LISTED_MOVES) -> Iterator[MoveList]:
    """In lists of about `room` moves."""
    numbers, board, start = action_table(rules), board_of(rules), 0
    room = min(room, states.size * board.most_moves) + board.most_moves
    while start < states.size:
        parents, actions = np.empty(room, np.int64), np.empty(room, np.int32)
        children = States.empty(room)
        stop, count = _batch.list_moves(board, numbers, states, start, parents, actions, children)
        listed = slice(count)
        yield MoveList(range(start, stop), parents[listed], actions[listed], children.take(listed))
        start = stop


def opponent_picks(rules: Rules, states: States) -> NDArray[np.bool_]:
    hands = range(rules.pieces + 1)
    picks = np.array([[rules.opponent_chooses((mine, its)) for its in hands] for mine in hands])
    return picks[states.mover_hands, states.other_hands]


def results(rules: Rules, states: States) -> NDArray[np.int8]:
    signs = np.empty(states.size, np.int8)
    _batch.judge(board_of(rules), states, signs)
    return signs


def reflect(rules: Rules, states: States, group: tuple[Symmetry, ...] = ()) -> Reflection:
    """By all the game's symmetries, unless a `group` of them is given."""
    least, images = States.joined([states]), _mask_images(group or symmetries_of(rules))
    symmetry, ties = np.empty((2, states.size), np.uint8)
    _batch.reflect(images, least.movers, least.others, symmetry, ties)
    return Reflection(least, symmetry, len(images) // ties)


def mirrored(rules: Rules, states: States, symmetry: int) -> States:
    """By the symmetry of that number."""
    images, last = _mask_images(symmetries_of(rules))[symmetry], (1 << SLICE_BITS) - 1

    def image_of(masks: Masks) -> Masks:
        slices = (masks.view(np.int64) >> n * SLICE_BITS & last for n in range(SLICES))
        return reduce(np.bitwise_or, map(np.take, images, slices))

    return states._replace(movers=image_of(states.movers), others=image_of(states.others))


@lru_cache(maxsize=32)
def action_images(rules: Rules) -> NDArray[np.int32]:
    """By symmetry and action."""
    squares = _action_squares(rules)
    images = np.full((len(symmetries_of(rules)), _batch.NOWHERE + 1), _batch.NOWHERE)
    images[:, : rules.squares] = symmetries_of(rules)
    return np.stack([action_table(rules)[_place_in_table(image[squares])] for image in images])


def _action_squares(rules: Rules) -> Rows:
    """Four rows: two for the squares that each action jumps or takes, its origin and its target."""

    def key(action: Action) -> list[int]:
        first, second, *_ = *men_in(action.jumped), *men_in(action.captured), None, None
        return [_batch.NOWHERE if each is None else each for each in (first, second, *action[:2])]

    return np.array([key(action) for action in action_numbers(rules)], np.int64).reshape(-1, 4).T


def _place_in_table(squares: Rows) -> tuple[Rows, ...]:
    """As `action_of` in `_board.pxd` has it."""
    first, second = np.sort(squares[:2], axis=0)
    return (second + 1) % (_batch.NOWHERE + 1), first, *squares[2:]


@lru_cache(maxsize=32)
def action_table(rules: Rules) -> NDArray[np.int32]:
    size = _batch.NOWHERE + 1
    table = np.zeros((size if rules.double_mills else 1, size, size, size), np.int32)
    table[_place_in_table(_action_squares(rules))] = np.arange(len(action_numbers(rules)))
    return table


@lru_cache(maxsize=32)
def _mask_images(group: tuple[Symmetry, ...]) -> Masks:
    """By symmetry, slice of the mask, and the squares in that slice."""
    symmetries = np.array(group)
    bits = np.zeros((len(symmetries), SLICES * SLICE_BITS), np.int64)
    bits[:, : len(group[0])] = 1 << symmetries
    members = np.arange(1 << SLICE_BITS) >> np.arange(SLICE_BITS)[:, None] & 1
    return (bits.reshape(-1, SLICES, SLICE_BITS) @ members).astype(np.uint64)
