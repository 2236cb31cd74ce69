"""Tables of the endgames alone: what they hold, and how they grow."""

import json
import shutil

import numpy as np
import pytest
from random_rules import random_house_game
from support import ROOT, reference, run_bw

import bw
from bw.explorer.puzzles import find_only_save, find_win
from bw.tables.extent import Extent
from bw.tables.locations import ensure_table, table_path
from bw.tables.tablebase import Tablebase
from bw.tables.verification import verify_table
from tablegen.index.graph import groups
from tablegen.index.sectors import all_sectors
from tablegen.storage.locking import exclusive_build
from tablegen.storage.names import unfinished_path

SIX, NINE = "six-mens-morris", "nine-mens-morris"
FIXTURES = ROOT / "tests" / "fixtures"
FOUR_MEN = "only the endgames of up to 4 men a side"


class Stop(Exception):
    pass


def stop_at(sector):
    def report(progress):
        if progress.detail.startswith("sector ") and int(progress.detail.split()[1]) >= sector:
            raise Stop

    return report


def digest(game, directory=None):
    return bw.open_tablebase(game, directory).table.file.header.digest


def assert_is_part_of(part, whole):
    """It has the whole table's value wherever no side has more men than it says, and no other."""
    for batch, values in whole.scan():
        most = np.maximum(
            *(
                (batch.boards() == sign).sum(axis=(1, 2)) + batch.hands[:, n]
                for n, sign in enumerate((1, -1))
            )
        )
        found, is_covered = part.probe_many(batch, strict=False), most <= part.men
        assert np.array_equal(found.outcome != bw.NO_OUTCOME, is_covered)
        assert np.array_equal(found.outcome[is_covered], values.outcome[is_covered])
        assert np.array_equal(found.plies[is_covered], values.plies[is_covered])


@pytest.fixture(scope="module")
def six():
    bw.build_table(SIX)
    return bw.open_tablebase(SIX)


@pytest.mark.parametrize("seed", range(6))
def test_endgames_have_the_whole_tables_values_under_any_rules(seed, tmp_path):
    game = random_house_game(seed, tmp_path)
    bw.build_table(game, tmp_path / "whole")
    bw.build_table(game, tmp_path, men=3)
    part, whole = bw.open_tablebase(game, tmp_path), bw.open_tablebase(game, tmp_path / "whole")
    if game.rules.pieces == 3:
        assert (part.is_whole, part.men) == (True, None)
    else:
        assert_is_part_of(part, whole)


def test_the_endgames_of_nine_mens_morris_have_the_reference_census(endgame_tables):
    stats = json.loads(run_bw("stats", NINE, "--json", "--tables", endgame_tables).stdout)
    assert (stats["whole"], stats["men"], stats["start"]) == (False, 4, None)
    columns = "in_hand", "mover_pieces", "other_pieces", "outcome", "plies", "boards"
    found = {tuple(str(row[key] or 0) for key in columns) for row in stats["census"]}
    expected = {
        tuple(row[key] or "0" for key in columns)
        for row in reference("census-nine-mens-morris")
        if row["in_hand"] == "0" and max(int(row["mover_pieces"]), int(row["other_pieces"])) <= 4
    }
    assert expected
    assert {row for row in found if row[0] == "0"} == expected


def test_a_format_3_table_still_opens_and_is_right(tmp_path):
    rules = FIXTURES / "format-2.toml"
    shutil.copy(FIXTURES / "format-3.lmdb", table_path(bw.load_game(rules), tmp_path))
    part = bw.open_tablebase(rules, tmp_path)
    assert (part.men, part.movement_only, part.is_whole) == (3, False, False)
    assert_is_part_of(part, bw.open_tablebase(rules, FIXTURES))


def test_more_extends_a_table_and_solves_nothing_twice(six, solved, tmp_path):
    extents = []
    for options in ({"men": 3}, {"men": 5}, {"movement_only": True}, {}):
        bw.build_table(SIX, tmp_path, **options)
        extents.append(bw.open_tablebase(SIX, tmp_path).extent[:2])
    assert extents == [(False, 3), (False, 5), (True, 5), (False, None)]
    assert sorted(solved) == sorted(groups(six.game.rules, all_sectors(six.game.rules)))
    assert digest(SIX, tmp_path) == digest(SIX)


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("more", [{"men": 5}, {}])
def test_less_never_replaces_more(more, force, tmp_path):
    bw.build_table(SIX, tmp_path, **more)
    before = digest(SIX, tmp_path)
    bw.build_table(SIX, tmp_path, men=3, force=force)
    assert digest(SIX, tmp_path) == before


