import resource
from pathlib import Path
from random import Random

import pytest
from support import run_bw

import bw
from bw.cli.playing.saving import Saver
from bw.engine.opponents import random_move
from bw.records.record import GameRecord
from bw.records.record_file import format_record


def go_on(record, random):
    """By a move that does not end the game, or cost a man."""
    while True:
        record.push(move := random_move(record.position, random), "é" * random.randrange(3))
        if not record.result() and (move.captured is None or len(record.moves) < 30):
            return
        record.pop()


@pytest.fixture
def record():
    return GameRecord(bw.Position.start("teeko"), ply_cap=10_000)


def test_neither_the_log_nor_save_replaces_a_program(tmp_path):
    (tmp_path / "mine.py").write_text("print('mine')\n")
    logged = run_bw("play", "teeko", "--log", "mine.py", stdin="7\n", cwd=tmp_path)
    assert (logged.returncode, logged.stdout) == (2, "")
    saved = run_bw("play", "teeko", stdin="save mine.py\n7\n", cwd=tmp_path)
    assert "Black plays 0 7" in saved.stdout
    assert all("mine.py is not a game record" in each.stderr for each in (logged, saved))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["print('mine')\n"]


@pytest.mark.parametrize("name", ["teeko", "black-white", "nine-mens-morris"])
def test_the_log_is_whole_after_every_change(tmp_path, name):
    record, random, saver = GameRecord(bw.Position.start(name)), Random(3), Saver(tmp_path / "log")
    for step in range(1, 61):
        if step % 7 == 0:
            record.pop()
        if step % 25 == 0:
            record.ply_cap += 1
        go_on(record, random)
        if step == 60:
            record.forfeit(bw.Side.FIRST, bw.Reason.RESIGNATION)
        saver.update_log(record)
        assert [path.read_text() for path in tmp_path.iterdir()] == [format_record(record)]


def test_a_late_move_costs_the_log_no_more_than_an_early_one(tmp_path, record, monkeypatch):
    def bytes_moved():
        counts = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
        return int(counts["rchar"]) + int(counts["wchar"])

    spelt, spell = [], bw.Position.__str__
    monkeypatch.setattr(bw.Position, "__str__", lambda each: spelt.append(each) or spell(each))
    random, saver, costs = Random(1), Saver(tmp_path / "log"), []
    for _ in range(3):
        before = len(spelt), bytes_moved()
        for _ in range(100):
            go_on(record, random)
            saver.update_log(record)
        costs.append((len(spelt) - before[0], bytes_moved() - before[1]))
    assert costs[2][0] == costs[1][0]
    assert costs[2][1] < 1.1 * costs[1][1]


def test_a_log_that_somebody_has_changed_is_not_added_to(tmp_path, record):
    log, random = tmp_path / "log", Random(1)
    saver = Saver(log)
    saver.update_log(record)
    log.write_text(annotated := f"{log.read_text()}# my plan\n")
    go_on(record, random)
    saver.update_log(record)
    assert log.read_text() == format_record(record)
    assert (tmp_path / "log.1.bak").read_text() == annotated
    log.write_text("my notes")
    go_on(record, random)
    saver.update_log(record)
    assert (log.read_text(), saver.log_is_behind) == ("my notes", True)


def test_a_move_that_only_half_fits_leaves_the_log_as_it_was(tmp_path, record):
    log, limits = tmp_path / "log", resource.getrlimit(resource.RLIMIT_FSIZE)
    saver = Saver(log)
    saver.update_log(record)
    before = log.read_text()
    go_on(record, Random(1))
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 5, limits[1]))
    try:
        with pytest.raises(bw.Error, match="cannot write"):
            saver.save(record, log)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert log.read_text() == before
    saver.update_log(record)
    assert [path.read_text() for path in tmp_path.iterdir()] == [format_record(record)]
