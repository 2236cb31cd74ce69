import subprocess
import sys
from itertools import combinations

import pytest
from random_rules import random_board_game, random_game, random_morris, write_rules

import bw
from tablegen.board.moves import move_table
from tablegen.board.symmetry import image_of, symmetries_of
from tablegen.index._index import Index
from tablegen.index.counting import count_classes, estimate_edges
from tablegen.solver.footprint import estimate

# Its symmetries each move only a few squares.
LOPSIDED = {"pieces": 3, "steps": "anywhere", "lines": "a1 b1 c1"}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("make", [random_game, random_board_game, random_morris])
def test_classes_are_counted_exactly_and_edges_by_their_mean(make, seed, tmp_path):
    rules = make(seed, tmp_path).rules
    symmetries, ways = symmetries_of(rules), move_table(rules)
    for on_board in range(rules.full + 1):
        masks = [*map(sum, combinations([1 << n for n in range(rules.squares)], on_board))]
        classes = {min(image_of(mask, each) for each in symmetries) for mask in masks}
        edges = sum(
            bool(mask >> way.origin & 1) and not mask & way.empty and mask & way.taken == way.taken
            for mask in masks
            for way in ways
        )
        assert count_classes(symmetries, on_board) == len(classes)
        assert estimate_edges(rules, on_board) == edges * len(classes) // len(masks)


def test_a_game_whose_symmetries_save_little_is_not_built_unasked(tmp_path):
    rules = bw.load_game(write_rules(tmp_path / "a.toml", width=6, height=6, **LOPSIDED)).rules
    assert count_classes(symmetries_of(rules), rules.full) == Index(rules).classes(rules.full)
    cost = estimate(rules)
    assert cost.is_high
    assert 2.7e9 < cost.memory < 3.2e9


PEAK = """
import sys, bw
bw.build_table(*sys.argv[1:], threads=2)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("captures", [False, True])
def test_the_estimate_is_near_what_either_solver_takes(captures, tmp_path):
    path = write_rules(tmp_path / "a.toml", width=9, height=3, captures=captures, **LOPSIDED)
    cost = estimate(bw.load_game(path).rules)
    peak = 1024 * int(subprocess.check_output([sys.executable, "-c", PEAK, path, tmp_path]))
    assert 0.9 < cost.memory / peak < 1.5
    assert cost.disk > next(tmp_path.glob("*.lmdb")).stat().st_size
