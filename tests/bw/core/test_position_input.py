from random import Random

import pytest

from bw import Position, load_game
from bw.cli.board import comma_board
from bw.cli.playing.drawing import drawn_board
from bw.core.games import game_names
from bw.core.position_input import PositionReader

TEEKO = "B 7 8 12 0 1 2 3 0"
GRID = "B 1..../.0.../..1../...../....."


def read(game, text, **options):
    reader = PositionReader(load_game(game), **options)
    return [str(item) for _, item in (*reader.feed(text.split("\n")), *reader.finish())]


@pytest.mark.parametrize(
    "text",
    [
        '"B","7","8","12","0","1","2","3","0"',
        ",,,,,,,,\n,B,7,8,12,0,1,2,3,0,,\n;;;;\n,,,,",
        "B;7.0;8.0;12.0;0.0;1.0;2.0;3.0;0.0",
        f"\ufeff{TEEKO}",
        f"Round 3 game\nturn,b1,b2,b3,b4,r1,r2,r3,r4\n\u201c{TEEKO}\u201d",
        '"R";"R";"R";4;5\n6;"B";"B";9;10\n11\tB\t13\t14\t15\n16,17,18,19,20\n21,22,23,24,25',
    ],
)
def test_positions_as_people_save_them(text):
    assert read("teeko", text) == [TEEKO]


def test_rows_of_a_grid_in_cells():
    assert read(
        "black-white", ",,,,\n" + ",".join(f'"{cell}"' for cell in GRID.replace("/", " ").split())
    ) == [GRID]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Round 3 game", {}),
        (f"Round 3 game\n{TEEKO}", {"titles": False}),
        (f"Black 7 8 12 0 1 2 3 0\n{TEEKO}", {}),
    ],
)
def test_words_that_are_not_a_title_get_their_true_cause(text, options):
    assert read("teeko", text, **options)[0].startswith("a position starts with one letter")


@pytest.mark.parametrize(
    ("game", "text", "move"),
    [("teeko", TEEKO, "13"), ("teeko", TEEKO, "25"), ("black-white", GRID, "55")],
)
def test_a_drawn_board_can_be_pasted(game, text, move, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    before = Position.parse(game, text)
    drawn = drawn_board(before.play(move), before.parse_move(move))
    assert read(game, drawn) == [str(before.play(move))]


@pytest.mark.parametrize("draw", [drawn_board, comma_board])
@pytest.mark.parametrize(
    "game", [name for name in game_names() if load_game(name).style == "points"]
)
def test_each_board_of_points_in_a_game_can_be_pasted(game, draw, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    position, move, random = Position.start(game), None, Random(1)
    for _ in range(24):
        to_move = None if position.is_placing and game != "lasker-morris" else position.turn
        twice = f"{draw(position, move)}\n" * 2
        assert read(game, twice, to_move=to_move) == [str(position)] * 2
        if position.result():
            break
        move = random.choice(position.legal_moves())
        position = position.play(move)


def test_a_faulty_position_of_points_is_not_taken_for_a_title():
    assert read("achi", "White a1 / b2\nW a1 / b2")[0].startswith("a position starts with one")
