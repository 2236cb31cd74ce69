"""Tells a slow program from a busy machine, by the CPU time that the program has had."""

import time

from bw.referee.player import MoveTime
from bw.referee.programs.family import Family

IDLE_ALLOWANCE = 2  # times the limit: on the CPU clock, a program asleep for longer is stuck
# macOS calls every process running, so one that is given next to no CPU time for this long is taken
# to be asleep. A CPU quota holds a process back for a period, which is at most a second.
STALL_SECONDS, LEAST_PROGRESS_SECONDS = 3.0, 0.005
# However busy the machine, a wait ends at this many times the limit, or at these seconds if later.
PATIENCE, LEAST_PATIENCE_SECONDS = 20, 30.0


class Stopwatch:
    """Splits one wait into time on a CPU, time asleep, and the rest: time in the queue for one."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._started = self._sampled = time.monotonic()
        family.look_for_children()  # first, so that a new child's earlier CPU time is left out
        self._cpu_before = family.cpu_seconds()
        self._cpu = self._idle = 0.0
        self._last_progress = MoveTime(0, 0)
        self._doubtful = 0.0  # time since then in which the system said that it wanted a core

    def read(self) -> MoveTime:
        self._family.look_for_children()
        cpu = self._family.cpu_seconds() - self._cpu_before
        return MoveTime(time.monotonic() - self._started, round(cpu, 3))

    def sample(self) -> None:
        reading, now = self.read(), time.monotonic()
        off_cpu = max(now - self._sampled - (reading.cpu - self._cpu), 0)
        self._cpu, self._sampled = reading.cpu, now
        if self._family.wants_a_core():
            self._doubtful += off_cpu
        else:
            self._idle += off_cpu
        if reading.cpu - self._last_progress.cpu >= LEAST_PROGRESS_SECONDS:
            self._last_progress, self._doubtful = reading, 0.0
        elif reading.wall - self._last_progress.wall >= STALL_SECONDS:
            self._idle, self._doubtful = self._idle + self._doubtful, 0.0

    def is_at_work(self) -> bool:
        return self.read().cpu > 0 and self._family.wants_a_core()

    def has_used(self, seconds: float, on_cpu: bool) -> bool:
        """Whether to stop waiting. This always comes true, whatever the system says."""
        return self._has_had(seconds, on_cpu) or self.is_starved(seconds, on_cpu)

    def is_starved(self, seconds: float, on_cpu: bool) -> bool:
        """Whether the longest wait is over though the program has not had its time."""
        is_over = self._sampled - self._started >= max(PATIENCE * seconds, LEAST_PATIENCE_SECONDS)
        return is_over and not self._has_had(seconds, on_cpu)

    def _has_had(self, seconds: float, on_cpu: bool) -> bool:
        if on_cpu:
            return self._cpu >= seconds or self._idle >= IDLE_ALLOWANCE * seconds
        # The samples are coarse, so the machine is blamed only where it cost a clear share.
        return self._cpu + self._idle >= 0.9 * seconds
