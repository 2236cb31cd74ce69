import copy
import pickle
from dataclasses import FrozenInstanceError
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_rules import random_game

import bw
from bw import Position

EXAMPLE = "W .1.../11.../1.10./11.../.00.."
TEEKO = "R 3 8 13 24 2 4 5 10"


def random_walk(game, seed, plies=40):
    random, position = Random(seed), Position.start(game)
    for _ in range(plies):
        yield position
        if position.result():
            return
        position = position.play(random.choice(position.legal_moves()))


@pytest.mark.parametrize("seed", range(40))
def test_positions_moves_and_boards_round_trip(seed, tmp_path):
    named = ["black-white", "teeko", "teeko-6x6", "teeko-corners"]
    game = bw.load_game(named[seed % 4]) if seed < 16 else random_game(seed, tmp_path)
    for position in random_walk(game, seed):
        assert Position.parse(game, str(position)) == position
        assert [position.parse_move(str(move)) for move in position.legal_moves()] == (
            position.legal_moves()
        )
        stripped = [row.strip() for row in position.board().splitlines()]
        assert game.notation.parse_board(stripped) == tuple(map(position.pieces, bw.Side))


def test_the_boards_are_those_of_the_rules():
    assert Position.parse("black-white", EXAMPLE).board() == (
        " ,1, , , \n1,1, , , \n1, ,1,0, \n1,1, , , \n ,0,0, , "
    )
    assert Position.parse("teeko", TEEKO).board().splitlines()[:2] == [
        " 1, R, B, R, R",
        " 6, 7, B, 9, R",
    ]


def test_a_position_is_a_value():
    position = Position.parse("teeko", TEEKO)
    same = Position.parse("teeko", "r 24,13,8,3\t10 5 4 2")
    assert {position, same, pickle.loads(pickle.dumps(position)), copy.deepcopy(same)} == {position}
    assert position != Position.parse("teeko-advanced", TEEKO)
    assert eval(repr(position)) == position
    with pytest.raises(FrozenInstanceError):
        position.mover = 0


def test_a_jump_flips_the_disc():
    after = Position.parse("black-white", EXAMPLE).play("33E")
    assert str(after) == "B .1.../11.../1..11/11.../.00.."


@pytest.mark.parametrize(
    "text", ["33E", "33e", " 3 3 E", "3,3 E", "<33>E", "33E\r", "33 east", "33-53"]
)
def test_black_and_white_moves_as_typed(text):
    assert str(Position.parse("black-white", EXAMPLE).parse_move(text)) == "33E"


@pytest.mark.parametrize(
    ("position", "text", "move"),
    [
        *((TEEKO, text, "10 9") for text in ("10 9", "10-9", " 10 , 9\r", "10->9")),
        *(("B 0 0 0 0 0 0 0 0", text, "0 9") for text in ("9", "0 9", "09")),
    ],
)
def test_teeko_moves_as_typed(position, text, move):
    assert str(Position.parse("teeko", position).parse_move(text)) == move


