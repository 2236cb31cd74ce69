"""What a command costs, from its start to its exit.

A child's peak memory starts at its parent's, so the command is started by this file, run as a
small process of its own.
"""

import gc
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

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


def cold_cost_of(table: Path, *arguments: str, stdin: str = "") -> Cost:
    """Of a `bw` command that must read that table from the disk."""
    evict(table)
    return cost_of(*BW, *arguments, stdin=stdin)


def cost_of_call(function: Callable[..., object], *arguments: str) -> tuple[Cost, Any]:
    """In a process of its own. What it returns must be fit for JSON."""
    code = (
        f"import json, sys; sys.path[0] = {str(Path(__file__).parents[1])!r}\n"
        f"from {function.__module__} import {function.__name__} as function\n"
        "with open(sys.argv[1], 'w') as answer: json.dump(function(*sys.argv[2:]), answer)"
    )
    with NamedTemporaryFile("r") as answer:
        return cost_of(sys.executable, "-c", code, answer.name, *arguments), json.load(answer)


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
