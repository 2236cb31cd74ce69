"""Games on other boards, and Morris: their rules files, notation and explanations."""

import json
import pickle
from random import Random

import pytest
from random_rules import random_board_game, random_morris, write_rules

import bw
from bw import Position
from bw.core.games import settings

NINE, THREE = "nine-mens-morris", "three-mens-morris"
MILL = "W b4 d2 d5 d6 e4 f6 g4 / a1 b6 c3 d3 e3"


@pytest.mark.parametrize("seed", range(30))
def test_positions_moves_and_boards_round_trip(seed, tmp_path):
    game = (random_morris if seed % 3 == 0 else random_board_game)(seed, tmp_path)
    random, position = Random(seed), Position.start(game)
    for _ in range(30):
        assert (
            Position.parse(game, str(position)) == position == pickle.loads(pickle.dumps(position))
        )
        moves = position.legal_moves()
        assert [position.parse_move(str(move)) for move in moves] == moves
        assert len(set(moves)) == len(moves)
        rows = position.board().splitlines()
        assert game.notation.parse_board(rows) == tuple(map(position.pieces, bw.Side))
        assert bool(moves) == (position.result() is None)
        if not moves:
            break
        position = position.play(random.choice(moves))


@pytest.mark.parametrize("text", ["f6-f4xa1", "F6-F4XA1", " f6 - f4 x a1\r", "f6f4xa1", "f6 f4xa1"])
def test_a_capture_as_typed(text):
    position = Position.parse(NINE, MILL)
    move = pickle.loads(pickle.dumps(position.parse_move(text)))
    assert (str(move), position.game.points[move.captured]) == ("f6-f4xa1", (0, 6))
    for copy in (bw.Move(*move), move._replace(), bw.Move(*json.loads(json.dumps(move)))):
        assert (copy, copy.captured) == (move, move.captured)
        assert position.play(copy) == position.play(move)
    assert str(position.play(move)) == "B b4 d2 d5 d6 e4 f4 g4 / b6 c3 d3 e3"


def test_hands():
    position = Position.start(NINE).play("d2")
    assert (str(position), position.hands, position.in_hand) == ("B d2 / / 8 9", (8, 9), 17)
    assert Position.start("teeko").play("7").hands == (3, 4)
    assert Position.start("tic-tac-toe").hands == (5, 4)
    assert Position.start("neutreeko").hands == (0, 0)


@pytest.mark.parametrize(
    ("game", "position", "move", "cause"),
    [
        (NINE, MILL, "f6-f4", "closes a mill: add the man .* you can take a1, b6$"),
        (NINE, MILL, "f6-f4xd3", "Black's man on d3 is in a mill"),
        (NINE, MILL, "f6-f4xd2", "Black has no man on d2"),
        (NINE, MILL, "d2-d1xa1", "closes no mill, so it takes nothing"),
        (NINE, MILL, "d2-a4", "a4 is not one step from d2"),
        (NINE, MILL, "d4", "d4 is not a point"),
        (NINE, MILL, "a4", "all the men are down"),
        (NINE, "B a4 a7 b2 g1 / a1 b6 c3", "a1-g1", "blocked by White's man on g1"),
        (NINE, "B d2 / / 8 9", "d2", "that point is taken by White's man on d2"),
        ("neutreeko", "B b1 d1 c4 / b5 d5 c2", "b1-b3", "nothing stops it on b3"),
        ("neutreeko", "B b1 d1 c4 / b5 d5 c2", "c4-c1", "blocked by White's piece on c2"),
        ("neutreeko", "B b1 d1 c4 / b5 d5 c2", "b1-c3", "not in line with"),
    ],
)
def test_an_illegal_move_is_explained(game, position, move, cause):
    with pytest.raises(bw.IllegalMoveError, match=cause):
        Position.parse(game, position).play(move)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (NINE, "W a1 / a4 / 7 8", "with White to place the hands are equal, not 7 and 8"),
        (NINE, "B a1 / a4 / 7 7", "Black has one more in hand than White"),
        (
            NINE,
            "W a1 d1 / a4 / 8 8",
            "White has 2 on the board and 8 in hand, but a side has only 9",
        ),
        (NINE, "W a1 / / 8 8", "Black has just placed a man, but has none"),
        (NINE, "W a1 d1 g1 / a4 b4", "Black has 2 on the board: that game ended earlier"),
        (NINE, "W / / 12 12", "0 to 18 men between them"),
        (NINE, "W / / 9", "the hands are two numbers"),
        (NINE, "W a1 a1 / d1", "two men are on a1"),
        (NINE, "W a1 a2 / d1", "'a2' is not a point"),
        (THREE, "W a1 b2", "got 0 of '/'"),
        ("shisima", "W a1 / b2", "each side has 3 from the start"),
        ("tic-tac-toe", "W a1 a3 b2 b3 c2 / a2 b1 c1 c3", "Black's turn"),
    ],
)
def test_an_invalid_position_is_explained(game, text, cause):
    with pytest.raises(bw.InvalidPositionError, match=cause):
        Position.parse(game, text)


