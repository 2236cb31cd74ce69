"""The tables against independently computed values, and against their recorded digests."""

import csv
import json
from dataclasses import replace

import pytest
from random_rules import write_rules
from support import ROOT, reference, run_bw

import bw
from bw.tables.verification import verify_table
from tablegen.machine.memory import Scratch
from tablegen.machine.parallel import Workers
from tablegen.query.verify import check_section

full = pytest.mark.full
huge = pytest.mark.huge
NINE = "nine-mens-morris"
VAST = ["lasker-morris", "morabaraba"]
GAMES = ["teeko", "teeko-advanced", pytest.param("black-white", marks=full), "six-mens-morris"]
GAMES.append(pytest.param(NINE, marks=huge))
SMALL_STARTS = {
    "tic-tac-toe": "draw",
    "three-mens-morris": "win in 9",
    "achi": "win in 11",
    "picaria": "draw",
    "nine-holes": "draw",
    "shisima": "draw",
    "pong-hau-ki": "draw",
    "neutreeko": "draw",
}
QUICK = ["teeko", "teeko-advanced", "black-white-4x4", "teeko-diamond", "six-mens-morris"]
QUICK += SMALL_STARTS

with (ROOT / "tables" / "digests.tsv").open() as file:
    DIGESTS = {row["game"]: row["digest"] for row in csv.DictReader(file, delimiter="\t")}

# The editions of Teeko that differ from a plain one only in who picks the squares of some drops.
OTHER_EDITIONS = [game for game in DIGESTS if game.endswith(("-alternate", "-standard"))]
VERIFIED_APART = ["black-white", *OTHER_EDITIONS]


def slow(game):
    marker = pytest.mark.vast if game in VAST else huge if game == NINE else full
    return pytest.param(game, marks=marker)


def opened(game):
    bw.build_table(game)
    return bw.open_tablebase(game)


def census_of(game, columns):
    census = json.loads(run_bw("stats", game, "--json").stdout)["census"]
    return [{key: "" if row[key] is None else str(row[key]) for key in columns} for row in census]


def in_order(rows):
    return sorted(tuple(row.items()) for row in rows)


@pytest.mark.parametrize("game", GAMES)
def test_census(game):
    bw.build_table(game)
    expected = reference(f"census-{game}")
    found = census_of(game, expected[0])
    assert in_order(found) == in_order(expected) if "morris" in game else found == expected


@pytest.mark.parametrize("game", SMALL_STARTS)
def test_small_games(game):
    assert str(opened(game).probe(bw.Position.start(game))) == SMALL_STARTS[game]
    rows = [row for row in reference("census-small-games") if row.pop("game") == game]
    assert bool(rows) == (game != "tic-tac-toe")
    if rows:
        assert in_order(census_of(game, rows[0])) == in_order(rows)


@full
def test_four_men_on_24_points_have_the_smallest_sectors_of_nine(tmp_path):
    def moving(rows):
        sides = ("mover_pieces", "other_pieces")
        return [row for row in rows if row["in_hand"] == "0" and max(row[n] for n in sides) < "5"]

    path = write_rules(tmp_path / "four.toml", base=NINE, pieces=4)
    bw.build_table(path)
    expected = moving(reference(f"census-{NINE}"))
    assert in_order(moving(census_of(path, expected[0]))) == in_order(expected)
    assert run_bw("verify", path).returncode == 0


@pytest.mark.parametrize("game", [*GAMES, *map(slow, VAST)])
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


@pytest.mark.parametrize("game", [*map(slow, VAST)])
def test_every_opening_of_up_to_two_plies_is_as_malom_has_it(game):
    tablebase, rows = opened(game), reference(f"malom-{game}")
    assert len(rows) == 51
    for row in rows:
        value = bw.Value(row["outcome"], int(row["plies"]) if row["plies"] else None)
        assert tablebase.probe(row["position"]) == value, row


def test_every_named_game_has_a_digest():
    assert list(DIGESTS) == list(bw.game_names())


@pytest.mark.parametrize("game", [game if game in QUICK else slow(game) for game in DIGESTS])
def test_digest(game):
    assert opened(game).table.file.header.digest == DIGESTS[game]


@pytest.mark.parametrize("game", [slow(game) for game in DIGESTS if game not in VERIFIED_APART])
def test_verification(game):
    bw.build_table(game)
    sample = {"teeko-6x6": 3_000_000, NINE: 100_000, **dict.fromkeys(VAST, 100_000)}.get(game)
    # The checksums of a vast table alone take a busy machine over twenty minutes.
    patience = {"timeout": None} if game in VAST else {}
    done = run_bw("verify", game, *(["--sample", sample] if sample else []), **patience)
    assert done.returncode == 0, done.stderr


@full
@pytest.mark.parametrize("game", OTHER_EDITIONS)
def test_verification_of_an_edition(game):
    """Its movement phase is that of a plain edition, which is verified above, byte for byte."""
    tablebase = opened(game)
    table = tablebase.table
    plain = opened("teeko-advanced" if "advanced" in game else "teeko").table
    assert replace(table.rules, opponent_picks=()) == plain.rules
    assert verify_table(tablebase, sample=0) == "checksums"
    for number, section in enumerate(table.index.sections):
        if section.on_board == 2 * table.rules.pieces:
            assert table.file.read(number, slice(None)) == plain.file.read(number, slice(None))
        else:
            with Workers() as workers:
                blocks = check_section(table, number, workers, Scratch())
                assert not any(wrong for _, wrong in blocks)


@full
def test_steeles_sixteen_results():
    games = ["teeko", "teeko-advanced", *OTHER_EDITIONS]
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


@full
def test_verification_of_black_and_white():
    """It comes last because it is long and keeps every core busy, so none idles as CI ends."""
    test_verification("black-white")
