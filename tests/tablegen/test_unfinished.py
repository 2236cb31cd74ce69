"""What a build has finished is a table already, whether the build is stopped or goes on."""

import json
import pickle
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest
from click.testing import CliRunner
from random_rules import write_rules
from support import run_bw

import bw
from bw.cli.commands import build
from bw.explorer.library import Library
from bw.tables.extent import cost_to_finish
from bw.tables.locations import ensure_table
from bw.tables.verification import verify_table
from tablegen.index.graph import groups
from tablegen.index.sectors import all_sectors, endgame_sectors
from tablegen.solver.footprint import estimate
from tablegen.storage import packed_store
from tablegen.storage.lmdb_pages import LmdbFile
from tablegen.storage.locking import exclusive_build
from tablegen.storage.names import unfinished_path
from tablegen.storage.packing import bundle_key

SIX = "six-mens-morris"
FOUR_MEN = "W a1 a3 b4 c1 / c5 d2 d3 e1"


class Stop(Exception):
    pass


def at_sector(wanted, act):
    def report(progress):
        if progress.detail.startswith("sector ") and int(progress.detail.split()[1]) >= wanted:
            act()

    return report


def stop():
    raise Stop


def build_until(sector, directory, game=SIX, **options):
    with pytest.raises(Stop):
        ensure_table(bw.load_game(game), directory, report=at_sector(sector, stop), **options)


def test_a_stopped_build_has_the_smaller_endgames_whole(tables, tmp_path):
    whole = bw.open_tablebase(SIX, bw.build_table(SIX, tables).parent)
    build_until(3, tmp_path)
    with pytest.raises(bw.MissingTableError):
        bw.open_tablebase(SIX, tmp_path)

    build_until(60, tmp_path)
    part = bw.open_tablebase(SIX, tmp_path)
    assert (part.men, part.is_whole, part.path.suffix) == (4, False, ".unfinished")
    assert part.moves(FOUR_MEN) == whole.moves(FOUR_MEN)
    assert part.sample(1, mover_pieces=5)
    assert "all" in verify_table(part)
    with pytest.raises(bw.NotCoveredError, match="4 men a side, with some other positions; add"):
        part.probe("W / / 6 6")
    games = json.loads(run_bw("games", "--json", "--tables", tmp_path).stdout)
    assert {"name": SIX, "table": "endgames"}.items() <= next(
        e for e in games if e["name"] == SIX
    ).items()

    pickled = pickle.dumps(part)
    bw.build_table(SIX, tmp_path)
    assert pickle.loads(pickled).is_whole


def test_the_larger_of_the_table_and_the_unfinished_file_is_read(tmp_path):
    bw.build_table(SIX, tmp_path, men=4)
    build_until(3, tmp_path, force=True)
    assert bw.open_tablebase(SIX, tmp_path).path.suffix == ".lmdb"
    build_until(110, tmp_path)
    assert bw.open_tablebase(SIX, tmp_path).men == 5
    done = run_bw("build", SIX, "--men=4", "--tables", tmp_path)
    assert "already built; start: not covered (it holds the endgames of up to 4 men" in done.stdout


def test_play_and_review_make_do_with_what_a_running_build_has_finished(tmp_path):
    nine, position = "nine-mens-morris", "W a1 a4 b6 / d2 d3 g4"
    path = bw.build_table(nine, tmp_path, men=3)
    path.rename(unfinished_path(path))
    (moves := tmp_path / "moves.txt").write_text("1. d2 f4")
    with exclusive_build(path, print):
        moved = run_bw("engine", nine, "-v", "--tables", tmp_path, stdin=position)
        coached = run_bw("play", nine, "--coach", "--as=white", "--tables", tmp_path, stdin="quit")
        reviewed = run_bw("review", nine, moves, "--tables", tmp_path)
    assert "table: win in 1" in moved.stderr
    for done in (moved, coached, reviewed):
        assert (done.returncode, "Building" in done.stderr) == (0, False)
        assert "at most 3 men" in " ".join(done.stderr.split())


def test_ctrl_c_says_how_to_go_on(tmp_path, monkeypatch):
    @contextmanager
    def interrupting(_):
        yield at_sector(60, partial(signal.default_int_handler, signal.SIGINT, None))

    monkeypatch.setattr(build, "showing_progress", interrupting)
    done = CliRunner().invoke(build.command, [SIX, "--tables", str(tmp_path)])
    assert f"{tmp_path}/{SIX}.lmdb.unfinished; the same command goes on" in done.stderr
    assert done.exit_code == 1


def test_a_game_without_captures_has_its_movement_phase(tmp_path):
    build_until(11, tmp_path, "black-white-4x4", compress=True)
    part = bw.open_tablebase("black-white-4x4", tmp_path)
    assert (part.movement_only, part.men, part.is_whole) == (True, None, False)
    assert str(part.extent) == "the movement phase, with some other positions"


