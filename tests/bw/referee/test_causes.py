"""The exam names the cause of a player's misses only when the evidence picks it out."""

from functools import cache
from random import Random
from unittest.mock import patch

import pytest

import bw
from bw import Outcome, Position, Reason
from bw.referee.builtin import FunctionPlayer
from bw.referee.causes import Cause, Evidence, find_cause, sight
from bw.referee.exam import CANDIDATES, Exam
from bw.referee.player import Forfeit
from bw.referee.shapes import move_kind, shape_name
from bw.referee.text import breakdown_rows, describe_sight


@cache
def pool(tablebase):
    """Such shallow questions are common, so far fewer candidates than usual hold enough."""
    with patch.dict(CANDIDATES, {Outcome.WIN: 10, Outcome.DRAW: 50}):
        questions = Exam(tablebase, 2, 120).questions
    assert len(questions) == 240
    return questions


def examine(tablebase, pick, count, seed, deepest=2):
    """Each exam draws on one pool, since setting questions is the slow part."""
    player, random, answers = FunctionPlayer("player", pick), Random(seed), []
    exam = Exam(tablebase, deepest, count, seed)
    for depth in range(1, deepest + 1):
        questions = [each for each in pool(tablebase) if each.depth == depth]
        answers += [exam.ask(player, each) for each in random.sample(questions, count)]
    return exam.mark(player, answers)


def no_diagonals(position, random):
    """Takes any win that it can reach, but never slides diagonally."""
    legal = position.legal_moves()
    moves = [
        move for move in legal if move.origin is None or abs(move.target - move.origin) in (1, 5)
    ]
    winning = [move for move in moves if position.play(move).result()]
    return random.choice(winning or moves or legal)


def blind_to(shape):
    """Looks two plies ahead, for every shape but one."""

    def wins(position):
        squares = position.winning_squares()
        return squares and shape_name(position.game, squares) != shape

    def is_safe(position):
        masks = [each.filled for each in position.game.rules.shapes]
        replies = position.game.board.moves(*position.state)
        winning = [reply for reply in replies if reply.state[1] in masks]
        return not any(
            wins(Position(position.game, position.turn.opponent, *each.state)) for each in winning
        )

    def pick(position, random):
        after = {move: position.play(move) for move in position.legal_moves()}
        good = [move for move in after if wins(after[move])]
        return random.choice(good or [move for move in after if is_safe(after[move])] or [*after])

    return pick


def guessing_when(tablebase, is_lost):
    def pick(position, random):
        if is_lost(position, random):
            return random.choice(position.legal_moves())
        return tablebase.best_move(position)

    return pick


@pytest.mark.parametrize("deepest", [1, 2])
@pytest.mark.parametrize("count", [3, 6, 10, 20, 60])
def test_a_player_with_no_diagonal_slides_never_has_the_shapes_blamed(teeko, count, deepest):
    truth = {"among": "moves", "kinds": ["diagonal slide"], "sees_otherwise": 1}
    for seed in range(12):
        spot = examine(teeko, no_diagonals, count, seed, deepest)["blind_spot"]
        assert spot == truth or (spot is None and count < 60)


def test_a_kind_of_move_is_reported(teeko):
    report = examine(teeko, no_diagonals, 60, 0)
    assert describe_sight(report) == ["It misses diagonal slides. Otherwise it sees 1 ply ahead."]
    diagonal, straight = (report["moves"][f"{way} slide"] for way in ("diagonal", "straight"))
    assert diagonal["right"] == 0 < straight["right"]
    assert sum(each["asked"] for each in report["moves"].values()) == report["asked"]
    kinds = [row[0] for row in breakdown_rows(report, teeko.game)]
    assert ("diagonal slide" in kinds, "drop" in kinds) == (True, False)


def test_misses_at_random_have_no_cause(teeko):
    spots = [
        examine(
            teeko, guessing_when(teeko, lambda _, r, rate=rate: r.random() < rate), count, seed
        )["blind_spot"]
        for rate in (0.1, 0.25, 0.5)
        for count in (5, 10, 25)
        for seed in range(20)
    ]
    assert sum(map(bool, spots)) <= 1


