from random import Random

import pytest

from bw import Position, load_game
from bw.cli.board import comma_board
from bw.core.game import Side
from bw.core.games import game_names
from bw.core.position_input import PositionReader
from bw.tables.reports import describe_turn

GAME = "black-white-4x4"
FULL = "1,1, , \n0, ,0, \n ,1, ,0\n , ,1,0"
WHITE, BLACK = (f"{side} 11../0.0./.1.0/..10" for side in "WB")
ONE_DOWN, PLACING = "1,,,\n,,,\n,,,\n,,,", "B 1.../..../..../...."
ASKS = (
    "the board does not say whose turn it is: add --to-move, or a heading such as 'White to move'"
)


def read(text, game=GAME, line_by_line=False, **options):
    reader, items = PositionReader(load_game(game), titles=not line_by_line, **options), []
    for line in text.split("\n"):
        items += reader.feed([line])
        items += reader.pause() if line_by_line else ()
    return [str(item) for _, item in (*items, *reader.finish())]


@pytest.mark.parametrize("layout", ["{0}\n{1}", "{0}\n\n{1}\n", "{1}\n{0}", "{1}\n\n{0}\n"])
@pytest.mark.parametrize(
    "heading",
    [
        "Black to move",
        "BLACK TO MOVE: ",
        "Black to move: win in 7 for Black",
        "Puzzle 3 (black to play and win)",
        "3. Black to move",
        "Black\u2019s turn",
        "It's Black's move",
        "Side to move: Black",
        "Turn: B",
        '"Black to move",,,',
        "Black\tto\tmove",
    ],
)
def test_a_heading_above_or_below_gives_the_turn(heading, layout):
    assert read(layout.format(heading, FULL)) == [BLACK]


@pytest.mark.parametrize(
    "title",
    ["Round 3", "After Black's move", "White to move or Black to move?", "Black to move: 11E"],
)
def test_words_that_do_not_give_this_boards_turn_are_no_heading(title):
    assert read(f"{title}\n{FULL}") == [ASKS]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (f"White to move\n{ONE_DOWN}", {}, "contradicts the counts, which give Black the turn"),
        (f"{ONE_DOWN}\n\nWhite to place:", {}, "contradicts the counts"),
        (f"{FULL}\nWhite to move", {"to_move": Side.SECOND}, "contradicts --to-move"),
        (f"White to move\n{FULL}\nBlack to move", {}, "contradicts the heading 'White to move'"),
        (f"White to place\n{FULL}", {}, "all the pieces down"),
    ],
)
def test_a_contradiction_is_refused_with_its_reason(text, options, cause):
    (refusal,) = read(text, **options)
    assert cause in refusal
    assert cause in read(text, line_by_line=True, **options)[-1]


def test_a_heading_is_not_carried_over_to_another_board():
    assert read(f"Black to move\n{FULL}\n{FULL}") == [BLACK, ASKS]
    assert read(f"{ONE_DOWN}\n\nWhite to move\n{FULL}") == [PLACING, WHITE]
    assert read(f"{FULL}\nBlack to move\n\n{FULL}") == [BLACK, ASKS]
    assert read(f"{FULL}\n\nBlack to move: 13E\n{FULL}") == [BLACK, ASKS]


def test_a_heading_that_could_be_for_either_board_is_for_neither():
    first, doubt, second = read(f"{FULL}\nBlack to move\n{FULL}")
    assert first == second == ASKS
    assert "could be for more than one board" in doubt


def test_a_heading_with_no_board_is_a_title_or_a_bad_line():
    assert read(f"White to move\n{WHITE}") == [WHITE]
    assert "has no board" in read(f"{WHITE}\nWhite to move")[1]


def test_a_board_that_needs_no_more_lines_is_answered_at_once():
    for text in (ONE_DOWN, f"Black to move\n{FULL}", f"{FULL}\nBlack to move"):
        reader = PositionReader(load_game(GAME), titles=False)
        assert len([*reader.feed(text.split("\n")), *reader.pause()]) == 1
        assert not list(reader.finish())


@pytest.mark.parametrize("game", game_names())
def test_every_board_of_a_game_is_read_with_the_terminals_prompt(game):
    random, positions = Random(1), [Position.start(game)]
    while len(positions) < 30:
        after = positions[-1].play(random.choice(positions[-1].legal_moves()))
        if after.result():
            break
        positions.append(after)
    for layout in ("{0}\n{1}\n", "{0}\n\n{1}\n\n", "{1}\n{0}\n", "{1}\n\n{0}: \n"):
        text = "".join(layout.format(describe_turn(each), comma_board(each)) for each in positions)
        for line_by_line in (False, True):
            assert read(text, game, line_by_line) == [*map(str, positions)]


@pytest.mark.parametrize("board", [FULL, ONE_DOWN])
def test_an_empty_row_under_a_heading_does_not_shift_the_board(board):
    assert read(f"Black to move,,,\n,,,\n{board}") == [
        "a board is 4 rows of 4 comma-separated cells"
    ]


def test_an_empty_row_under_a_board_is_passed_over():
    assert read(f"{FULL}\n,,,\nBlack to move,,,") == [BLACK]


def test_a_spare_comma_is_named():
    assert read(FULL.replace("\n", ",\n"))[0] == "a row of a board has 4 cells, not 5"
