"""The referee in the games on boards of points, and in one whose table is too large to build."""

import csv
from random import Random

import pytest
from one_record import read_record

import bw
from bw.engine.history import History
from bw.engine.novice import single_minded_move
from bw.referee import exam

SMALL = ["tic-tac-toe", "three-mens-morris", "achi", "picaria", "nine-holes", "shisima"]
GAMES = [*SMALL, "pong-hau-ki", "neutreeko", "six-mens-morris"]
QUICK = ["--games", 2, "--time", 0.02, "--ply-cap", 40]


@pytest.fixture
def no_table(tmp_path):
    return ["--tables", tmp_path / "none"]


@pytest.mark.parametrize("game", GAMES)
def test_perfect_gives_nothing_away_and_its_games_can_be_reviewed(game, report_of, tmp_path):
    report = report_of("match", game, "perfect", "novice-3", *QUICK, "--save", tmp_path)
    perfect = report["players"][0]
    assert report["graded"]
    assert perfect["moves"] > 0
    assert perfect["kept"] == perfect["decisions"]
    review = report_of("review", tmp_path / "game-0001.txt")
    assert (review["game"], review["reason"]) == (game, report["results"][0]["reason"])


@pytest.mark.parametrize("game", ["tic-tac-toe", "neutreeko", "six-mens-morris"])
def test_our_engine_passes_the_exam_as_an_outside_program(game, report_of, python_command):
    engine = python_command("-m", "bw", "engine", game, "--time", 0.02)
    report = report_of("exam", game, engine, "--depth", 1, "--positions", 1, "--time", 60)
    assert (report["asked"], report["right"]) == (1, 1)


def test_a_huge_table_is_sampled_little_and_still_fills_the_exam(monkeypatch, tmp_path):
    rules = tmp_path / "flying.toml"
    rules.write_text('base = "six-mens-morris"\npieces = 4\nflying = true')
    bw.build_table(rules, tmp_path)
    tablebase, sizes = bw.open_tablebase(rules, tmp_path), []
    sample = tablebase.sample
    monkeypatch.setattr(exam, "HUGE_TABLE_BYTES", 0)
    monkeypatch.setattr(tablebase, "sample", lambda n, **how: sizes.append(n) or sample(n, **how))
    questions = exam.Exam(tablebase, 3, 2).questions
    assert [question.depth for question in questions] == [1, 1, 2, 2, 3, 3]
    assert sum(sizes) == 60


def test_a_match_with_no_table_goes_on_ungraded(report_of, no_table, tmp_path):
    players = "easy", "random"
    report = report_of("match", "nine-mens-morris", *players, *QUICK, *no_table, "--save", tmp_path)
    first = report["players"][0]
    assert (report["graded"], first["decisions"], first["value_kept"]) == (False, 0, None)
    assert first["phases"]["placement"]["legal_games"] == 2
    assert read_record(tmp_path / "game-0001.txt").notes[:3] == ["opening", "opening", ""]
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_an_ungraded_report_says_so(command, bw_here, no_table):
    status, output, errors = bw_here(
        command, "nine-mens-morris", "easy", "random", *QUICK, *no_table
    )
    assert status == 0
    assert "not graded" in output
    assert "kept" not in output
    assert "bw build nine-mens-morris" in errors


@pytest.mark.parametrize("words", [("match", "perfect", "easy"), ("exam", "easy")])
def test_what_needs_the_table_gives_the_command(words, bw_here, no_table):
    status, output, errors = bw_here(words[0], "nine-mens-morris", *words[1:], *no_table)
    assert (status, output) == (1, "")
    assert "bw build nine-mens-morris" in errors


def test_flawless_play_earns_marks_without_a_win(bw_here, program, tmp_path):
    source = """
        import sys, bw
        table = bw.open_tablebase("pong-hau-ki")
        for line in sys.stdin:
            print(table.best_move(line), flush=True)
    """
    rubric = tmp_path / "rubric.toml"
    rubric.write_text(
        'time = 60\n[exam]\npositions = 0\n[[opponents]]\nplayer = "perfect"\n'
        "points = 40\ngames = 2\nflawless = 50"
    )
    out = tmp_path / "out"
    status, _, errors = bw_here(
        "grade", "pong-hau-ki", program(source), "--out", out, "--rubric", rubric, "--unconfined"
    )
    assert status == 0, errors
    [row] = csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines())
    assert row["vs perfect"] == "20"


@pytest.mark.parametrize(
    ("game", "text", "alertness", "expected"),
    [
        ("nine-mens-morris", "W b2 g7 / a1 d1 / 7 7", 1, {"g1"}),  # it stops a mill
        ("nine-mens-morris", "W a1 a4 a7 / e3 f6 / 6 6", 0, {"d1", "g1", "b4", "c4", "d7", "g7"}),
    ],
)
def test_the_novice_plays_for_mills(game, text, alertness, expected):
    position = bw.Position.parse(game, text)
    move = single_minded_move(History([position]), position.legal_moves(), alertness, Random(0))
    assert str(move) in expected