@pytest.mark.parametrize("shape", ["row", "column", "diagonal", "square"])
def test_a_missing_shape_is_named(teeko, shape):
    for seed in range(2):
        spot = examine(teeko, blind_to(shape), 40, seed)["blind_spot"]
        assert spot == {"among": "shapes", "kinds": [shape], "sees_otherwise": 2}


@pytest.mark.parametrize("phase", ["placement", "movement"])
def test_a_missing_phase_is_named(teeko, phase):
    pick = guessing_when(teeko, lambda position, _: position.is_placing == (phase == "placement"))
    for seed in range(3):
        spot = examine(teeko, pick, 60, seed)["blind_spot"]
        assert spot == {"among": "phases", "kinds": [phase], "sees_otherwise": 2}


def test_forfeits_are_no_evidence(teeko):
    def crash_when_sliding(position, _):
        if not position.is_placing:
            raise Forfeit(Reason.CRASH, "quit", position)
        return teeko.best_move(position)

    report = examine(teeko, crash_when_sliding, 60, 0)
    assert (report["sees"], report["blind_spot"]) == (0, None)


def answers(count, is_right, shape, *moves, depth=1):
    ways = {"shapes": [shape], "phases": ["movement"], "moves": moves or ["slide"]}
    ways = {among: frozenset(kinds) for among, kinds in ways.items()}
    return [Evidence(depth, is_right, ways, frozenset(["slide", "jump"]))] * count


ROWS, JUMPS = Cause("shapes", frozenset(["row"])), Cause("moves", frozenset(["jump"]))


def test_two_causes_that_fit_alike_are_not_chosen_between():
    both = answers(20, False, "row", "jump") + answers(20, True, "column")
    assert find_cause(both) is None
    assert find_cause(both + answers(3, True, "row")) == JUMPS
    assert find_cause(both + answers(3, False, "row")) == ROWS


def test_a_question_that_another_kind_of_move_answers_does_not_clear_the_first():
    jumps = answers(8, False, "row", "jump") + answers(20, True, "row", "jump", "slide")
    assert find_cause(jumps + answers(8, True, "row")) == JUMPS


def test_a_stray_miss_is_not_added_to_a_cause():
    rows = answers(10, False, "row") + answers(20, True, "column")
    assert find_cause(rows + answers(1, False, "square")) == ROWS
    assert find_cause(rows + answers(6, False, "square")).kinds == {"row", "square"}


def test_depth_is_not_taken_for_a_shape():
    assert find_cause(answers(20, True, "column") + answers(20, False, "row", depth=2)) is None


def test_sight_is_not_claimed_where_it_was_not_tried():
    tried = answers(5, True, "column") + answers(5, False, "row", depth=2)
    assert sight(tried + answers(5, True, "column", depth=3), ROWS) == 1


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        ("teeko", {"drop", "straight slide", "diagonal slide"}),
        ("black-white", {"drop", "straight slide", "jump"}),
        ("neutreeko", {"straight slide", "diagonal slide"}),
        ("picaria", {"drop", "straight slide", "diagonal slide"}),
        ("nine-holes", {"drop", "flight"}),
        ("six-mens-morris", {"drop", "straight slide"}),
    ],
)
def test_the_kinds_of_move_in_a_game(game, kinds):
    start = Position.start(game)
    assert {move_kind(start, move) for move in start.game.actions} == kinds


def test_a_man_that_may_fly_can_still_slide():
    position = Position.parse("nine-mens-morris", "W a1 b4 g7 / c3 d6 e4 f2")
    kinds = [move_kind(position, position.parse_move(text)) for text in ("a1-d1", "a1-g1", "a1-b2")]
    assert kinds == ["straight slide", "flight", "flight"]


def test_a_knights_step_is_a_leap(tmp_path):
    rules = tmp_path / "knights.toml"
    rules.write_text('base = "teeko"\nsteps = "knight"')
    position = Position.parse(bw.load_game(rules), "B 1 7 9 25 2 3 15 20")
    assert {move_kind(position, move) for move in position.legal_moves()} == {"leap"}
