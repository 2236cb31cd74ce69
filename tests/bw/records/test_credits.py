from one_record import parse_record
from support import run_bw

import bw
from bw.records.record import GameRecord
from bw.records.record_file import format_record


def players_in(text):
    return [line for line in text.splitlines() if line.startswith(("first:", "second:"))]


def test_earlier_moves_stay_with_whoever_made_them(tmp_path):
    log = tmp_path / "game.txt"
    run_bw("play", "teeko", "--level", "easy", "--log", log, stdin="1\n")
    run_bw("play", "--load", log, "--log", log, "--as", "red", stdin="level novice\n")
    assert players_in(log.read_text()) == [
        "first: human, then computer (easy) from ply 3, then computer (novice) from ply 4",
        "second: computer (easy), then human from ply 4",
    ]
    shown = run_bw("play", "--load", log).stderr
    assert "Black (B): computer (novice). Red (R): human." in shown


def test_credit_is_read_back_and_taken_back_with_its_move():
    record = GameRecord(bw.Position.start("teeko"), ("Ann", "Bo"))
    for number, text in enumerate(["1", "2", "3", "4", "9"]):
        record.names = ("Ann", "Bo") if number < 2 else ("Bo", "Cy")
        record.push(record.position.parse_move(text))
    text = format_record(record)
    assert players_in(text) == ["first: Ann, then Bo from ply 3", "second: Bo, then Cy from ply 4"]
    again = parse_record(text)
    assert (again.names, again.spells, format_record(again)) == (record.names, record.spells, text)
    for _ in range(3):
        again.pop()
    again.names = "Ann", "Bo"
    assert players_in(format_record(again)) == ["first: Ann", "second: Bo"]


def test_a_finished_game_keeps_its_players(tmp_path):
    record = GameRecord(bw.Position.parse("teeko", "B 7 8 12 0 1 2 3 0"), ("Ann", "Bo"))
    record.push(record.position.parse_move("13"))
    (tmp_path / "old").write_text(format_record(record))
    run_bw("play", "--load", tmp_path / "old", "--log", tmp_path / "new")
    assert players_in((tmp_path / "new").read_text()) == ["first: Ann", "second: Bo"]
