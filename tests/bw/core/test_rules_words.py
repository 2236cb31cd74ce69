import pytest

import bw
from bw.core.games.settings import KEYS
from bw.core.rules_words import rule_sentences

PLAIN = "width = 4\nheight = 4\npieces = 3\n"
LINES = PLAIN + "lines = 3\n"
CAPTURES = "width = 4\nheight = 4\npieces = 4\ncaptures = true\n"
MORRIS = 'base = "six-mens-morris"\n'
TIC_TAC_TOE = 'base = "tic-tac-toe"\n'

# A rules file, what its wording must say, and what it must not.
CASES = [
    (LINES, "one square in any direction", "listed"),
    (LINES + 'players = ["Red", "Blue"]', "Red goes first", "White"),
    (LINES + 'steps = "diagonal"', "one square diagonally", "any direction"),
    (LINES + 'steps = ["diagonal", "orthogonal"]', "in any direction", "diagonally"),
    (LINES + 'steps = ["orthogonal", "knight"]', "right, or as a chess knight does", "any dir"),
    (LINES + 'steps = "anywhere"', "to any empty point", "cannot move"),
    (LINES + "slides = true", "in any direction, as far as it can go", "one point"),
    (LINES + "jumps = true", "changes colour", "stays"),
    (LINES + "jumps = true\nflips = false", "stays as it is", "colour"),
    (LINES + 'holes = "b2"', "hole in the board", "listed"),
    (LINES + 'paths = "a1-c4"\nsteps = "diagonal"', "next point, or one point diagonally", "hole"),
    (LINES + "forbidden-openings = [1, 2]", "may not go on 11 or 21", "picks"),
    (LINES + "opponent-picks = [1, 3]", "In rounds 1 and 3, your opponent picks", "may not"),
    (PLAIN + 'lines = "a1 b1 c1"\nnotation = "points"', "shapes are: a1 b1 c1.", "shapes below"),
    (PLAIN + 'lines = "none"', "You win when your opponent cannot move.", "shape"),
    (PLAIN + 'patterns = "xox"\nrotate-patterns = false', "must be empty", "listed"),
    ('base = "teeko"\nsquares = 2\nno-centre-opening = true', "may not go on 13", "gaps"),
    (
        'points = "a1 b1 c1 b2"\npaths = "a1-b1-c1-b2"\npieces = 1\nlines = "none"',
        "along a line to the next point",
        "hole",
    ),
    ('base = "shisima"\nstart = "W a3 b3 c3 / a1 b1 c2"', "starts on a1, b1 and c2", "place"),
    (TIC_TAC_TOE + 'full-board = "draw"', "A full board with no winner is a draw", "move"),
    (TIC_TAC_TOE + 'lines = "none"', "Nobody can win", "You win"),
    (MORRIS + "captures = true", "only 2 men", "flies"),
    (MORRIS, "The mills are: a1 a3 a5, a1 c1 e1,", "making"),
    (MORRIS, "A mill is 3 of your men in a straight line, as listed below", "shapes"),
    (CAPTURES + "lines = 4", "A mill is 4 of your men in a straight", "listed"),
    (CAPTURES + "lines = 3\nsquares = 2", "A mill is one of the shapes shown", "straight"),
    (MORRIS + "flying = true", "down to 3 men flies", "stands in a mill"),
    (MORRIS + "take-from-mills = true", "may be one that stands in a mill", "unless"),
    (MORRIS + 'take-from-mills = "never"', "if all of the enemy's men are, you take no", "unless"),
    (MORRIS + "double-mills = true", "you take two men, one after the other", "or two at once"),
    (MORRIS + "place-or-move = true\nflying = 4", "4 men, counting its hand, flies", "After that"),
    (MORRIS + "pieces = [6, 5]", "White has 6 men and Black 5", "each has placed"),
    (MORRIS + 'blocked = "passes"', "If you cannot move, you pass", "opponent cannot move"),
    (MORRIS + 'blocked = "draws"', "cannot move, the game is drawn", "opponent cannot move"),
    (MORRIS + "pieces = 8", "board is full, the side to move loses", "full, the game is drawn"),
    ('base = "morabaraba"', "If the board is full, the game is drawn", "side to move loses"),
]


@pytest.mark.parametrize(("rules", "said", "unsaid"), CASES)
def test_the_words_follow_the_rules(tmp_path, rules, said, unsaid):
    (tmp_path / "game.toml").write_text(rules)
    words = " ".join(rule_sentences(bw.load_game(tmp_path / "game.toml"), 500))
    assert said in words
    assert unsaid not in words


def test_every_key_that_is_a_rule_has_a_case():
    tried = {line.split(" = ")[0] for rules, *_ in CASES for line in rules.splitlines()}
    assert KEYS.keys() - tried == {"title", "family", "avoid-openings"}
