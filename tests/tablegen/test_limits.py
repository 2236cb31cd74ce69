"""The index and the sector kernel take more men and sectors than a rules file yet allows."""

from bisect import bisect_left
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from random_rules import write_rules

import bw
from tablegen.board._board import board_of
from tablegen.index import sectors as layout
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED, Sector, movement_sectors
from tablegen.machine.parallel import Workers
from tablegen.progress import silent
from tablegen.query.table import Table
from tablegen.query.verify import find_wrong_sample
from tablegen.solver import sectored
from tablegen.solver.builder import build
from tablegen.solver.workshop import Workshop
from tablegen.storage.reader import Advice, TableFile
from tablegen.values import Value, encoding_for, value_of_move

ENCODING = encoding_for(can_uncover=False)


def sector_of(state):
    return Sector(state[0].bit_count(), state[1].bit_count(), *state[2:])


def test_an_index_takes_thousands_of_sectors(monkeypatch):
    """With these counts, either hand can hold any number, as it will if a side may move early."""
    rules = replace(bw.load_game("nine-mens-morris").rules, pieces=10, forbidden_openings=1)
    sides = [(men, hand) for men, hand in product(range(11), repeat=2) if 3 <= men + hand <= 10]
    many = frozenset(Sector(a[0], b[0], a[1], b[1]) for a, b in product(sides, repeat=2))
    monkeypatch.setattr(layout, "all_sectors", lambda _: many)
    index = Index(rules, PACKED)
    assert len(index.sections) == 3600
    for sector in Random(0).sample(sorted(many), 200):
        assert sector_of(index.position(index.span(index.number_of(sector))[-1])) == sector


class Values:
    """Made-up values for the sectors below a group, and the real ones for the group itself."""

    def __init__(self, rules, group):
        self.index, self._bytes = Index(rules, PACKED), {}
        with Workers() as workers:
            workshop = Workshop(rules, self.index, workers)
            for number, values in sectored.solve_group(workshop, group, self.read):
                self._bytes[self.index.sections[number].sectors[0]] = bytes(values)

    def read(self, sector, part):
        if sector not in self._bytes:
            size = len(self.index.span(self.index.number_of(sector)))
            random = np.random.default_rng(sector)
            self._bytes.setdefault(sector, random.integers(0, 14, size, np.uint8).tobytes())
        return self._bytes[sector][part]

    def of(self, state):
        """Finds the entry by bisection, since `position` ascends within a section."""
        sector, index = sector_of(state), self.index
        wanted, span = (state[0] | state[1], state[0]), index.span(index.number_of(sector))
        at = bisect_left(span, wanted, key=lambda n: (sum((s := index.position(n))[:2]), s[0]))
        return ENCODING.values[self.read(sector, slice(at, at + 1))[0]]


@pytest.mark.parametrize("sector", [Sector(10, 10, 0, 0), Sector(9, 10, 1, 0)])
def test_captures_in_rows_of_over_65536_slots(sector, tmp_path):
    # With no symmetry, made-up values cannot disagree with their mirror images.
    paths = ["a1 b1 c1 d1 e1 f1 g1", "a2 b2 c2 d2 e2 f2", "a3 b3 c3 d3 e3 g3", "a1 a2 a3"]
    paths += ["c1 c2 d3", "g1 g2 f3 f2"]
    lines = ["a1 b1 c1", "b2 c2 d2", "a1 a2 a3", "e1 f1 g1", "c3 d3 e3"]
    settings = {"width": 7, "height": 3, "captures": True, "paths": paths, "lines": lines}
    rules = bw.load_game(write_rules(tmp_path / "a.toml", pieces=4, **settings)).rules
    rules = replace(rules, pieces=10)
    values, outcomes = Values(rules, (sector,)), set()
    assert len(values.index.symmetries) == 1
    for entry in Random(0).sample(values.index.span(values.index.number_of(sector)), 300):
        state = values.index.position(entry)
        moves = [value_of_move(values.of(each.state)) for each in board_of(rules).moves(*state)]
        assert values.of(state) == max(moves, default=Value("loss", 0)), state
        outcomes.add(values.of(state))
    assert len(outcomes) > 8


def test_a_table_of_twenty_four_men(tmp_path):
    path = write_rules(
        tmp_path / "a.toml", width=5, height=5, pieces=5, steps="orthogonal", lines=5
    )
    rules = replace(bw.load_game(path).rules, pieces=12)
    build(rules, movement_sectors(rules), tmp_path / "table", Advice())
    table = Table(TableFile(tmp_path / "table", rules, Advice()))
    assert table.index.sections[0].slots == 2_704_156
    assert find_wrong_sample(table, 20_000, Random(0), silent) is None
    assert len(table.census.rows) > 10