@pytest.mark.parametrize(
    ("game", "position", "move", "cause"),
    [
        ("black-white", EXAMPLE.replace("W", "B"), "34E", "no disc on 34"),
        ("black-white", EXAMPLE, "43E", "that is Black's disc on 43, and White is to move"),
        ("black-white", EXAMPLE, "12E", "blocked by White's disc on 22"),
        ("black-white", EXAMPLE, "12W", "off the board"),
        ("black-white", EXAMPLE, "24S", "jumping Black's disc on 25 would land off the board"),
        ("black-white", EXAMPLE, "33NE", "moves only N, E, S, W"),
        ("black-white", EXAMPLE, "55", "all the discs are down"),
        ("black-white", EXAMPLE, "63E", "63 is off the board"),
        ("black-white", EXAMPLE, "east", "cannot read 'east'"),
        ("black-white", "B 1..../...../...../...../.....", "11", "taken by White's disc on 11"),
        ("black-white", "B 1..../...../...../...../.....", "11E", "still being placed"),
        ("teeko", TEEKO, "2 12", "12 is not one step from 2"),
        ("teeko", TEEKO, "2 3", "blocked by Black's piece on 3"),
        ("teeko", TEEKO, "10 26", "26 is off the board"),
        ("teeko", "R 1 2 3 4 6 7 8 0", "9", "the game is over"),
        ("teeko-no-centre-opening", "B 0 0 0 0 0 0 0 0", "13", "forbids opening on 13"),
    ],
)
def test_an_illegal_move_is_explained(game, position, move, cause):
    with pytest.raises(bw.IllegalMoveError, match=cause):
        Position.parse(game, position).play(move)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("teeko", "", "starts with the side to move"),
        ("teeko", "W 1 2 3 4 5 6 7 8", "starts with the side to move, B or R"),
        ("teeko", "B 1 2 3", "expected 8 squares"),
        ("teeko", "B 1 2 3 9 9 6 7 8", "two pieces are on square 9"),
        ("teeko", "B 1 2 3 26 5 6 7 8", "'26' is not a square"),
        ("teeko", "B 1 2 3 0 5 0 0 0", "Black has 3 pieces and Red has 1"),
        ("teeko", "R 1 0 0 0 5 0 0 0", "Black's turn to place"),
        ("teeko", "B 1 2 3 4 6 7 8 10", "already holds a winning shape"),
        ("black-white", "W ...../.....", "expected 5 rows"),
        ("black-white", "W ....../...../...../...../.....", "row 1 has 6 squares"),
        ("black-white", "W ...../..x../...../...../.....", "row 2 holds 'X'"),
        ("black-white", "W 1111./0000./11.../00.../.....", "only 10 in all"),
        ("black-white", "B 10.../01.../...../...../.....", "White's turn to place"),
    ],
)
def test_an_invalid_position_is_explained(game, text, cause):
    with pytest.raises(bw.InvalidPositionError, match=cause):
        Position.parse(game, text)


@pytest.mark.parametrize(
    ("game", "text", "winner", "reason"),
    [
        ("black-white", "B 11111/0000./...../...../.....", "White", "shape"),
        ("black-white", "B 1111./1111./11.../...../.....", "White", "blocked"),
        ("teeko-advanced", "R 1 5 21 25 7 8 9 0", "Black", "shape"),
        ("teeko-corners", "B 1 3 11 13 20 22 24 25", "Black", "shape"),  # Red uncovered it
    ],
)
def test_results(game, text, winner, reason):
    position = Position.parse(game, text)
    assert position.result() == (position.game.side_named(winner), reason)
    assert position.legal_moves() == []


def test_a_move_of_another_position_is_refused():
    move = Position.start("teeko").parse_move("7")
    with pytest.raises(bw.IllegalMoveError, match="taken"):
        Position.start("teeko").play(move).play(move)


@pytest.mark.parametrize(("game", "sample"), [("teeko", TEEKO), ("black-white", EXAMPLE)])
@given(st.text() | st.text("WBR01239./ ,-E٣²\n"), st.integers(0, 31), st.integers(0, 3))
def test_any_text_is_read_or_cleanly_refused(game, sample, text, cut, dropped):
    for attempt in (text, sample[:cut] + text + sample[cut + dropped :]):
        try:
            position = Position.parse(game, attempt)
        except bw.InvalidPositionError as error:
            assert "\n" not in str(error)  # noqa: PT017
        else:
            assert Position.parse(game, str(position)) == position
    position = Position.parse(game, sample)
    try:
        assert position.parse_move(text) in position.legal_moves()
    except bw.IllegalMoveError as error:
        assert "\n" not in str(error)  # noqa: PT017


def test_pieces_takes_only_a_side():
    position = bw.Position.start("teeko").play("2")
    assert [position.pieces(side) for side in bw.Side] == [2, 0]
    with pytest.raises(bw.InputError, match="'Black'"):
        position.pieces("Black")


def test_a_winner_is_true_and_a_draw_has_none():
    first_won = Position.parse("teeko", "R 7 8 12 13 1 2 3 0").result()
    second_won = Position.parse("teeko", "B 1 2 3 25 7 8 12 13").result()
    drawn = Position.parse("tic-tac-toe", "B a3 c3 a2 b1 c1 / b3 b2 c2 a1").result()
    assert [bool(each.winner) for each in (first_won, second_won, drawn)] == [True, True, False]
    assert ("first", "second")[first_won.winner] == "first"
