import tomllib

import pytest
from support import ROOT

from bw import InputError
from bw.classroom.rubric import DEFAULT, read_rubric


def test_the_manual_shows_the_default_rubric():
    shown = (ROOT / "docs" / "classes.md").read_text().split("```toml")[1].split("```")[0]
    assert tomllib.loads(shown) == tomllib.loads(DEFAULT.read_text())


def test_a_rubric_of_the_first_release_to_have_them_still_opens():
    rubric, default = read_rubric(ROOT / "tests" / "fixtures" / "rubric-1.toml"), read_rubric()
    assert rubric == default._replace(file=["game.py"])


def test_a_rubric_changes_only_what_it_names(tmp_path):
    path = tmp_path / "rubric.toml"
    path.write_text('Ply_Cap = 9\n[points]\ntime = 2.5\n[[opponents]]\nplayer = "easy"', "utf-16")
    rubric, default = read_rubric(path), read_rubric()
    assert rubric.points == default.points | {"time": 2.5}
    assert (rubric.ply_cap, rubric.exam) == (9, default.exam)
    assert [(each.name, each.points) for each in rubric.opponents] == [("easy", 0)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tmie = 3", "unknown key 'tmie'; did you mean 'time'"),
        ("[exam]\nhints = 3", r"'hints'; \[exam\] cannot say that; its keys are: points, depth"),
        ("time = nan", "time: expected a number"),
        ("points = 3", "points: expected a table"),
        ("[points]\ntime = -1", "points.time: expected a number from 0"),
        ("[exam]\ndepth = 2.5", "exam.depth: expected a whole number"),
        ("[exam]\npoints = 5\npositions = 0", "no positions"),
        ('[opponents]\nplayer = "easy"', "double brackets"),
        ("[[opponents]]\npoints = 5", "each needs a player"),
        ('clock = "sun"', "expected 'wall' or 'cpu'"),
        ("file = 3", "file: expected text in quotes, or a list"),
        ("[limits]\nmemory = 0", "limits.memory: expected a number from 20"),
        ('[limits]\nreadable = ["gone"]', "there is no file or folder 'gone'"),
        ('[points]\npass-fail = ["exam"]', "'exam' is not one of placement, "),
        ('[exam]\npass-fail = "yes"', "exam.pass-fail: expected true or false"),
        ("time = ", "rubric.toml: Invalid value"),
    ],
)
def test_bad_rubrics(tmp_path, text, message):
    (tmp_path / "rubric.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_rubric(tmp_path / "rubric.toml")
