"""The coder of the largest Morris tables, tried on small ones."""

import struct
from bisect import bisect_right
from itertools import accumulate
from random import Random

import numpy as np
import pytest
import zstandard
from random_rules import random_house_game
from support import ROOT

import bw
from bw.tables.verification import verify_table
from tablegen.board.moves import move_table
from tablegen.board.rules import squares_of
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED
from tablegen.storage import header
from tablegen.storage.lmdb_pages import LmdbFile
from tablegen.storage.model import coder_for, fit_model
from tablegen.storage.packing import CHUNK_SIZE, bundle_key, model_key

TINY = ROOT / "tests" / "fixtures" / "format-2.toml"


def build_with_models(game, directory, monkeypatch):
    monkeypatch.setattr(header, "VAST_GAME", 0)
    monkeypatch.setattr(header, "LARGE_SECTION", 0)
    bw.build_table(game, directory)
    return bw.open_tablebase(game, directory)


@pytest.mark.parametrize("seed", range(4))
def test_models_change_no_value_and_no_digest(seed, tmp_path, monkeypatch):
    game = random_house_game(seed, tmp_path)
    bw.build_table(game, tmp_path / "zstd")
    modelled = build_with_models(game, tmp_path, monkeypatch)
    assert b'"format": 4' in bytes(LmdbFile(modelled.path).get(b"header"))
    assert "all" in verify_table(modelled)
    plain = bw.open_tablebase(game, tmp_path / "zstd")
    assert modelled.table.file.header.digest == plain.table.file.header.digest


def test_a_model_is_smaller_than_zstd(tmp_path, monkeypatch, tables):
    def size(table):
        return len(LmdbFile(table.path).get(bundle_key(table.table.index.number_of(sector), 0)))

    bw.build_table("six-mens-morris", tables)
    sector, plain = (5, 6, 0, 0), bw.open_tablebase("six-mens-morris", tables)
    assert size(build_with_models("six-mens-morris", tmp_path, monkeypatch)) < 0.92 * size(plain)


def context_of(rules, state):
    """As docs/table-format.md defines it."""
    mover, other, *hands = state
    occupied, mills = mover | other, [shape.filled for shape in rules.shapes]
    steps = [(1 << way.origin, 1 << way.target) for way in move_table(rules)]
    filled = [mill for mill in mills if mill & occupied == mill][:8]

    def threats(men, hand):
        needs = []
        for mill in mills:
            if (gap := mill & ~occupied).bit_count() == 1:
                near = sum({target for origin, target in steps if origin == gap})
                comers = [1 << each for each in squares_of(near & occupied & ~mill)]
                anywhere = hand or men.bit_count() <= rules.flying
                needs += [mill - gap + comer for comer in ([0] if anywhere else comers)]
        return min(sum(each & men == each for each in needs[:16]), 2)

    def has_mill(men):
        return any(mill & men == mill for mill in filled)

    def room(men):
        return sum(bool(a & men and b & ~occupied) for a, b in steps) - men.bit_count()

    lead = bisect_right([-4, 0, 4], room(mover) - room(other))
    ways = 3 * threats(mover, hands[0]) + threats(other, hands[1])
    return 16 * ways + 8 * has_mill(mover) + 4 * has_mill(other) + lead


def first_bytes(model, frame, contexts):
    """Also from that page. There is a context for each byte that is wanted."""
    shares = np.frombuffer(zstandard.decompress(model), "<u2").reshape(-1, 256).tolist()
    states, words = [*struct.unpack_from("<8Q", frame)], struct.iter_unpack("<I", frame[64:])
    for place, context in enumerate(contexts):
        starts, state = [0, *accumulate(shares[context])], states[place % 8]
        yield (byte := bisect_right(starts, state % 4096) - 1)
        state = shares[context][byte] * (state // 4096) + state % 4096 - starts[byte]
        if place % 16 >= 8 and state < 2**32:
            state = state * 2**32 + next(words)[0]
        states[place % 8] = state


@pytest.mark.parametrize(
    ("game", "sector"),
    [
        ("lasker-morris", (3, 4, 0, 2)),
        ("lasker-morris", (8, 7, 1, 0)),
        ("morabaraba", (9, 8, 0, 0)),
        ("morabaraba", (11, 12, 1, 0)),
    ],
)
def test_the_coder_is_as_the_manual_says(game, sector):
    index = Index(bw.load_game(game).rules, PACKED)
    number, random = index.number_of(sector), np.random.default_rng(sector)
    span = index.span(number)
    chunks = [random.geometric(0.2, len(span[:CHUNK_SIZE])).astype("u1").tobytes()] * 5
    model = fit_model(
        index, number, chunks, np.bincount([*chunks[0]], minlength=256).astype("u4").tobytes()
    )
    coder, last = coder_for(index, number, model), (len(span) - 1) // CHUNK_SIZE
    for which in (1, last // 2, last):
        entries = span[which * CHUNK_SIZE :][:CHUNK_SIZE]
        chunk = chunks[0][: len(entries)]
        frame = coder.pack(which, chunk)
        assert coder.unpack(which, frame, len(chunk)) == chunk
        contexts = [context_of(index.rules, index.position(entry)) for entry in entries[:700]]
        assert bytes(first_bytes(model, frame, contexts)) == chunk[:700]


def test_damage_to_a_model_or_a_frame_never_gives_a_wrong_value(tmp_path, monkeypatch):
    table, random, found = build_with_models(TINY, tmp_path, monkeypatch), Random(0), 0
    content, file, right = table.path.read_bytes(), LmdbFile(table.path), table.table.file.chunk(0)
    model, bundle = (bytes(file.get(key)) for key in (model_key(0), bundle_key(0, 0)))
    (spoiled := tmp_path / "spoiled" / table.path.name).parent.mkdir()
    for record, places in ((model, range(len(model))), (bundle, [0, 4, *range(132, len(bundle))])):
        for place in (*places[:2], *random.sample(places, 10)):
            wrong = record[:place] + bytes([record[place] ^ 128]) + record[place + 1 :]
            spoiled.unlink(missing_ok=True)
            spoiled.write_bytes(content.replace(record, wrong))
            try:  # the last states of a frame have a few bits that no byte depends on
                assert bw.open_tablebase(TINY, spoiled.parent).table.file.chunk(0) == right
            except bw.DamagedTableError:
                found += 1
    assert found > 18
