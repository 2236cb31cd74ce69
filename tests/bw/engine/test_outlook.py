from random import Random

import pytest
from game_oracle import (
    DRAW,
    SMALL_GAMES,
    game_so_far,
    move_values,
    one_ply_earlier,
    record_of,
    table_of,
    wandering_game,
)

import bw
from bw import Outcome, Value
from bw.engine import outlook as outlook_module

SHUFFLED = "R 2 13 15 25 4 5 10 21", "4 3, 13 12, 3 4, 12 13, 4 3, 13 12, 3 4"


def values_of(analysis):
    assert analysis.is_exact
    return {each.move: each.value for each in analysis.moves}


def test_values_are_those_of_the_game_solved_again(tmp_path):
    lengthened = 0
    for game in SMALL_GAMES:
        tablebase, random = table_of(game, tmp_path), Random(1)
        for _ in range(15):
            record = wandering_game(tablebase, random)
            engine = bw.Engine(tablebase)
            for ply, followed in zip(range(len(record.moves)), engine.follow(record), strict=False):
                expected = move_values(tablebase, record.positions[: ply + 1], record.ply_cap)
                assert values_of(followed) == expected
                assert values_of(engine.look_up(record.history(ply))) == expected
                lengthened += sum(DRAW != each.value != each.in_theory for each in followed.moves)
    assert lengthened


def by_every_line(record):
    """The value for the side to move, by playing out each game that the rules allow."""
    if result := record.result():
        if result.winner is None:
            return DRAW
        return Value(Outcome.WIN if result.winner == record.position.turn else Outcome.LOSS, 0)
    values = []
    for move in record.position.legal_moves():
        record.push(move)
        values.append(one_ply_earlier(-by_every_line(record)))
        record.pop()
    return max(values)


def test_only_positions_seen_twice_and_the_cap_matter():
    bw.build_table("three-mens-morris")
    tablebase, random, differing = bw.open_tablebase("three-mens-morris"), Random(1), 0
    for _ in range(60):
        whole = wandering_game(tablebase, random)
        record = game_so_far(whole, len(whole.moves) - 1)
        if record.has_repeated:
            record.ply_cap = len(record.moves) + 6
            best = bw.Engine(tablebase).analyse(record).best
            assert best.value == by_every_line(record)
            differing += best.value != tablebase.probe(record.position)
    assert differing


def test_a_third_occurrence_is_a_draw_and_another_move_still_wins(teeko):
    values = {
        str(move): str(value)
        for move, value in values_of(
            bw.Engine(teeko).analyse(record_of("teeko", *SHUFFLED))
        ).items()
    }
    assert (values["12 13"], values["2 6"][:3]) == ("draw", "win")


@pytest.mark.parametrize(("cap", "value"), [(5, "win in 5"), (4, "draw")])
def test_a_win_on_the_last_ply_counts(teeko, cap, value):
    (position,) = teeko.sample(1, outcome="win", plies=5, seed=1)
    analysis = bw.Engine(teeko).analyse(record_of("teeko", str(position), ply_cap=cap))
    assert str(analysis.best.value) == value


def test_what_is_not_worked_out_is_a_bound_and_says_so(monkeypatch):
    bw.build_table("three-mens-morris")
    tablebase, random, inexact = bw.open_tablebase("three-mens-morris"), Random(2), 0
    monkeypatch.setattr(outlook_module, "MOST_POSITIONS", 12)
    for _ in range(40):
        record = wandering_game(tablebase, random)
        for ply in range(len(record.moves)):
            expected = move_values(tablebase, record.positions[: ply + 1], record.ply_cap)
            for each in bw.Engine(tablebase).look_up(record.history(ply)).moves:
                truth, value, is_exact = expected[each.move], each.value, each.is_exact
                assert is_exact or each.certainty is bw.Certainty.AT_LEAST
                if is_exact or truth == DRAW:
                    assert value == truth or not is_exact
                else:
                    assert truth.outcome is value.outcome
                    assert truth.plies >= value.plies
                inexact += not is_exact
    assert inexact
