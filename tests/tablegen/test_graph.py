"""The graph of sectors."""

from random import Random

import in_memory
import plain_solver
import pytest
from random_rules import random_board_game, random_game, random_morris

import bw
from tablegen.board._board import board_of
from tablegen.board.rules import share_out
from tablegen.index._index import Index
from tablegen.index.graph import groups, successors
from tablegen.index.sectors import PACKED, Sector, all_sectors, movement_sectors
from tablegen.machine.parallel import Workers
from tablegen.solver.groups import kernel_for
from tablegen.solver.workshop import Workshop


def sector_of(state):
    return Sector(state[0].bit_count(), state[1].bit_count(), *state[2:])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("make", [random_game, random_board_game, random_morris])
def test_every_move_leads_to_a_successor(make, seed, tmp_path):
    rules = make(seed, tmp_path).rules
    counts = {Sector(*each[:2], *share_out(each[2])) for each in plain_solver.counts(rules)}
    lost = {each for each in counts if rules.captures and each.mover_men + each.mover_hand < 3}
    assert all_sectors(rules) == counts - lost
    positions = list(plain_solver.positions(rules))
    for mover, other, in_hand in Random(seed).choices(positions, k=500):
        state = mover, other, *share_out(in_hand)
        reached = {sector_of(child.state) for child in board_of(rules).moves(*state)}
        assert reached - lost <= set(successors(rules, sector_of(state)))


@pytest.mark.parametrize(
    ("game", "sizes"),
    [
        ("teeko", [1] * 9),
        ("black-white", [1] * 10 + [11]),
        ("nine-mens-morris", [1] * (449 + 7) + [2] * 21),
    ],
)
def test_a_group_comes_after_all_that_it_leads_to(game, sizes):
    rules, solved = bw.load_game(game).rules, set()
    found = groups(rules, all_sectors(rules))
    assert sorted(map(len, found)) == sizes
    for group in found:
        solved |= set(group)
        assert all(solved >= set(successors(rules, sector)) for sector in group)
    assert solved == all_sectors(rules)
    assert groups(rules, movement_sectors(rules)) == [g for g in found if not g[0].is_placing]


@pytest.mark.parametrize("game", ["black-white-4x4", "six-mens-morris"])
def test_a_group_is_solved_from_its_successors_alone(game):
    rules = bw.load_game(game).rules
    index, expected = Index(rules, PACKED), in_memory.solve(rules, version=PACKED)
    for group in Random(0).sample(groups(rules, all_sectors(rules)), 7):
        below = {each for sector in group for each in successors(rules, sector)} - set(group)
        given = {sector: expected[index.number_of(sector)] for sector in below}
        with Workers(1) as workers:
            workshop = Workshop(rules, index, workers)
            solved = kernel_for(rules)(workshop, group, lambda s, part, given=given: given[s][part])
            found = {number: bytes(values) for number, values in solved}
        assert found == {number: expected[number] for number in index.numbers_of(group)}
