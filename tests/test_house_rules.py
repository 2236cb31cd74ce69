"""The house rules of Morris, against independent values and against a plain solver."""

from itertools import groupby
from operator import itemgetter
from random import Random

import numpy as np
import pytest
from plain_morris import Morris
from random_rules import random_house_rules, write_rules
from support import reference

import bw
from bw import Position, Side, Value
from bw.tables.studies import count_reachable
from bw.tables.verification import verify_table

SEEDS = range(24)
RULE_SETS = {
    rules: [*rows] for rules, rows in groupby(reference("house-rules"), itemgetter("rules"))
}


def assert_agrees(tablebase, rows):
    for row in rows:
        value = Value(row["outcome"], int(row["plies"]) if row["plies"] else None)
        best = {str(move) for move, each in tablebase.moves(row["position"]) if each == value}
        assert tablebase.probe(row["position"]) == value, row
        assert best == set(filter(None, row["best_moves"].split(","))), row


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_reference_values_and_best_moves(rules, tmp_path):
    (path := tmp_path / "house.toml").write_text(rules.replace("; ", "\n"))
    bw.build_table(path, tmp_path)
    assert len(RULE_SETS[rules]) == 150
    assert_agrees(bw.open_tablebase(path, tmp_path), RULE_SETS[rules])


@pytest.mark.parametrize("name", ["lasker-morris", "morabaraba"])
def test_the_endgames_of_the_named_games(name, tmp_path):
    """With four men a side, each is the same game."""
    path = write_rules(tmp_path / "endgames.toml", base=name, pieces=4)
    bw.build_table(path, tmp_path)
    assert_agrees(bw.open_tablebase(path, tmp_path), reference(f"positions-{name}"))


def as_position(game, plain):
    turn, men, hands = plain
    return Position.from_sides(game, Side(turn), men, hands)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_keys_agree_with_a_plain_solver(seed, tmp_path):
    game, keys = random_house_rules(seed, tmp_path)
    morris = Morris(game.rules, keys)
    values = morris.solve()
    bw.build_table(game, tmp_path)
    tablebase = bw.open_tablebase(game, tmp_path)
    positions = {plain: as_position(game, plain) for plain in values}
    batch = bw.Batch.of(game, positions.values())
    outcome, plies = tablebase.probe_many(batch.movers, batch.others, batch.hands)
    signs = {"win": 1, "draw": 0, "loss": -1}
    expected = [(signs[each], -1 if length is None else length) for each, length in values.values()]
    assert list(zip(outcome.tolist(), plies.tolist(), strict=True)) == expected
    stored = {
        each.state for each in positions.values() if each.mover.bit_count() + each.mover_hand > 2
    }
    assert sum(len(part) for part, _ in tablebase.scan()) == len(stored)
    verify_table(tablebase)
    reached = [(0, (0, 0), morris.pieces)]
    seen = set(reached)
    for plain in reached:  # it grows as it is read
        reached += (new := set(morris.children(plain)) - seen)
        seen |= new
    assert count_reachable(game)["positions"] == len(seen)

    sample = Random(seed).sample(list(values), min(len(values), 150))
    batch = bw.Batch.of(game, [positions[plain] for plain in sample])
    legal, outcomes, _ = tablebase.moves_many(batch)
    for plain, flags, by_action in zip(sample, legal, outcomes, strict=True):
        position, moves = positions[plain], positions[plain].legal_moves()
        children = [position.play(str(move)) for move in moves]
        assert sorted(map(str, children)) == sorted(
            str(positions[each]) for each in morris.children(plain)
        )
        assert (position.result() is None) == bool(moves)
        assert Position.parse(game, str(position)) == position
        assert sorted(map(game.action_of, moves)) == np.flatnonzero(flags).tolist()
        for move, value in tablebase.moves(position):
            assert by_action[game.action_of(move)] == value.outcome.sign
    assert (batch.canonical_actions(legal) == batch.canonical().legal()).all()


def test_the_random_keys_take_every_value(tmp_path):
    games = [random_house_rules(seed, tmp_path)[0].rules for seed in SEEDS]
    for field, values in {
        "place_or_move": 2, "double_mills": 2, "spares_mills": 2, "takes_from_mills": 2,
        "flying": 3, "blocked": 3, "full_board_draws": 2,
    }.items():  # fmt: skip
        assert len({getattr(rules, field) for rules in games}) == values, field
    assert {rules.handicap[0] > rules.handicap[1] for rules in games if rules.handicap} == {
        True,
        False,
    }
    assert any(rules.can_fill_board and not rules.full_board_draws for rules in games)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_a_search_agrees_with_the_table(seed, tmp_path):
    game, _ = random_house_rules(seed, tmp_path)
    bw.build_table(game, tmp_path)
    bw.build_table(game, tmp_path / "part", movement_only=True)
    tablebase, part = (bw.open_tablebase(game, each) for each in (tmp_path, tmp_path / "part"))
    for position in tablebase.sample(30, seed=seed, finished=False):
        value = tablebase.probe(position)
        for engine in bw.Engine(game), bw.Engine(part):
            found = engine.analyse(position, limit=bw.Limit(depth=5)).best.value
            assert (
                found == value
                if (value.plies or 9) <= 5
                else found.plies is None or found.outcome == value.outcome
            )


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"base": "teeko", "place_or_move": True}, "place-or-move: it needs captures"),
        ({"base": "teeko", "double_mills": True}, "double-mills: it needs captures"),
        ({"base": "teeko", "blocked": "passes"}, "blocked: it needs captures"),
        ({"base": "teeko", "pieces": [4, 3]}, "pieces: for a handicap, it needs captures"),
        ({"pieces": 13}, "pieces: must be 3 to 12, not 13"),
        ({"pieces": [9, 2]}, "pieces: with captures a side needs at least 3"),
        ({"pieces": [9, 8, 7]}, "pieces: expected one number, or one for each"),
        ({"flying": 5}, "flying: expected true, false, 3 or 4, not 5"),
        ({"flying": 1}, "flying: expected true, false, 3 or 4, not 1"),
        ({"take_from_mills": "always"}, 'take-from-mills: expected true, false or "never"'),
        ({"blocked": "pases"}, "blocked: unknown choice 'pases'; did you mean 'passes'"),
        ({"full_board": "win"}, "full-board: unknown choice 'win'"),
    ],
)
def test_a_bad_key_is_refused_with_its_cause(keys, cause, tmp_path):
    with pytest.raises(bw.RulesError, match=cause):
        bw.load_game(write_rules(tmp_path / "bad.toml", **{"base": "nine-mens-morris"} | keys))


