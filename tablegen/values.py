"""Game values, and every form that they take.

People get a `Value`. A table stores its *code*. Kernels compare *scores*, and arrays hold a sign
and a number of plies. `Encoding` turns a code into each of the others.

Nearly every code is a byte. The few lines that are too long for one have codes from 256 up, which
a table lists apart. Their bytes are *capped*: they give the outcome, and the longest distance that
a byte can.
"""

from array import array
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, total_ordering

from tablegen.errors import InputError, TooLargeError, whole_number

# The kernels have these as constants too, in `_values.pxd`.
DRAW_CODE = 0
LOSS_NOW_CODE = 1
CAPPED_WIN_CODE = 252
LAST_DISTANCE_CODE = 253  # and a capped loss
BOTH_HOLD_CODE = 254  # both sides hold a shape, so the side that just moved has won
MOVER_HOLDS_CODE = 255
WIN_SCORE = 1000
NO_OUTCOME = -128  # in an array of signs, for a position that has no value

FIRST_LONG_CODE, FIRST_LONG_PLIES = 256, 253
MOST_PLIES = 800  # with the depth of a search added, it must stay below WIN_SCORE

# The plies of each long line of a section, by the place of its entry in the section.
LongLines = dict[int, int]


class Outcome(StrEnum):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"

    @property
    def sign(self) -> int:
        return (self is Outcome.WIN) - (self is Outcome.LOSS)


@total_ordering
@dataclass(frozen=True, slots=True)
class Value:
    """The result of best play for one side, and the plies to the end: `None` for a draw.

    The winner hurries and the loser delays, so a greater value is a better one:

    >>> Value(Outcome.WIN, 1) > Value(Outcome.WIN, 7) > Value(Outcome.DRAW)
    True
    """

    outcome: Outcome
    plies: int | None = None

    def __post_init__(self) -> None:
        if type(self.outcome) is not Outcome:
            if self.outcome not in tuple(Outcome):
                raise InputError(f"an outcome is 'win', 'draw' or 'loss', not {self.outcome!r}")
            object.__setattr__(self, "outcome", Outcome(self.outcome))
        if self.outcome is not Outcome.DRAW:
            plies = whole_number(self.plies, "the plies of a win or a loss", least=0)
            object.__setattr__(self, "plies", plies)
        elif self.plies is not None:
            raise InputError(f"a draw has no distance, so its plies are None, not {self.plies!r}")

    def __str__(self) -> str:
        return str(self.outcome) if self.plies is None else f"{self.outcome} in {self.plies}"

    def __neg__(self) -> "Value":
        """The same result as the other side sees it."""
        if self.plies is None:
            return self
        return Value(Outcome.LOSS if self.outcome is Outcome.WIN else Outcome.WIN, self.plies)

    def __lt__(self, other: "Value") -> bool:
        return self._order < other._order if isinstance(other, Value) else NotImplemented

    @property
    def _order(self) -> tuple[int, int]:
        sign = self.outcome.sign
        return sign, -sign * (self.plies or 0)


DRAW = Value(Outcome.DRAW)


def score(value: Value) -> int:
    """The value as the kernels compare it: greater is better, and 0 is a draw."""
    if value.plies is None:
        return 0
    return WIN_SCORE - value.plies if value.outcome is Outcome.WIN else value.plies - WIN_SCORE


def value_of_move(child: Value) -> Value:
    """The value of a move to its maker, from the value of the position it leads to."""
    if child.plies is None:
        return DRAW
    return Value(Outcome.LOSS if child.outcome is Outcome.WIN else Outcome.WIN, child.plies + 1)


def long_code(plies: int) -> int:
    return plies - FIRST_LONG_PLIES + FIRST_LONG_CODE


def capped_code(plies: int) -> int:
    return CAPPED_WIN_CODE if plies % 2 else LAST_DISTANCE_CODE


def too_long(limit: int | None) -> TooLargeError:
    return TooLargeError(
        f"this game has a forced line of over {limit} plies, which a table cannot store"
    )


class Encoding:
    """The meaning of each byte, and of the long codes up to that of the `longest` line.

    In most games the winner makes the last move, so wins are odd, losses are even and the
    distance alone tells them apart. Where a move can uncover the opponent's shape that fails,
    and each distance takes two codes.
    """

    def __init__(self, can_uncover: bool, longest: int = 0) -> None:
        decisive = [
            Value(Outcome.LOSS if code % 2 else Outcome.WIN, code // 2 if can_uncover else code - 1)
            for code in range(1, LAST_DISTANCE_CODE + 1)
        ]
        long = [
            Value(Outcome.WIN if plies % 2 else Outcome.LOSS, plies)
            for plies in range(FIRST_LONG_PLIES, longest + 1)
        ]
        self.values = (DRAW, *decisive, Value(Outcome.LOSS, 0), Value(Outcome.WIN, 0), *long)
        self.move_values = tuple(map(value_of_move, self.values))
        self.scores = array("h", map(score, self.values))
        # The last two bytes mark boards whose game ended earlier, so a probe gives them no value.
        probed = (DRAW, *decisive)
        self.signs = array("b", [*(each.outcome.sign for each in probed), NO_OUTCOME, NO_OUTCOME])
        self.plies = array("h", [-1, *(each.plies or 0 for each in decisive), -1, -1])
        self.signs.extend(each.outcome.sign for each in long)
        self.plies.extend(range(FIRST_LONG_PLIES, longest + 1))
        self.codes = {value: code for code, value in enumerate(probed)}

    def overflow(self) -> TooLargeError:
        return too_long(self.values[LAST_DISTANCE_CODE].plies)


encoding_for = cache(Encoding)
