import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from support import BW

import bw
from bw.classroom.marks import mark_parts
from bw.classroom.measures import Measures
from bw.classroom.results.spreadsheet import as_text
from bw.classroom.rubric import read_rubric

RUBRIC = """
ply-cap = 12
[exam]
depth = 1
positions = 1
[[opponents]]
player = "random"
games = 2
points = 40
draws = 50
"""


def test_a_class_is_marked_part_by_part(grade, student, tmp_path):
    rows = grade(
        {
            "=<b>é.py": student(),
            "lists.py": student(ending="return [list(point) for point in move]"),
            "quits.py": student(ending="assert len(mine) < 4, '<script>'; return move"),
            "syntax.py": student(ending="return return"),
            "two/x.py": student(before="# x"),
            "two/y.py": student(before="# y"),
        },
        rubric=RUBRIC,
    )
    columns = ["score", "placement", "movement", "interface", "time", "vs random"]
    assert {name: [row[key] for key in columns] for name, row in rows.items()} == {
        "'=<b>é": ["80", "20", "20", "10", "10", "20"],
        "lists": ["75", "20", "20", "5", "10", "20"],
        "quits": ["40", "20", "0", "10", "10", "0"],
        "syntax": ["0"] * 6,
        "two": [""] * 6,
    }
    assert rows["two"]["problem"] == "Not graded. It has more than one program: x.py, y.py."
    assert "/ 100" not in (tmp_path / "out" / "students" / "two.html").read_text()
    assert rows["lists"]["file"] == "lists.py"
    assert "SyntaxError" in rows["syntax"]["problem"]
    assert (tmp_path / "out" / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfname,score,")

    page = (tmp_path / "out" / "students" / "quits.html").read_text()
    assert all(each in page for each in ("40 / 100", "1. Crashes", "<svg", "state = [["))
    assert "File &quot;quits.py&quot;" in page
    assert not re.search("<script|src=|href=|url\\(", page)
    ranking = (tmp_path / "out" / "class.html").read_text()
    assert re.findall('<a href=".*?">(.*?)</a>', ranking) == [
        "two",
        "=&lt;b&gt;é",
        "lists",
        "quits",
        "syntax",
    ]
    assert "<td>Falls short against random</td><td>3</td><td>75.0%</td>" in ranking


@pytest.mark.parametrize(("full_marks", "points"), [(50, "40"), (51, "0")])
def test_a_part_can_be_pass_or_fail(grade, student, full_marks, points):
    source = student(ending="return [list(point) for point in move]")
    rubric = f"{grade.rubric}full-marks = {full_marks}\npass-fail = true"
    row = grade({"a.py": source}, keys='points.pass-fail = ["interface", "time"]', rubric=rubric)[
        "a"
    ]
    assert (row["vs random"], row["interface"], row["time"]) == (points, "0", "10")


def test_a_page_shows_what_refutes_a_move(grade, student, tmp_path):
    grade({"a.py": student()}, rubric=grade.rubric.replace("random", "perfect"))
    page = (tmp_path / "out" / "students" / "a.html").read_text()
    assert page.count("It played") == page.count("Then: ") > 0
    assert re.search(r"Then: (Black|Red) \[\(\d, \d\)", page)


def test_gradescope(grade, student, tmp_path):
    grade(
        {"aid.py": "", "game.py": student(before="import aid", ending="return move[:1]")},
        "--gradescope",
    )
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results.keys() == {"score", "output", "output_format", "tests"}
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 40
    assert sum(test["max_score"] for test in results["tests"]) == 100
    assert "1. Gives illegal moves" in results["output"]
    assert "state = [[" in results["output"]


def test_gradescope_has_results_however_the_grading_ends(grade, student, lay_out):
    def results():
        return json.loads(Path("out/results.json").read_text())

    lay_out({"game.py": student(start="__import__('time').sleep(999)")})
    arguments = "grade", "teeko", "class", "--gradescope", "--out=out"
    with subprocess.Popen(
        [*BW, *arguments], env=os.environ | {"TMPDIR": str(Path.cwd())}
    ) as grading:
        while not Path("out/measures").exists() and grading.poll() is None:
            time.sleep(0.05)
        grading.kill()
    assert results()["score"] == 0
    assert "stopped before it had finished" in results()["output"]
    grade({}, "--gradescope", keys="tmie = 1", status=2)
    assert "The grading failed: rubric.toml: unknown key 'tmie'" in results()["output"]
    grade({"player.py": student()}, "--gradescope")
    assert "more than one program: game.py, player.py.\nThis is not a grade" in results()["output"]


def test_a_broken_opponent_is_nobodys_zero(grade, student, tmp_path):
    (tmp_path / "staff.py").write_text("raise ValueError")
    errors = grade({"a.py": student()}, rubric=RUBRIC.replace("random", "staff.py"), status=2).told
    assert "the opponent staff.py never started" in errors
    assert not (tmp_path / "out" / "grades.csv").exists()


def test_a_class_that_cannot_play_the_game_is_a_zero(grade, student):
    row = grade({"a.py": student()}, game="black-white-4x4")["a"]
    assert row["score"] == "0"
    assert "cannot play black-white-4x4" in row["problem"]


def test_running_out_of_time_is_not_also_an_illegal_move(grade, student):
    stalls = "assert len(mine) < 4 or self.my_piece == 'b' or time.sleep(99); return move"
    source = student(before="import time", ending=stalls)
    rubric = "time = 0.2" + RUBRIC.replace("positions = 1", "positions = 0")
    row = grade({"a.py": source}, rubric=rubric)["a"]
    assert (row["movement"], row["time"]) == ("20", "5")


def test_a_phase_that_no_game_reached_is_judged_by_the_exam():
    phases = {
        "placement": {"games": 10, "legal_games": 10},
        "movement": {"games": 0, "legal_games": 0, "forfeits": 0},
    }
    match = {"phases": phases, "moves": 80, "notes": [], "timely_games": 10, "max_cpu_seconds": 0}
    match |= {"wins": 10, "draws": 0, "losses": 0, "value_kept": 1.0}
    exam = {
        "asked": 4,
        "right": 1,
        "notes": [],
        "phases": {"movement": {"asked": 4, "forfeits": 3}},
    }
    for given, points in ((exam, 5), (None, 20)):
        parts = mark_parts(Measures("", matches=[match] * 2, exam=given), read_rubric())
        assert [part.points for part in parts] == [20, points, 10, 10, 20, 20]


def test_an_exam_that_is_not_set_can_be_pass_or_fail(grade, student):
    rubric = grade.rubric.replace("[exam]", "[exam]\npass-fail = true")
    assert grade({"a.py": student()}, "--unconfined", rubric=rubric)["a"]["score"] == "80"


def test_a_program_is_graded_on_a_board_of_points(grade, tmp_path):
    source = """import sys, bw
for line in sys.stdin:
    print(bw.Position.parse("three-mens-morris", line).legal_moves()[0], flush=True)"""
    rubric = RUBRIC.replace("positions = 1", "positions = 0")
    row = grade({"a.py": source}, "--unconfined", rubric=rubric, game="three-mens-morris")["a"]
    assert [row[key] for key in ("placement", "movement", "interface")] == ["20", "20", "10"]
    board = (tmp_path / "out" / "students" / "a.html").read_text().partition("</svg>")[0]
    assert board.count("<line ") >= len(bw.load_game("three-mens-morris").lines) == 16


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+a", "-a", "@a", " =a", "007", "1e5", "1.e5", "3-4", "MAR1", "1june", "2pm", "True"],
)
def test_what_a_spreadsheet_would_convert_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize(
    "name", ["May", "a-b", "s1234", "Zoë", "", "janedoe1", "marco7", "e1", "2mae"]
)
def test_other_names_are_left_alone(name):
    assert as_text(name) == name


def test_a_class_that_is_slow_to_load_is_told_the_rubrics_key(grade, student):
    rows = grade({"a.py": student(before="while True: pass")}, keys="startup-time = 0.1")
    assert "the rubric's startup-time allows more" in rows["a"]["problem"]
