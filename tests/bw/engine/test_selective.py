"""The selective search, and the network that guides it."""

import csv
import subprocess
import sys
import threading
from itertools import product

import numpy as np
import pytest
from random_rules import random_game, random_house_game
from support import ROOT, reference

import bw
from bw import Limit, Position
from bw.engine.agent import Agent, most_seconds
from bw.engine.history import History
from bw.engine.search import SELECTIVE, searcher_for
from bw.engine.search._network import ROW_SCALE, WEIGHT_SCALE, Inputs, Network
from bw.engine.search.network import network_file, network_for
from tablegen.board.rules import squares_of

NINE = "nine-mens-morris"
WITH_NETWORKS = ("black-white", NINE, "lasker-morris", "morabaraba")


def best_within(nodes, **more):
    return Limit(nodes=nodes, best_only=True, **more)


@pytest.mark.parametrize(
    ("make", "seed"), [*product([random_game], range(16)), *product([random_house_game], range(8))]
)
def test_it_proves_only_what_is_so_and_finds_the_short_wins(make, seed, tmp_path):
    game = make(seed, tmp_path)
    bw.build_table(game, tmp_path)
    table, engine = bw.open_tablebase(game, tmp_path), bw.Engine(game)  # one, which remembers
    for number, position in enumerate(table.sample(30, seed=seed, finished=False)):
        limit = Limit(nodes=20_000, best_only=number % 3 > 0, threads=1 + (number % 5 == 0))
        found, truth = engine.analyse(position, limit=limit), bw.Engine(table).analyse(position)
        for each in found.moves:
            if each.certainty is bw.Certainty.AT_MOST:
                exact = truth.candidate(each.move).value
                assert exact.outcome is each.value.outcome
                assert exact.plies <= each.value.plies
        if found.best.value.outcome is bw.Outcome.LOSS:
            assert truth.best.value.outcome is bw.Outcome.LOSS
        if (truth.best.value.plies or 99) <= 3 and len(truth.moves) > 1:  # or it need not look
            assert found.best.value == truth.best.value
        for move in found.line():
            position = position.play(move)


def test_a_search_that_is_cut_short_claims_no_loss_that_is_not(teeko):
    for position in teeko.sample(150, outcome="draw", phase="movement", seed=2):
        best = bw.Engine("teeko").analyse(position, limit=best_within(1)).best
        assert best.certainty is bw.Certainty.GUESS


def test_it_converts_long_wins_through_an_endgame_table(endgame_tables):
    bw.build_table("six-mens-morris")
    whole = bw.open_tablebase("six-mens-morris")
    part = bw.open_tablebase("six-mens-morris", endgame_tables)
    proved = 0
    for position in whole.sample(
        20, outcome="win", plies=range(13, 40), in_hand=0, mover_pieces=4, other_pieces=5, seed=1
    ):
        analysis = bw.Engine(part).analyse(position, limit=best_within(2000))
        if analysis.best.value.outcome is bw.Outcome.WIN:
            alone = bw.Engine(part.game).analyse(position, limit=best_within(2000)).best
            proved += alone.certainty is bw.Certainty.GUESS
            for move in analysis.line():
                position = position.play(move)
            assert position.result()
    assert proved >= 3


def test_a_table_win_that_may_outlast_the_capture_cap_is_not_claimed(endgame_tables):
    part = bw.open_tablebase("six-mens-morris", endgame_tables)
    bw.build_table("six-mens-morris")
    whole = bw.open_tablebase("six-mens-morris")
    spoiled = 0
    for position in whole.sample(
        60, outcome="win", in_hand=0, mover_pieces=4, other_pieces=5, seed=1
    ):
        history = History([position], capture_cap=6)
        found = bw.Engine(part).analyse(history, limit=best_within(30_000)).best
        truth = bw.Engine(whole).analyse(history).candidate(found.move)
        spoiled += truth.is_spoiled
        assert found.certainty is bw.Certainty.GUESS or found.value.outcome is truth.value.outcome
    assert spoiled


def test_an_old_proof_is_not_trusted_once_its_line_has_repeated(teeko):
    for position in teeko.sample(20, outcome="win", plies=5, phase="movement", seed=4):
        searcher = searcher_for(teeko.game, SELECTIVE, None)
        first = searcher.search(position, nodes=50_000)
        assert first.forced == teeko.probe(position)
        # Every position two plies into a win is now a draw, and so no win is left.
        near = [
            position.play(move)
            for move, value in teeko.moves(position)
            if value > bw.Value(bw.Outcome.DRAW)
        ]
        drawn = [each.play(move) for each in near for move in each.legal_moves()]
        earlier = [spaced for each in drawn for spaced in (each, None)]
        if len(earlier) < 1000:
            assert searcher.search(position, earlier, nodes=50_000).forced is None


def test_it_keeps_what_it_has_learnt_from_move_to_move():
    position, options = Position.parse(NINE, "W d2 f4 / b4 d6 / 7 7"), SELECTIVE._replace(depth=12)
    searcher = searcher_for(position.game, options, None)
    first, again = searcher.search(position), searcher.search(position)
    assert again.nodes < first.nodes / 2
    assert searcher_for(position.game, options, None).search(position) == first


