"""Scans list every board once, and samples are drawn evenly from the same boards."""

from collections import Counter

import numpy as np
import pytest

import bw
from bw.tables import sampling


def states(batch):
    """One number for each position of a small game."""
    return (batch.movers | batch.others << 25 | batch.in_hand.astype("u8") << 50).tolist()


def state(position):
    return position.mover | position.other << 25 | position.in_hand << 50


def scanned(tablebase, **filters):
    return [each for batch, _ in tablebase.scan(**filters) for each in states(batch)]


def sampled(tablebase, count, **options):
    return states(bw.Batch(tablebase.game, *tablebase.sample_masks(count, **options)))


def test_a_scan_lists_each_board_once_with_its_value(small):
    found = []
    for batch, values in small.scan(size=np.int16(500)):
        assert 0 < len(batch) <= 500
        assert np.array_equal(values, small.probe_many(batch))
        found += states(batch)
    assert len(found) == len(set(found)) == sum(row.boards for row in small.table.census.rows)


def test_without_mirrors_there_is_one_board_of_each_kind(small):
    least = {each for batch, _ in small.scan() for each in states(batch.canonical())}
    assert sorted(scanned(small, mirrors=False)) == sorted(least)
    assert sorted(sampled(small, 10**6, mirrors=False)) == sorted(least)
    some = sampled(small, 10, mirrors=False, seed=1)
    assert len(least & set(some)) == min(10, len(least))


FILTERS = [
    ({"finished": False}, lambda position, value: not position.result()),
    ({"outcome": "draw", "phase": "movement"}, lambda p, v: v.plies is None and not p.in_hand),
    ({"plies": range(1, 4)}, lambda position, value: value.plies in (1, 2, 3)),
    ({"mover_pieces": np.int8(2)}, lambda position, value: position.mover.bit_count() == 2),
    (
        {"other_pieces": range(3, 9), "in_hand": range(2)},
        lambda position, value: position.other.bit_count() > 2 and position.in_hand < 2,
    ),
]


def test_filters(small):
    valued = [(position, small.probe(position)) for position in small.sample(200, seed=1)]
    for filters, is_wanted in FILTERS:
        found = set(scanned(small, **filters))
        assert all((state(each) in found) == is_wanted(each, value) for each, value in valued)
        drawn = sampled(small, 50, **filters, seed=1)
        assert len(found & set(drawn)) == len(drawn) == min(50, len(found))


@pytest.mark.parametrize("filters", [{}, {"outcome": "win"}, {"mirrors": False}])
def test_a_large_packed_table_is_sampled_evenly_without_reading_it(filters, monkeypatch):
    bw.build_table("six-mens-morris")
    tablebase = bw.open_tablebase("six-mens-morris")
    shares = Counter()
    for row in tablebase.table.census.rows:
        shares[sum(row.sector.hands)] += row.boards * (
            filters.get("outcome") in (None, row.value.outcome)
        )
    monkeypatch.setattr(sampling, "PROBES_IN_A_BLOCK", 10**9)
    monkeypatch.setattr(tablebase.table.file, "read", None)
    drawn = sampled(tablebase, 10_000, seed=1, **filters)
    assert len(set(drawn)) == 10_000
    batch = bw.Batch(tablebase.game, *tablebase.sample_masks(10_000, seed=1, **filters))
    assert states(batch) == drawn
    for in_hand, boards in shares.items():
        assert np.mean(batch.in_hand == in_hand) == pytest.approx(boards / shares.total(), abs=0.02)
    assert (tablebase.probe_many(batch).outcome == 1).all() == ("outcome" in filters)
    assert (states(batch.canonical()) == drawn) == ("mirrors" in filters)


def met_in_perfect_play(tablebase):
    met, unexplored = set(), [bw.Position.start(tablebase.game)]
    while unexplored:
        position = unexplored.pop()
        if state(position) not in met and (value := tablebase.get(position)):
            met.add(state(position))
            unexplored += [
                position.play(move)
                for move, after in tablebase.moves(position)
                if after.outcome == value.outcome
            ]
    return met


def test_perfect_play_keeps_the_outcome(small):
    drawn = sampled(small, 8, play="perfect", seed=1)
    assert len(set(drawn)) == len(drawn) > 0
    if small.game.rules.start:
        return
    outcome = small.probe(bw.Position.start(small.game)).outcome
    for position in small.sample(8, play="perfect", phase="placement", seed=1):
        value = small.probe(position)
        assert (-value if position.turn == bw.Side.SECOND else value).outcome == outcome


def test_play_meets_what_it_can_and_then_stops():
    bw.build_table("tic-tac-toe")
    with bw.open_tablebase("tic-tac-toe") as tablebase:
        assert set(sampled(tablebase, 10**4, play="perfect", seed=1)) == met_in_perfect_play(
            tablebase
        )
        assert len(sampled(tablebase, 10**4, play="random", seed=1)) == 5478
        assert len(sampled(tablebase, 10**4, play=0.9, mirrors=False, seed=1)) == 765
        assert tablebase.sample(1, play="perfect", outcome="loss") == []


@pytest.mark.parametrize(
    "options",
    [{"play": "good"}, {"play": 2}, {"mirrors": "no"}, {"mover_pieces": 2.0}, {"seed": [1]}],
)
def test_bad_options_are_refused(teeko, options):
    with pytest.raises(bw.InputError, match=next(iter(options))):
        teeko.sample(1, **options)


def test_a_scan_is_refused_before_it_starts(teeko, movement_only_tables):
    with pytest.raises(TypeError, match="no filter 'pieces'"):
        teeko.scan(pieces=4)
    with pytest.raises(bw.InputError, match="size"):
        teeko.scan(size=0)
    with bw.open_tablebase("teeko", movement_only_tables) as partial:
        with pytest.raises(bw.NotCoveredError):
            partial.scan(in_hand=2)
        with pytest.raises(bw.NotCoveredError):
            partial.sample(1, play="random")
