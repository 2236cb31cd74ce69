"""Damage to an unfinished table is never published, and never stops the next build."""

import os
import shutil
import struct
from random import Random

import pytest
from support import ROOT

import bw
from bw.tables.locations import ensure_table
from tablegen.index.graph import groups
from tablegen.index.sectors import all_sectors
from tablegen.storage import packed_store
from tablegen.storage.lmdb_audit import audit
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile
from tablegen.storage.packing import bundle_key, checksums_key
from tablegen.storage.writer import commit, writing

FIXTURES = ROOT / "tests" / "fixtures"
TINY = FIXTURES / "format-2.toml"
[GOOD] = FIXTURES.glob("format-2-*.lmdb")
STOPPED_AT = 20


class Stop(Exception):
    pass


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    """The bytes of an unfinished file, after enough commits to have a list of free pages."""
    directory = tmp_path_factory.mktemp("stopped")
    for sector in (5, 10, 15, STOPPED_AT):

        def report(progress, sector=sector):
            if progress.detail.startswith(f"sector {sector} of"):
                raise Stop

        with pytest.raises(Stop):
            ensure_table(bw.load_game(TINY), directory, threads=1, report=report)
    return (directory / f"{GOOD.name}.unfinished").read_bytes()


@pytest.fixture
def unfinished(tmp_path):
    shutil.copy(GOOD, tmp_path)
    return tmp_path / f"{GOOD.name}.unfinished"


def contents(directory):
    file = bw.open_tablebase(TINY, directory).table.file
    chunks = list(map(file.chunk, range(file.chunk_count)))
    return file.header.digest, chunks, list(map(file.stored_tallies, file.sections))


def assert_builds_rightly(directory):
    bw.build_table(TINY, directory, force=True, threads=1)
    assert contents(directory) == contents(FIXTURES)
    assert [path.name for path in directory.iterdir()] == [GOOD.name]


def flipped(content, offset, bit=0):
    return content[:offset] + bytes([content[offset] ^ 1 << bit]) + content[offset + 1 :]


def offsets_of_lmdb_fields(content):
    """Those of the meta pages, and of each other page's header and its nodes' headers and keys."""
    [size] = struct.unpack_from("=I", content, 40)
    metas, others = [*range(152), *range(size, size + 152)], []
    for start in range(2 * size, len(content), size):
        flags, end = struct.unpack_from("=HH", content, start + 10)
        if flags in (1, 2):
            others += range(start, start + end)
            for offset in struct.unpack_from(f"={end // 2 - 8}H", content, start + 16):
                others += range(start + offset, start + offset + 32)
    return metas, [offset for offset in others if offset < len(content)]


def test_a_flipped_bit_or_a_cut_anywhere_is_got_over(stopped, unfinished):
    random = Random(0)
    for offsets in (*offsets_of_lmdb_fields(stopped), range(len(stopped))):
        for offset in random.sample(offsets, 30):
            unfinished.write_bytes(flipped(stopped, offset, random.randrange(8)))
            assert_builds_rightly(unfinished.parent)
    for size in (0, 100, len(stopped) // 2, len(stopped) - 1):
        unfinished.write_bytes(stopped[:size])
        assert_builds_rightly(unfinished.parent)


@pytest.mark.parametrize("key", [bundle_key(7, 0), checksums_key(7)])
def test_only_the_damaged_sector_is_solved_again(stopped, unfinished, solved, key):
    unfinished.write_bytes(stopped)
    record = bytes(LmdbFile(unfinished).get(key))
    unfinished.write_bytes(stopped.replace(record, flipped(record, len(record) - 5)))
    assert_builds_rightly(unfinished.parent)
    index = bw.open_tablebase(TINY, FIXTURES).table.index
    in_order = [each for group in groups(index.rules, all_sectors(index.rules)) for each in group]
    assert [*sum(solved, ())] == [*index.sections[7].sectors, *in_order[STOPPED_AT - 1 :]]


def test_a_list_of_checksums_that_has_grown_does_not_change_the_digest(stopped, unfinished):
    unfinished.write_bytes(stopped)
    longer = bytes(LmdbFile(unfinished).get(checksums_key(7))) + b"\0"
    with writing(unfinished, 1 << 24, sync=False) as environment:
        commit(environment, {checksums_key(7): longer})
    assert_builds_rightly(unfinished.parent)


def test_a_file_that_only_liblmdb_finds_fault_with_is_begun_again(stopped, unfinished, monkeypatch):
    monkeypatch.setattr(packed_store, "audit", lambda path: None)
    unfinished.write_bytes(flipped(stopped, 10, 3))  # the flag that makes it a meta page
    assert_builds_rightly(unfinished.parent)


def spoil_commits(monkeypatch, key, times):
    """As a faulty disk would, after every check of the values in memory."""
    left = iter(range(times))

    def spoiling(environment, records):
        if key in records and next(left, None) is not None:
            records = records | {key: flipped(records[key], len(records[key]) - 1)}
        commit(environment, records)

    monkeypatch.setattr(packed_store, "commit", spoiling)


def last_bundle():
    return bundle_key(bw.open_tablebase(TINY, FIXTURES).table.file.sections[-1], 0)


def test_what_is_damaged_during_the_build_is_written_again(unfinished, monkeypatch):
    for key in (bundle_key(0, 0), last_bundle(), b"index"):
        spoil_commits(monkeypatch, key, times=1)
        assert_builds_rightly(unfinished.parent)


def test_a_disk_that_keeps_spoiling_leaves_the_good_table(unfinished, monkeypatch):
    spoil_commits(monkeypatch, last_bundle(), times=99)
    with pytest.raises(bw.BuildError, match="damaged while it was built"):
        bw.build_table(TINY, unfinished.parent, force=True)
    assert unfinished.with_suffix("").read_bytes() == GOOD.read_bytes()


def test_the_audit_passes_whatever_liblmdb_writes(tmp_path):
    random, path = Random(0), tmp_path / "file"
    keys = [random.randbytes(random.choice([3, 8, 150])) for _ in range(3000)]
    with writing(path, 1 << 28, sync=False) as environment:
        for count in random.choices([1, 5, 1000], k=25):
            sizes = random.choices([0, 1, 100, 2001, 2100, 9000], k=count)
            commit(
                environment, dict(zip(random.sample(keys, count), map(bytes, sizes), strict=True))
            )
            audit(path)
        assert environment.stat()["depth"] >= 3


def test_a_page_that_is_both_free_and_in_use_fails_the_audit(stopped, tmp_path):
    (path := tmp_path / "file").write_bytes(stopped)
    file = LmdbFile(path)
    metas = [struct.unpack_from("=80x Q 40x Q 8x Q", stopped, at) for at in (0, file.page_size)]
    free_root, root, _ = max(metas, key=lambda meta: meta[-1])
    audit(path)
    with path.open("r+b") as opened:
        first_listed = file.page(free_root)[1][0].data_offset + 8
        os.pwrite(opened.fileno(), struct.pack("=Q", root), first_listed)
    with pytest.raises(BrokenFile, match="page numbers"):
        audit(path)
