from itertools import product

import numpy as np
import pytest
from random_rules import random_game, random_morris

import bw
from bw import Position
from bw.engine.search import Searcher, SearchOptions
from bw.engine.search.weights import FEATURES, evaluator_for
from tablegen.board.rules import squares_of


def drawn_positions(game, count):
    bw.build_table(game)
    with bw.open_tablebase(game) as tablebase:
        return [
            position
            for phase in ("placement", "movement")
            for position in tablebase.sample(count, outcome="draw", phase=phase, seed=5)
        ]


@pytest.mark.parametrize("evaluation", ["heuristic", "simple"])
@pytest.mark.parametrize("game", ["teeko", "black-white-4x4", "six-mens-morris"])
def test_alpha_beta_finds_the_value_of_minimax_in_fewer_nodes(game, evaluation):
    for position in drawn_positions(game, 3):
        for depth in range(1, 6):
            plain, pruned = (
                Searcher(position.game, SearchOptions(algorithm, evaluation, depth)).search(
                    position
                )
                for algorithm in ("minimax", "alpha-beta")
            )
            assert plain.score == pruned.score
        assert pruned.nodes < plain.nodes / 3


def test_minimax_visits_every_path():
    position = Position.parse("teeko", "R 3 8 13 24 2 4 5 10")
    options = SearchOptions("minimax", depth=4, cycles=False)
    assert Searcher(position.game, options).search(position).nodes == 8 + 138 + 1325 + 23331


@pytest.mark.parametrize(
    ("make", "seed"), [*product([random_game], range(25)), *product([random_morris], range(4))]
)
def test_search_proves_what_the_table_says_under_any_rules(make, seed, tmp_path):
    game = make(seed, tmp_path)
    bw.build_table(game, tmp_path)
    with bw.open_tablebase(game, tmp_path) as tablebase:
        searcher = Searcher(game, SearchOptions(depth=7))
        for position in tablebase.sample(40, seed=seed):
            if position.result():
                continue
            value, found = tablebase.probe(position), searcher.search(position, seconds=60)
            if value.plies is None or value.plies > 7:
                assert found.forced is None
            else:
                assert found.forced.plies == value.plies
                assert (found.forced == value) == (position.chooser == position.turn)
                assert dict(tablebase.moves(position))[found.move] == value


def test_leaves_probe_the_movement_table(teeko, movement_only_tables):
    partial = bw.open_tablebase("teeko", movement_only_tables)
    searcher = Searcher(partial.game, SearchOptions(), partial)
    for position in teeko.sample(20, phase="placement", plies=range(15, 60), seed=1):
        found = searcher.search(position)
        assert found.depth <= 8
        assert found.forced == teeko.probe(position)


def test_a_repetition_scores_as_a_draw_and_is_not_remembered(teeko):
    [lost] = teeko.sample(1, outcome="loss", plies=4, phase="movement", seed=3)
    escape = lost.legal_moves()[-1]
    searcher = Searcher(lost.game, SearchOptions(depth=6))
    assert searcher.search(lost, earlier=[lost.play(escape)])[:2] == (escape, 0)
    assert searcher.search(lost).forced == teeko.probe(lost)
    blind = Searcher(lost.game, SearchOptions(depth=6, cycles=False))
    assert blind.search(lost, earlier=[lost.play(escape)]).forced == teeko.probe(lost)


@pytest.mark.parametrize(
    ("algorithm", "switch"), [("minimax", "cycles"), ("alpha-beta", "transpositions")]
)
def test_each_switch_saves_nodes(algorithm, switch):
    position = drawn_positions("black-white-4x4", 1)[1]
    options = SearchOptions(algorithm, depth=7)
    on, off = (
        Searcher(position.game, each).search(position).nodes
        for each in (options, options._replace(**{switch: False}))
    )
    assert on < off


def test_limits_leave_the_last_whole_depth():
    start = Position.start("black-white")
    searcher = Searcher(start.game, SearchOptions())
    assert searcher.search(start, seconds=0).depth >= 1
    limited = searcher.search(start, seconds=60, nodes=50_000)
    assert 50_000 <= limited.nodes < 55_000
    assert limited == searcher.search(start, seconds=60, nodes=50_000)


@pytest.mark.parametrize("game", ["teeko-advanced", "black-white-4x4"])
def test_the_counts_behind_the_heuristic(game):
    for position in drawn_positions(game, 40):
        counts = np.zeros((1, 2 * len(FEATURES)), np.int64)
        evaluator_for(position.game).features(bw.Batch.of(game, [position]).states, counts)
        found, rules = dict(zip(FEATURES, counts[0], strict=False)), position.game.rules
        lacking = [
            (filled & ~position.mover).bit_count()
            for filled, _ in rules.shapes
            if not filled & position.other
        ]
        assert [found[f"lacks_{n}"] for n in ("one", "two", "three")] == [
            lacking.count(n) for n in (1, 2, 3)
        ]
        assert found["material"] == len(list(squares_of(position.mover)))
        if not position.is_placing:
            moves = position.legal_moves()
            assert found["mobility"] == len({move.target for move in moves if move.jumped is None})
            assert found["jumps"] == len({move.target for move in moves if move.jumped is not None})
