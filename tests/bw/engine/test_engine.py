import threading
from functools import reduce
from random import Random

import pytest
from game_oracle import DRAW, SMALL_GAMES, move_values, record_of, table_of, wandering_game

import bw
from bw import Certainty, Engine, Limit, Playthrough, Position

SHUFFLED = "R 2 13 15 25 4 5 10 21", "4 3, 13 12, 3 4, 12 13, 4 3, 13 12, 3 4"
WIN_IN_1 = "B 7 8 12 0 1 2 3 0"


@pytest.fixture(scope="module", params=["teeko", "six-mens-morris"])
def tablebase(request):
    bw.build_table(request.param)
    return bw.open_tablebase(request.param)


def test_with_no_past_a_table_gives_its_own_values_and_line(tablebase):
    for position in tablebase.sample(20, finished=False, seed=1):
        analysis = Engine(tablebase).analyse(position)
        assert (analysis.source, analysis.is_exact) == ("table", True)
        assert [each[:2] for each in analysis.moves] == tablebase.moves(position)
        if analysis.best.value != DRAW:
            assert analysis.line() == tablebase.mainline(position)


def test_a_drawn_line_keeps_the_draw_until_it_repeats(tablebase):
    [position] = tablebase.sample(1, outcome="draw", phase="movement", seed=1)
    game = Playthrough(position)
    for move in Engine(tablebase).analyse(game).line():
        assert tablebase.probe(game.play(move)) == DRAW
    assert game.positions[1:].count(game.position) == 2


def test_a_proved_draw_is_not_a_guessed_one(tablebase):
    start = Position.start(tablebase.game)
    proved = Engine(tablebase).analyse(start).best
    guessed = Engine(tablebase.game).analyse(start, limit=Limit(depth=2)).best
    assert (proved.value, proved.certainty, proved.score) == (DRAW, Certainty.EXACT, None)
    assert (guessed.value, guessed.certainty, guessed.is_exact) == (DRAW, Certainty.GUESS, False)


def test_a_search_scores_every_move_and_its_line_wins(tablebase):
    for position in tablebase.sample(5, outcome="win", plies=5, seed=1):
        analysis = Engine(tablebase.game).analyse(position, limit=Limit(depth=5))
        scores = [each.score for each in analysis.moves]
        assert scores == sorted(scores, reverse=True)
        assert {each.move for each in analysis.moves} == set(position.legal_moves())
        assert analysis.best.value == tablebase.probe(position)
        assert len(line := analysis.line()) == 5
        assert reduce(Position.play, line, position).result().winner == position.turn


@pytest.mark.parametrize("game", SMALL_GAMES)
def test_a_search_claims_no_more_than_is_true(game, tmp_path):
    tablebase, random = table_of(game, tmp_path), Random(3)
    engine = Engine(tablebase.game)
    for _ in range(6):
        record = wandering_game(tablebase, random)
        for ply in range(len(record.moves)):
            truths = move_values(tablebase, record.positions[: ply + 1], record.ply_cap)
            analysis = engine.analyse(record.history(ply), limit=Limit(depth=5))
            for move, value, certainty, *_ in analysis.moves:
                if certainty is Certainty.AT_MOST:
                    assert truths[move].outcome is value.outcome
                    assert truths[move].plies <= value.plies
                else:
                    assert value == DRAW
                    assert certainty is Certainty.GUESS or truths[move] == DRAW


@pytest.mark.parametrize("has_table", [True, False])
def test_a_third_occurrence_is_an_exact_draw_however_the_history_is_given(teeko, has_table):
    *earlier, position = (record := record_of("teeko", *SHUFFLED)).positions
    game = Playthrough(earlier[0])
    for move in record.moves:
        game.play(move)
    engine, limit = Engine("teeko", teeko if has_table else None), Limit(depth=3)
    analysis = engine.analyse(game, limit=limit)
    assert analysis == engine.analyse(str(position), map(str, earlier), limit)
    repeating = analysis.candidate(position.parse_move("12 13"))
    assert (repeating.value, repeating.is_exact) == (DRAW, True)


