"""Format 2: its cache, its damage, and builds that stop and go on."""

import os
import resource
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import plain_solver
import pytest
from random_rules import write_rules
from support import BW, ROOT, run_bw

import bw
from bw.tables.locations import ensure_table
from tablegen.board.rules import share_out
from tablegen.index.graph import groups
from tablegen.index.sectors import all_sectors
from tablegen.storage.lmdb_pages import LmdbFile
from tablegen.storage.packing import bundle_key

SIX = "six-mens-morris"
FIXTURES = ROOT / "tests" / "fixtures"
TINY = FIXTURES / "format-2.toml"


def digest(game, directory=None):
    return bw.open_tablebase(game, directory).table.file.header.digest


def names_in(directory):
    return sorted(path.name for path in directory.iterdir())


@pytest.fixture(scope="module")
def six():
    bw.build_table(SIX)
    return bw.open_tablebase(SIX)


def test_a_format_2_table_still_opens_and_is_right(tmp_path):
    with bw.open_tablebase(TINY, FIXTURES) as tablebase:
        table = tablebase.table
        for (mover, other, in_hand), expected in plain_solver.solve(tablebase.game.rules).items():
            value = table.encoding.values[table.prober.code(mover, other, *share_out(in_hand))]
            assert (value.outcome, value.plies) == expected
        assert table.file.header.format == 2
        assert tablebase.sample(5, seed=1)
    bw.build_table(TINY, tmp_path)
    assert digest(TINY, tmp_path) == digest(TINY, FIXTURES)


def test_compressing_keeps_every_value_and_is_not_undone(tmp_path):
    game = "black-white-4x4"
    bw.build_table(game, tmp_path, movement_only=True)
    assert "built in" in run_bw("build", game, "--compress", "--tables", tmp_path).stdout
    plain, packed = bw.open_tablebase(game), bw.open_tablebase(game, tmp_path)
    masks = plain.sample_masks(50_000, seed=1)
    assert np.array_equal(plain.probe_many(*masks), packed.probe_many(*masks))
    assert plain.table.census.rows == packed.table.census.rows
    assert packed.path.stat().st_size < 0.7 * plain.path.stat().st_size
    assert "already built" in run_bw("build", game, "--tables", tmp_path).stdout
    assert run_bw("verify", game, "--tables", tmp_path).returncode == 0


def test_a_small_cache_gives_the_same_values_to_many_threads(six, monkeypatch):
    monkeypatch.setattr("tablegen.query.table.CACHED_CHUNKS", 4)
    small, positions = bw.open_tablebase(SIX), six.sample(600, seed=1)
    arrays = six.sample_masks(5000, seed=2)
    assert not small.table.prober.keeps_all
    with ThreadPoolExecutor(4) as pool:
        batches = [pool.submit(small.probe_many, *arrays) for _ in range(3)]
        assert list(pool.map(small.probe, positions)) == list(map(six.probe, positions))
    assert all(np.array_equal(batch.result(), six.probe_many(*arrays)) for batch in batches)


def test_a_flipped_byte_never_gives_a_wrong_answer(tmp_path):
    intact = bw.open_tablebase(TINY, FIXTURES)
    arrays, content = intact.sample_masks(10**6, seed=0), intact.path.read_bytes()
    expected, random, refused = intact.probe_many(*arrays), Random(0), 0
    used = [offset for offset, byte in enumerate(content) if byte]
    with open(shutil.copy(intact.path, tmp_path), "r+b", buffering=0) as file:  # noqa: PTH123
        for offset in random.sample(used, 200):
            os.pwrite(file.fileno(), bytes([content[offset] ^ 1 << random.randrange(8)]), offset)
            try:
                damaged = bw.open_tablebase(TINY, tmp_path)
                assert np.array_equal(damaged.probe_many(*arrays), expected), offset
                assert damaged.table.census.rows == intact.table.census.rows, offset
            except bw.DamagedTableError:
                refused += 1
            os.pwrite(file.fileno(), content[offset : offset + 1], offset)
    assert refused > 30


class Stop(Exception):
    pass


