"""Lines that are too long for a byte come out exact, however they are asked for."""

import shutil
from collections import Counter

import pytest
from random_rules import write_rules
from support import ROOT, run_bw

import bw
from bw.tables.locations import table_path
from bw.tables.verification import verify_table
from tablegen.index.sectors import endgame_sectors
from tablegen.machine.parallel import Workers
from tablegen.progress import silent
from tablegen.solver import groups
from tablegen.storage.lmdb_pages import LmdbFile
from tablegen.storage.packed_store import PackedStore
from tablegen.storage.packing import long_lines_key
from tablegen.values import capped_code

GAME = ROOT / "tests" / "fixtures" / "format-4.toml"
LONGEST = "B b1 d2 e1 f1 / a2 b2 c1"
BEYOND_A_BYTE = range(253, 1000)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return bw.open_tablebase(GAME, bw.build_table(GAME, tmp_path_factory.mktemp("long")).parent)


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """That game has no symmetry. These values are by the occupancy, so mirror images agree."""
    game, directory = bw.load_game("six-mens-morris"), tmp_path_factory.mktemp("made-up")
    coverage = endgame_sectors(game.rules, 3)
    with (
        Workers(1) as workers,
        PackedStore(table_path(game, directory), game.rules, coverage, workers, silent) as store,
    ):
        for number in store.index.numbers_of(coverage):
            size, slots = len(store.index.span(number)), store.index.sections[number].slots
            plies = {place: 250 + place // slots % 150 for place in range(size)}
            long = {place: each for place, each in plies.items() if 253 <= each <= 272}
            values = bytes(
                capped_code(each) if place in long else each + 1 if each < 253 else 0
                for place, each in plies.items()
            )
            store.add(number, memoryview(values), long)
        store.publish(coverage)
    return bw.open_tablebase(game, directory)


def test_the_longest_line_is_played_out_a_ply_at_a_time(table):
    position, plies = bw.Position.parse(table.game, LONGEST), []
    for move in table.mainline(position):
        plies.append(table.probe(position).plies)
        position = position.play(move)
    assert plies == [*range(272, 0, -1)]
    assert position.result()


@pytest.mark.parametrize("keys", [{}, {"place_or_move": True}, {"double_mills": True}])
def test_every_entry_follows_from_its_children(keys, tmp_path):
    path = write_rules(tmp_path / "a.toml", **keys)
    path.write_text(GAME.read_text() + path.read_text())
    bw.build_table(path, tmp_path)
    with bw.open_tablebase(path, tmp_path) as table:
        assert "all" in verify_table(table)
        assert table.table.file.header.longest in BEYOND_A_BYTE


def test_a_long_line_after_a_capture_is_read_from_an_earlier_table(tmp_path):
    (path := tmp_path / "five.toml").write_text(GAME.read_text().replace("s = 4", "s = 5"))
    bw.build_table(path, tmp_path, men=4)
    bw.build_table(path, tmp_path)
    with bw.open_tablebase(path, tmp_path) as table:
        assert "all" in verify_table(table)
        assert table.sample(1, mover_pieces=5, plies=BEYOND_A_BYTE)


def test_the_moves_of_a_batch_have_their_distances(table):
    batch = bw.Batch.of(table.game, table.sample(200, plies=range(251, 1000), seed=1))
    moves = table.moves_many(batch)
    for position, legal, plies in zip(batch, moves.legal, moves.plies, strict=True):
        expected = [value.plies or -1 for _, value in table.moves(position)]
        assert sorted(plies[legal]) == sorted(expected)


@pytest.mark.parametrize("which", ["table", "made_up"])
def test_scans_samples_batches_and_the_census_agree_with_probes(which, request):
    table, scanned = request.getfixturevalue(which), Counter()
    for batch, (_, plies) in table.scan(plies=range(250, 1000)):
        assert plies.tolist() == [table.probe(each).plies for each in batch]
        assert (table.probe_many(batch).plies == plies).all()
        scanned.update(plies.tolist())
    assert scanned.keys() == set(range(250, 273))

    def counted(rows):
        long = (row for row in rows if (row.value.plies or 0) >= 250)
        return sum((Counter({row.value.plies: row.boards}) for row in long), Counter())

    census = table.table.census
    assert counted(census.rows) == scanned
    least = table.scan(plies=range(250, 1000), mirrors=False)
    different = Counter(each for _, values in least for each in values.plies.tolist())
    assert counted(census.rows_without_mirrors(silent)) == different
    assert (different == scanned) == (which == "table")
    for plies in (251, 252, 253, 272):
        sampled = table.sample(10**5, plies=plies, seed=1)
        assert Counter(table.probe(each).plies for each in sampled) == {plies: scanned[plies]}


def test_the_commands_give_the_distance(table):
    def run(*arguments, **options):
        done = run_bw(*arguments, "--tables", table.path.parent, **options)
        return done.stdout + done.stderr

    assert "loss in 272" in run("probe", GAME, LONGEST)
    assert "272" in run("probe", GAME, stdin=LONGEST)
    assert "loss in 272" in run("engine", GAME, "-v", stdin=LONGEST)
    assert "movement   loss in 272" in run("stats", GAME)


def test_a_search_into_the_table_finds_the_distance(table, tmp_path):
    bw.build_table(GAME, tmp_path, movement_only=True)
    [position] = table.sample(1, in_hand=1, plies=269, seed=1)
    done = run_bw("engine", GAME, "-v", "--tables", tmp_path, stdin=str(position))
    assert "search: win in 269" in done.stderr


def test_verify_finds_a_wrong_distance_behind_valid_checksums(tmp_path, monkeypatch):
    def spoiled(*arguments, real=groups._long_lines):
        found = real(*arguments)
        for lines in found.values():
            lines[max(lines, key=lines.get)] += 2
        return found

    monkeypatch.setattr(groups, "_long_lines", spoiled)
    bw.build_table(GAME, tmp_path, movement_only=True)
    with pytest.raises(bw.DamagedTableError, match=r"gives \w+ in 27\d .* the rules contradict"):
        verify_table(bw.open_tablebase(GAME, tmp_path))


def test_a_damaged_list_is_never_believed(table, tmp_path):
    number = table.table.index.number_of((3, 4, 0, 0))
    record = bytes(LmdbFile(table.path).get(long_lines_key(number)))
    spoiled = table.path.read_bytes().replace(record, record[:-8] + bytes(8))
    (tmp_path / table.path.name).write_bytes(spoiled)
    with pytest.raises(bw.DamagedTableError, match="long lines"):
        bw.open_tablebase(table.game, tmp_path).probe(LONGEST)


def test_a_line_beyond_even_the_list_is_refused_and_never_clipped(tmp_path, monkeypatch):
    monkeypatch.setattr("tablegen.solver.long_lines.MOST_PLIES", 270)
    with pytest.raises(bw.TooLargeError, match="over 270 plies, which a table cannot store"):
        bw.build_table(GAME, tmp_path)


def test_a_stored_table_of_format_4_opens_whole(table, tmp_path):
    """It has the endgames of three men and those of three against four, some with models."""
    shutil.copy(GAME.with_suffix(".lmdb"), tmp_path / table.path.name)
    stored = bw.open_tablebase(GAME, tmp_path)
    old, new = stored.table.file, table.table.file
    assert stored.probe(LONGEST) == bw.Value("loss", 272)
    for number in old.sections:
        assert old.read(number, slice(None)) == new.read(number, slice(None))
        assert old.long_lines(number) == new.long_lines(number)
