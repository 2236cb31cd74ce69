"""Which positions a sample or a scan is to have, and where a table has them."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_rules import States, count_pieces, results
from bw.batches.batch import Batch
from bw.core.game import Game
from bw.tables.arrays import Values, look_up
from tablegen.errors import InputError
from tablegen.index.sectors import Coverage, Phase, Section, all_sectors
from tablegen.query.census import Selection
from tablegen.query.table import Table
from tablegen.values import MOST_PLIES, NO_OUTCOME, Outcome

Counts = int | range | None
COUNTED = ("in_hand", "mover_pieces", "other_pieces", "plies")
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
    def __init__(self, table: Table, given: Mapping[str, Any]) -> None:
        for name in given.keys() - Filters.__optional_keys__:
            known = ", ".join(Filters.__annotations__)
            raise TypeError(f"there is no filter {name!r}; the filters are {known}")
        self._table = table
        self._outcome = _one_of(given, "outcome", [each.value for each in Outcome])
        self._phase = _one_of(given, "phase", list(get_args(Phase)))
        *self._men, self._plies = [_counts(given, name) for name in COUNTED]
        self._finished, self.mirrors = _flag(given, "finished"), _flag(given, "mirrors")

    def is_covered(self) -> bool:
        """False if the game has boards with the men that are asked for, and the table has none."""

        def has_any(sectors: Coverage) -> bool:
            mine, theirs, mover_hand, other_hand = np.array(list(sectors)).T
            return bool(self._accepts_men(mover_hand + other_hand, mine, theirs).any())

        return has_any(self._table.file.coverage) or not has_any(all_sectors(self._table.rules))

    def select(self) -> list[Selection]:
        """A selection has every mirror image, whatever the filter says."""
        by_code = np.array(self._table.encoding.signs), np.array(self._table.encoding.plies)

        def wanted_in(section: Section) -> NDArray[np.bool_]:
            mine, theirs, mover_hand, other_hand = np.array(section.sectors).T[..., None]
            return self._accepts(mover_hand + other_hand, mine, theirs, *by_code)

        return self._table.census.select(wanted_in)

    def scan(self, game: Game, size: int) -> Iterator[tuple[Batch, Values]]:
        for selection in self.select():
            hands, encoding = selection.section.sectors[0].hands, self._table.encoding
            for movers, others, outcome, plies in selection.scan(encoding, self.mirrors, size):
                states = States.with_hands(movers, others, hands)
                rows = self.unfinished_rows(states)
                if len(outcome := outcome[rows]):
                    yield Batch.trusting(game, states.take(rows)), Values(outcome, plies[rows])

    def unfinished_rows(self, states: States) -> slice | NDArray[np.bool_]:
        """Those to keep. A block that draws has the byte of any draw, so a selection has it."""
        if self._finished or self._table.rules.blocked != "draws":
            return slice(None)
        return np.equal(results(self._table.rules, states), NO_OUTCOME)

    def sift(self, states: States) -> States:
        """Those that match, which it probes to find out. It ignores `mirrors`."""
        men = count_pieces(states.movers), count_pieces(states.others)
        states = states.take(self._accepts(states.in_hand, *men, *look_up(self._table, states)))
        return states.take(self.unfinished_rows(states))

    def _accepts(self, *columns: ArrayLike) -> NDArray[np.bool_]:
        """Takes numbers or arrays, with values as `probe_many` has them."""
        in_hand, mine, theirs, outcome, plies = np.broadcast_arrays(*columns)
        accepted: NDArray[np.bool_] = (outcome >= -1) & self._accepts_men(in_hand, mine, theirs)
        if self._plies is not None:
            accepted &= self._plies[plies]
        if self._outcome:
            accepted &= outcome == Outcome(self._outcome).sign
        if not self._finished:
            accepted &= (plies != 0) & (mine + theirs < self._table.rules.squares)
        return accepted

    def _accepts_men(self, in_hand: NDArray[Any], *on_board: NDArray[Any]) -> NDArray[np.bool_]:
        accepted = np.ones(in_hand.shape, np.bool_)
        for column, counts in zip((in_hand, *on_board), self._men, strict=True):
            if counts is not None:
                accepted &= counts[column]
        if self._phase:
            accepted &= (in_hand > 0) == (self._phase == "placement")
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
    if counts is None:
        return None
    return np.array([*map(counts.__contains__, range(MOST_PLIES + 1)), False])


def _flag(given: Mapping[str, Any], name: str) -> bool:
    if (flag := given.get(name, True)) not in (True, False):
        raise InputError(f"{name} is True or False, not {flag!r}")
    return bool(flag)
