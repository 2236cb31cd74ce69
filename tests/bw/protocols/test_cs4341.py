"""`bw engine --protocol cs4341`, and the referee's side of it."""

import csv
import shlex
from pathlib import Path

import pytest
from support import BW, run_bw

import bw
from bw.engine.agent import Agent
from bw.protocols.cs4341 import play, read_move, spelt

LASKER = "lasker-morris"
# It places on the first of its points that is free, and logs what it is told.
PLAYER = """
import sys
log = open(sys.argv[1] if sys.argv[1:] else "log", "a")
free = "a1 d2 g7 e4 b6 c3".split()
for line in sys.stdin:
    print(line, end="", file=log, flush=True)
    if line.strip() in ("blue", "orange"):
        hand = "h1" if line.strip() == "blue" else "h2"
    free = [point for point in free if point not in line]
    if line.strip() not in ("orange", "END"):
        print(hand, free.pop(0), "r0", flush=True)
"""
RUBRIC = """
protocol = "cs4341"
ply-cap = 4
{}
[[opponents]]
player = "cs4341:own.py"
games = 2
points = 40
draws = 100
"""


def engine(stdin, tmp_path, game=LASKER):
    arguments = [game, "--protocol", "cs4341", "--time", "0.1", "--tables", tmp_path]
    return run_bw("engine", *arguments, stdin=stdin)


def test_blue_moves_at_once_and_orange_waits_and_neither_builds_a_table(tmp_path):
    assert engine("blue\nEND\nh2 a1 r0\n", tmp_path).stdout.split()[::2] == ["h1", "r0"]
    assert engine("orange\r\nEND\r\n", tmp_path).stdout == ""
    done = engine("orange\n\nh1 a1 r0\n", tmp_path)
    assert (done.returncode, done.stdout[:3], list(tmp_path.iterdir())) == (0, "h2 ", [])


@pytest.mark.parametrize(
    ("stdin", "game", "cause"),
    [
        ("white\n", LASKER, "line 1, 'white': the first line is our colour"),
        ("orange\nh2 a1 r0\n", LASKER, "line 2, 'h2 a1 r0': blue's hand is h1, not h2"),
        ("orange\na1\n", LASKER, "a move is three words"),
        ("orange\nh1 A1 r0\n", LASKER, "that move is spelt 'h1 a1 r0'"),
        ("blue\n", "teeko", "is for lasker-morris and its kin"),
    ],
)
def test_a_bad_line_ends_the_game_with_its_cause(stdin, game, cause, tmp_path):
    done = engine(stdin, tmp_path, game)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_moves_are_spelt_as_that_referee_has_them():
    position = bw.Position.parse(LASKER, "B d2 f2 / a1 a4 d7 / 8 7")
    texts = {str(move): spelt(position, move) for move in position.legal_moves()}
    assert [texts[each] for each in ("g1", "a7xd2", "d7-a7xf2", "a1-d1")] == [
        "h2 g1 r0",
        "h2 a7 d2",
        "d7 a7 f2",
        "a1 d1 r0",
    ]
    assert [str(read_move(position, text)) for text in texts.values()] == list(texts)


def test_a_match_begins_at_the_start_and_has_the_courses_cap(program, tmp_path, bw_here):
    player = "cs4341:" + shlex.join([program(PLAYER), str(tmp_path / "log")])
    options = ["--games=2", "--ply-cap=4", "--save", tmp_path / "games", "--tables", tmp_path]
    status, output, errors = bw_here("match", LASKER, player, "novice", *options)
    assert status == 0
    assert "Endings: ply cap 2" in output
    assert "cannot be given an opening" in errors
    assert "20 plies with no capture" in errors
    log = [line[:3] for line in (tmp_path / "log").read_text().splitlines()]
    assert log == ["blu", "h2 ", "END", "ora", "h1 ", "h1 ", "END"]
    assert "capture cap: 20" in (tmp_path / "games" / "game-0001.txt").read_text().lower().replace(
        "-", " "
    )


def test_whole_games_in_a_tournament_of_all_three_protocols(report_of):
    game = "six-mens-morris"
    command = shlex.join([*BW, "engine", game, "--time=0.2", "--protocol"])
    players = [f"{name}:{command} {name}" for name in ("cs4341", "uci")]
    report = report_of("tournament", game, *players, "random", "--games=2", "--time=60")
    assert not any(each["forfeits"] for each in report["players"])
    assert report["players"][-1]["name"] == "random"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("input(); print('Thinking', flush=True); input()", "in place of a move such as 'h1 "),
        ("input(); print('h2 a1 r0', flush=True); input()", "blue's hand is h1, not h2"),
        ("input(); print('h1 a1 r0'); open(0).read()", "it probably does not flush"),
    ],
)
def test_a_forfeit_is_explained_in_its_own_terms(
    source, cause, program, tmp_path, bw_here, monkeypatch
):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    options = ["--games=1", "--time=0.5", "--startup-time=2", "--clock=cpu", "--tables", tmp_path]
    assert cause in bw_here("match", LASKER, f"cs4341:{program(source)}", "random", *options)[2]


def test_it_cannot_be_examined(program, bw_here):
    status, _, errors = bw_here("exam", LASKER, f"cs4341:{program(PLAYER)}")
    assert status == 2
    assert "has no way to set a position" in errors


def test_a_class_is_graded_without_the_table(tmp_path, monkeypatch, bw_here):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for name, source in (
        ("class/good.py", PLAYER),
        ("class/bad.py", "input(); print('a1')"),
        ("own.py", PLAYER),
    ):
        Path(name).write_text(source)

    def grade(keys):
        Path("rubric.toml").write_text(RUBRIC.format(keys))
        return bw_here(
            "grade", LASKER, "class", "--out=out", "--rubric=rubric.toml", "--tables=none"
        )

    assert "or put table = false in the rubric" in grade("")[2]
    assert "exam: it has points, but cs4341 cannot" in grade("exam.points = 5")[2]
    status, _, errors = grade("table = false")
    assert status == 0, errors
    with Path("out/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["name"]: row["score"] for row in csv.DictReader(file)}
    assert scores["good"] == "100"
    assert float(scores["bad"]) < 20
    assert not Path("none").exists()


def test_it_plays_on_through_repetitions_and_past_the_cap():
    """That referee has no rule of repetition, and another may have a longer cap."""
    bw.build_table("six-mens-morris")
    tablebase = bw.open_tablebase("six-mens-morris")
    position, lines = bw.Position.start(tablebase.game), ["orange"]
    ours = play(tablebase.game, Agent(tablebase.game, tablebase, seconds=0.02, seed=1), lines)
    for _ in range(40):
        lines.append(spelt(position, move := tablebase.best_move(position)))
        position = position.play(move)
        position = position.play(read_move(position, next(ours)))
        assert tablebase.probe(position).plies is None
