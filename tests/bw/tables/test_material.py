"""Outcomes by material, and labels for only the legal moves."""

from collections import Counter

import numpy as np
import pytest
from random_rules import random_house_rules, write_rules

import bw
from bw.batches.array_rules import count_pieces

SIGNS = {"win": 1, "draw": 0, "loss": -1}
COUNTS = "mover_pieces", "other_pieces", "mover_hand", "other_hand"


@pytest.mark.parametrize("game", ["tic-tac-toe", "black-white-4x4", 0, 1, 2, 3])
def test_material_counts_the_boards_with_and_without_mirrors(game, report_of, tmp_path):
    if isinstance(game, int):
        random_house_rules(game, tmp_path)
        game = tmp_path / f"random-{game}.toml"
    bw.build_table(game)
    for mirrors in ("--mirrors", "--no-mirrors"):
        expected = Counter()
        for batch, values in bw.open_tablebase(game).scan():
            is_least = (batch.canonical().movers == batch.movers) & (
                batch.canonical().others == batch.others
            )
            men = (count_pieces(masks) for masks in (batch.movers, batch.others))
            rows = np.column_stack([*men, batch.hands, values.outcome])[
                is_least | (mirrors == "--mirrors")
            ]
            expected.update(map(tuple, rows.tolist()))
        report = report_of("stats", game, "--material", mirrors)
        found = {
            (*(row[key] for key in COUNTS), sign): row[outcome]
            for row in report["material"]
            for outcome, sign in SIGNS.items()
            if row[outcome]
        }
        assert found == expected
        assert (
            report["boards"] == sum(row["boards"] for row in report["census"]) == expected.total()
        )


def test_tic_tac_toe_has_three_openings(bw_here):
    bw.build_table("tic-tac-toe")
    rows = bw_here("stats", "tic-tac-toe", "--material", "--no-mirrors")[1].splitlines()
    assert " ".join(rows[-2].split()) == "0 v 1 4 v 4 3 0 3 (100.0%) 0"


def test_a_sparse_export_is_the_dense_one_without_its_gaps(bw_here, tmp_path):
    keys = {"pieces": 4, "place_or_move": True, "blocked": "draws"}
    game = write_rules(tmp_path / "house.toml", base="six-mens-morris", **keys)
    bw.build_table(game)
    archives = {}
    for form in "--moves", "--sparse", "--sparse":  # each replaces the one before
        assert (
            bw_here("export", game, tmp_path / "a.npz", "--count", 300, "--no-finished", form)[0]
            == 0
        )
        archives[form] = dict(np.load(tmp_path / "a.npz"))
    dense, sparse = archives.values()
    rows = np.repeat(np.arange(300), sparse["move_counts"])
    assert sparse["move_counts"].tolist() == dense["legal"].sum(axis=1).tolist()
    for name in "move_outcome", "move_plies":
        assert (dense[name][rows, sparse["move_action"]] == sparse[name]).all()
    tablebase = bw.open_tablebase(game)
    lists = tablebase.list_moves(sparse["movers"], sparse["others"], sparse["hands"])
    assert all((sparse[f"move_{name}"] == each).all() for name, each in lists._asdict().items())


def test_a_block_that_draws_is_a_finished_game(tmp_path):
    keys = {"steps": "orthogonal", "lines": 3, "captures": True, "pieces": 4, "blocked": "draws"}
    game = write_rules(tmp_path / "draws.toml", width=3, height=3, **keys)
    bw.build_table(game)
    tablebase = bw.open_tablebase(game)
    draws = [batch.finished() for batch, _ in tablebase.scan(outcome="draw")]
    going_on = sum((~each).sum() for each in draws)
    assert any(each.any() for each in draws)
    assert (
        sum(len(batch) for batch, _ in tablebase.scan(outcome="draw", finished=False)) == going_on
    )
    assert len(tablebase.sample(10**6, outcome="draw", finished=False)) == going_on
