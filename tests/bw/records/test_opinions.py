"""A review of moves that no table covers."""

import json

import pytest
from support import run_bw

import bw
from bw.records.reading import read_games
from bw.records.review import Review

SIX = "six-mens-morris"
# White lets Black close a mill that it could have stopped, and goes on to lose.
OPENING = "b2 a1 d4 c1 e5 e1xe5"


@pytest.fixture(scope="module")
def lost_game(tmp_path_factory):
    bw.build_table(SIX)
    game, whole = bw.Playthrough(SIX), bw.open_tablebase(SIX)
    for move in OPENING.split():
        game.play(move)
    while not game.result():
        game.play(whole.best_move(game.position))
    return game


@pytest.fixture
def nine(tmp_path, endgame_tables):
    path = tmp_path / "game.txt"
    path.write_text("a1 d2 g7 f4 c3 d6 e5 b4 a7 f6 c5 f2xc5 e3 b2xe3 g1 b6xg1")
    return lambda *more: run_bw(
        "review", "nine-mens-morris", path, *more, "--tables", endgame_tables
    )


def test_a_move_has_a_grade_or_an_opinion_and_never_both(lost_game, endgame_tables):
    part, record = bw.open_tablebase(SIX, endgame_tables), lost_game._record
    review, truth = Review(part, record).consult_search(), Review(bw.open_tablebase(SIX), record)
    first = (
        next(n for n, each in enumerate(record.positions) if part.covers(each))
        if review.grades
        else len(record.moves)
    )
    assert [each.ply for each in review.opinions] == list(range(1, first + 1))
    assert review.grades == truth.grades[first:]
    assert not review.mistakes
    assert review.deciding is None
    assert [each.ply for each in review.opinions if each.is_doubtful]
    assert "only the search's opinion, which may be wrong" in review.lines()[-1]
    [(again, _)] = read_games("\n".join(review.lines()))
    assert again.positions == record.positions


def test_opinions_are_marked_in_every_form_and_never_vary(nine, tmp_path):
    text = nine()
    assert "Moves are graded only once each side has at most 4 men" in text.stderr
    assert "?!" in text.stdout
    assert "perhaps" in text.stdout
    assert " ? " not in text.stdout
    assert "The table covers none of the moves.\nFor plies 1 to 16 there is only" in text.stdout

    report = json.loads(nine("--json").stdout)
    assert (report["moves"], report["deciding_ply"], len(report["opinions"])) == ([], None, 16)
    doubted = [each for each in report["opinions"] if each["doubtful"]]
    assert (doubted[0]["side"], doubted[0]["likely_before"]) == ("White", "draw")
    assert json.loads(nine("--summary", "--json").stdout.splitlines()[0])["accuracy"] is None

    (tmp_path / "game.txt").write_text(text.stdout)  # what we show can be read back
    pgn = nine("--pgn").stdout
    assert "{bw: by search, likely loss; perhaps " in pgn
    (tmp_path / "game.txt").write_text(pgn)
    assert nine("--pgn").stdout == pgn  # the second review replaces the first
    assert pgn.count("{bw: by search") == 16
