"""The draw after so many plies with no capture, and repetitions under house rules."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from game_oracle import DRAW, one_ply_earlier
from one_record import parse_record
from random_rules import write_rules

import bw
from bw import Outcome, Playthrough, Position, Reason, Value
from bw.engine.history import within
from bw.records.review import Review

BOARD = {"width": 4, "height": 2, "steps": "orthogonal", "lines": 3, "captures": True, "pieces": 4}
RULES = {
    "plain": BOARD | {"width": 3, "height": 3},
    "place or move": BOARD | {"place_or_move": True, "flying": True},
    "passes": BOARD | {"blocked": "passes", "take_from_mills": "never"},
}
SIX = "six-mens-morris"
QUIET = "W a1 b3 d2 e5 / a5 b2 d4 e1"


def values_by_minimax(game, cap):
    """Of each move. A third occurrence can be only of a position that has already come twice."""
    drawn = {each for each, count in Counter(game.positions).items() if count > 1}

    def after(position, move, left):
        return one_ply_earlier(-value(position.play(move), cap if move.taken else left - 1))

    @cache
    def value(position, left):
        if result := position.result():
            return DRAW if result.winner is None else Value(Outcome.LOSS, 0)
        if left == 0 or position in drawn:
            return DRAW
        return max(after(position, move, left) for move in position.legal_moves())

    quiet = next((n for n, move in enumerate(game.moves[::-1]) if move.taken), len(game.moves))
    return {move: after(game.position, move, cap - quiet) for move in game.position.legal_moves()}


@pytest.mark.parametrize("rules", RULES)
def test_values_heed_the_cap_and_the_repetitions(rules, tmp_path):
    path = write_rules(tmp_path / "small.toml", **RULES[rules])
    bw.build_table(path, tmp_path)
    tablebase, random, changed = bw.open_tablebase(path, tmp_path), Random(1), Counter()
    for start in tablebase.sample(24, seed=1, plies=range(4, 30), in_hand=range(3)):
        cap = random.choice([1, 2, 3, 5, 8, 9])
        game = Playthrough(start, capture_cap=cap, ply_cap=random.choice([12, 500]))
        for _ in range(random.randrange(cap)):
            moves = game.position.legal_moves()
            back = [move for move in moves if game.position.play(move) in game.positions]
            game.play(random.choice(back or [move for move in moves if move.origin] or moves))
            if game.result():
                game.undo()
        analysis, plies_left = bw.Engine(tablebase).analyse(game), game.history().plies_left
        expected = values_by_minimax(game, cap)
        assert analysis.is_exact
        for each in analysis.moves:
            assert each.value == within(expected[each.move], plies_left)
            changed[each.value.outcome] += each.value != each.in_theory
        best = bw.Engine(tablebase).analyse(game, limit=bw.Limit(best_only=True)).best
        assert best.value == analysis.best.value
        for graded in Review(tablebase, parse_record(str(game), start.game)).grades[-1:]:
            game.undo()
            alone = bw.Engine(tablebase).analyse(game)
            assert (graded.before, graded.after) == (
                alone.best.value,
                alone.candidate(graded.move).value,
            )
            game.play(graded.move)
        for each in bw.Engine(path).analyse(game, limit=bw.Limit(depth=5)).moves:
            assert each.value == DRAW or each.value.outcome == expected[each.move].outcome
    assert changed[Outcome.DRAW]


def test_with_too_many_lines_it_says_so(monkeypatch):
    monkeypatch.setattr("bw.engine.outlook.MOST_POSITIONS", 10)
    bw.build_table(SIX)
    tablebase = bw.open_tablebase(SIX)
    [start] = tablebase.sample(1, seed=1, plies=61, phase="movement")
    analysis = bw.Engine(tablebase).analyse(Playthrough(start, capture_cap=40))
    assert (analysis.best.certainty, analysis.best.value.plies) == (bw.Certainty.AT_LEAST, 61)
    assert analysis.history.doubt == "the capture cap bears on too many lines to follow"


def test_a_capture_starts_the_count_again_and_the_record_keeps_the_cap():
    game = Playthrough(SIX, capture_cap=5)
    for move in ["a1", "b2", "c1", "d4", "e1xb2", "b2", "a5", "d2", "e5"]:
        game.play(move)
    assert game.result() is None
    game.play("b4")
    assert game.result() == (None, Reason.CAPTURE_CAP)
    for text in str(game), game.pgn():
        record = parse_record(text)
        assert (record.capture_cap, record.describe_result()) == (5, "draw by the capture cap of 5")


def test_the_commands_take_it(bw_here, report_of, tmp_path):
    log = tmp_path / "game.txt"
    watching = "play", SIX, "--as", "none", "--from", QUIET
    assert "draw by the capture cap of 4" in bw_here(*watching, "--capture-cap", 4, "--log", log)[1]
    assert report_of("review", log)["reason"] == "capture cap"
    assert (
        "would have ended that game at ply 2"
        in bw_here("play", "--load", log, "--capture-cap", 2)[2]
    )
    report_of(
        "match",
        SIX,
        "perfect",
        "perfect",
        "--games",
        2,
        "--capture-cap",
        3,
        "--save",
        tmp_path / "m",
    )
    assert all("reason: capture cap" in path.read_text() for path in (tmp_path / "m").iterdir())
    status, _, errors = bw_here("play", "teeko", "--capture-cap", 4)
    assert (status, "teeko has no captures" in errors) == (2, True)
    with pytest.raises(bw.InputError, match="at least 1"):
        Playthrough(Position.start(SIX), capture_cap=0)
