"""A teacher's own files in the folder of results are never replaced."""

from pathlib import Path

import pytest

GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Teeko (11),Quiz (12)\n"
    "Points Possible,,,,,10,10\n"
    "Ann,101,71,ann,A,,\n"
)
TEEKO = "--gradebook=site/export.csv", "--column=Teeko"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("class.html", "<!doctype html><h1>Welcome to the class</h1>"),
        ("students/ann.html", "<p>My notes on Ann"),
        ("measures/ann.html", "<p>My notes on Ann"),
        ("measures/ann.json", '{"height": 170}'),
        ("register.json", '{"present": ["ann"]}'),
        ("results.json", '{"score": 3, "experiment": 1}'),
        ("import.csv", "name,mark\nann,3\n"),
        ("import.csv", GRADEBOOK),
    ],
)
def test_it_is_refused_before_anything_is_played(grade, student, lay_out, name, content):
    lay_out({name: content}, "out")
    lay_out({"export.csv": GRADEBOOK}, "site")
    options = ["--gradescope"] if name == "results.json" else TEEKO
    assert f"out/{name}" in grade({"ann.py": student()}, *options, status=2).told
    files = {path: path.read_text() for path in Path("out").rglob("*") if path.is_file()}
    assert files == {Path("out", name): content}


def test_an_import_is_replaced_by_another_but_not_by_an_empty_one(grade, student, lay_out):
    lay_out({"export.csv": GRADEBOOK, "other.csv": GRADEBOOK.replace("nn", "my")}, "site")
    grade({"ann.py": student()}, *TEEKO)
    grade({}, "--gradebook=site/export.csv", "--column=Quiz")
    good = Path("out/import.csv").read_text()
    assert "Quiz (12)" in good
    told = grade({}, "--gradebook=site/other.csv", "--column=Quiz", status=2).told
    assert "no student in the gradebook has a score" in told
    assert "import.csv is not" in grade({}, "--gradebook=out/import.csv", status=2).told
    assert Path("out/import.csv").read_text() == good
