"""Morris as people play it, in the page."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

import bw

DOUBLE = "W a1 c1 d3 e3 e5 / a3 b2 b3 d4 / 1 1"
BLOCKED = "W b2 b3 c1 e1 e5 / a1 a3 b4 c2 c5 e3"


def test_a_player_chooses_between_a_drop_and_a_step(explorer):
    explorer.open(game="house", position="W a1 / e5 / 5 5")
    expect(explorer.headline).to_have_text("White to place or move")
    expect(explorer.page.locator(".badge")).to_have_count(14 + 1)  # the empty points, and the man
    explorer.click("a1", "d4")  # not a step, so it only lets the man go
    explorer.click("a1", "c1", "d4")
    explorer.expect_moves("a1-c1", "d4")
    expect(explorer.page.locator(".hands span")).to_have_text(["5 in hand", "4 in hand"])


def test_two_men_are_taken_one_after_the_other(explorer):
    page = explorer.page
    explorer.open(game="house", position=DOUBLE)
    explorer.click("e1")
    expect(page.locator(".removal b")).to_have_text("Two mills! Take two ringed men.")
    explorer.click("d4")
    expect(page.locator(".removal b")).to_have_text("Now take a second man.")
    expect(page.locator(".takeable")).to_have_count(3)
    explorer.press("Cancel")
    expect(page.locator(".board .piece")).to_have_count(9)
    explorer.click("e1", "d4", "a1", "b2")  # a slip onto one's own man changes nothing
    explorer.expect_moves("e1xb2xd4")
    expect(page.locator(".story")).to_contain_text("taking Black's men on b2 and d4")
    expect(page.locator(".cross.taken")).to_have_count(2)


def test_each_man_shows_the_best_pair_that_takes_it(explorer):
    # Taking b3 and d4 wins in 9 plies, and any other pair in 7.
    explorer.open(game="house", position="W a1 c1 e3 e5 / a3 b2 b3 d4 / 1 1")
    explorer.click("e1")
    expect(explorer.page.locator(".badge")).to_have_text(["W7"] * 4)
    explorer.click("d4")
    expect(explorer.page.locator(".badge")).to_have_text(["W7", "W7", "W9"])


def test_a_double_tap_takes_only_the_first_man(phone):
    phone.open(game="house", position=DOUBLE)
    phone.tap("e1")
    point = phone.aim("d4")
    phone.touch(*point)
    phone.touch(*point)
    expect(phone.page.locator(".removal b")).to_have_text("Now take a second man.")


def test_a_blocked_side_passes_by_a_button(explorer):
    explorer.page.emulate_media(reduced_motion="no-preference")
    explorer.open(game="house", position=BLOCKED)
    expect(explorer.headline).to_have_text("White to pass")
    explorer.button("Pass").dblclick()
    explorer.expect_moves("pass")
    explorer.page.reload()
    expect(explorer.page.locator(".story")).to_have_text("White had no move, and passed.")
    expect(explorer.button("Pass")).to_be_hidden()


def test_the_editor_sets_each_hand(explorer):
    explorer.open(game="lasker-morris", view="edit")
    explorer.click("a1")
    explorer.page.get_by_label("Black's hand").select_option("4")
    expect(explorer.page.get_by_role("textbox")).to_have_value("W a1 / / 9 4")
    explorer.page.reload()
    expect(explorer.page.get_by_role("textbox")).to_have_value("W a1 / / 9 4")


def test_a_fen_is_read_and_shown(explorer):
    fen = "O*******/@*******/******** w p p 1 8 1 8 0 0 0 0 0 0 0 0 2"
    explorer.open(game="nine-mens-morris")
    explorer.position.fill(fen)
    explorer.press("Go")
    expect(explorer.position).to_have_value("W d5 / d6 / 8 8")
    explorer.page.get_by_text("FEN for Sanmill").click()
    expect(explorer.page.locator(".fen")).to_have_text(fen)


def test_several_games_have_a_summary_of_their_players(explorer):
    explorer.open(game="teeko", view="review")
    explorer.review('[Black "<i>a</i>"]\n1. 24 8 2. 7 13 *\n\n[Red "<i>a</i>"]\n1. 13 *')
    expect(explorer.page.locator(".players li").first).to_contain_text("<i>a</i>: games 2, won 0")
    expect(explorer.button("Save PGN")).to_be_visible()


@pytest.mark.parametrize("name", ["lasker-morris", "morabaraba"])
def test_a_whole_game_is_played_by_clicks_with_no_table(name, explorer):
    """The user plays at random, and so soon loses."""
    explorer.open(game=name, view="play")
    explorer.page.get_by_label("Level").select_option("medium")
    game, random = bw.Playthrough(name), Random(1)
    while not game.result():
        expect(explorer.status).to_contain_text("Your turn")
        move = random.choice(game.position.legal_moves())
        explorer.click(*re.split("[-x]", move.text))
        game.play(move)
        if not game.result():
            expect(explorer.history).to_have_count(len(game.moves) + 1)
            game.play(explorer.history.last.inner_text())
    assert explorer.saved_record().positions == [*game.positions]
    expect(explorer.button("Resign")).to_have_attribute("aria-disabled", "true")
    expect(explorer.page.get_by_text("This game has no table yet")).to_be_visible()
