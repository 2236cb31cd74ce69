"""The counts of `bw stats` equal those of a plain walk."""

import json
from collections import Counter

import pytest
from support import run_bw

import bw
from bw.tables.studies import count_reachable, count_zugzwangs, list_openings
from tablegen.board.symmetry import image_of, symmetries_of


def test_reachable_positions(small):
    game = small.game
    met = frontier = {(0, bw.Position.start(game).state)}
    while frontier:
        frontier = {
            (1 - turn, ply.state) for turn, state in frontier for ply in game.board.moves(*state)
        } - met
        met |= frontier
    placing = sum(state[2] > 0 for _, state in met)
    expected = {"positions": len(met), "placement": placing, "movement": len(met) - placing}
    assert count_reachable(game) == expected


def test_openings(small):
    def least(position):
        return min(
            (image_of(position.mover, each), image_of(position.other, each))
            for each in symmetries_of(small.game.rules)
        )

    start = bw.Position.start(small.game)
    book, positions = list_openings(small, 3), {start}
    for counts in book["plies"]:
        positions = {each.play(move) for each in positions for move in each.legal_moves()}
        assert counts["positions"] == len(set(map(least, positions)))
    reached = []
    for line in book["lines"]:
        position = start
        for move in line["moves"]:
            position = position.play(move)
        reached.append(least(position))
        if value := small.get(position):
            assert bw.Value(line["outcome"], line["plies"]) == (
                -value if position.turn == bw.Side.SECOND else value
            )
    assert sorted(reached) == sorted(set(map(least, positions)))


def test_zugzwangs(small):
    expected, names = Counter(), {1: "win", 0: "draw", -1: "loss"}
    for batch, values in small.scan(phase="movement", finished=False):
        replies = small.probe_many(batch.others, batch.movers, 0, strict=False).outcome.tolist()
        for outcome, reply in zip(values.outcome.tolist(), replies, strict=True):
            if reply != bw.NO_OUTCOME and -reply > outcome:
                expected[names[outcome], names[-reply]] += 1
    for kind in count_zugzwangs(small):
        assert kind["boards"] == expected.pop((kind["outcome"], kind["after_pass"]), 0)
        assert not kind["boards"] or small.probe(kind["position"]).outcome == kind["outcome"]
    assert not expected


def test_the_command_gives_tic_tac_toe_s_known_counts():
    bw.build_table("tic-tac-toe")
    arguments = "stats", "tic-tac-toe", "--reachable", "--openings", 12, "--zugzwangs"
    stats = json.loads(run_bw(*arguments, "--json").stdout)
    assert stats["reachable"]["positions"] == 5478
    counts = [each["positions"] for each in stats["book"]["plies"]]
    assert counts == [3, 12, 38, 108, 174, 204, 153, 57, 15]
    assert "Reachable from the start: 5,478 positions" in run_bw(*arguments).stdout


def test_a_long_count_is_refused_with_its_estimate():
    with pytest.raises(bw.TooLargeError, match=r"about \d+ minutes and .* MB of memory; .*--force"):
        count_reachable(bw.load_game("black-white"))
