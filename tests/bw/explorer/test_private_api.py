import json
import re
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bw
from bw.engine.agent import LEVELS, Agent
from bw.explorer.builds import Build
from bw.explorer.game_report import table_report
from bw.explorer.library import Library
from bw.explorer.line_report import MAX_PLIES, record_report
from bw.explorer.messages import Fields, NotFoundError
from bw.explorer.puzzles import find_only_save, find_win
from bw.explorer.questions import computer_move
from bw.records.record import PLY_CAP, GameRecord
from tablegen.solver.footprint import estimate

START = "B 0 0 0 0 0 0 0 0"
QUESTIONS = ("line", "best-line", "match", "hint", "review", "setup", "computer-move", "puzzle")


@pytest.mark.parametrize("name", bw.game_names())
def test_every_named_game_is_described(server, name):
    game, about = bw.load_game(name), server.http.get(f"/private/{name}/about").json()
    rules = " ".join(about["rules"])
    assert len(about["squares"]) == len({*map(tuple, about["points"])}) == game.rules.squares
    assert all(x < game.width and y < game.height for x, y in about["points"])
    assert ("opponent picks" in rules) == bool(game.rules.opponent_picks)
    assert ("jump" in rules) == name.startswith("black-white")
    has_gap = any(not filled for figure in about["figures"] for _, _, filled in figure)
    assert has_gap == ("must be empty" in rules) == (name in ("teeko-corners", "teeko-diamond"))


def test_a_jump_is_described(server):
    line = server.ask("black-white-4x4", "line", start="W 10../1.0./.1.0/1..0", moves=["11E"])
    before, after = line.json()["steps"]
    assert (before["cells"][:3], after["cells"][:3]) == ([0, 1, None], [None, 0, 0])
    assert after["played"]["story"] == "White jumped from 11 to 31, flipping Black's disc on 21."


def test_values_are_for_the_side_that_picks(server):
    position = "B 6 0 0 0 1 0 0 0"
    probe = server.probe("picky", position).json()
    (step,) = server.ask("picky", "line", start=position, moves=[]).json()["steps"]
    opposite = {"win": "loss", "draw": "draw", "loss": "win"}
    assert (step["turn"], step["chooser"]) == (0, 1)
    assert {move["outcome"] for move in probe["moves"]} != {"draw"}
    assert [(f"0 {move['text']}", move["outcome"]) for move in step["moves"]] == [
        (move["move"], opposite[move["outcome"]]) for move in probe["moves"]
    ]


def test_a_third_occurrence_ends_the_game(server):
    game = {"start": "B 1 3 11 13 15 21 23 25", "moves": ["1 2", "25 24", "2 1", "24 25"] * 2}
    assert server.ask("teeko", "match", **game).json()["result"].startswith("draw by repetition")
    assert "over" in server.ask("teeko", "computer-move", level="easy", **game).json()["error"]


def test_the_record_of_a_game_can_be_reviewed(server):
    players = {"human": 1, "level": "easy", "resigned": True}
    played = server.ask("teeko", "match", start=START, moves=["0 1", "0 13"], **players).json()
    assert played["result"] == "Black wins: Red resigns"
    assert played.pop("verdict") is None
    assert server.ask("teeko", "review", record=played["record"]).json() == played


def test_a_paste_may_have_a_byte_order_mark(server):
    for question, fields in [
        ("review", {"record": f"\ufeff{START}\r\n"}),
        ("setup", {"text": f"\ufeff{START}", "turn": 0}),
        ("line", {"start": f"\ufeff{START}", "moves": []}),
    ]:
        assert server.ask("teeko", question, **fields).json()["steps"][0]["position"] == START


def test_a_move_that_uncovers_a_shape_ends_a_coached_game(server):
    game = {"start": "B 2 4 6 8 1 3 9 11", "moves": ["6 7"], "coach": True}
    last = server.ask("gaps", "match", **game).json()["steps"][-1]
    assert (last["ending"]["headline"], last["winner"], last["moves"]) == ("Red wins", 1, [])
    best_line = server.ask("gaps", "best-line", start=last["position"]).json()
    assert [step["position"] for step in best_line["steps"]] == [last["position"]]


def test_a_game_too_long_for_the_page_is_refused(teeko):
    record = GameRecord(bw.Position.start("teeko"))
    record.moves = record.position.legal_moves()[:1] * (MAX_PLIES + 1)
    with pytest.raises(bw.InputError, match="use bw review"):
        record_report(teeko, record)


def test_the_best_line_is_the_mainline(server, teeko):
    (position,) = teeko.sample(1, outcome="win", plies=9, seed=1)
    steps = server.ask("teeko", "best-line", start=str(position)).json()["steps"]
    mainline = [str(move).removeprefix("0 ") for move in teeko.mainline(position)]
    assert [step["played"]["text"] for step in steps[1:]] == mainline
    assert [step["plies"] for step in steps] == list(range(9, -1, -1))


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win_in_one(server, level):
    reply = server.ask("teeko", "computer-move", start="B 7 8 12 0 1 2 3 0", moves=[], level=level)
    assert reply.json() == {"move": "13", "maker": f"computer ({level})"}


def test_the_computer_is_told_the_ply_cap(teeko, monkeypatch):
    caps, choose = [], Agent.choose

    def noting_the_cap(agent, history):
        caps.append(history.ply_cap)
        return choose(agent, history)

    monkeypatch.setattr(Agent, "choose", noting_the_cap)
    body = json.dumps({"start": "B 7 8 12 0 1 2 3 0", "moves": [], "level": "perfect"})
    assert computer_move(teeko.game, teeko, Fields(body.encode()))["move"] == "13"
    assert caps == [PLY_CAP]


