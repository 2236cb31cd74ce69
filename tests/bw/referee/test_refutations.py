"""Reports show how best play answers each mistake."""

from functools import reduce

import pytest
from game_oracle import grade_alone

import bw
from bw import Outcome, Position
from bw.records.coach import REFUTATION_PLIES
from bw.referee.text import Dialect

GAMES = ["teeko", "black-white-4x4", "teeko-two-move-alternate", "tic-tac-toe", "six-mens-morris"]


@pytest.mark.parametrize("game", GAMES)
def test_a_refutation_is_best_play_after_the_mistake(game, report_of):
    match = report_of("match", game, "random", "random", "--games=6", "--ply-cap=40")
    exam = report_of("exam", game, "random", "--depth=3", "--positions=3")
    worst = [each for player in match["players"] for each in player["worst_mistakes"]]
    missed = [each for section in exam["sections"] for each in section["missed"]]
    assert worst
    assert missed
    with bw.open_tablebase(game) as tablebase:
        for each in worst + missed:
            before, line = Position.parse(game, each["position"]), each["refutation"]
            move = before.parse_move(each["move"])
            after = before.play(move)
            best = [] if after.result() else [str(one) for one in tablebase.mainline(after)]
            # A match's own grade heeds its ply cap.
            by_table = grade_alone(tablebase, before, move).after.outcome
            if (each["after"]["outcome"] if "after" in each else by_table) == Outcome.DRAW:
                assert line == best[: 1 + (after.chooser == before.chooser)]
            else:
                assert line == best[:REFUTATION_PLIES]
            words = Dialect(before.game, False).line(each["position"], each["move"], line)
            result = reduce(Position.play, line, after).result()
            assert ("wins" in words) == bool(result and result.winner is not None)


@pytest.mark.parametrize("command", [("match", "random", "easy"), ("exam", "random", "--depth=2")])
def test_the_readable_reports_show_it(command, teeko, report_of, bw_here):
    arguments = command[0], "teeko", *command[1:]
    report = report_of(*arguments)
    if "players" in report:
        shown = report["players"][0]["worst_mistakes"]
    else:
        shown = [section["missed"][0] for section in report["sections"]]
    output, dialect = bw_here(*arguments)[1], Dialect(teeko.game, False)
    for each in shown:
        assert f"  {dialect.line(each['position'], each['move'], each['refutation'])}\n" in output


def test_a_forfeit_has_none(program, report_of):
    report = report_of("exam", "teeko", program("input()"), "--depth=1", "--positions=1")
    assert report["sections"][0]["missed"][0]["refutation"] == []


THREAT = "B 11 13 25 0 1 2 3 0"
SHUFFLE = ["20 15", "24 25", "15 20", "25 24", "20 15", "24 25", "15 20"]


@pytest.mark.parametrize(
    ("game", "position", "played", "refutation", "words"),
    [
        ("teeko", THREAT, "0 20", ["0 4"], "Red 0 4, and Red wins"),
        ("teeko", "B 0 0 0 0 0 0 0 0", "0 1", ["0 13"], "Red 0 13, which holds the draw"),
        ("teeko", "B 1 7 9 25 2 3 13 20", "25 24", SHUFFLE, "Black 24 25, Red 15 20, and so on"),
        ("teeko-alternate", THREAT, "0 20", ["0 4"], "Black picks 0 4 for Red, and Red wins"),
        ("teeko-alternate", "R 11 13 20 25 1 2 3 0", "0 4", [], "Red wins at once"),
    ],
)
def test_a_line_in_words(game, position, played, refutation, words):
    assert Dialect(bw.load_game(game), False).line(position, played, refutation).endswith(words)


def test_a_class_is_told_it_in_rows_and_columns():
    words = Dialect(bw.load_game("teeko"), True).line(THREAT, "0 20", ["0 4"])
    assert words == "Red [(0, 3)], and Red wins"
