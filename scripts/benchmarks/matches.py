"""Times the whole `bw match` command, start-up and grading included."""

import subprocess
import sys
import time

import bw

GAMES = 1000


def measure() -> dict[str, float]:
    figures = {}
    for game in ("black-white", "teeko"):
        bw.build_table(game)
        match = ["match", game, "perfect", "random", f"--games={GAMES}"]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "bw", *match], check=True, capture_output=True)
        label = f"{game}: {GAMES:,} games of perfect against random (s)"
        figures[label] = time.perf_counter() - started
    return figures
