"""Reads callers' arrays, and names the first row at fault."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_rules import Masks, States, count_pieces
from bw.core.game import Game
from bw.core.legality import explain_total
from tablegen.board.rules import share_out
from tablegen.errors import InputError, InvalidPositionError

IMPOSSIBLE_HAND = 255

# `States`, but with None for the hands where the boards imply them: a probe needs no such arrays.
Columns = States | tuple[Masks, Masks, None, None]


def with_hands(game: Game, columns: Columns) -> States:
    if isinstance(columns, States):
        return columns
    (movers, others, *_), full = columns, game.rules.full
    in_hand = full - np.minimum(count_pieces(movers | others), full)
    return States(movers, others, *share_out(in_hand))


def read_columns(
    game: Game,
    first: ArrayLike,
    second: ArrayLike | None,
    in_hand: ArrayLike | None,
    strict: bool = True,
) -> Columns:
    """From boards, or from two arrays of masks. The positions may yet be invalid.

    Unless it is `strict`, a row that cannot be read becomes an invalid position.
    """
    if second is None:
        movers, others = _masks_of_boards(game, first, strict)
    else:
        movers, others = _as_masks(first), _as_masks(second)
    if len(movers) != len(others):
        cause = f"there are {len(movers)} movers but {len(others)} others"
        raise InvalidPositionError(f"position {min(len(movers), len(others))}: {cause}")
    if in_hand is not None:
        return States(movers, others, *_both_hands(game, in_hand, len(movers), strict))
    if game.rules.captures:
        return States.with_hands(movers, others, (0, 0))
    return movers, others, None, None


def read_actions(game: Game, actions: ArrayLike, count: int) -> NDArray[np.int64]:
    """Whether each is legal is not judged here."""
    numbers = _integers(actions, "actions", InputError)
    if len(numbers) != count:
        cause = f"there are {count} positions but {len(numbers)} actions"
        raise InputError(f"position {min(len(numbers), count)}: {cause}")
    last = len(game.actions) - 1
    for row in np.flatnonzero((numbers < 0) | (numbers > last))[:1]:
        raise InputError(f"position {row}: the actions are 0 to {last}, not {numbers[row]}")
    return numbers.astype(np.int64)


def _as_array(values: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except (ValueError, TypeError):  # it is ragged
        return np.fromiter(values if isinstance(values, Sequence) else (), object).reshape(-1)


def _first_misfit(values: ArrayLike, array: NDArray[Any], fits: Callable[[Any], bool]) -> str:
    """The start of a message. A list still has the types that its array has lost."""
    rows = values if isinstance(values, list | tuple) else np.atleast_1d(array)
    return next((f"position {n}: " for n, row in enumerate(rows) if not fits(row)), "")


def _is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _integers(values: ArrayLike, what: str, error: type[InputError]) -> NDArray[Any]:
    array = _as_array(values)
    if array.ndim == 1 and (array.dtype.kind in "iu" or not array.size):
        return array if array.size else np.zeros(0, np.int64)
    where = _first_misfit(values, array, _is_integer)
    if array.ndim == 1 and not where:  # of mixed or unlimited types
        rows = values if isinstance(values, list | tuple) else array
        return np.array([min(max(int(row), -(2**63)), 2**63 - 1) for row in rows], np.int64)
    raise error(
        f"{where}{what} are a flat array of integers, not {array.dtype} of shape {array.shape}"
    )


def _as_masks(values: ArrayLike) -> Masks:
    # A negative mask wraps to squares off the board, and is refused for that.
    masks = _integers(values, "masks", InvalidPositionError)
    return np.require(masks, np.uint64, ["C_CONTIGUOUS", "ALIGNED"])


def _both_hands(
    game: Game, in_hand: ArrayLike, count: int, strict: bool
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """From totals, or from N x 2 with the mover's hand first."""
    given = _as_array(in_hand)
    if given.ndim == 2 and given.shape[1] == 2:
        return _as_hands(given[:, 0], count, strict), _as_hands(given[:, 1], count, strict)
    totals = _as_hands(in_hand, count, strict)
    if not game.rules.shares_hands and totals.any():
        advice = "give in_hand as N x 2, the mover's first"
        raise InputError(f"position {np.flatnonzero(totals)[0]}: {explain_total(game)}: {advice}")
    return share_out(totals)


def _as_hands(in_hand: ArrayLike, count: int, strict: bool) -> NDArray[np.uint8]:
    if (given := _as_array(in_hand)).ndim == 0:
        in_hand = np.broadcast_to(given, count)
    hands = _integers(in_hand, "the counts in_hand", InvalidPositionError)
    if len(hands) != count:
        cause = f"in_hand is one whole number or {count}, not {len(hands)}"
        raise InvalidPositionError(f"position {min(len(hands), count)}: {cause}")
    narrow = hands.astype(np.uint8)
    for row in np.flatnonzero(narrow != hands)[: int(strict)]:
        raise InvalidPositionError(f"position {row}: {hands[row]} cannot be in hand")
    narrow[narrow != hands] = IMPOSSIBLE_HAND
    return narrow


def _masks_of_boards(game: Game, values: ArrayLike, strict: bool) -> tuple[Masks, Masks]:
    boards, shape = _as_array(values), (game.height, game.width)
    if boards.shape[1:] != shape or boards.dtype.kind not in "iuf":

        def is_board(row: Any) -> bool:
            cells = _as_array(row)
            return cells.shape == shape and all(isinstance(cell, Real) for cell in cells.flat)

        raise InvalidPositionError(
            f"{_first_misfit(values, boards, is_board)}boards are an N x {game.height} x "
            f"{game.width} array of numbers, not {boards.dtype} of shape {boards.shape}"
        )
    cells = boards.reshape(len(boards), game.width * game.height)
    mine, theirs = cells == 1, cells == -1
    known = mine | theirs | (cells == 0)
    if game.rules.holes:
        holes = [y * game.width + x for x, y in game.rules.holes]
        known[:, holes] = cells[:, holes] == 0
        mine, theirs = np.delete(mine, holes, axis=1), np.delete(theirs, holes, axis=1)
    movers, others = _packed(mine), _packed(theirs)
    if not known.all():
        if strict:
            number, cell = np.argwhere(~known)[0].tolist()
            y, x = divmod(cell, game.width)
            if (x, y) in game.rules.holes:
                raise InvalidPositionError(f"position {number}: row {y}, column {x} is not a point")
            raise InvalidPositionError(
                f"position {number}: a square holds {cells[number, cell]}, "
                "not 1 (side to move), -1 (other side) or 0"
            )
        movers[~known.all(axis=1)] = 1 << game.rules.squares
    return movers, others


def _packed(cells: NDArray[np.bool_]) -> Masks:
    padded = np.zeros((len(cells), 64), np.bool_)
    padded[:, : cells.shape[1]] = cells
    return np.packbits(padded, bitorder="little").view("<u8")
