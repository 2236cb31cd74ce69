import json
import os
import shutil
from random import Random

import lmdb
import numpy as np
import plain_solver
import pytest
from support import ROOT, run_bw

import bw
from tablegen.board.rules import share_out
from tablegen.storage import header
from tablegen.storage.lmdb_pages import BrokenFile, LmdbFile

GAME = "black-white-4x4"
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def copy(tables, tmp_path):
    return tmp_path / os.fspath(shutil.copy(tables / f"{GAME}.lmdb", tmp_path))


def open_lmdb(path, **options):
    return lmdb.open(
        str(path), subdir=False, lock=False, lib_version=0, map_size=1 << 28, **options
    )


def rewrite_header(path, **changes):
    with open_lmdb(path) as environment, environment.begin(write=True) as transaction:
        stored = json.dumps(json.loads(transaction.get(b"header")) | changes).encode()
        transaction.put(b"header", stored)
        transaction.put(b"header-checksum", header.checksum(stored))


def assert_damaged(path, cause):
    with pytest.raises(bw.DamagedTableError, match=cause) as caught:
        bw.open_tablebase(GAME, path.parent).sample(1)
    assert str(path) in str(caught.value)
    assert f"bw build {GAME} --tables {path.parent} --force" in str(caught.value)


def test_the_page_walk_reads_what_liblmdb_wrote(tmp_path):
    random = Random(0)
    sizes = [0, 1, 100, 1500, 2100, 5000, 40_000]
    records = {
        random.randbytes(100).hex().encode(): random.randbytes(random.choice(sizes))
        for _ in range(2000)
    }
    with open_lmdb(tmp_path / "deep") as environment:
        with environment.begin(write=True) as transaction:
            for key, value in records.items():
                transaction.put(key, value)
        assert environment.stat()["depth"] >= 3
    file = LmdbFile(tmp_path / "deep")
    assert {key: bytes(file.get(key)) for key in records} == records
    with pytest.raises(BrokenFile, match="missing"):
        file.get(b"absent")


def test_a_table_is_an_ordinary_lmdb_file(tables):
    with (
        open_lmdb(tables / f"{GAME}.lmdb", readonly=True) as environment,
        environment.begin() as transaction,
    ):
        keys = [key for key, _ in transaction.cursor()]
    assert keys == [
        b"checksums",
        b"header",
        b"header-checksum",
        b"index",
        b"values/00000000",
        b"values/00000001",
    ]


def test_a_format_1_table_still_opens_and_is_right():
    with bw.open_tablebase(FIXTURES / "format-1.toml", FIXTURES) as tablebase:
        table = tablebase.table
        for (mover, other, in_hand), expected in plain_solver.solve(tablebase.game.rules).items():
            value = table.encoding.values[table.prober.code(mover, other, *share_out(in_hand))]
            assert (value.outcome, value.plies) == expected


@pytest.mark.parametrize("share", [0.001, 0.01, 0.5, 0.999])
def test_truncated(copy, share):
    os.truncate(copy, int(copy.stat().st_size * share))
    assert_damaged(copy, "truncated|past the end")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"hello\n" * 9000, "not an LMDB"), (b"x", "not an LMDB")],
)
def test_not_lmdb(copy, content, cause):
    copy.write_bytes(content)
    assert_damaged(copy, cause)


@pytest.mark.parametrize("key", [b"values/00000001", b"index", b"checksums", b"header"])
def test_missing_record(copy, key):
    with open_lmdb(copy) as environment, environment.begin(write=True) as transaction:
        assert transaction.delete(key)
    assert_damaged(copy, f"{key.decode()} record is missing")


@pytest.mark.parametrize(
    "changes", [{"entries": 5}, {"rules": {}}, {"digest": "0"}, {"index_checksum": "0"}]
)
def test_a_header_that_contradicts_the_rest(copy, changes):
    rewrite_header(copy, **changes)
    assert_damaged(copy, "damaged")


def test_a_flipped_byte_never_gives_a_wrong_answer(copy):
    intact = copy.read_bytes()
    masks = bw.open_tablebase(GAME).sample_masks(3000, seed=0)
    expected = bw.open_tablebase(GAME).probe_many(*masks)
    page, random = 4096, Random(0)
    # The bookkeeping is at the two ends of a page; the values are everywhere else.
    ends = [*range(48), *range(page - 160, page, 3)]
    pages = [0, 1, 2, 3, *range(len(intact) // page - 6, len(intact) // page)]
    offsets = [*range(48, 160), *(n * page + end for n in pages for end in ends)]
    offsets += random.sample(range(len(intact)), 50)

    refused = 0
    with copy.open("r+b", buffering=0) as file:
        for offset in offsets:
            os.pwrite(file.fileno(), bytes([intact[offset] ^ 1 << random.randrange(8)]), offset)
            try:
                found = bw.open_tablebase(GAME, copy.parent).probe_many(*masks)
            except bw.DamagedTableError:
                refused += 1
            else:
                assert np.array_equal(found, expected), offset
            os.pwrite(file.fileno(), intact[offset : offset + 1], offset)
    assert refused > 100


def test_only_the_chunks_in_use_are_checked(tables, tmp_path):
    path = tmp_path / "teeko.lmdb"
    content = bytearray((tables / "teeko.lmdb").read_bytes())
    content[len(content) // 4] ^= 1
    path.write_bytes(content)
    assert run_bw("probe", "teeko", "B 0 0 0 0 0 0 0 0", "--tables", tmp_path).returncode == 0
    done = run_bw("verify", "teeko", "--checksums-only", "--tables", tmp_path)
    assert done.returncode == 1
    assert "fails its checksum" in done.stderr


def test_a_newer_format_is_not_called_damage(copy):
    rewrite_header(copy, format=5)
    with pytest.raises(bw.IncompatibleTableError, match=r"format 5.*upgrade"):
        bw.open_tablebase(GAME, copy.parent)


def test_a_table_for_other_rules(tables, tmp_path):
    shutil.copy(tables / "teeko.lmdb", tmp_path / "teeko-advanced.lmdb")
    with pytest.raises(bw.IncompatibleTableError, match="other rules"):
        bw.open_tablebase("teeko-advanced", tmp_path)


def test_a_rule_from_a_newer_release_is_not_called_damage(copy):
    rewrite_header(copy, rules=bw.load_game(GAME).rules.to_json() | {"chains": True})
    with pytest.raises(bw.IncompatibleTableError, match=r"rule 'chains', from a newer release"):
        bw.open_tablebase(GAME, copy.parent)
