"""`bw verify`: what it finds, what it holds in memory, and going on after a stop."""

import shutil
from random import Random

import in_memory
import pytest
from support import ROOT, run_bw

import bw
from bw.tables.locations import table_path
from bw.tables.verification import verify_table
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED, all_sectors
from tablegen.machine.parallel import Workers
from tablegen.progress import silent
from tablegen.query.bookmark import Bookmark
from tablegen.storage.locking import exclusive_build
from tablegen.storage.packed_store import PackedStore
from tablegen.storage.plain_store import PlainStore

GAME = "black-white-4x4"
MORRIS = bw.load_game(ROOT / "tests" / "fixtures" / "format-2.toml")


def write_with_a_wrong_entry(directory, entry):
    rules = bw.load_game(GAME).rules
    with Workers(1) as workers, PlainStore(directory / f"{GAME}.lmdb", rules, workers) as store:
        for number, solved in in_memory.solve(rules).items():
            values, span = bytearray(solved), store.index.span(number)
            if entry in span:
                values[entry - span.start] = 4 if values[entry - span.start] != 4 else 0
            store.add(number, memoryview(values), {})
        store.publish(all_sectors(rules))
    return store.index


@pytest.mark.parametrize("entry", [5, 100_003, 333_333, 440_000])
def test_verify_names_one_wrong_entry_behind_valid_checksums(tmp_path, entry):
    game = bw.load_game(GAME)
    index = write_with_a_wrong_entry(tmp_path, entry)

    assert run_bw("verify", GAME, "--tables", tmp_path, "--checksums-only").returncode == 0
    done = run_bw("verify", GAME, "--tables", tmp_path)
    mover, other, *_ = index.position(entry)
    turn = (mover | other).bit_count() % 2
    text = game.notation.format_position(turn, *((other, mover) if turn else (mover, other)))
    assert (done.returncode, done.stdout) == (1, "")
    assert f"for {text}, which the rules contradict" in done.stderr


def test_a_sample_finds_a_wrong_entry_and_a_small_one_can_miss_it(tmp_path):
    rules = bw.load_game(GAME).rules
    entries = Index(rules).entries(all_sectors(rules))
    write_with_a_wrong_entry(tmp_path, Random(1).sample(range(entries), 5000)[-1])
    options = ["verify", GAME, "--tables", tmp_path, "--seed=1"]
    assert "and 10 of" in run_bw(*options, "--sample=10").stdout
    assert "which the rules contradict" in run_bw(*options, "--sample=5000").stderr


def write_morris(directory, wrong_entry=None):
    """Gives the table, open."""
    rules, path = MORRIS.rules, table_path(MORRIS, directory)
    with (
        exclusive_build(path, silent),
        Workers(1) as workers,
        PackedStore(path, rules, all_sectors(rules), workers, silent) as store,
    ):
        for number, solved in in_memory.solve(rules, version=PACKED).items():
            values, span = bytearray(solved), store.index.span(number)
            if wrong_entry in span:
                values[wrong_entry - span.start] = 4 if values[wrong_entry - span.start] != 4 else 0
            store.add(number, memoryview(values), {})
        store.publish(all_sectors(rules))
    return bw.open_tablebase(MORRIS, directory)


def stop_half_way(tablebase, monkeypatch):
    def report(progress):
        if progress.stage == "entries" and progress.fraction > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr("tablegen.query.bookmark.SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr("tablegen.query.verify.BLOCK_ENTRIES", 100)
    with pytest.raises(KeyboardInterrupt):
        verify_table(tablebase, report=report)
    return Bookmark(tablebase.table.file).entry


@pytest.mark.parametrize("seed", range(8))
def test_a_wrong_entry_is_found_in_any_sector_of_a_packed_table(seed, tmp_path):
    index, random = Index(MORRIS.rules, PACKED), Random(seed)
    entry = random.choice(index.span(random.randrange(len(index.sections))))
    with pytest.raises(bw.DamagedTableError, match="which the rules contradict"):
        verify_table(write_morris(tmp_path, entry))
    assert len(list(tmp_path.iterdir())) == 1


def test_a_stopped_check_goes_on_and_the_next_starts_afresh(tmp_path, monkeypatch):
    tablebase, shares = write_morris(tmp_path), []
    stop_half_way(tablebase, monkeypatch)
    said = verify_table(tablebase, report=shares.append)
    shares = [each.fraction for each in shares if each.stage == "entries"]
    assert "checked by an earlier run" in said
    assert (0.5 < shares[0] < 0.6, shares[-1]) == (True, 1)
    assert [path.name for path in tmp_path.iterdir()] == [tablebase.path.name]
    assert "earlier" not in verify_table(tablebase)


def test_going_on_skips_no_entry(tmp_path, monkeypatch):
    first_unchecked = stop_half_way(write_morris(tmp_path), monkeypatch)
    tablebase = write_morris(tmp_path, first_unchecked)
    assert Bookmark(tablebase.table.file).entry == 0, "it was for other values"
    Bookmark(tablebase.table.file).move_to(first_unchecked)
    state, judged = tablebase.table.index.position(first_unchecked), []
    monkeypatch.setattr("tablegen.query.verify._root_cause", lambda _, s: judged.append(s) or s)
    with pytest.raises(bw.DamagedTableError):
        verify_table(tablebase)
    assert judged == [state]


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"12\n"])
def test_a_bookmark_that_makes_no_sense_is_ignored(content, tables, tmp_path):
    shutil.copy(tables / f"{GAME}.lmdb", tmp_path)
    (tmp_path / f"{GAME}.lmdb.verifying").write_bytes(content)
    assert "earlier" not in verify_table(bw.open_tablebase(GAME, tmp_path))


def test_a_check_needs_room_for_a_few_sectors_and_not_the_table(monkeypatch):
    bw.build_table("six-mens-morris")
    tablebase = bw.open_tablebase("six-mens-morris")
    entries = tablebase.table.file.header.entries
    monkeypatch.setattr("tablegen.query.verify.memory_limit", lambda: entries // 4)
    assert verify_table(tablebase) == f"checksums and all {entries:,} entries"
    monkeypatch.setattr("tablegen.query.verify.memory_limit", lambda: entries // 100)
    with pytest.raises(bw.InputError, match=r"of memory.*--sample"):
        verify_table(tablebase)
