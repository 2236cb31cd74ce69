"""Which positions a sample or a scan is to have."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from tablegen.board.rules import Rules
from tablegen.errors import InputError
from tablegen.index.sectors import Phase
from tablegen.values import Outcome

Counts = int | range | None
MOST = 256  # no distance or count in a table reaches this
OUTCOMES = {outcome.sign: outcome.value for outcome in Outcome}


class Filters(TypedDict, total=False):
    """The keywords of `sample`, `sample_masks` and `scan`."""

    outcome: Outcome | str | None
    plies: Counts
    phase: Phase | None
    mover_pieces: Counts
    other_pieces: Counts
    in_hand: Counts
    finished: bool
    mirrors: bool


class Filter:
    def __init__(self, rules: Rules, given: Mapping[str, Any]) -> None:
        for name in given.keys() - Filters.__optional_keys__:
            known = ", ".join(Filters.__annotations__)
            raise TypeError(f"there is no filter {name!r}; the filters are {known}")
        self._fills_board = rules.fills_board
        self._outcome = _one_of(given, "outcome", [each.value for each in Outcome])
        self._phase = _one_of(given, "phase", list(get_args(Phase)))
        self._counts = [
            _counts(given, name) for name in ("in_hand", "mover_pieces", "other_pieces", "plies")
        ]
        self._finished, self.mirrors = _flag(given, "finished"), _flag(given, "mirrors")
        hands = self._counts[0]
        self.needs_placement = self._phase == "placement" or (
            hands is not None and hands.argmax() > 0
        )

    def accepts(
        self, in_hand: Any, mine: Any, theirs: Any, outcome: Any, plies: Any
    ) -> NDArray[np.bool_]:
        """Takes numbers or arrays, with values as `probe_many` has them. It ignores `mirrors`."""
        in_hand, mine, theirs, outcome, plies = np.broadcast_arrays(
            in_hand, mine, theirs, outcome, plies
        )
        accepted: NDArray[np.bool_] = outcome >= -1
        for column, counts in zip((in_hand, mine, theirs, plies), self._counts, strict=True):
            if counts is not None:
                accepted &= counts[column]
        if self._outcome:
            accepted &= outcome == Outcome(self._outcome).sign
        if self._phase:
            accepted &= (in_hand > 0) == (self._phase == "placement")
        if not self._finished:
            accepted &= (plies != 0) & ((in_hand > 0) | (not self._fills_board))
        return accepted


def _one_of(given: Mapping[str, Any], name: str, choices: list[str]) -> str | None:
    chosen = given.get(name)
    if chosen is None or (isinstance(chosen, str) and chosen in choices):
        return chosen
    listed = ", ".join(map(repr, choices[:-1]))
    raise InputError(f"{name} is {listed} or {choices[-1]!r}, not {chosen!r}")


def _counts(given: Mapping[str, Any], name: str) -> NDArray[np.bool_] | None:
    """Whether each number is wanted. The last flag is for -1, the plies of a draw."""
    counts = given.get(name)
    if isinstance(counts, Integral):
        counts = range(int(counts), int(counts) + 1)
    if not isinstance(counts, range | None):
        raise InputError(f"{name} is a whole number or a range, not {counts!r}")
    return None if counts is None else np.array([*map(counts.__contains__, range(MOST)), False])


def _flag(given: Mapping[str, Any], name: str) -> bool:
    if (flag := given.get(name, True)) not in (True, False):
        raise InputError(f"{name} is True or False, not {flag!r}")
    return bool(flag)