def test_a_stopped_build_keeps_the_table_and_a_smaller_one_keeps_its_work(six, solved, tmp_path):
    bw.build_table(SIX, tmp_path, men=3)
    with pytest.raises(Stop):
        ensure_table(six.game, tmp_path, threads=1, report=stop_at(60))
    path = table_path(six.game, tmp_path)
    assert Tablebase(six.game, path, "", finished=True).men == 3
    unfinished = unfinished_path(path)
    left = unfinished.read_bytes()

    bw.build_table(SIX, tmp_path, men=4)
    assert "all" in verify_table(part := Tablebase(six.game, path, "", finished=True))
    assert part.men == 4
    assert unfinished.read_bytes() == left

    bw.build_table(SIX, tmp_path)
    assert len(solved) <= len(set(solved)) + 1  # the group that was stopped
    assert digest(SIX, tmp_path) == digest(SIX)
    assert [path.name for path in tmp_path.iterdir()] == [f"{SIX}.lmdb"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([SIX, "--men", "2"], "men must be at least 3, not 2"),
        ([SIX, "--men", "4", "--movement-only"], "for movement only or for men, not both"),
        ([SIX, "teeko", "--men", "4"], "teeko has no endgames with fewer men"),
    ],
)
def test_a_bad_request_builds_nothing(arguments, cause, tmp_path):
    done = run_bw("build", *arguments, "--tables", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in done.stderr


def test_each_command_says_what_is_not_covered(endgame_tables):
    def run(*arguments):
        return run_bw(*arguments, "--tables", endgame_tables)

    assert (
        f"holds {FOUR_MEN}; add the rest with: bw build" in run("probe", NINE, "W / / 9 9").stderr
    )
    assert "win in 1" in run("probe", NINE, "W a1 a4 b6 / d2 d3 g4").stdout
    assert f"Covers:   {FOUR_MEN}; " in run("stats", NINE).stdout
    assert run("verify", NINE).stdout.endswith(f"; it holds {FOUR_MEN}\n")
    assert f"({FOUR_MEN})</text>" in run("draw", NINE, "--histogram").stdout
    assert f"The table holds {FOUR_MEN}." in run("export", NINE, "-", "--count=5").stderr
    games = {each["name"]: each["table"] for each in json.loads(run("games", "--json").stdout)}
    assert games[NINE] == "endgames"


def test_advice_to_build_gives_the_cost_and_the_part_that_would_do(endgame_tables, tmp_path):
    part = bw.open_tablebase(NINE, endgame_tables)
    with pytest.raises(bw.NotCoveredError, match=r"\(about .* GB of disk; with --men 6 it builds"):
        part.probe("W a1 a4 b6 c3 / d2 d3 g4 / 2 2")
    with pytest.raises(bw.NotCoveredError, match=r"GB of disk\)$"):
        part.probe("W / / 9 9")
    with pytest.raises(bw.MissingTableError, match="GB of disk; with --men 5"):
        bw.open_tablebase(NINE, tmp_path)
    (tmp_path / part.path.name).write_bytes(part.path.read_bytes()[:20_000])
    with pytest.raises(bw.DamagedTableError, match=r"--force \(about .* with --men 5"):
        bw.open_tablebase(NINE, tmp_path)
    with pytest.raises(bw.MissingTableError, match=rf"{tmp_path.name}$"):
        bw.open_tablebase(SIX, tmp_path)


def test_zugzwangs_are_counted_in_what_is_covered(tmp_path):
    bw.build_table(NINE, tmp_path, men=3)
    done = run_bw("stats", NINE, "--zugzwangs", "--tables", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "zugzwang" in done.stdout.lower()


def test_samples_and_puzzles_come_from_what_is_covered(endgame_tables):
    part = bw.open_tablebase(NINE, endgame_tables)
    assert len(part.sample(5, phase="placement", seed=1)) == 5
    assert part.sample(5, mover_pieces=10) == []  # the game has none
    with pytest.raises(bw.NotCoveredError, match=FOUR_MEN):
        part.sample(5, mover_pieces=5)
    assert not part.covers("W / / 9 9")
    assert part.probe(find_win(part, 5, seed=1)).plies == 5
    assert part.probe(find_only_save(part, seed=1)).plies is None


def test_a_damaged_part_is_rebuilt_as_a_part(endgame_tables, tmp_path):
    path = shutil.copy(endgame_tables / f"{NINE}.lmdb", tmp_path)
    with open(path, "r+b") as file:  # noqa: PTH123
        stored = bytes(
            bw.open_tablebase(NINE, endgame_tables).table.file._file.get(b"values/000/00000")
        )
        file.seek(file.read().index(stored) + len(stored) - 9)
        file.write(bytes(8 * [255]))
    done = run_bw("verify", NINE, "--tables", tmp_path)
    assert f"--tables {tmp_path} --men 4 --force" in done.stderr


def test_playing_does_not_wait_for_a_long_build_elsewhere(tmp_path):
    with exclusive_build(table_path(bw.load_game(NINE), tmp_path), print):
        done = run_bw("engine", NINE, "--time=0.1", "--tables", tmp_path, stdin="W / / 9 9")
    assert "is under way; playing by search alone" in done.stderr
    assert (done.returncode, len(done.stdout)) == (0, 3)


def test_an_extent_is_read_back_from_its_sectors():
    rules = bw.load_game("lasker-morris").rules
    for extent in (Extent(), Extent(True), Extent(men=3), Extent(men=9), Extent(True, 6)):
        assert Extent.of(rules, extent.coverage(rules)) == extent
