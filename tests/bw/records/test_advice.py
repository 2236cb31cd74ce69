"""Examples of advice. test_claims.py checks all that it says, over many games."""

import pytest
from game_oracle import record_of
from one_record import parse_record

import bw
from bw.engine import outlook
from bw.records.coach import coach
from bw.records.hints import hint
from bw.records.review import Review

SHUFFLED = "R 2 13 15 25 4 5 10 21", "4 3, 13 12, 3 4, 12 13, 4 3, 13 12, 3 4"
# Red is lost by the table, but Black has dawdled.
CLAIMABLE = "B 3 8 13 24 2 4 5 9", "24 25, 9 10, 25 24, 10 9, 24 25, 9 10, 25 24"


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("B 7 8 12 0 1 2 3 0", "Try 0 13. It wins at once."),
        ("R 9 15 20 25 3 11 19 0", "After any other, Black wins at once with 9 10."),
        ("R 10 11 13 25 4 5 18 22", "It is one of 10 moves that hold the draw."),
        ("R 3 8 13 24 2 4 5 10", "Every move loses"),
        ("B 0 0 0 0 0 0 0 0", "Every move holds the draw"),
    ],
)
def test_a_hint_gives_its_reason(teeko, position, words):
    assert words in hint(record_of("teeko", position), teeko).words


@pytest.mark.parametrize("position", ["R 8 10 19 20 3 4 13 18", "R 6 9 17 18 3 14 19 24"])
def test_a_threat_is_what_the_opponent_could_do_now(teeko, position):
    words = hint(record_of("teeko", position), teeko).words
    best, value = teeko.moves(position.replace("R", "B"))[0]
    assert ("threat" in words) == (value.outcome == "win") == (f"threat of {best}," in words)


def test_a_threat_must_have_time_to_land_before_the_cap(teeko):
    position = "R 6 9 17 18 3 14 19 24"
    plies = teeko.probe(position.replace("R", "B")).plies
    for cap in (plies, plies + 1):
        words = hint(record_of("teeko", position, ply_cap=cap), teeko).words
        assert ("threat" in words) == (cap > plies)


def test_a_drop_is_named_as_people_say_it(teeko):
    name = teeko.game.notation.as_said
    assert hint(record_of("teeko", "B 7 8 12 0 1 2 3 0"), teeko, name).words.startswith(
        "Try a drop on 13."
    )
    verdict = coach(record_of("teeko", "B 1 0 0 0 13 0 0 0", "5"), teeko, name)
    assert verdict.headline == "The drop on 5 turns a draw into a loss in 8."


@pytest.mark.parametrize("has_table", [True, False])
def test_a_hint_does_not_walk_into_a_repetition(teeko, has_table):
    found = hint(record_of("teeko", *SHUFFLED), teeko if has_table else None)
    assert str(found.move) != "12 13"
    assert not has_table or found.value.outcome is bw.Outcome.WIN


def test_the_coach_and_the_review_see_a_repetition_throw_a_win_away(teeko):
    record = record_of("teeko", SHUFFLED[0], f"{SHUFFLED[1]}, 12 13")
    verdict = coach(record, teeko)
    assert verdict.headline.startswith("12 13 turns a win in ")
    assert verdict.punishment.startswith("The game is drawn by repetition")
    assert Review(teeko, record).mistakes[-1].ply == 8


@pytest.mark.parametrize("has_table", [True, False])
def test_a_hint_claims_a_draw_when_lost(teeko, has_table):
    found = hint(record_of("teeko", *CLAIMABLE), teeko if has_table else None)
    assert found.words.startswith("Try 10 9. It draws at once by repetition.")


@pytest.mark.parametrize("has_table", [True, False])
def test_a_hint_promises_no_win_beyond_the_cap(teeko, has_table):
    (position,) = teeko.sample(1, outcome="win", plies=5, phase="movement", seed=1)
    table = teeko if has_table else None
    assert "It wins in 5 plies." in hint(record_of("teeko", str(position), ply_cap=5), table).words
    late = hint(record_of("teeko", str(position), ply_cap=4), table)
    assert str(late.value) == "draw"
    assert "after the ply cap" in late.words


def test_the_coach_remarks_on_a_win_at_once_that_is_passed_over(teeko):
    position, slower = next(
        (each, move)
        for each in teeko.sample(20, outcome="win", plies=1, phase="movement", seed=1)
        for move, value in teeko.moves(each)
        if str(value) == "win in 3"
    )
    assert coach(record_of("teeko", str(position), str(slower)), teeko) == (
        f"{slower} still wins, in 3 plies, but {teeko.best_move(position)} would have won at once."
    )


def test_what_cannot_be_worked_out_is_not_guessed(teeko, monkeypatch):
    monkeypatch.setattr(outlook, "MOST_POSITIONS", 0)
    record = record_of("teeko", *SHUFFLED)
    found, review = hint(record, teeko), Review(teeko, record)
    assert found.value is None
    assert "the repetitions so far bear on too many lines to follow" in found.words
    assert review.fields()["ungraded_plies"] == [6, 7]
    assert review.headline.startswith("Not graded: plies 6, 7, where")
    assert not coach(record, teeko)
    assert parse_record("\n".join(review.lines())).moves == record.moves


def test_without_a_table_a_hint_is_steady_and_the_coach_is_silent():
    record = record_of("teeko", "R 10 11 13 25 4 5 18 22")
    assert hint(record, None) == hint(record, None)
    assert hint(record, None).value is None
    assert hint(record_of("teeko", "B 7 8 12 0 1 2 3 0"), None).value.outcome is bw.Outcome.WIN
    assert not coach(record_of("teeko", "R 10 11 13 25 4 5 18 22", "18 17"), None)


def test_a_hint_passes_over_a_move_that_uncovers_a_shape():
    bw.build_table("teeko-diamond")
    tablebase, position = bw.open_tablebase("teeko-diamond"), "R 8 12 14 18 13 5 24 3"
    assert not hint(record_of("teeko-diamond", position), tablebase).move.text.startswith("13 ")
    verdict = coach(record_of("teeko-diamond", position, "13 7"), tablebase)
    assert (verdict.refutation, verdict.punishment) == ([], "It gives Black the game at once.")


@pytest.mark.parametrize(
    ("game", "text", "reason"),
    [
        ("tic-tac-toe", "W a3 c3 a2 b1 / b3 b2 c2 a1", "full board"),
        ("six-mens-morris", "W a1 c1 e3 / a5 b4 d4", "too few"),
    ],
)
def test_a_hint_holds_up_to_every_kind_of_ending(game, text, reason):
    bw.build_table(game)
    record = record_of(game, text)
    for table in (bw.open_tablebase(game), None):
        assert record.position.play(hint(record, table).move).result().reason == reason
