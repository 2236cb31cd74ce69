import json

import pytest
from game_oracle import grade_alone
from one_record import parse_record
from support import ROOT, reference, run_bw

import bw
from bw import Outcome, Position, Side, Value
from bw.records.review import Review

STORED = ROOT / "tests" / "fixtures" / "record-format-1.txt"


def test_grades_agree_with_the_reference_values(teeko):
    for row in reference("positions-teeko")[::10]:
        position = Position.parse("teeko", row["position"])
        for move in position.legal_moves():
            grade = grade_alone(teeko, position, move)
            assert grade.before.outcome == row["outcome"]
            assert (grade.after == grade.before) == (str(move) in row["best_moves"].split(","))
            assert grade.could_err or not grade.is_mistake


def test_a_slower_win_is_not_a_mistake(teeko):
    position = Position.parse("teeko", "R 7 20 24 0 8 9 0 0")
    grade = grade_alone(teeko, position, position.parse_move("13"))
    assert (grade.before, grade.after) == (Value(Outcome.WIN, 5), Value(Outcome.WIN, 7))
    assert not grade.is_mistake


def test_a_picked_drop_is_graded_for_its_picker():
    bw.build_table("teeko-alternate")
    position = Position.parse("teeko-alternate", "B 1 2 3 0 11 19 25 0")
    with bw.open_tablebase("teeko-alternate") as tablebase:
        grade = grade_alone(tablebase, position, position.parse_move("4"))
    assert (grade.side, grade.after, grade.is_mistake) == (
        Side.SECOND,
        Value(Outcome.LOSS, 1),
        True,
    )


def test_review_names_the_deciding_move():
    text = run_bw("review", "teeko", STORED).stdout
    assert "Deciding move: ply 14" in text
    assert "Red's 13 18 turned a draw into a loss in 2" in text
    report = json.loads(run_bw("review", "teeko", STORED, "--json").stdout)
    assert (report["winner"], report["reason"], report["deciding_ply"]) == ("Black", "shape", 14)
    assert report["moves"][3] == {
        "ply": 4,
        "side": "Red",
        "position": "R 7 24 0 0 8 0 0 0",
        "move": "0 9",
        "before": {"outcome": "win", "plies": 11},
        "after": {"outcome": "draw", "plies": None},
        "mistake": True,
        "best_moves": ["0 13"],
    }


@pytest.mark.parametrize("text", ["0 13\n", "B 0 0 0 0 0 0 0 0\n"])
def test_review_of_a_flawless_fragment(tmp_path, text):
    (tmp_path / "game").write_text(text)
    done = run_bw("review", "teeko", tmp_path / "game")
    assert done.stdout.endswith("Result: unfinished.\nNo move changed the outcome.\n")


def test_an_illegal_record_is_refused_with_its_line(tmp_path):
    (tmp_path / "game").write_text("0 7\n0 8\n0 7\n")
    done = run_bw("review", "teeko", tmp_path / "game")
    assert (done.returncode, done.stdout) == (2, "")
    assert "line 3: that square is taken" in done.stderr


BLUNDER = "1, 13, 5"  # Black's second drop loses
SHUFFLE = "start: R 3 8 13 24 2 4 5 10\n" + "10 9, 24 25, 9 10, 25 24\n" * 2


@pytest.mark.parametrize(
    ("moves", "loser", "ply", "headline"),
    [
        (BLUNDER, Side.FIRST, 3, "Black's 0 5 turned a draw into a loss in 8."),
        (BLUNDER, Side.SECOND, None, "it ended by time while Red had a win in 7."),
        ("1, 13", Side.FIRST, None, "it ended by time while the position was a draw."),
        (BLUNDER + ", 25", Side.FIRST, None, "No move decided the game: it ended by time while"),
        (BLUNDER, None, None, "not decided yet; its value has changed 1 time."),
        (SHUFFLE, None, None, "At ply 8, Black's 25 24 turned a win in 3 into a draw."),
    ],
)
def test_only_the_losers_mistake_decides_a_game(teeko, moves, loser, ply, headline):
    record = parse_record(moves, teeko.game)
    if loser is not None:
        record.forfeit(loser, bw.Reason.TIME)
    review = Review(teeko, record)
    assert review.fields()["deciding_ply"] == ply
    assert headline in review.lines()[-1]


def test_an_ending_comes_in_parts(teeko):
    record = parse_record(BLUNDER, teeko.game)
    assert record.ending() is None
    record.forfeit(Side.FIRST, bw.Reason.RESIGNATION)
    assert record.ending() == ("Red wins", "Black resigns")
    assert parse_record(SHUFFLE, teeko.game).ending().headline == "Draw"


def test_review_finds_the_game_from_the_file():
    assert run_bw("review", STORED).stdout == run_bw("review", "teeko", STORED).stdout != ""
    assert "Missing argument 'FILE'" in run_bw("review", "teeko").stderr
