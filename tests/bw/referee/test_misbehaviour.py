"""Every program here is a real process."""

import os
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from support import BW, run_bw, wait_until

from bw import Reason, Result, Side
from bw.referee.player import NeverStartedError

THINKS_TO_THE_END = "import select\nwhile not select.select([0], [], [], 0)[0]: pass\n"
# Moves once, so that a short clock never runs while a busy machine is still starting Python.
OPENS = "import os, sys, time\ninput(); print('0 1', flush=True); sys.stdin.readline()\n"


@pytest.mark.parametrize(
    ("source", "reason", "cause"),
    [
        ("print('0 2'); sys.stdin.read()", Reason.TIME, "probably does not flush"),
        (f"{THINKS_TO_THE_END}print('0 2', flush=True)", Reason.TIME, "it is too slow"),
        ("print('0 2', end='', flush=True); sys.stdin.read()", Reason.TIME, "with no newline"),
        ("time.sleep(999)", Reason.TIME, "too slow, is stuck"),
        ("os.close(1); time.sleep(999)", Reason.TIME, "too slow, is stuck"),
        ("print('thinking...'); print('0 2')", Reason.ILLEGAL_MOVE, "belong on standard error"),
        ("print('3 plies'); print('0 2')", Reason.ILLEGAL_MOVE, "belong on standard error"),
        ("print(17); print('0 2')", Reason.ILLEGAL_MOVE, "belong on standard error"),
        ("os.write(1, b'\\xff\\xfe\\n')", Reason.ILLEGAL_MOVE, "not UTF-8"),
        ("print('0 1')", Reason.ILLEGAL_MOVE, "wrote '0 1': that square is taken"),
        ("print('0 26')", Reason.ILLEGAL_MOVE, "off the board"),
        ("sys.exit()", Reason.CRASH, "must answer every line"),
        ("print('0 2', end='')", Reason.CRASH, "with no newline"),
        ("sys.exit(3)", Reason.CRASH, "exited with status 3"),
        ("os.kill(os.getpid(), 9)", Reason.CRASH, "killed by signal 9"),
    ],
)
def test_forfeits_say_what_went_wrong(program, play, source, reason, cause):
    record, forfeit = play(program(OPENS + source), seconds=0.3 if reason is Reason.TIME else 20)
    assert (record.result(), len(record.moves)) == (Result(Side.SECOND, reason), 2)
    assert cause in forfeit.cause