def test_a_win_after_the_cap_is_a_draw_that_only_a_table_can_prove(teeko):
    [position] = teeko.sample(1, outcome="win", plies=5, seed=1)
    for engine in (Engine(teeko), Engine("teeko")):
        analysis = engine.analyse(Playthrough(position, ply_cap=4), limit=Limit(depth=5))
        assert (analysis.best.value, analysis.best.in_theory) == (DRAW, teeko.probe(position))
        assert analysis.best.is_exact == (analysis.source == "table")
        assert len(analysis.line()) == 4


def test_it_searches_only_what_the_table_does_not_cover(movement_only_tables):
    engine = Engine(bw.open_tablebase("teeko", movement_only_tables))
    assert engine.analyse(WIN_IN_1).source == "search"
    assert engine.analyse(SHUFFLED[0]).source == "table"


def test_each_depth_is_reported_and_reading_its_line_disturbs_nothing():
    engine, start, lines = Engine("nine-mens-morris"), Position.start("nine-mens-morris"), {}
    last = engine.analyse(
        start, limit=Limit(depth=4), on_depth=lambda each: lines.update({each.depth: each.line()})
    )
    assert {depth: len(line) for depth, line in lines.items()} == {1: 1, 2: 2, 3: 3, 4: 4}
    assert last == engine.analyse(start, limit=Limit(depth=4))


@pytest.mark.parametrize("limit", [Limit(seconds=0), Limit(nodes=0), Limit(depth=60, nodes=9000)])
def test_the_tightest_limit_still_leaves_every_move(limit):
    analysis = Engine("black-white").analyse(Position.start("black-white"), limit=limit)
    assert len(analysis.moves) == 25
    assert 1 <= analysis.depth < 6


def test_a_callback_can_stop_it_and_the_next_search_goes_on():
    engine, start = Engine("teeko"), Position.start("teeko")
    assert engine.analyse(start, limit=Limit(), on_depth=lambda _: engine.stop()).depth == 1
    assert engine.analyse(start, limit=Limit(depth=3)).depth == 3


def test_another_thread_can_stop_it_in_the_middle_of_a_depth():
    engine, reports = Engine("black-white"), []

    def note(analysis):
        reports.append(analysis)
        if analysis.depth == 5:
            threading.Timer(0.2, engine.stop).start()

    limit = Limit(seconds=60, best_only=True)
    last = engine.analyse(Position.start("black-white"), limit=limit, on_depth=note)
    assert last.moves == reports[-1].moves
    assert last.nodes < 50_000_000  # a minute would allow many times that


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda table: Engine("achi", table), bw.InputError, "a table of teeko, not of achi"),
        (lambda _: Engine("teeko", "teeko.lmdb"), bw.InputError, "expected a Tablebase"),
        (lambda _: Limit(seconds=-1), bw.InputError, "seconds is a number"),
        (lambda _: Limit(seconds="1"), bw.InputError, "seconds is a number"),
        (lambda _: Limit(nodes=1.5), bw.InputError, "nodes must be a whole number"),
        (lambda _: Limit(depth=0), bw.InputError, "depth is 1 to 64"),
    ],
)
def test_a_bad_set_up_is_refused(teeko, call, error, cause):
    with pytest.raises(error, match=cause):
        call(teeko)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ([7], bw.InvalidPositionError, "a position is text"),
        ([Playthrough("achi")], bw.InvalidPositionError, "a position of achi"),
        (["R 7 8 12 13 1 2 3 0"], bw.IllegalMoveError, "the game is over"),
        ([WIN_IN_1, WIN_IN_1], bw.InputError, "a history is a list"),
        ([WIN_IN_1, Limit()], bw.InputError, "a history is a list"),
        ([WIN_IN_1, [WIN_IN_1]], bw.InputError, "no move leads from"),
        ([Playthrough("teeko"), [WIN_IN_1]], bw.InputError, "a history of its own"),
        ([WIN_IN_1, [], 3], bw.InputError, "expected a Limit"),
    ],
)
def test_a_bad_question_is_refused(teeko, arguments, error, cause):
    with pytest.raises(error, match=cause):
        Engine(teeko).analyse(*arguments)
