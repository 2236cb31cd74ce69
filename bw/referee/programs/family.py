"""What the system tells of a program and its descendants: their CPU time, and who is awake."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

PROC = Path("/proc")
# Some systems list a program's children only by a slow census of every process. So the gap between
# censuses doubles. It starts short, since a program may be only a wrapper that starts the real one.
FEWEST_SECONDS_BETWEEN_CENSUSES, MOST_SECONDS_BETWEEN_CENSUSES = 0.01, 0.25


class Family:
    """A program and its descendants."""

    def __init__(self) -> None:
        self._members: list[psutil.Process] = []
        self._lists_children = False
        self._next_census = time.monotonic()
        self._census_gap = FEWEST_SECONDS_BETWEEN_CENSUSES
        self._cpu = 0.0

    def found(self, pid: int) -> None:
        with suppress(psutil.Error, OSError):
            self._members = [psutil.Process(pid)]
            self._lists_children = (PROC / f"{pid}/task/{pid}/children").exists()

    def look_for_children(self) -> None:
        if self._lists_children:
            self._follow_lists_of_children()
        elif self._members and time.monotonic() >= self._next_census:
            self._next_census = time.monotonic() + self._census_gap
            self._census_gap = min(2 * self._census_gap, MOST_SECONDS_BETWEEN_CENSUSES)
            with suppress(psutil.Error):
                self._members[1:] = self._members[0].children(recursive=True)

    def _follow_lists_of_children(self) -> None:
        """Linux lists each thread's children, which is cheap enough to read every time."""
        known = {member.pid: member for member in self._members}
        members = self._members[:1]
        for parent in members:  # the list grows as it is read
            for pid in map(int, b" ".join(_of_each_thread(parent.pid, "children")).split()):
                with suppress(psutil.Error):
                    members.append(known.get(pid) or psutil.Process(pid))
        self._members = members

    def cpu_seconds(self) -> float:
        total = 0.0
        for member in self._members:
            with suppress(psutil.Error):
                used = member.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
        self._cpu = max(self._cpu, total)  # a process that has gone takes its time with it
        return self._cpu

    def wants_a_core(self) -> bool:
        """Whether any thread is running, is in the queue to run, or is held back by a CPU quota."""
        return any(map(_is_runnable, self._members))


def _is_runnable(process: psutil.Process) -> bool:
    # On Linux the state of a process is that of its main thread, which may only wait for others.
    if stats := _of_each_thread(process.pid, "stat"):
        # The state follows the thread's name, which is in brackets and may hold anything.
        return any(stat.rpartition(b") ")[2].startswith(b"R") for stat in stats)
    try:
        return process.status() == psutil.STATUS_RUNNING
    except psutil.Error:
        return False


def _of_each_thread(pid: int, name: str) -> list[bytes]:
    """That file of each of the process's threads. There are none except on Linux."""
    contents = []
    with suppress(OSError):
        threads = f"{PROC}/{pid}/task"
        for thread in os.listdir(threads):  # noqa: PTH208 (this runs twice for every move)
            # It may have just ended.
            with suppress(OSError), open(f"{threads}/{thread}/{name}", "rb", 0) as file:  # noqa: PTH123
                contents.append(file.read())
    return contents
