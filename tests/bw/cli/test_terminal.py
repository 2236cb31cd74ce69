"""`bw play` as a person at a terminal meets it."""

import os

import pexpect
import pytest
from click.testing import CliRunner
from one_record import parse_record, read_record
from random_rules import write_rules
from support import BW

import bw
from bw.cli.commands import play
from bw.cli.playing import terminal
from bw.cli.playing.drawing import drawn_board
from bw.cli.playing.rules_text import goal, how_to_move
from bw.cli.playing.summaries import value_lines
from bw.engine.engine import Engine

LOST = ["teeko", "--from", "R 3 8 13 24 2 4 5 10", "--as", "red"]


@pytest.fixture
def screen(monkeypatch, tmp_path):
    """Runs the terminal's session in this process, and gives all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(play, "Session", terminal.TerminalSession)
    monkeypatch.setattr(terminal, "_set_up_line_editing", lambda _: None)

    def run(arguments, *typed):
        typed = "".join(f"{line}\n" for line in typed)
        return CliRunner().invoke(play.command, arguments, typed, catch_exceptions=False).output

    return run


def test_a_real_terminal_has_a_goal_discs_and_line_editing():
    environment = os.environ | {"NO_COLOR": "1", "TERM": "xterm", "PYTHONUTF8": "1"}
    arguments = [*BW[1:], "play", "teeko", "--as", "both"]
    with pexpect.spawn(BW[0], arguments, env=environment, encoding="utf-8") as game:
        game.expect_exact("To win, get 4 in a line or a 2x2 square.")
        for prompt, keys, shown in [
            ("Black", "7", " 6  (●)  8"),
            ("Red", "\x1b[A\x011", "Red drops on 17"),  # the last line, with a 1 put before it
            ("Black", "hist\t", "2. 17"),
        ]:
            game.expect_exact(f"{prompt} to place: ")
            game.sendline(keys)
            game.expect_exact(shown)


def test_the_end_shows_the_deciding_move_and_takes_commands(screen):
    shown = screen(
        ["teeko", "--as", "both"], "1", "13", "5", "7", "resign", "7", "review", "undo", "board"
    )
    assert "Black's drop on 5 turned a draw into a loss in 8.\nBetter: 2, 6, 7.\n" in shown
    assert "the game is over. Type undo, review, save FILE, rematch or quit." in shown
    assert " 5 ?" in shown
    assert "B 1 5 0 0 7 13 0 0\n" in shown  # only the resignation was taken back


def test_a_rematch_keeps_the_last_games_log_and_players(screen, tmp_path):
    shown = screen([*LOST, "--log", "g"], "rematch", "2 1", "level novice", "rematch black")
    assert "resign first" in shown
    first, second = read_record(tmp_path / "g.1.bak"), read_record(tmp_path / "g")
    assert (first.names, first.result().winner) == (("computer (perfect)", "human"), bw.Side.FIRST)
    assert (second.names, len(second.moves)) == (("human", "computer (novice)"), 1)


def test_redo_brings_back_the_same_replies_until_a_new_move(screen, tmp_path):
    typed = ["1", "25", "save a", "undo", "undo", "redo", "redo", "save b", "undo", "21", "redo"]
    shown = screen(["teeko", "--level", "beginner"], *typed)
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    assert shown.count("there is no move to redo") == 1


@pytest.mark.parametrize(("answer", "plies"), [("", 2), ("n", 3)])
def test_the_coach_offers_a_mistake_back(screen, tmp_path, answer, plies):
    shown = screen(["teeko", "--as", "both", "--coach", "--log", "g"], "1", "13", "5", answer)
    assert shown.count("Coach:") == 1
    assert "The drop on 5 turns a draw into a loss in 8.\nRed wins by drops on 7, " in shown
    assert len(read_record(tmp_path / "g").moves) == plies


def test_the_coach_remarks_on_a_win_passed_over(screen):
    shown = screen(["teeko", "--from", "B 7 8 12 0 1 2 25 0", "--coach", "--as", "both"], "14")
    assert "Coach: The drop on 14 still wins, in 7 plies, but a drop on 13 would have won" in shown
    assert "Take it back?" not in shown


@pytest.mark.parametrize(
    ("sides", "words"), [("black", {"You win."}), ("red", {"You lose."}), ("both", set())]
)
def test_the_end_says_whether_you_won(screen, sides, words):
    shown = screen(["teeko", "--from", "B 7 8 12 0 1 2 3 0", "--as", sides], "13")
    assert set(shown.splitlines()) & {"You win.", "You lose."} == words


def test_eval_heeds_the_cap(screen):
    shown = screen([*LOST, "--ply-cap", "1"], "eval")
    assert "R 3 8 13 24 2 4 5 10: draw for Red" in shown


def test_the_history_of_a_game_from_a_position_reads_back(screen):
    shown = screen(["teeko", "--from", "B 1 0 0 0 13 0 0 0", "--as", "both"], "7", "8", "history")
    copied = shown[shown.index("start: ") : shown.rindex("Black to place")]
    assert str(parse_record(copied, bw.load_game("teeko")).position) == "B 1 7 0 0 8 13 0 0"


def test_with_no_table_it_says_how_to_get_one(screen, tmp_path):
    options = ["black-white-4x4", "--level", "novice", "--time", "0.05", "--tables", "here"]
    shown = screen(options, "eval", "review", "n", "coach", "y", "eval")
    assert "For exact values, run: bw build black-white-4x4 --tables here" in shown
    assert "a review needs the table" in shown
    assert shown.count("For exact values") == 1
    assert list((tmp_path / "here").glob("black-white-4x4*"))


def test_eval_groups_equal_moves_and_fits_the_screen(teeko, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    position = bw.Position.parse("teeko", "B 7 8 12 0 1 2 3 0")

    def lines(position, most):
        return value_lines(Engine(teeko).analyse(position), str, most)

    assert lines(position, 22)[1].split() == ["win", "in", "1", "0", "13"]
    for each in (position, *teeko.sample(30, seed=1)):
        whole = lines(each, 22)
        assert all(str(move) in "".join(whole[1:]) for move in each.legal_moves())
        assert len(whole) <= 22
        assert max(map(len, whole)) <= 80
    assert "more moves" in lines(position, 3)[2]


def test_the_board_marks_the_last_move_and_the_winning_shape(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    before = bw.Position.parse("black-white", "W .1.../11.../1.10./11.../.00..")
    rows = drawn_board(before.play("33E"), before.parse_move("33E")).splitlines()
    assert rows[3].split() == ["3", "○", "·", "(·)", "(○)", "(○)"]
    assert drawn_board(bw.Position.parse("teeko", "R 1 2 3 4 6 7 8 0")).count("[●]") == 4


@pytest.mark.parametrize("name", bw.game_names())
def test_the_goal_and_the_moves_take_a_line_each(name):
    game = bw.load_game(name)
    assert max(len(goal(game)), len(how_to_move(game))) < 80


def test_rules_draws_a_games_own_shapes(screen):
    shown = screen(["teeko-diamond", "--no-table"], "rules")
    assert "a shape that rules shows" in shown
    assert "x o x" in shown


def test_a_board_of_points_has_its_lines_and_hands(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert drawn_board(bw.Position.start("pong-hau-ki")).splitlines() == [
        "    a   b   c",
        " 3  ○       ○",
        "    │ \\   / │",
        " 2  │   ·   │",
        "    │ /   \\ │",
        " 1  ●───────●",
    ]
    morris = drawn_board(bw.Position.start("six-mens-morris").play("a1"))
    assert morris.endswith("In hand: ○ 5, ● 6")


MILL = ["nine-mens-morris", "--as", "both", "--from", "W a1 a4 / b2 d2 / 7 7"]


def test_a_move_that_closes_a_mill_is_asked_which_man_to_take(screen):
    shown = screen(MILL, "a7", "", "a7", "g7", "xD2")
    assert "That closes a mill. You can take b2, d2.\n" in shown
    assert "the move is not made" in shown
    assert "Type one of b2, d2" in shown
    assert shown.count("White plays") == shown.count("White plays a7xd2\n") == 1


def test_with_no_table_the_computer_searches_and_is_not_called_perfect(screen):
    shown = screen(["teeko-6x6", "--tables", "none", "--time", "0.02"], "8", "review")
    assert "Red drops on" in shown
    assert "perfect" not in shown
    assert "Build it now? [Y/n]" not in shown  # that question does not give the cost


def test_the_game_goes_on_after_a_no_to_a_long_build(tmp_path):
    arguments = [*BW[1:], "play", "teeko-6x6", "--tables", str(tmp_path)]
    with pexpect.spawn(BW[0], arguments, encoding="utf-8") as game:
        game.expect_exact("Build it now? [y/N]")
        game.sendline("n")
        game.expect_exact("Black to place: ")
    assert not list(tmp_path.iterdir())


def test_an_endgame_table_is_not_called_perfect_and_says_where_it_stops(screen, endgame_tables):
    arguments = ["nine-mens-morris", "--tables", str(endgame_tables), "--time", "0.02"]
    shown = screen(arguments, "d2", "coach", "level perfect", "hint", "resign", "review", "pgn")
    assert "Black (B): computer (selective, heuristic evaluation, 0.02 s)" in shown
    assert "For the perfect opponent, build the whole table" in shown
    assert "It can tell only once each side has at most 4 men, counting its hand." in shown
    assert "it has only a part of the table, so it searches" in shown
    assert "only a table could be sure" in shown
    assert "The table covers none of the moves. A review gives the search's opinion." in shown
    assert "likely draw   likely draw" in shown
    assert "1. d2 {bw: by search, likely draw}" in shown
    assert "Build it now?" not in shown


def test_two_men_are_picked_in_turn_and_a_blocked_side_passes(screen, tmp_path):
    write_rules(
        tmp_path / "house.toml", base="six-mens-morris", double_mills=True, blocked="passes"
    )
    playing = ["house.toml", "--as", "both", "--from"]
    shown = screen(
        [*playing, "W a1 c1 d3 e3 e5 / a3 b2 b3 d4 / 1 1"], "e1xd4xd4", "e1", "d4", "d4", "b2"
    )
    assert "takes two different men" in shown
    assert "That closes two mills, and takes two men. You can take a3, b2, b3, d4." in shown
    assert "Type one of a3, b2, b3, or undo" in shown
    assert "White plays e1xb2xd4" in shown
    shown = screen([*playing, "W b2 b3 c1 e1 e5 / a1 a3 b4 c2 c5 e3"], "b2-c2", "pass", "pgn")
    for words in "White to pass: ", "has no move, and must pass", "White passes", "1. pass":
        assert words in shown


@pytest.mark.parametrize("name", ["lasker-morris", "twelve-mens-morris"])
def test_a_vast_game_is_played_at_once_with_its_endgames(name, tmp_path):
    arguments = [*BW[1:], "play", name, "--time", "0.1", "--tables", str(tmp_path)]
    with pexpect.spawn(BW[0], arguments, encoding="utf-8", timeout=300) as game:
        game.expect("White to place( or move)?: ")
        assert f"bw build {bw.load_game(name).arguments} --tables" in game.before
        game.sendline("d2")
        game.expect_exact("Black plays")
        game.sendline("fen")
        game.expect(r"/\S{4}O\S{3}/\S{8} w p p 1 \d+ 1 ")
    assert bw.open_tablebase(name, tmp_path).men in (4, 5)  # with one core, five take too long