def test_readers_are_not_disturbed_by_the_build(tmp_path, monkeypatch):
    """Each is opened at another commit, and reads nothing until the pages have all been reused."""
    monkeypatch.setattr(packed_store, "ENTRIES_PER_HEADER", 1)
    monkeypatch.setattr(packed_store, "MOST_WAITING", 0)
    opened = {}

    def look():
        part = bw.open_tablebase(SIX, tmp_path)
        opened[len(part.table.file.sections) // 10] = part

    build_until(30, tmp_path)
    ensure_table(bw.load_game(SIX), tmp_path, report=at_sector(0, look))
    assert len(opened) > 3
    for part in opened.values():
        assert "checksums" in verify_table(part, sample=100)


KILLED = """
import os, signal, sys, bw
from bw.tables.locations import ensure_table
from tablegen.storage import packed_store

packed_store.ENTRIES_PER_HEADER, packed_store.MOST_WAITING = 1, 0

def report(progress):
    if progress.detail.startswith("sector 60 "):
        os.kill(os.getpid(), signal.SIGKILL)

ensure_table(bw.load_game("six-mens-morris"), sys.argv[1], report=report)
"""


def test_so_has_a_build_that_is_killed(tables, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -signal.SIGKILL
    assert "all" in verify_table(bw.open_tablebase(SIX, tmp_path))
    for each in (tables, tmp_path):
        bw.build_table(SIX, each)
    digests = {bw.open_tablebase(SIX, each).table.file.header.digest for each in (tables, tmp_path)}
    assert len(digests) == 1


def test_damage_is_mended_by_going_on(tmp_path):
    build_until(60, tmp_path)
    [path] = tmp_path.iterdir()
    bundle = bytes(LmdbFile(path).get(bundle_key(0, 0)))
    path.write_bytes(path.read_bytes().replace(bundle, bundle[:-9] + bytes(9)))
    done = run_bw("verify", SIX, "--tables", tmp_path)
    assert done.stderr.endswith(f"go on with its build: bw build {SIX} --tables {tmp_path}\n")
    bw.build_table(SIX, tmp_path)
    assert "all" in verify_table(bw.open_tablebase(SIX, tmp_path))


def test_the_explorer_follows_the_build(tmp_path):
    library = Library(tables=tmp_path)
    build_until(60, tmp_path)
    first = library.tablebase(SIX)
    assert (first.men, library.tablebase(SIX)) == (4, first)
    build_until(110, tmp_path)
    assert library.tablebase(SIX).men == 5
    bw.build_table(SIX, tmp_path)
    assert library.tablebase(SIX).is_whole


def test_the_cost_that_is_told_is_that_of_the_rest(tmp_path):
    game = bw.load_game(SIX)
    build_until(110, tmp_path)
    whole, file = estimate(game.rules), bw.open_tablebase(SIX, tmp_path).table.file
    rest = cost_to_finish(game.rules, file)
    assert rest.seconds == pytest.approx(
        estimate(game.rules, all_sectors(game.rules) - file.coverage).seconds
    )
    assert rest.disk == whole.disk - file.size > 0


def test_only_a_file_that_the_build_adds_to_counts_as_room(tmp_path, monkeypatch):
    build_until(110, tmp_path)
    [unfinished] = tmp_path.iterdir()
    rules, usage = bw.load_game(SIX).rules, shutil.disk_usage(tmp_path)

    def lack_what_is_written(coverage):
        free = estimate(rules, coverage).disk - unfinished.stat().st_size
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=max(free, 0)))

    lack_what_is_written(endgame_sectors(rules, 4))
    with pytest.raises(bw.TooLargeError, match="of disk"):
        bw.build_table(SIX, tmp_path, men=4)
    lack_what_is_written(all_sectors(rules))
    bw.build_table(SIX, tmp_path)
    assert bw.open_tablebase(SIX, tmp_path).is_whole


def test_a_long_build_says_first_what_it_takes_and_is_refused_if_the_disk_is_too_small(
    tmp_path, monkeypatch
):
    usage = shutil.disk_usage(tmp_path)._replace(free=40 * 10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    monkeypatch.setattr("tablegen.solver.footprint.memory_limit", lambda: 8 * 10**9)
    for game in ("lasker-morris", "morabaraba"):
        done = CliRunner().invoke(build.command, [game, "--tables", str(tmp_path)])
        disk = re.fullmatch(rf"{game}: this takes about .* and (.*) GB of disk.\n", done.stderr)[1]
        assert float(disk) < 55
        assert f"needs about {disk} GB of disk, and {tmp_path} has 40.0 GB" in str(done.exception)
    assert list(tmp_path.iterdir()) == []


def test_every_group_tells_the_time_left_even_that_of_a_full_board(tmp_path):
    game = bw.load_game(write_rules(tmp_path / "full.toml", base=SIX, pieces=8))
    told = set()
    ensure_table(game, tmp_path, report=lambda progress: told.add(progress.detail.split(",")[0]))
    assert len(told - {""}) == len(groups(game.rules, all_sectors(game.rules)))
