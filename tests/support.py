"""Helpers that several test files share."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
BW = [sys.executable, "-m", "bw"]


def run_bw(*arguments, stdin="", env=None, timeout=1200, **options):
    """Run the real command. Whatever else happens, no traceback may reach the user."""
    done = subprocess.run(
        [*BW, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=timeout,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert not any(line.startswith("Traceback") for line in done.stderr.splitlines()), done.stderr
    return done


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def reference(name):
    with (ROOT / "tests" / "reference" / f"{name}.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))
