"""Tells how far a build has come, and how long the rest should take."""

import time
from collections.abc import Callable, Iterable

from tablegen.board.rules import Rules
from tablegen.index.graph import Group
from tablegen.index.sectors import Coverage, Sector
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import format_duration, read_back_effort, sector_effort


class Pace:
    """Effort is in seconds of one core, as the estimate has them."""

    def __init__(
        self, rules: Rules, coverage: Coverage, to_do: list[Group], threads: int, report: Reporter
    ) -> None:
        self._rules, self._threads, self._report = rules, threads, report
        self._started = time.monotonic()
        self._sectors, self._done = len(coverage), len(coverage) - sum(map(len, to_do))
        at_the_end = read_back_effort(rules, coverage)
        self._whole = self._effort(coverage) + at_the_end
        self._left = self._to_do = sum(map(self._effort, to_do)) + at_the_end

    def begin(self, group: Group) -> Callable[[float, str], None]:
        """Gives the reporter for the kernel that solves this group."""
        # Until enough has been done to measure, the estimate's own speed stands in.
        spent, prior = time.monotonic() - self._started, self._to_do / 20
        seconds = self._left * (spent + prior / self._threads) / (self._to_do - self._left + prior)
        overall = f"sector {self._done + 1} of {self._sectors}, {format_duration(seconds)} left"
        stage, left, effort = group[0].phase, self._left, self._effort(group)
        self._left, self._done = left - effort, self._done + len(group)
        return lambda share, detail: self._report(
            Progress(stage, max(1 - (left - share * effort) / self._whole, 0), detail or overall)
        )

    def _effort(self, sectors: Iterable[Sector]) -> float:
        return sum(sector_effort(self._rules, sector) for sector in sectors)
