import pytest

import bw
from bw.cli.board import comma_board
from bw.cli.playing.drawing import drawn_board
from bw.cli.playing.rules_text import goal, rules_lines
from bw.core.position_input import PositionReader

NINE = "nine-mens-morris"


def test_the_opening_lines_and_the_rules_say_what_a_mill_is():
    game = bw.load_game(NINE)
    assert goal(game).startswith("A mill is 3 in a line, and takes a man.")
    assert next(line for line in rules_lines(game, 500) if "mill" in line).startswith("A mill is")


@pytest.mark.parametrize(
    ("game", "text", "flying"),
    [
        (NINE, "W a1 a4 b2 / d5 d6 e4 g7", ["White"]),
        (NINE, "B a1 a4 b2 / d5 d6 e4 g7", ["White"]),
        (NINE, "W a1 a4 b2 / d5 d6 e4", ["White", "Black"]),
        (NINE, "B a1 a4 b2 / d5 d6 e4 / 0 1", ["White"]),
        (NINE, "W a1 a4 b2 / d5 d6 e4 / 1 1", []),
        (NINE, "B a1 a4 a7 / d5 d6", []),
        ("six-mens-morris", "W a1 c1 d4 / a5 b3 d2", []),
    ],
)
def test_a_drawn_board_says_who_flies_and_can_still_be_pasted(game, text, flying, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    position = bw.Position.parse(game, text)
    lines = drawn_board(position).splitlines()
    assert [line.split()[-3] for line in lines if line.endswith("is flying")] == flying
    assert "flying" not in comma_board(position)
    reader = PositionReader(position.game, position.turn)
    assert [item for _, item in (*reader.feed(lines * 2), *reader.finish())] == [position] * 2
