import pytest
from puzzle_games import KINDS, WIN_LENGTHS, built, choices, quickest_win

import bw
from bw.core.position import Reason
from bw.explorer.messages import NotFoundError
from bw.explorer.puzzles import find_only_save, find_win

SEEDS = range(6)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("puzzles")


@pytest.fixture(scope="module", params=KINDS)
def tablebase(request, directory):
    with built(request.param, directory) as opened:
        yield opened


def lengths_of_the_choosers_wins(tablebase):
    picks = tablebase.game.rules.opponent_chooses
    return {
        row.value.plies
        for row in tablebase.table.census.rows
        if row.value.outcome == ("loss" if picks(row.sector.hands) else "win")
    }


@pytest.mark.parametrize("plies", [*WIN_LENGTHS, 2])
def test_a_win_is_the_solvers_and_as_long_as_asked(tablebase, plies):
    if plies not in lengths_of_the_choosers_wins(tablebase):
        with pytest.raises(NotFoundError, match=f"has no win in {plies} pl"):
            find_win(tablebase, plies, seed=0)
        return
    for seed in SEEDS:
        position = find_win(tablebase, plies, seed)
        assert quickest_win(choices(tablebase, position)) == plies, position
    assert position == find_win(tablebase, plies, seed)


def test_one_move_saves_and_every_other_loses(tablebase):
    for seed in SEEDS:
        position = find_only_save(tablebase, seed)
        saving, *others = sorted(outcome for outcome, _ in choices(tablebase, position).values())
        assert (saving, set(others)) == ("draw", {"loss"}), position


@pytest.mark.parametrize("plies", WIN_LENGTHS)
def test_most_morris_puzzles_end_by_a_mill(plies):
    bw.build_table("six-mens-morris")
    endings = []
    with bw.open_tablebase("six-mens-morris") as tablebase:
        for seed in range(20):
            position = find_win(tablebase, plies, seed)
            for move in tablebase.mainline(position):
                position = position.play(move)
            endings.append(position.result().reason)
    assert endings.count(Reason.TOO_FEW) >= 16
