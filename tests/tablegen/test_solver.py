from itertools import product

import in_memory
import plain_solver
import pytest
from random_rules import random_board_game, random_game, random_morris, write_rules
from support import reference

import bw
from tablegen.board.rules import share_out
from tablegen.board.symmetry import symmetries_of
from tablegen.index._index import Index
from tablegen.index.sectors import PACKED, Sector
from tablegen.machine._cpu import usable_kernels
from tablegen.machine.parallel import Workers
from tablegen.progress import silent
from tablegen.query.bookmark import Bookmark
from tablegen.query.verify import find_wrong_entry
from tablegen.solver import sectored, sliced
from tablegen.solver.groups import kernel_for
from tablegen.solver.workshop import Workshop
from tablegen.values import LAST_DISTANCE_CODE, Encoding

SEEDS, MORRIS_SEEDS = range(60), range(20)


def ten_discs_with_jumps(seed, directory):
    path = write_rules(directory / "small.toml", base="black-white", width=4, height=3, lines=4)
    return bw.load_game(path)


GAMES = [
    *product([random_game, random_board_game], SEEDS),
    *product([random_morris], MORRIS_SEEDS),
    (ten_discs_with_jumps, 0),
]


@pytest.fixture(scope="module", params=GAMES, ids=lambda each: f"{each[0].__name__}-{each[1]}")
def table(request, tmp_path_factory):
    (make_game, seed), directory = request.param, tmp_path_factory.mktemp("game")
    game = make_game(seed, directory)
    bw.build_table(game, directory)
    return bw.open_tablebase(game, directory).table


def test_a_small_game_agrees_with_the_plain_solver(table):
    for (mover, other, in_hand), expected in plain_solver.solve(table.rules).items():
        value = table.encoding.values[table.prober.code(mover, other, *share_out(in_hand))]
        assert (value.outcome, value.plies) == expected, (mover, other, in_hand)


def test_a_small_game_passes_the_forward_check(table):
    assert find_wrong_entry(table, Bookmark(table.file), 1, silent) is None


def test_the_random_boards_cover_every_key(tmp_path):
    boards = [random_board_game(seed, tmp_path).rules for seed in SEEDS]
    for field in ("holes", "paths", "anywhere", "slides", "start", "fills_board", "flips"):
        assert any(getattr(rules, field) for rules in boards), field
    assert any(not rules.shapes for rules in boards)
    assert any(rules.jumps and rules.paths for rules in boards)
    assert any(rules.slides and rules.paths for rules in boards)
    assert any(rules.jumps and not rules.flips for rules in boards)
    assert any((1, 1) in rules.steps and len(rules.steps) == 4 for rules in boards)
    assert any(len(symmetries_of(rules)) > 8 for rules in boards)
    captures = [random_morris(seed, tmp_path).rules for seed in MORRIS_SEEDS]
    assert len({(rules.flying, rules.takes_from_mills) for rules in captures}) == 4
    assert {rules.pieces for rules in captures} == {3, 4}


@pytest.mark.parametrize("game", ["teeko", "achi", "shisima", "nine-holes"])
def test_the_two_kernels_agree(game):
    rules = bw.load_game(game).rules
    assert in_memory.solve(rules, sliced.solve_group) == in_memory.solve(
        rules, sectored.solve_group
    )


def test_six_pieces_a_side_pass_the_forward_check(tmp_path):
    path = write_rules(tmp_path / "six.toml", base="teeko", width=4, height=4, pieces=6)
    bw.build_table(path, tmp_path)
    table = bw.open_tablebase(path, tmp_path).table
    assert find_wrong_entry(table, Bookmark(table.file), None, silent) is None


def test_the_random_rules_cover_every_option(tmp_path):
    every = [random_game(seed, tmp_path).rules for seed in SEEDS]
    assert {len(symmetries_of(rules)) for rules in every} == {1, 2, 4, 8}
    assert {len(rules.steps) for rules in every} == {4, 8, 12, 16}
    assert {rules.pieces for rules in every} == {1, 2, 3, 4}
    assert len({(rules.jumps, rules.can_uncover) for rules in every}) == 4
    assert any(rules.forbidden_openings for rules in every)
    assert any(rules.opponent_picks and rules.can_uncover for rules in every)