@pytest.mark.parametrize(
    ("flood", "reason"),
    [
        ("1, b'x'", Reason.ILLEGAL_MOVE),
        ("1, b'0 1\\n'", Reason.ILLEGAL_MOVE),
        ("1, b'\\n'", Reason.TIME),
        ("2, b'\\xff\\x1b'", Reason.TIME),
    ],
)
def test_a_flood_takes_little_memory(program, play, flood, reason):
    tracemalloc.start()
    _, forfeit = play(program(OPENS + f"while True: os.write({flood} * 100_000)"), seconds=0.3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert forfeit.reason is reason
    assert peak < 6_000_000  # reading the file to see what it is takes 4 MB
    assert forfeit.stderr.isprintable()


def test_noise_and_windows_habits_are_harmless(program, play):
    source = r"""
        import os, sys
        for line in sys.stdin:
            sys.stderr.write("noise\n" * 100_000)
            square = next(n for n in range(1, 26) if str(n) not in line.split())
            os.write(1, b"\r\n\xef\xbb\xbf0 %d \r\n" % square)
    """
    record, _ = play(program(source))
    assert len(record.moves) >= 7


def test_start_up_has_its_own_allowance(program, play):
    slow = program("import time; time.sleep(0.5)\n" + OPENS)
    assert len(play(slow, seconds=0.2)[0].moves) == 2
    record, forfeit = play(slow, seconds=0.1, startup=0.1)
    assert (record.moves, forfeit.reason) == ([], Reason.TIME)
    assert "did not read the position" in forfeit.cause


def test_the_report_shows_the_end_of_standard_error(program):
    done = run_bw("match", "teeko", "random", program("input(); 1 / 0"), "--games=2")
    assert done.returncode == 0
    assert "forfeited 2 games (crash)" in done.stdout
    assert done.stdout.endswith("  | ZeroDivisionError: division by zero\n")
    assert done.stderr.count("exited with status 1") == 1


@pytest.mark.parametrize(
    ("source", "name", "mode", "cause"),
    [
        ("#!/bin/sh\n", "player", 0o644, r"chmod \+x"),
        ("#!/usr/bin/env python3\r\n", "player.py", 0o755, "CRLF"),
        ("#!/no/such/python\n", "player", 0o755, "interpreter .* does not exist"),
        ("\0\0\0\0", "player", 0o755, "not a program for this machine"),
        ("def broken(:", "player.py", 0o644, "(?s)without reading a position.*SyntaxError"),
        ("", "player.py", 0o644, "exited with status 0 without reading"),
    ],
)
def test_never_starting_is_an_error(program, play, source, name, mode, cause):
    with pytest.raises(NeverStartedError, match=cause):
        play(program(source, name, mode))


def test_never_starting_gives_no_result(python_command):
    done = run_bw("match", "teeko", "random", python_command("missing.py"), "--concurrency=2")
    assert (done.returncode, done.stdout) == (2, "")
    assert "never started" in done.stderr
    assert "can't open file" in done.stderr


# It ignores polite signals and starts children: on Linux, one of them in a session of its own.
BREEDS = """
    import os, signal, subprocess, sys, time
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    children = [
        subprocess.Popen(["sleep", "100"], start_new_session=detached)
        for detached in (False, sys.platform == "linux")
    ]
    input()
    with open(__file__ + ".pids", "a") as file:
        print(os.getpid(), *(child.pid for child in children), file=file)
"""


def pids_of(player):
    path = Path(player + ".pids")
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize(
    ("ending", "reason"),
    [("sys.exit(1)", Reason.CRASH), ("print('?', flush=True); time.sleep(100)", "illegal move")],
)
def test_children_end_with_the_game(program, play, ending, reason):
    player = program(f"{BREEDS}    {ending}")
    assert play(player)[1].reason == reason
    assert len(pids_of(player)) == 3
    wait_until(lambda: not any(map(is_running, pids_of(player))))


@pytest.mark.parametrize(
    ("number", "concurrency"),
    [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGTERM, 2), (signal.SIGKILL, 1)],
)
def test_nothing_outlives_the_referee(program, number, concurrency):
    player = program(f"{BREEDS}    time.sleep(100)")
    command = [*BW, "match", "teeko", player, "random", "--time=99", f"--concurrency={concurrency}"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    ) as referee:
        try:
            wait_until(lambda: len(pids_of(player)) == 3 * concurrency)
        finally:
            os.killpg(referee.pid, number)
        stderr = referee.communicate(timeout=30)[1]
    wait_until(lambda: not any(map(is_running, pids_of(player))))
    if number == signal.SIGINT:
        assert (referee.returncode, stderr.splitlines()[-1]) == (1, b"bw: interrupted")


# Its searches would last for days. Each says when it is due, and may then wait to miss a stop.
SEARCHES_FOR_EVER = """
import os, sys, threading, time
from bw.__main__ import main
from bw.engine import agent
from bw.engine.engine import Engine

agent.THINKING_SHARE = 100_000
analyse, stop = Engine.analyse, Engine.stop
missed = {}

def is_waiting():
    time.sleep(0.01)
    return sys._current_frames()[threading.main_thread().ident].f_code.co_name == "wait"

def announce(*_):
    # An interrupt that lands while jobs are handed out can leave one of Python's own locks held.
    while not (is_waiting() and is_waiting()):
        pass
    os.write(1, b"searching\\n")

def analyse_aloud(engine, *arguments, **options):
    if sys.argv[1] == "under way":
        options["on_depth"] = lambda analysis: analysis.depth == 3 and announce()
    else:
        missed[engine] = threading.Event()
        announce()
        missed[engine].wait()
    return analyse(engine, *arguments, **options)

def stop_aloud(engine):
    stop(engine)
    if engine in missed:
        missed[engine].set()

Engine.analyse, Engine.stop = analyse_aloud, stop_aloud
main(["match", "teeko", "search", "search", "--concurrency=2"])
"""


@pytest.mark.parametrize("moment", ["under way", "just beginning"])
def test_one_interrupt_stops_every_search(moment):
    with subprocess.Popen(
        [sys.executable, "-c", SEARCHES_FOR_EVER, moment],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as referee:
        try:
            assert referee.stdout.readline() == referee.stdout.readline() == b"searching\n"
            referee.send_signal(signal.SIGINT)
            stderr = referee.communicate(timeout=120)[1]
        finally:
            referee.kill()
    assert (referee.returncode, stderr.splitlines()[-1]) == (1, b"bw: interrupted")