@pytest.mark.parametrize(
    ("game", "text", "result"),
    [
        ("tic-tac-toe", "B a1 a3 b2 b3 c2 / a2 b1 c1 c3", (None, "full board")),
        (NINE, "B a1 d1 g1 / a4 b4", (bw.Side.FIRST, "too few")),
        ("pong-hau-ki", "W a1 a3 / b2 c1", (bw.Side.SECOND, "blocked")),
    ],
)
def test_results(game, text, result):
    assert Position.parse(game, text).result() == result


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"base": THREE, "paths": ["a1-d4"]}, "paths: there is no point d4"),
        ({"base": THREE, "paths": ["a1-b2-a1-c3"]}, "paths: .* passes a point twice"),
        ({"base": THREE, "lines": ["a1 a2 a4"]}, "lines: there is no point a4"),
        ({"base": THREE, "start": "W a1 a2 a3 / b1 b2 c3"}, "start: the game is already over"),
        ({"base": "pong-hau-ki", "start": "W a1 a3 / b2 c1"}, "start: .* White has no move"),
        ({"base": "shisima", "pieces": 4}, "start: White has 3 on the board, but pieces is 4"),
        ({"base": "shisima", "start": "B a1 a2 b1 / c1 c2 c3"}, "start: White moves first"),
        ({"base": "shisima", "opponent_picks": 1}, "opponent-picks: no piece is placed"),
        ({"base": "teeko", "holes": "c3", "notation": "numbers"}, "notation: with holes it must"),
        ({"base": "teeko", "holes": "f1"}, "holes: there is no point f1"),
        ({"base": "teeko", "flips": False}, "flips: only a jump flips"),
        ({"base": "teeko", "flying": True}, "flying: it needs captures"),
        ({"base": "teeko", "paths": "a1-c1", "jumps": True}, "paths: two different moves lead"),
        ({"base": "teeko", "lines": "none"}, 'lines: "none" leaves no room'),
        ({"base": "black-white", "pieces": 6}, "pieces: a game with over 5 .* cannot have jumps"),
        ({"base": "tic-tac-toe", "pieces": 4}, "full-board: filling 9 squares takes 5"),
        ({"base": "tic-tac-toe", "steps": "king"}, "steps: no piece ever moves"),
        ({"base": NINE, "width": 7}, "width: the points give the board"),
        ({"base": NINE, "pieces": 2}, "pieces: with captures a side needs at least 3"),
        ({"points": "a1 a1", "pieces": 1}, "points: 'a1' is listed twice"),
        ({"base": "teeko", "misere": True}, "unknown key 'misere'; a rules file cannot say that"),
        ({"base": "teeko", "multi_jumps": True}, "unknown key 'multi-jumps'; a rules file cannot"),
        ({"base": "teeko", "patterns": "/".join(["x" * 300] * 300)}, "patterns: .* cannot fit"),
        ({"base": "teeko", "title": "x" * 100_000}, "such a file has at most 100,000 characters"),
    ],
    ids=lambda each: str(each)[:50],
)
def test_a_mistake_is_named_by_its_key(keys, cause, tmp_path):
    with pytest.raises(bw.RulesError, match=f"mine.toml: {cause}"):
        bw.load_game(write_rules(tmp_path / "mine.toml", **keys))


def test_house_rules_are_keys(tmp_path):
    path = write_rules(tmp_path / "h.toml", base=NINE, pieces=6, flying=False, take_from_mills=True)
    assert str(Position.start(path)) == "W / / 6 6"
    position = Position.parse(path, "W e4 f6 g4 / a1 c3 d3 e3")
    assert sum(move.captured is not None for move in position.legal_moves()) == 4
    assert len(position.legal_moves()) < 12


def test_a_base_that_is_a_loop_of_links(tmp_path):
    (tmp_path / "loop.toml").symlink_to("loop.toml")
    with pytest.raises(bw.RulesError, match="symbolic links"):
        bw.load_game(write_rules(tmp_path / "mine.toml", base="loop.toml"))


def test_hidden_files_beside_the_named_games_are_no_games(tmp_path, monkeypatch):
    for name in ("teeko.toml", "._teeko.toml"):
        (tmp_path / name).touch()
    monkeypatch.setattr(settings, "__file__", str(tmp_path / "settings.py"))
    assert list(settings.named_files.__wrapped__()) == ["teeko"]
