"""Tells how far a build has come, and how long the rest should take."""

import time
from collections.abc import Callable

from tablegen.index.graph import Group
from tablegen.index.sectors import Coverage
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import format_duration, section_effort
from tablegen.solver.workshop import Workshop


class Pace:
    """Effort is in seconds of one core, as the estimate has them."""

    def __init__(
        self, workshop: Workshop, coverage: Coverage, to_do: list[Group], report: Reporter
    ) -> None:
        self._rules, self._index = workshop.rules, workshop.index
        self._report = report
        self._started = time.monotonic()
        self._sectors, self._done = len(coverage), len(coverage) - sum(map(len, to_do))
        self._whole = self._effort(tuple(coverage))
        self._left = self._to_do = sum(map(self._effort, to_do))

    def begin(self, group: Group, threads: int) -> Callable[[float, str], None]:
        """Gives the reporter for the kernel that solves this group."""
        # Until enough has been done to measure, the estimate's own speed stands in.
        spent, prior = time.monotonic() - self._started, self._to_do / 20
        seconds = self._left * (spent + prior / threads) / (self._to_do - self._left + prior)
        overall = f"sector {self._done + 1} of {self._sectors}, {format_duration(seconds)} left"
        stage, left, effort = group[0].phase, self._left, self._effort(group)
        self._left, self._done = left - effort, self._done + len(group)
        return lambda share, detail: self._report(
            Progress(stage, max(1 - (left - share * effort) / self._whole, 0), detail or overall)
        )

    def _effort(self, sectors: Group) -> float:
        index = self._index
        return sum(
            section_effort(self._rules, index.sections[number], len(index.span(number)))
            for number in set(map(index.number_of, sectors))
        )