def test_keys_that_change_nothing_keep_the_fingerprint(tmp_path):
    keys = {"pieces": [9, 9], "flying": 3, "blocked": "loses", "full_board": "draw"}
    game = bw.load_game(write_rules(tmp_path / "same.toml", base="nine-mens-morris", **keys))
    assert game.rules.fingerprint == bw.load_game("nine-mens-morris").rules.fingerprint
    assert bw.load_game("twelve-mens-morris") is bw.load_game("morabaraba")


DOUBLE = "W a1 c1 d3 e3 e5 / a3 b2 b3 d4 / 1 1"
BLOCKED = "W b2 b3 c1 e1 e5 / a1 a3 b4 c2 c5 e3"


@pytest.mark.parametrize(
    ("keys", "position", "move", "cause"),
    [
        ({"double_mills": True}, DOUBLE, "e1", "closes two mills: add the two men"),
        ({"double_mills": True}, DOUBLE, "e1xb2", "closes two mills: add the two men"),
        ({"double_mills": True}, DOUBLE, "e1xb2xb2", "takes two different men"),
        ({"double_mills": True}, DOUBLE, "e1xb2xc2", "Black has no man on c2"),
        ({"double_mills": True}, DOUBLE.replace("a3", "b4"), "e1xb2xb3", "must be taken first"),
        ({}, DOUBLE, "e1xb2xd4", "takes only one man"),
        ({}, DOUBLE, "pass", "this game has no passing"),
        ({"blocked": "passes"}, DOUBLE, "pass", "may pass only when it has none"),
        ({"blocked": "passes"}, BLOCKED, "b2-c2", "White has no move, and must pass"),
        ({"take_from_mills": "never"}, "W a1 c1 / b2 b3 b4 / 3 3", "e1xb2", "no man that can be"),
        ({"place_or_move": True}, "W a1 c1 e3 / b2 / 0 4", "d2", "White has no men in hand"),
        ({"place_or_move": True}, "W a1 / b2 / 3 4", "a1-e5", "e5 is not one step from a1"),
        ({"place_or_move": True}, "W a1 / b2 / 3 7", "c1", "the hands hold at most 6 and 6"),
        ({"pieces": [6, 4]}, "W a1 / b2 / 4 4", "c1", "the hands are one of 6 4, 5 3"),
        ({"pieces": [6, 4]}, "W a1 a3 e1 / b2 b3 d2 d3 c5", "a1-c1", "but it has only 4 men"),
    ],
)
def test_a_refusal_names_the_rule(keys, position, move, cause, tmp_path):
    game = write_rules(tmp_path / "house.toml", base="six-mens-morris", **keys)
    with pytest.raises(bw.InputError, match=cause):
        Position.parse(game, position).play(move)


def test_two_men_are_one_move_in_either_order(tmp_path):
    game = write_rules(tmp_path / "house.toml", base="six-mens-morris", double_mills=True)
    position = Position.parse(game, DOUBLE)
    move = position.parse_move("e1 x d4 x b2")
    assert (str(move), move) == ("e1xb2xd4", position.parse_move("e1xb2xd4"))
    assert position.game.notation.names_of(move.taken) == ["b2", "d4"]
    assert str(position.play(bw.Move(*move))) == "B a1 c1 d3 e1 e3 e5 / a3 b3 / 0 1"


def test_a_total_is_not_taken_for_two_independent_hands():
    position = Position.parse("lasker-morris", "W a1 / b2 d2 / 9 6")
    masks = [position.mover], [position.other]
    assert Position.from_masks("lasker-morris", *position.state[:2], in_hand=(9, 6)) == position
    assert Position.from_masks("nine-mens-morris", 1, 2, in_hand=np.array(16)).hands == (8, 8)
    assert bw.Batch("lasker-morris", *masks, [(9, 6)]).planes()[0, 2::2, 0, 0].tolist() == [15, 9]
    with pytest.raises(bw.InputError, match="do not tell how many each side has"):
        bw.Batch("lasker-morris", *masks, 15)
    with pytest.raises(bw.InputError, match="do not tell how many each side has"):
        Position.from_masks("lasker-morris", *position.state[:2], in_hand=15)
