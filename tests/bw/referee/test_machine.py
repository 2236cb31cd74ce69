"""The referee on a machine that is busy, short of something, or oddly set up."""

import json
import os
import resource
import signal
import subprocess
import sys
import threading

import pytest
from support import ROOT, run_bw

import bw
from bw import Reason
from bw.records.record import GameRecord
from bw.referee.lineup import find_player
from bw.referee.match import play_out, seats_for
from bw.referee.player import Clock
from bw.referee.programs.family import Family
from bw.referee.schedule import running

WORKS = "import time; t = time.process_time() + {}; all(iter(lambda: time.process_time() < t, 0))"


def first_move(path, clock):
    game, seats = bw.load_game("teeko"), seats_for(0, clock)
    record = GameRecord(bw.Position.start(game), ply_cap=1)
    players = [find_player(name, game, None) for name in (path, "random")]
    return play_out(record, players, seats), seats[0].times


def test_a_busy_machine_is_named_and_need_not_count(program, student, monkeypatch):
    # To the referee, a sleeper that is said to want a core is a program waiting for one.
    monkeypatch.setattr(Family, "wants_a_core", lambda _: True)
    path = program(student(start=f"{WORKS.format(0.05)}; time.sleep(0.45)"))
    forfeit, _ = first_move(path, Clock(0.2))
    assert forfeit.reason is Reason.TIME
    assert "the machine was busy" in forfeit.cause
    forfeit, [time] = first_move(path, Clock(0.2, on_cpu=True))
    assert forfeit is None
    assert 0.03 <= time.cpu < 0.2 < time.wall


@pytest.mark.parametrize("start", [WORKS.format(999), "import time; time.sleep(999)"])
def test_the_cpu_clock_still_stops_the_slow_and_the_stuck(program, student, start):
    forfeit, _ = first_move(program(student(start=start)), Clock(0.1, on_cpu=True))
    assert "too slow or is stuck" in forfeit.cause


def test_the_referee_says_when_it_gave_up(program, student, monkeypatch):
    monkeypatch.setattr(Family, "wants_a_core", lambda _: True)
    monkeypatch.setattr("bw.referee.programs.stopwatch.STALL_SECONDS", 999)
    monkeypatch.setattr("bw.referee.programs.stopwatch.PATIENCE", 2)
    monkeypatch.setattr("bw.referee.programs.stopwatch.LEAST_PATIENCE_SECONDS", 0)
    forfeit, _ = first_move(program(student(start="import time; time.sleep(999)")), Clock(0.2))
    assert forfeit.reason is Reason.TIME
    assert "the referee gave up" in forfeit.cause


def test_the_time_of_a_child_counts(program):
    source = f"#!/bin/sh\nread line; '{sys.executable}' -Sc '{WORKS.format(0.1)}'; echo 0 1; cat"
    _, [time] = first_move(program(source, "player", 0o755), Clock(20))
    assert time.cpu >= 0.07


def test_a_second_line_is_not_the_next_move(program, play):
    record, forfeit = play(program("input(); print('0 1\\n0 5', flush=True); input()"))
    assert (len(record.moves), forfeit.reason, forfeit.answer) == (2, Reason.ILLEGAL_MOVE, "0 5")
    assert "not asked for" in forfeit.cause


def test_nor_is_one_that_comes_later(program, play):
    source = "import time; input(); print('0 1', flush=True); time.sleep(0.1); print('0 5')"
    assert "not asked for" in play(program(source))[1].cause


def test_few_open_files_and_an_ignored_sigchld(program):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (70, 70))
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    player = program("#!/bin/sh\nread line; exit 3", "player", 0o755)
    options = ("--games=8", "--concurrency=24", "--json")
    done = run_bw("match", "teeko", player, player, *options, preexec_fn=limit)
    [forfeit] = json.loads(done.stdout)["players"][0]["forfeits"]
    assert (forfeit["count"], forfeit["cause"], forfeit["stderr"]) == (
        4,
        "exited with status 3",
        "",
    )
    assert "playing 2 at once, not 24" in done.stderr


@pytest.mark.parametrize("allowed", [0, 1, 3])
def test_it_makes_do_with_the_threads_that_start(monkeypatch, allowed):
    started, start = [], threading.Thread.start

    def start_some(thread):
        if sum(each.is_alive() for each in started) == allowed:
            raise RuntimeError("can't start new thread")
        start(thread)
        started.append(thread)

    monkeypatch.setattr(threading.Thread, "start", start_some)
    with running(lambda n: (n, threading.current_thread()), range(200), 4, Clock()) as outcomes:
        numbers, threads = zip(*outcomes, strict=True)
    assert numbers == tuple(range(200))
    assert (threading.current_thread() in threads) == (allowed < 2)


def test_a_full_disk_does_not_stop_a_match(tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    options = ("--games=2", "--save", tmp_path)
    done = run_bw("match", "teeko", "perfect", "random", *options, preexec_fn=fill)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Endings: shape 2" in done.stdout
    assert "2 games not saved: game-0001.txt, game-0002.txt" in done.stderr


def test_nor_does_it_spoil_the_course_log(tmp_path):
    earlier = "B 0 0 0 0 0 0 0 0\n"
    (tmp_path / "teeko.log").write_text(earlier)
    done = subprocess.run(
        [sys.executable, ROOT / "scripts" / "teeko-engine.py", "easy", "random"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert (done.returncode, (tmp_path / "teeko.log").read_text()) == (1, earlier)
    assert "Result: " in done.stdout
    assert "cannot write teeko.log" in done.stderr


def test_escape_sequences_do_not_reach_the_terminal(program, student, bw_here):
    answer = "return type('Loud', (), {'__repr__': lambda _: '\\x1b[2J'})()"
    path = program(student(ending=answer), "\x1b[31m.py")
    _, output, errors = bw_here("match", "teeko", path, "random", "--games=1", "--opening-plies=0")
    assert "\x1b" not in output + errors
    assert r"\x1b[31m.py returned \x1b[2J" in errors
