from collections import Counter
from random import Random

import plain_solver
import pytest
from random_rules import random_game

import bw
from tablegen.board.rules import squares_of
from tablegen.board.symmetry import symmetries_of
from tablegen.index._index import Index
from tablegen.index.sectors import all_sectors, movement_sectors


def image(mask, symmetry):
    return sum(1 << symmetry[square] for square in squares_of(mask))


@pytest.mark.parametrize(
    ("game", "classes", "entries"),
    [("black-white", 410_170, 420_014_080), ("teeko", 136_080, 9_525_600)],
)
def test_size_of_the_movement_phase(game, classes, entries):
    rules = bw.load_game(game).rules
    index = Index(rules)
    assert (index.classes(rules.full), index.entries(movement_sectors(rules))) == (classes, entries)


@pytest.mark.parametrize("seed", range(12))
def test_entries_and_boards_correspond_one_to_one(seed, tmp_path):
    rules = random_game(seed, tmp_path).rules
    index = Index(rules)
    boards = Counter()
    for entry in range(index.entries(all_sectors(rules))):
        mover, other, *hands = index.position(entry)
        # Of the symmetries that move the occupancy to the same squares, one is enough.
        by_occupancy = {image(mover | other, each): each for each in index.symmetries}
        boards.update(
            (image(mover, each), image(other, each), sum(hands)) for each in by_occupancy.values()
        )
    assert boards == Counter(plain_solver.positions(rules))


def test_an_entry_out_of_range_is_refused():
    rules = bw.load_game("black-white-4x4").rules
    index = Index(rules)
    for entry in (-1, index.entries(all_sectors(rules))):
        with pytest.raises(IndexError):
            index.position(entry)


@pytest.mark.parametrize("game", ["teeko", "teeko-advanced", "black-white-4x4"])
def test_the_eight_symmetries_agree(game):
    tablebase = bw.open_tablebase(game)
    symmetries = symmetries_of(tablebase.game.rules)
    assert len(symmetries) == 8
    for position in Random(1).sample(tablebase.sample(2000, seed=1), 300):
        images = (
            bw.Position.from_masks(game, image(position.mover, s), image(position.other, s))
            for s in symmetries
        )
        assert set(map(tablebase.probe, images)) == {tablebase.probe(position)}


@pytest.mark.parametrize(
    ("game", "count"),
    [("nine-mens-morris", 16), ("six-mens-morris", 16), ("shisima", 16), ("pong-hau-ki", 2)],
)
def test_symmetries_come_from_the_rules(game, count):
    symmetries = symmetries_of(bw.load_game(game).rules)
    assert len(set(symmetries)) == count
    assert {tuple(a[n] for n in b) for a in symmetries for b in symmetries} == set(symmetries)
