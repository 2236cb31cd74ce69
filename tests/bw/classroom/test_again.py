"""Grading into a folder that already has grades."""

import os
from pathlib import Path

import pytest

from bw.classroom.results.folder import GradesFolder, sole_use
from bw.referee.match import Match

BROKEN = "class TeekoPlayer:\n    def make_move(self, state): return return"


@pytest.fixture
def good(student):
    return lambda owner: student(before=f"# {owner}")


@pytest.fixture
def grade(grade):
    """Rows do not depend on confinement, which takes half of the time."""

    def run(files, *options, confined=False, **more):
        return grade(files, *options, *([] if confined else ["--unconfined"]), **more)

    run.rubric = grade.rubric
    return run


def test_only_what_changed_is_played_again(grade, good, monkeypatch):
    played, play, add = [], Match.play, GradesFolder.add

    def note(match, number):
        played.append(Path(*match.players[0].command).stem)
        return play(match, number)

    def replayed(files, *options, **more):
        played.clear()
        return grade(files, *options, **more), "".join(sorted(set(played)))

    def interrupt(*arguments):
        add(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(Match, "play", note)
    with monkeypatch.context() as patch:
        patch.setattr(GradesFolder, "add", interrupt)
        assert "interrupted" in grade({"a.py": good("a"), "b.py": good("b")}, status=1).told
    assert not list(Path("out/students").iterdir())
    rows, again = replayed({})
    assert (again, rows.column("score")) == ("b", {"a": "80", "b": "80"})
    rows, again = replayed({}, rubric=grade.rubric.replace("40", "60"))
    assert (again, rows["a"]["score"]) == ("", "90")
    assert replayed({"a.py": good("a") + "\n"})[1] == "a"
    Path("out/measures/b.json").write_text("[")
    assert replayed({})[1] == "b"
    assert replayed({}, "--seed=1")[1] == "ab"
    assert replayed({}, "--seed=1", confined=True)[1] == "ab"
    assert sorted(os.listdir("out")) == [  # noqa: PTH208
        "class.html",
        "grades.csv",
        "measures",
        "register.json",
        "students",
    ]


def test_a_late_file_keeps_everyone_elses_row(grade, good, lay_out):
    first = grade({"a_101_5001_game.py": good("a"), "b_102_5002_game.py": BROKEN})
    lay_out({"b_LATE_102_5009_game-1.py": good("b"), "c.py": good("c")}, "late")
    for _ in range(2):
        rows = grade({}, paths=["late/b_LATE_102_5009_game-1.py"])
        assert rows.column("score") == {"a": "80", "b": "80"}
        assert (rows["a"], rows["b"]["id"], rows["b"]["late"]) == (first["a"], "102", "yes")
    assert "1 other row kept" in rows.told
    assert grade({}, paths=["late/c.py"]).keys() == {"a", "b", "c"}
    assert "3 submissions" in Path("out/class.html").read_text()

    rows = grade({})
    assert rows.column("score") == dict.fromkeys("abc", "80")
    assert "a later upload is already graded, and is kept, for b" in rows.told


def test_a_file_sent_by_mail_replaces_its_students_row(grade, good, lay_out):
    grade({"a_101_5001_game.py": BROKEN, "b_102_5002_game.py": BROKEN + "#"})
    lay_out({"a.py": good("a")}, "mail")
    for paths in (["mail/a.py"], ["class"], ["class", "mail/a.py"], ["class", "elsewhere/a.py"]):
        rows = grade({}, paths=paths)
        assert (rows.column("score"), rows["a"]["id"]) == ({"a": "80", "b": "0"}, "101")


def test_two_lone_files_of_one_name_are_two_students(grade, good, lay_out):
    lay_out({"ann/game.py": good("a"), "bob/game.py": BROKEN})
    for path in ("ann", "bob", "ann", "bob"):
        rows = grade({}, paths=[f"class/{path}/game.py"])
    assert rows.column("score") == {"game": "80", "game (bob)": "0"}


def test_starter_code_is_remembered_for_late_work(grade, good, lay_out):
    def work(name):
        return {f"{name}/game.py": good("starter"), f"{name}/mine.py": BROKEN + f"#{name}"}

    grade(work("a") | work("b"))
    lay_out(work("c"), "late")
    assert grade({}, paths=["late/c"]).column("file") == dict.fromkeys("abc", "mine.py")


def test_rows_by_different_rubrics_are_never_mixed(grade):
    first = grade({"a.py": BROKEN, "b.py": BROKEN + "#"})
    rows = grade({}, paths=["class/b.py"], keys="time = 1", status=2)
    assert "has grades for a by another game, rubric or seed" in rows.told
    assert rows == first == grade({}, "--seed=1", paths=["class/b.py"], status=2)
    assert grade({}, keys="time = 1").keys() == {"a", "b"}


def test_a_spreadsheet_that_we_cannot_add_to_is_not_replaced(grade, lay_out):
    lay_out({"grades.csv": "name,score\na,70\nb,90\n"}, "out")
    assert "has rows for b" in grade({"a.py": BROKEN}, status=2).told
    assert grade({"b.py": BROKEN + "#"}).column("score") == {"a": "0", "b": "0"}
    assert Path("out/grades-edited-1.csv").read_text() == "name,score\na,70\nb,90\n"
    Path("out/register.json").write_text("{")
    assert "grade the whole class again" in grade({}, status=2).told


def test_a_teachers_edits_are_set_aside(grade):
    grade({"a.py": BROKEN})
    for number in (1, 2):
        Path("out/grades.csv").write_text(f"name,score\na,{number}")
        assert f"grades-edited-{number}.csv" in grade({}).told
        assert Path(f"out/grades-edited-{number}.csv").read_text().endswith(f"a,{number}")
    assert "edited" not in grade({}).told


def test_one_grading_at_a_time(grade, lay_out):
    lay_out({}, "out")
    with sole_use(Path("out")):
        assert "another bw grade is writing" in grade({"a.py": BROKEN}, status=1).told


def test_the_latest_upload_counts_though_it_repeats_an_earlier(grade, good, lay_out):
    for number, source in enumerate((BROKEN, good("a"), BROKEN)):
        lay_out({f"a_101_500{number}_game.py": source}, f"day-{number}")
        rows = grade({}, paths=[f"day-{number}"])
    assert rows.column("score") == {"a": "0"}
    assert "a had 80, from " in rows.told


def test_a_teacher_settles_a_row(grade, good, lay_out):
    two = {"x.py": good("x"), "y.py": BROKEN}
    assert (
        grade({f"{name}/{file}": f"{two[file]}#{name}" for name in "ab" for file in two})["a"][
            "score"
        ]
        == ""
    )
    assert grade({}, paths=["class/a/x.py"]).column("score") == {"a": "80", "b": ""}
    lay_out({"attached.py": good("b")}, "mail")
    assert grade({}, paths=["mail/attached.py"]).keys() == {"a", "attached", "b"}
    settled = {"a": "80", "b": "80"}
    assert grade({}, "--student=B", paths=["mail/attached.py"]).column("score") == settled
    assert grade({}).column("score") == settled
    everything = ["class", "class/a/x.py", "mail/attached.py"]
    assert grade({}, paths=everything, keys="time = 3").column("score") == settled


def test_a_settled_row_stays_late(grade, good, lay_out):
    grade({"a_LATE_101_5001_x.py": BROKEN})
    lay_out({"ai.py": good("a")}, "a")
    assert [grade({}, paths=["a"])["a"][key] for key in ("score", "late")] == ["80", "yes"]


def test_a_crash_for_want_of_a_package_is_tried_again(grade, student):
    files = {"a.py": student(start="import not_installed"), "b.py": student(start="1 / 0")}
    grade(files)
    assert "(1 unchanged)" in grade({}).told


def test_a_row_is_settled_from_within_an_unpacked_download(grade, student):
    files = {
        "a_101_5001_x.py": BROKEN,
        "a_101_5002_y.py": student(before="import aid"),
        "a_101_5003_aid-1.py": "",
        "b_102_5004_game.py": BROKEN + "#",
    }
    assert grade(files)["a"]["score"] == ""
    assert grade({}, "--student=101", paths=["class/a_101_5002_y.py"])["a"]["score"] == "80"
    assert grade({}).column("score") == {"a": "80", "b": "0"}


def test_a_named_file_brings_its_packages_but_no_other_player(grade, student):
    files = {
        "a.py": student(before="import lib.aid"),
        "lib/aid.py": "",
        "b.py": student(before="import a"),
    }
    assert grade(files, "--student=a", paths=["class/a.py"])["a"]["score"] == "80"
    assert "It imports a.py" in grade({}, "--student=b", paths=["class/b.py"])["b"]["problem"]


def test_late_work_is_read_as_the_class_was(grade, good, lay_out, packed):
    grade({f"cs_540_2026_{name}.py": BROKEN + f"#{name}" for name in "ab"} | {"c/game.py": BROKEN})
    lay_out({"cs_540_2026_a.py": good("a"), "late.zip": packed({"c/game.py": good("c")})}, "late")
    grade({}, paths=["late/cs_540_2026_a.py"])
    scores = grade({}, paths=["late/late.zip"]).column("score")
    assert scores == {"c": "80", "cs_540_2026_a": "80", "cs_540_2026_b": "0"}


def test_one_students_folder_that_was_taken_for_a_class(grade, good):
    rows = grade({"ai.py": good("a"), "report.pdf": ""})
    assert "for one student's, give --student" in rows.told
    assert grade({}, "--student=a").column("score") == {"a": "80"}


def test_a_starter_that_was_named_is_remembered(grade, good, lay_out):
    lay_out({"game.py": good("starter")}, "course")
    assert grade({"a.py": good("starter")}, "--starter=course")["a"]["score"] == ""
    assert grade({})["a"]["score"] == ""