def test_it_tries_one_of_each_set_of_mirror_images():
    start, options = Position.start(NINE), SELECTIVE._replace(depth=1)
    assert searcher_for(start.game, options, None).search(start).nodes == 4
    assert len(bw.Engine(NINE).analyse(start, limit=Limit(nodes=1000)).moves) == 24


def test_mirror_images_differ_once_one_of_them_is_a_return():
    """A side that is far behind takes the draw, whichever of its moves that is."""
    position = Position.parse(NINE, "W d1 d7 a4 g4 / b2 b4 b6 d2 d6 f2 f4 f6")
    for move in position.legal_moves():
        searcher = searcher_for(position.game, SELECTIVE._replace(depth=3), None)
        assert searcher.search(position, [position.play(move)]).move == move


def test_it_stops_once_a_table_has_settled_every_line(teeko, movement_only_tables):
    part = bw.open_tablebase("teeko", movement_only_tables)
    for position in teeko.sample(10, in_hand=3, finished=False, seed=1):
        found = searcher_for(teeko.game, SELECTIVE, part).search(position)
        assert found.depth < 20
        assert dict(teeko.moves(position))[found.move].outcome is teeko.probe(position).outcome


def test_helpers_end_with_the_search_however_it_ends():
    engine, before = bw.Engine(NINE), threading.active_count()
    limit = Limit(best_only=True, threads=3)

    def fail(analysis):
        if analysis.depth == 6:
            assert threading.active_count() > before
            raise KeyError

    with pytest.raises(KeyError):
        engine.analyse("W / / 9 9", limit=limit, on_depth=fail)
    assert threading.active_count() == before
    stopping = engine.analyse(
        "W / / 9 9", limit=limit, on_depth=lambda each: each.depth > 5 and engine.stop()
    )
    assert stopping.depth == 6
    assert threading.active_count() == before


def test_only_black_and_white_is_held_to_seven_seconds():
    assert most_seconds(bw.load_game("black-white")) == 7
    limits = [Agent(bw.load_game(name), seconds=60)._limit for name in ("black-white", NINE)]
    assert [each.seconds for each in limits] == [3.5, 30]
    assert limits[1].nodes > 10**9


def test_it_keeps_most_hard_positions_at_a_small_count_of_nodes(endgame_tables):
    """The benchmark gives it a second."""
    engine, kept = bw.Engine(bw.open_tablebase(NINE, endgame_tables)), 0
    for row in reference("hard-nine-mens-morris"):
        move = engine.analyse(row["position"], limit=best_within(30_000)).best.move
        kept += str(move) in row["keeping_moves"].split(",")
    assert kept >= 185


def plain_score(game, arrays, position):
    """The network as its description has it, in floating point."""
    lines = [list(squares_of(shape.filled)) for shape in sorted(game.rules.shapes)]
    mover, other, hand, other_hand = position.state
    rows, first = [], 0
    for line in lines:
        digits = [(mover >> each & 1) + 2 * (other >> each & 1) for each in line]
        rows.append(first + sum(digit * 3**place for place, digit in enumerate(digits)))
        first += 3 ** len(line)
    rows.append(first + 13 * (mover.bit_count() + hand) + other.bit_count() + other_hand)
    rows.append(first + 13 * 13 + 13 * hand + other_hand)
    its = {name: each[int(not position.in_hand)].astype(float) for name, each in arrays.items()}
    wide = np.maximum(its["rows"][rows].sum(axis=0), 0)
    narrow = np.maximum(its["middle"] @ wide + its["middle_bias"], 0) / WEIGHT_SCALE
    return 100 * (its["last"] @ narrow + its["last_bias"]) / ROW_SCALE / WEIGHT_SCALE


@pytest.mark.parametrize("name", WITH_NETWORKS)
def test_a_network_is_small_is_as_described_and_knows_its_game(name):
    game, rows = bw.load_game(name), reference(f"positions-{name}")
    if name == "lasker-morris":  # its reference has only endgames, which that network knows poorly
        with (ROOT / "tests" / "fixtures" / f"{name}-sample.tsv").open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))  # drawn evenly from our own table
    assert network_file(name).stat().st_size < 10**6
    rows = [row for row in rows if row["plies"] != "0"]
    batch = bw.Batch.of(game, [row["position"] for row in rows])
    scores = np.empty(len(batch), np.int16)
    network_for(game).score(batch.states, scores)
    arrays = dict(np.load(network_file(name)))
    expected = [plain_score(game, arrays, position) for position in batch]
    assert np.allclose(scores, expected, atol=12)  # each narrow unit is rounded down
    signs = np.array([bw.Outcome(row["outcome"]).sign for row in rows])
    assert np.mean(np.sign(scores[signs != 0]) == signs[signs != 0]) > 0.9


def test_no_other_game_borrows_a_network():
    assert network_for(bw.load_game("six-mens-morris")) is None


def test_the_script_fits_a_network_that_beats_the_heuristic(tmp_path):
    out, game = tmp_path / "six.npz", bw.load_game("six-mens-morris")
    script = [sys.executable, ROOT / "scripts" / "fit_network.py", game.name, "--out", out]
    done = subprocess.run([*script, "--games=200", "--steps=100"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [line.split("|") for line in done.stdout.splitlines()[2:]]
    shares = [[float(cell.strip(" %")) for cell in row[-3:-1]] for row in rows]
    assert len(shares) == 2
    assert all(network > heuristic for network, heuristic in shares)
    Network(Inputs(game.rules, game.board), np.load(out))
