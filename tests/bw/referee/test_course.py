import pytest

from bw import InputError, Reason, load_game
from bw.referee.exam import Exam
from bw.referee.lineup import find_player
from bw.referee.match import Match
from bw.referee.player import Clock, NeverStartedError

# It trusts only its own board and its own count of the pieces, and checks what it is told.
CLASS = """
import random, sys

class TeekoPlayer:
    board = [[" "] * 5 for _ in range(5)]

    def __init__(self):
        self.my_piece = self.drawn = random.choice(["b", "r"])
        self.opp = "r" if self.my_piece == "b" else "b"
        self.held = {"b": set(), "r": set()}

    def make_move(self, state):
        print("thinking \\udcff")
        cells = {(row, col): state[row][col] for row in range(5) for col in range(5)}
        assert state is self.board and self.drawn == self.my_piece != self.opp
        assert self.held == {p: {at for at in cells if cells[at] == p} for p in "br"}
        free, mine = [at for at in cells if cells[at] == " "], sorted(self.held[self.my_piece])
        slides = [[a, b] for a in free for b in mine if max(abs(a[0]-b[0]), abs(a[1]-b[1])) == 1]
        move = random.choice(slides) if len(mine) == 4 else [random.choice(free)]
        return move

    def opponent_move(self, move):
        assert self.board[move[0][0]][move[0][1]] == " "
        assert all(self.board[row][col] == self.opp for row, col in move[1:])
        self.place_piece(move, self.opp)

    def place_piece(self, move, piece):
        self.held[piece] ^= set(move)
        for (row, col), cell in zip(move, (piece, " ")):
            self.board[row][col] = cell
"""
GAME_WITH_A_PERSON = """
TeekoPlayer().place_piece([(2, 2)], "b")
while True:
    try:
        input("Your move: ")
    except:
        print("Try again")
"""


def ending_with(statement):
    return CLASS.replace("return move", statement)


@pytest.mark.parametrize(
    "source",
    [
        CLASS + "if __name__ == '__main__': raise RuntimeError",
        CLASS + GAME_WITH_A_PERSON,
        CLASS + "sys.exit(0)",
        "\ufeff#!/usr/bin/env python3" + CLASS.replace("Teeko", "Teeko2").replace("\n", "\r\n"),
        "import sibling; open('sibling.py').close()" + CLASS,
        "import numpy" + ending_with("return numpy.array(move)"),
        ending_with("return [list(point) for point in move]"),
        ending_with("return (*move, (None, None))[:2]"),
        ending_with("state[:] = [['b'] * 5 for _ in state]; return move"),
        ending_with("TeekoPlayer().place_piece([(0, 0)], 'r'); return move"),
    ],
    ids=[
        "guard",
        "no-guard",
        "exit",
        "windows",
        "sibling",
        "numpy",
        "lists",
        "none",
        "mutates",
        "shared-board",
    ],
)
def test_classes_play_as_they_are(program, teeko, source):
    program("", "sibling.py")
    player = find_player(program(source), teeko.game, None)
    for number in (1, 2):
        game = Match(teeko, (player, player), Clock(), ply_cap=16).play(number)
        assert game.forfeit is None
        assert len(game.record.moves) > 9


@pytest.mark.parametrize(
    ("statement", "reason", "message"),
    [
        ("pass", Reason.ILLEGAL_MOVE, "returned None: a drop is [(row, col)]"),
        ("return (2, 2)", Reason.ILLEGAL_MOVE, "returned (2, 2): a drop is"),
        ("return [(-1, 0)]", Reason.ILLEGAL_MOVE, "each from 0 to 4"),
        ("return [(0, 1)]", Reason.ILLEGAL_MOVE, "(0, 1) is taken by 'b'"),
        ("return move[:1]", Reason.ILLEGAL_MOVE, "a slide is"),
        ("return move[9]", Reason.CRASH, "IndexError"),
        ("sys.exit()", Reason.CRASH, "SystemExit"),
        ("input()", Reason.CRASH, "EOFError"),
        ("while True: print(state)", Reason.TIME, "too slow"),
    ],
)
def test_faults(program, play, statement, reason, message):
    _, forfeit = play(program(ending_with(statement)), 0.2 if reason is Reason.TIME else 20)
    assert forfeit.reason is reason
    assert message in forfeit.cause + forfeit.stderr
    assert "host.py" not in forfeit.stderr


@pytest.mark.parametrize(
    ("source", "startup", "message"),
    [
        ("import not_installed" + CLASS, 20, "No module named 'not_installed'"),
        (CLASS + "print 'hello'", 20, "SyntaxError"),
        (CLASS.replace("__init__(self)", "__init__(self, depth)"), 20, "missing 1 required"),
        ("input()" + CLASS, 20, "before it defines its class"),
        (CLASS + "while True: pass", 0.2, "took over 0.2 s to load"),
    ],
    ids=["import", "syntax", "constructor", "input", "loop"],
)
def test_a_class_that_does_not_load_is_an_error(program, play, source, startup, message):
    with pytest.raises(NeverStartedError, match=message):
        play(program(source), startup=startup)


def test_a_file_beside_it_does_not_hide_its_error(program, play):
    program("raise ImportError", "traceback.py")
    assert "IndexError" in play(program(ending_with("return move[9]")))[1].stderr.splitlines()[-1]


def test_a_class_run_as_a_command_gets_a_hint(program, play, python_command):
    _, forfeit = play(python_command(program(CLASS + "print('Hello')")))
    assert "give the file alone" in forfeit.cause


@pytest.mark.parametrize("game", ["black-white-4x4", "teeko-alternate", "teeko-6x6"])
def test_games_that_a_class_cannot_play(program, game):
    with pytest.raises(InputError, match=f"cannot play {game}"):
        find_player(program(CLASS), load_game(game), None)


def test_a_class_is_told_an_exam_position(program, teeko):
    player = find_player(program(CLASS), teeko.game, None)
    exam = Exam(teeko, 2, 2)
    for question in exam.questions:
        assert exam.ask(player, question).reply in question.position.legal_moves()


def test_a_seed_repeats_a_random_class(program, report_of):
    command = ["match", "teeko-advanced", program(CLASS), "random", "--games=2"]
    first, again = (report_of(*command) for _ in range(2))
    assert first["results"] == again["results"]
    assert first["players"][0]["forfeits"] == []
