import json

import numpy as np
import pytest
from one_record import parse_record
from support import run_bw

import bw

MOVING = "R 3 8 13 24 2 4 5 10"


def test_a_game_is_drawn_by_repetition_or_the_cap():
    game = bw.Playthrough(bw.Position.parse("teeko", MOVING))
    for move in ["2 1", "24 25", "1 2", "25 24"] * 2:
        assert game.result() is None
        game.play(move)
    assert game.result() == (None, bw.Reason.REPETITION)
    assert parse_record(str(game)).positions == list(game.positions)
    with pytest.raises(bw.IllegalMoveError, match="over"):
        game.play("2 1")
    assert (str(game.undo()), game.result(), len(game.moves)) == ("25 24", None, 7)

    short = bw.Playthrough("teeko", ply_cap=np.int8(1))
    assert str(short.play(np.int64(6))) == "R 7 0 0 0 0 0 0 0"
    assert short.result() == (None, bw.Reason.PLY_CAP)


@pytest.mark.parametrize("move", [None, 1.0, True, -1, 169, 30, "26"])
def test_a_bad_move_changes_nothing(move):
    game = bw.Playthrough("teeko")
    with pytest.raises(bw.IllegalMoveError):
        game.play(move)
    with pytest.raises(bw.IllegalMoveError, match="no move to take back"):
        game.undo()


def test_the_computer_beats_a_weaker_level_and_a_seed_repeats_the_game(teeko):
    def played():
        game = bw.Playthrough("teeko")
        players = bw.Computer(teeko, seed=np.int8(1)), bw.Computer("teeko", "Novice", seed=2)
        while not game.result():
            game.play(players[game.position.chooser].choose(game))
        return game

    game = played()
    assert (game.result().winner, game.moves) == (bw.Side.FIRST, played().moves)


@pytest.mark.parametrize("options", [{"level": "best"}, {"seconds": 0}, {"seed": 0.5}])
def test_a_bad_computer_is_refused(options):
    with pytest.raises(bw.InputError, match=next(iter(options))):
        bw.Computer("teeko", **options)


def first_move(position):
    return position.legal_moves()[0]


def untimed(report):
    if isinstance(report, dict):
        return {key: untimed(value) for key, value in report.items() if "seconds" not in key}
    return list(map(untimed, report)) if isinstance(report, list) else report


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (("match", "teeko", "easy", "random"), lambda table: bw.match(table, "easy", "random")),
        (
            ("exam", "teeko", "easy", "--depth", 2, "--positions", 2),
            lambda table: bw.exam(table, bw.Computer("teeko", "easy"), depth=2, positions=2),
        ),
    ],
)
def test_reports_are_those_of_the_commands(teeko, arguments, call):
    expected = json.loads(run_bw(*arguments, "--json").stdout)
    del expected["passed"], expected["pass_mark"]
    assert untimed(call(teeko)) == untimed(expected)


def test_a_function_is_graded(teeko):
    good, bad = bw.match(teeko, teeko.best_move, first_move, games=2)["players"]
    assert (good["accuracy"], good["wins"], bad["name"]) == (1, 2, "first_move")
    assert bw.exam(teeko, teeko.best_move, depth=1, positions=2)["score"] == 1
    [forfeit] = bw.match(teeko, lambda position: 500, games=2)["players"][0]["forfeits"]
    assert (forfeit["reason"], forfeit["count"], forfeit["answer"]) == ("illegal move", 2, "500")
    with pytest.raises(ZeroDivisionError):
        bw.match(teeko, lambda position: 1 / 0)
    with pytest.raises(bw.InputError, match="a player is a function or one of"):
        bw.match(teeko, "ls")