@pytest.mark.parametrize(
    "settings",
    [
        {"jumps": True, "steps": ["king", "knight"]},
        {"jumps": True, "steps": "orthogonal", "patterns": "xxx/xox"},
        {"jumps": False, "steps": "king", "squares": 2},
    ],
)
def test_ten_pieces_on_4x4_pass_the_forward_check_in_every_kernel(settings, tmp_path, monkeypatch):
    path = write_rules(tmp_path / "wide.toml", width=4, height=4, pieces=5, lines=4, **settings)
    digests = set()
    for kernel in usable_kernels():
        monkeypatch.setenv("BW_KERNEL", kernel)
        bw.build_table(path, tmp_path, force=True)
        table = bw.open_tablebase(path, tmp_path).table
        digests.add(table.file.header.digest)
    assert len(digests) == 1
    assert find_wrong_entry(table, Bookmark(table.file), None, silent) is None


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("kernel", ["avx512", "avx2", "portable", "plain"])
def test_content_does_not_depend_on_threads_or_kernel(kernel, threads, tmp_path, monkeypatch):
    if kernel not in usable_kernels():
        pytest.skip(f"this processor cannot run the {kernel} kernel")
    monkeypatch.setenv("BW_KERNEL", kernel)
    for game in ["black-white-4x4"] + ["teeko"] * (threads == 1 and kernel != "plain"):
        bw.build_table(game, tmp_path, threads=threads)
        built = bw.open_tablebase(game, tmp_path).table.file.header.digest
        assert built == bw.open_tablebase(game).table.file.header.digest


@pytest.mark.parametrize("make_game", [random_game, random_board_game])
def test_lists_and_planes_give_the_same_values(make_game, tmp_path, monkeypatch):
    games = [make_game(seed, tmp_path) for seed in SEEDS] + [bw.load_game("black-white-4x4")]

    def solved(by_lists):
        monkeypatch.setattr("tablegen.solver.sliced.movement._has_dwindled", lambda *_: by_lists)
        return [in_memory.solve(game.rules) for game in games]

    assert solved(by_lists=True) == solved(by_lists=False)


def test_an_unknown_kernel_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("BW_KERNEL", "sse9")
    with pytest.raises(bw.InputError, match=r"BW_KERNEL is 'sse9'.*plain"):
        bw.build_table("black-white-4x4", tmp_path)


def test_a_distance_that_does_not_fit_is_never_clipped(monkeypatch):
    narrow = Encoding(can_uncover=False)
    narrow.codes = {value: code for value, code in narrow.codes.items() if code < 8}
    monkeypatch.setattr("tablegen.solver.sliced.movement.encoding_for", lambda _: narrow)
    with pytest.raises(bw.BuildError, match="cannot store"):
        in_memory.solve(bw.load_game("black-white-4x4").rules)


@pytest.mark.parametrize("game", ["teeko", "teeko-advanced"])
def test_nor_is_one_that_a_drop_makes_too_long(game):
    rules = bw.load_game(game).rules
    index, encoding = Index(rules, PACKED), Encoding(rules.can_uncover)
    sector = Sector(1, 1, rules.pieces - 1, rules.pieces - 1)

    def solved(child):
        def read(_, part):
            return bytes([encoding.codes[child]]) * (part.stop - part.start)

        with Workers(1) as workers:
            [(_, values)] = kernel_for(rules)(Workshop(rules, index, workers), (sector,), read)
        return {encoding.values[code] for code in values}

    last = encoding.values[LAST_DISTANCE_CODE]
    assert solved(bw.Value("win", last.plies - 1)) == {last}
    with pytest.raises(bw.BuildError, match="cannot store"):
        solved(last)


def count_paths(position, depth):
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(count_paths(position.play(move), depth - 1) for move in moves)


@pytest.mark.parametrize("row", reference("perft"), ids=lambda row: row["position"])
def test_perft(row):
    game = bw.load_game(row["game"])
    turn, *pieces = game.notation.parse_position(row["position"])
    mover, other = pieces[turn], pieces[1 - turn]
    # One row has Black placing out of turn, which we refuse. Counts do not depend on colour.
    position = bw.Position.from_masks(game, mover, other)
    counts = [count_paths(position, depth) for depth in (1, 2, 3, 4)]
    assert counts == list(map(int, row["paths_at_depth_1_2_3_4"].split()))


@pytest.mark.parametrize("row", reference("perft-morris"), ids=lambda row: row["position"])
def test_morris_perft(row):
    position = bw.Position.parse(row["game"], row["position"])
    assert [count_paths(position, depth) for depth in (1, 2, 3, 4)] == [int(row[n]) for n in "1234"]
