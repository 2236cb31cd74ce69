"""What release 3bb03da wrote, and what its callers rely on. The fixtures came from that commit."""

import csv
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

import bw
from bw import Outcome, Position, Value

FIXTURES = ROOT / "tests" / "fixtures"


def test_fingerprints_are_as_released():
    with (FIXTURES / "fingerprints.tsv").open() as file:
        released = dict(csv.reader(file, delimiter="\t"))
    assert len(released) > 21
    assert {name: bw.load_game(name).rules.fingerprint for name in released} == released


def test_a_seed_draws_the_same_sample_whatever_its_type(teeko):
    assert teeko.sample(2, seed=np.int64(3)) == teeko.sample(2, seed=3) != teeko.sample(2, seed=4)


def test_a_value_is_checked_and_ordered():
    assert Value("win", np.int16(3)) == Value(Outcome.WIN, 3) > Value("draw") > Value("loss", 2000)
    assert Value("win", 3).outcome is Outcome.WIN
    for fields in (["win"], ["draw", 0], ["loss", -1], ["won", 1], ["win", 1.5]):
        with pytest.raises(bw.InputError):
            Value(*fields)


def test_a_relative_directory_survives_chdir_and_pickling(tables, tmp_path, monkeypatch):
    monkeypatch.chdir(tables.parent)
    tablebase = bw.open_tablebase("teeko", tables.name)
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickle.dumps(tablebase)).probe("B 7 8 12 0 1 2 3 0").plies == 1


def test_moves_are_in_the_notation_of_the_position(teeko, tmp_path):
    (tmp_path / "grid.toml").write_text('base = "teeko"\nnotation = "grid"')
    position = Position.start(tmp_path / "grid.toml")
    assert teeko.best_move(position) in position.legal_moves()


def test_every_public_name_is_there_and_importing_loads_none_of_them():
    assert all(getattr(bw, name) is not None for name in bw.__all__)
    script = "import bw, sys; print([name for name in sys.modules if name.startswith('tablegen')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
