"""The tables against independently computed values, and against their recorded digests."""

import csv
import json

import pytest
from support import ROOT, reference, run_bw

import bw

full = pytest.mark.full
GAMES = ["teeko", "teeko-advanced", pytest.param("black-white", marks=full)]
QUICK = ["teeko", "teeko-advanced", "black-white-4x4", "teeko-diamond"]
with (ROOT / "tables" / "digests.tsv").open() as file:
    DIGESTS = {row["game"]: row["digest"] for row in csv.DictReader(file, delimiter="\t")}


def opened(game):
    bw.build_table(game)
    return bw.open_tablebase(game)


@pytest.mark.parametrize("game", GAMES)
def test_census(game):
    bw.build_table(game)
    census = json.loads(run_bw("stats", game, "--json").stdout)["census"]
    as_text = [
        {key: "" if cell is None else str(cell) for key, cell in row.items()} for row in census
    ]
    assert as_text == reference(f"census-{game}")


@pytest.mark.parametrize("game", GAMES)
def test_positions(game):
    bw.build_table(game)
    rows = reference(f"positions-{game}")
    done = run_bw("probe", game, "--json", stdin="\n".join(row["position"] for row in rows))
    for row, line in zip(rows, done.stdout.splitlines(), strict=True):
        answer = json.loads(line)
        value = (row["outcome"], int(row["plies"]) if row["plies"] else None)
        best = {
            move["move"] for move in answer["moves"] if (move["outcome"], move["plies"]) == value
        }
        assert (answer["position"], answer["outcome"], answer["plies"]) == (row["position"], *value)
        assert best == set(filter(None, row["best_moves"].split(",")))


def test_every_named_game_has_a_digest():
    assert list(DIGESTS) == bw.game_names()


@pytest.mark.parametrize(
    "game", [game if game in QUICK else pytest.param(game, marks=full) for game in DIGESTS]
)
def test_digest(game):
    assert opened(game)._table.file.header.digest == DIGESTS[game]


@full
@pytest.mark.parametrize("game", DIGESTS)
def test_verification(game):
    bw.build_table(game)
    done = run_bw("verify", game, *(["--sample", "3000000"] if game == "teeko-6x6" else []))
    assert done.returncode == 0, done.stderr


@full
def test_steeles_sixteen_results():
    unusual = ("-6x6", "-corners", "-diamond")
    games = [
        name for name in bw.game_names() if name.startswith("teeko") and not name.endswith(unusual)
    ]
    starts = {game: str(opened(game).probe(bw.Position.start(game))) for game in games}
    wins = {"teeko-advanced": "win in 13", "teeko-advanced-one-move-standard": "win in 25"}
    assert len(games) == 16
    assert starts == dict.fromkeys(games, "draw") | wins
    for game in (f"{name}-no-centre-opening" for name in wins):
        assert opened(game).probe(bw.Position.start(game)).outcome == "draw"


@full
def test_black_and_white_headlines():
    tablebase = opened("black-white")
    assert str(tablebase.probe("W 01..0/.01.0/...../....1/010..")) == "loss in 188"
    assert len(tablebase.mainline("W 01..0/.01.0/...../....1/010..")) == 188
    assert str(tablebase.moves("W .1.../11.../1.10./11.../.00..")[0].move) == "33E"
    start = bw.Position.start("black-white")
    replies = [
        each.value for move in start.legal_moves() for each in tablebase.moves(start.play(move))
    ]
    assert (len(replies), sum(value.outcome == "loss" for value in replies)) == (600, 20)
