"""Plays seeded puzzles of each kind of game, and checks every sentence against the table."""

import re
from random import Random

import pytest
from playwright.sync_api import expect
from puzzle_games import KINDS, WIN_LENGTHS, built, choices, quickest_win

from bw.explorer.messages import NotFoundError
from bw.explorer.puzzles import find_only_save, find_win
from bw.records.record import GameRecord


@pytest.fixture(params=KINDS)
def tablebase(request, explorer, start_server, tmp_path):
    with built(request.param, tmp_path) as opened:
        explorer.url = start_server(tmp_path / f"{request.param}.toml", "--tables", tmp_path).url
        yield opened


def in_plies(plies):
    return "in 1 ply" if plies == 1 else f"in {plies} plies"


def named(position, move):
    text = position.game.notation.as_said(move)
    return f"a drop on {text}" if move.origin is None and move.captured is None else text


def play(explorer, position, move):
    squares = [each for each in (move.origin, move.target, move.captured) if each is not None]
    explorer.click(*map(position.game.notation.square_name, squares))


def expect_answers(explorer, position, right):
    explorer.press("Answer")
    expect(explorer.feedback).to_contain_text("The answer is")
    given = re.match(r"The answer is (.*)\. Step", explorer.feedback.inner_text())[1]
    assert sorted(given.split(" or ")) == sorted(named(position, move) for move in right)
    try_again(explorer)


def try_again(explorer):
    explorer.press("Try again")
    expect(explorer.feedback).to_be_empty()


def check_the_first_move(explorer, tablebase, position, random):
    """The task, a wrong move of each outcome, and the answer. Returns the right moves."""
    values = choices(tablebase, position)
    plies = quickest_win(values)
    best = ("win", plies) if plies else ("draw", None)
    right = [move for move, value in values.items() if value == best]
    saving = "Find the only saving move" if len(right) == 1 else "Find a move that holds the draw"
    explorer.visit(game=tablebase.game.name, view="puzzles", position=position)
    expect(explorer.headline).to_have_text(f"Win {in_plies(plies)}" if plies else saving)
    wrong = [move for move in values if move not in right]
    random.shuffle(wrong)
    for outcome, move in {values[move][0]: move for move in wrong}.items():
        play(explorer, position, move)
        fault = "Too slow" if outcome == "win" else "Not that one"
        value = "draw" if outcome == "draw" else f"{outcome} in {values[move][1]}"
        expect(explorer.feedback).to_have_text(f"✗ {fault}: {named(position, move)} is a {value}.")
        try_again(explorer)
    expect_answers(explorer, position, right)
    return right


def check_the_way_to_the_win(explorer, tablebase, position, random):
    solver, plies = position.chooser, quickest_win(choices(tablebase, position))
    for left in range(plies, 0, -1):
        if position.chooser != solver:
            position = position.play(tablebase.best_move(position))
            continue
        values = choices(tablebase, position)
        assert quickest_win(values) == left
        expect(explorer.headline).to_have_text(f"Win {in_plies(left)}")
        if left < plies:
            expect(explorer.feedback).to_have_text(f"✓ Right. Now win {in_plies(left)}.")
        move = random.choice([move for move in values if values[move] == ("win", left)])
        play(explorer, position, move)
        position = position.play(move)
    assert position.result().winner == solver
    headline, detail = GameRecord(position).ending()
    link = {"shape": "", "blocked": " by blocking:", "too few": ":"}[position.result().reason]
    expect(explorer.feedback).to_have_text(f"✓ Solved. {headline}{link} {detail}.")


def test_every_claim_is_true(explorer, tablebase):
    random, wins = Random(1), []
    for plies in (2, *WIN_LENGTHS[:3]):
        try:
            wins.append(find_win(tablebase, plies, seed=plies))
        except NotFoundError:
            continue
    assert wins
    # The search keeps to the movement phase if it can, but a link may set any position.
    wins += [
        position
        for outcome in ("win", "loss")
        for position in tablebase.sample(
            6, outcome=outcome, plies=range(2, 8), phase="placement", seed=1
        )
        if quickest_win(choices(tablebase, position))
    ][-1:]
    for position in dict.fromkeys(wins):  # the page would take a puzzle up where it was left
        check_the_first_move(explorer, tablebase, position, random)
        check_the_way_to_the_win(explorer, tablebase, position, random)

    draws = tablebase.sample(1, outcome="draw", finished=False, seed=1)
    for position in dict.fromkeys([find_only_save(tablebase, seed=1), *draws]):
        move = random.choice(check_the_first_move(explorer, tablebase, position, random))
        play(explorer, position, move)
        expect(explorer.feedback).to_have_text(f"✓ Solved: {named(position, move)} holds the draw.")