def build_until(sector, directory):
    def report(progress):
        if progress.detail.startswith(f"sector {sector} of"):
            raise Stop

    with pytest.raises(Stop):
        ensure_table(bw.load_game(SIX), directory, report=report)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_stopped_build_goes_on_with_what_is_whole(six, tmp_path, solved, is_damaged):
    build_until(40, tmp_path)
    [unfinished] = tmp_path.iterdir()
    stored = bw.open_tablebase(SIX, tmp_path).table.file.coverage
    if is_damaged:
        content, bundle = unfinished.read_bytes(), bytes(LmdbFile(unfinished).get(bundle_key(3, 0)))
        unfinished.write_bytes(content.replace(bundle, bundle[:-9] + bytes(9)))
    solved.clear()
    bw.build_table(SIX, tmp_path)
    sections = [each.sectors for each in six.table.index.sections]
    every_group = groups(six.game.rules, all_sectors(six.game.rules))
    again = [group for group in every_group if is_damaged and sections[3][0] in group]
    assert len(stored) == 39
    assert solved == again + [group for group in every_group if group[0] not in stored]
    assert (digest(SIX, tmp_path), names_in(tmp_path)) == (digest(SIX), [f"{SIX}.lmdb"])


def test_an_unfinished_file_is_only_a_part_even_under_the_tables_name(tmp_path):
    build_until(30, tmp_path)
    (tmp_path / f"{SIX}.lmdb.unfinished").rename(tmp_path / f"{SIX}.lmdb")
    assert bw.open_tablebase(SIX, tmp_path).extent == (False, 4, True)


def test_a_killed_build_and_a_full_disk_are_both_got_over(six, tmp_path):
    command = [*BW, "build", SIX, "--tables", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        assert " left" in next(line for line in build.stderr if "placement" in line)
        build.kill()
    assert build.returncode == -signal.SIGKILL
    limit = six.path.stat().st_size * 3 // 4
    full = run_bw(
        *command[3:], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert (full.returncode, "is the disk full?" in full.stderr) == (1, True)
    assert "built in" in run_bw(*command[3:]).stdout
    assert (digest(SIX, tmp_path), names_in(tmp_path)) == (digest(SIX), [f"{SIX}.lmdb"])


def test_the_movement_phase_alone_is_searched_into_and_then_completed(six, tmp_path, solved):
    bw.build_table(SIX, tmp_path, movement_only=True)
    [position] = six.sample(1, outcome="win", plies=21, phase="placement", seed=1)
    assert bw.open_tablebase(SIX, tmp_path).get(position) is None
    done = run_bw("engine", SIX, "-v", "--tables", tmp_path, stdin=str(position))
    assert "search: win in 21" in done.stderr
    solved.clear()
    bw.build_table(SIX, tmp_path)
    assert {group[0].phase for group in solved} == {"placement"}
    assert digest(SIX, tmp_path) == digest(SIX)


@pytest.mark.parametrize("threads", [1, 3])
def test_content_does_not_depend_on_threads_or_instructions(six, tmp_path, threads):
    options = ["--threads", threads, "--tables", tmp_path]
    assert run_bw("build", SIX, *options, env={"BW_KERNEL": "plain"}).returncode == 0
    assert digest(SIX, tmp_path) == digest(SIX)


def test_a_long_build_is_never_started_unasked(tmp_path):
    options = ["--time=0.1", "--tables", tmp_path]
    done = run_bw("engine", "teeko-6x6", *options, stdin="B 0 0 0 0 0 0 0 0")
    assert "minutes" in done.stderr or " s, " in done.stderr
    assert "MB of disk; build it with: bw build teeko-6x6" in done.stderr
    assert (done.returncode, done.stdout[:2], names_in(tmp_path)) == (0, "0 ", [])


def test_too_little_memory_or_disk_is_named(tmp_path, monkeypatch):
    path = write_rules(tmp_path / "seven.toml", base="nine-mens-morris", pieces=7)
    usage = shutil.disk_usage(tmp_path)._replace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    for memory, cause in ((10**9, "GB of memory, and"), (10**12, "GB of disk, and")):
        monkeypatch.setattr("tablegen.solver.footprint.memory_limit", lambda memory=memory: memory)
        with pytest.raises(bw.TooLargeError, match=cause):
            bw.build_table(path, tmp_path)
