"""What a command costs, from its start to its exit.

A child's peak memory starts at its parent's, so the command is started by this file, run as a
small process of its own.
"""

import gc
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

BW = (sys.executable, "-m", "bw")
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cost_of(*command: str, stdin: str = "") -> Cost:
    launch = [sys.executable, "-I", "-S", __file__, *command]
    done = subprocess.run(launch, input=stdin, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ChildProcessError(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


def median_of(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def evict(path: Path) -> None:
    """Drop a file from the system's cache, where it allows that. Nothing may have it mapped."""
    gc.collect()
    if hasattr(os, "posix_fadvise"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _launch(command: list[str]) -> int:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * MAXRSS_BYTES / 1e6)
    return bool(status)


if __name__ == "__main__":
    sys.exit(_launch(sys.argv[1:]))