@pytest.mark.parametrize(
    ("fields", "position"),
    [
        ({"text": "w 10../..../..../....", "turn": 1}, "W 10../..../..../...."),
        ({"text": "1, , , \r\n,,,\r\n,,,\r\n,,,", "turn": 0}, "B 1.../..../..../...."),
        ({"text": "1,0,,\n1,,0,\n,1,,0\n1,,,0", "turn": 1}, "B 10../1.0./.1.0/1..0"),
        ({"cells": [0] + [None] * 15, "turn": 0}, "B 1.../..../..../...."),
    ],
)
def test_setup_takes_the_turn_only_where_the_board_cannot_tell(server, fields, position):
    answer = server.ask("black-white-4x4", "setup", **fields).json()
    assert answer["steps"][0]["position"] == position


@pytest.mark.parametrize(
    ("question", "fields", "cause"),
    [
        ("line", {"moves": []}, "'start' is missing"),
        ("line", {"start": START, "moves": "0 1"}, "'moves' must be list"),
        ("line", {"start": START, "moves": [7]}, "a move is text"),
        ("line", {"start": START, "moves": ["0 1", "0 1"]}, "taken"),
        ("computer-move", {"start": START, "moves": [], "level": "cmd:true"}, "the levels are"),
        ("review", {"record": "0 1\n0 99"}, "line 2"),
        ("setup", {"text": f"{START}\n{START}", "turn": 0}, "one position, not 2"),
        ("setup", {"cells": [0], "turn": 0}, "25 cells"),
        ("setup", {"text": START, "turn": 2}, "'turn' is 0"),
    ],
)
def test_bad_fields_are_400_with_the_cause(server, question, fields, cause):
    response = server.ask("teeko", question, **fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]


@pytest.mark.parametrize("body", [b"", b"\xff\xfe{", b"[]", b"[" * 100_000], ids=len)
def test_a_body_must_be_a_json_object(server, body):
    response = server.http.post("/private/teeko/line", content=body, headers={"Origin": server.url})
    assert response.status_code == 400
    assert "JSON" in response.json()["error"]


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\ud800")
USUAL = {"start": START, "moves": ["1"], "level": "easy", "human": 0, "resigned": False}
USUAL |= {"coach": True}
USUAL |= {"record": "1", "turn": 0, "cells": [None] * 12, "text": None, "plies": 1, "seed": 1}


@settings(max_examples=80)
@given(
    question=st.sampled_from(QUESTIONS),
    odd=st.dictionaries(st.sampled_from(list(USUAL)), SCALARS | st.lists(SCALARS), max_size=3),
)
def test_any_fields_get_an_answer_or_a_cause(server, question, odd):
    response = server.http.post(
        f"/private/gaps/{question}", content=json.dumps(USUAL | odd), headers={"Origin": server.url}
    )
    assert response.status_code in (200, 400, 404)
    assert ("error" in response.json()) == (response.status_code != 200)


@pytest.mark.parametrize("game", ["teeko", "black-white-4x4", "six-mens-morris"])
def test_puzzles_are_what_they_claim(game):
    bw.build_table(game)
    with bw.open_tablebase(game) as tablebase:
        for seed, plies in enumerate((1, 3, 7)):
            assert str(tablebase.probe(find_win(tablebase, plies, seed))) == f"win in {plies}"
            position = find_only_save(tablebase, seed)
            best, *others = (value.outcome for _, value in tablebase.moves(position))
            assert (best, set(others)) == ("draw", {"loss"})
            assert position == find_only_save(tablebase, seed)


def test_a_puzzle_that_the_game_lacks_is_404(server):
    response = server.ask("teeko", "puzzle", plies=99, seed=1)
    assert response.status_code == 404
    assert "no win in 99" in response.json()["error"]


def test_a_game_with_no_draws_has_no_saving_move():
    bw.build_table("achi")
    with pytest.raises(NotFoundError, match="has no draw to save"):
        find_only_save(bw.open_tablebase("achi"), seed=1)


def test_a_build_gives_its_time_left_unless_it_waits_or_is_overdue(tmp_path):
    def left(started):
        build = Build(threading.current_thread(), started=started)
        return table_report(Library(tables=tmp_path), bw.load_game("teeko-6x6"), build)["left"]

    now = time.monotonic()
    assert re.fullmatch(r"about \d+ minutes left", left(now + 600))
    assert left(None) is left(now - 600) is None


def test_a_build_may_start_to_wait_while_it_is_reported(tmp_path, monkeypatch):
    build = Build(threading.current_thread(), started=time.monotonic() + 600)

    def estimate_as_it_waits(*arguments, **options):
        build.started = None
        return estimate(*arguments, **options)

    monkeypatch.setattr("bw.explorer.game_report.estimate", estimate_as_it_waits)
    report = table_report(Library(tables=tmp_path), bw.load_game("teeko-6x6"), build)
    assert report["state"] == "building"


def test_the_board_under_a_record_can_be_pasted(server):
    record = server.ask("teeko", "match", start=START, moves=["7", "13"]).json()["record"]
    board = "\n".join(record.splitlines()[-6:-1])
    (step,) = server.ask("teeko", "setup", text=board).json()["steps"]
    assert step["position"] == "B 7 0 0 0 13 0 0 0"
