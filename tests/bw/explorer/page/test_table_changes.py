"""A table is built or deleted while the page is in use."""

import shutil

import pytest
from playwright.sync_api import expect

import bw
from bw.tables.locations import table_path
from tablegen.progress import silent
from tablegen.storage.locking import exclusive_build

from .driver import QUIET, RED_WINS


@pytest.fixture
def bare(explorer, bare_server):
    explorer.url = bare_server.url
    return explorer


@pytest.fixture
def table_appears(bare, server, tmp_path):
    def appear(game):
        expect(bare.button("Build the table")).to_be_visible()
        (tmp_path / f"{game}.lmdb").symlink_to(server.directory / f"{game}.lmdb")
        expect(bare.button("Build the table")).to_be_hidden()

    return appear


def test_the_offer_follows_the_terminal(bare, table_appears, tmp_path):
    badges = bare.page.locator(".badge")
    bare.open(game="teeko")
    bare.click("13")
    table_appears("teeko")
    expect(badges).to_have_count(24)
    (tmp_path / "teeko.lmdb").unlink()
    expect(bare.button("Build the table")).to_be_visible()
    expect(badges).to_have_count(0)
    bare.expect_moves("0 13")

    bare.follow("Puzzles")
    expect(bare.status).to_contain_text("drawn from the game's table")
    table_appears("teeko")
    expect(bare.headline).to_have_text("Win in 3 plies")


def test_a_puzzle_comes_back_with_its_table(bare, table_appears, tmp_path, teeko):
    (position,) = teeko.sample(1, outcome="win", plies=5, phase="movement", seed=1)
    bare.open(game="teeko", view="puzzles", position=position)
    table_appears("teeko")
    expect(bare.headline).to_have_text("Win in 5 plies")
    bare.press("Answer")
    expect(bare.feedback).to_contain_text("The answer is")
    (tmp_path / "teeko.lmdb").unlink()
    expect(bare.status).to_contain_text("drawn from the game's table")
    expect(bare.button("Next puzzle")).to_be_hidden()
    expect(bare.page.locator(".stage")).to_be_focused()
    table_appears("teeko")
    expect(bare.feedback).to_contain_text("The answer is")
    assert bare.addressed_position() == str(position)


def test_play_keeps_its_place_in_the_game(bare, table_appears):
    bare.open(game="teeko", view="play")
    bare.click("13")
    expect(bare.history).to_have_count(2)
    bare.keys("Home")
    table_appears("teeko")
    bare.page.get_by_label("Show values").check()
    expect(bare.page.locator(".badge")).to_have_count(25)
    expect(bare.history).to_have_count(2)


def test_a_damaged_table_that_is_replaced_is_noticed(bare, server, tmp_path):
    (tmp_path / "teeko.lmdb").write_text("junk")
    bare.open(game="teeko")
    expect(bare.page.get_by_text("This table cannot be used")).to_be_visible()
    shutil.copy(server.directory / "teeko.lmdb", tmp_path)
    expect(bare.page.locator(".badge")).to_have_count(25)


def test_a_build_is_stopped_and_started_again(bare, tmp_path):
    bare.open(game="achi")
    with exclusive_build(table_path(bw.load_game("achi"), tmp_path), silent):
        bare.press("Build the table")
        bare.press("Stop the build")
        expect(bare.page.get_by_role("progressbar")).to_be_hidden()
    bare.press("Build the table")
    expect(bare.page.locator(".badge")).to_have_count(9)
    expect(bare.page.locator(".stage")).to_be_focused()


def test_explore_keeps_typed_text_and_a_lifted_piece(bare, table_appears):
    bare.open(game="teeko", position=QUIET)
    bare.click("1")
    bare.position.fill("B 1 2 4")
    bare.keys("ArrowLeft")
    table_appears("teeko")
    expect(bare.page.locator(".moves .value").first).to_be_visible()
    bare.keys("3", "Space")
    expect(bare.position).to_have_value("B 1 2 3 4")
    bare.click("2")
    bare.expect_moves("1 2")


def test_edit_keeps_its_text_and_brush(bare, table_appears):
    text = bare.page.get_by_role("textbox")
    bare.open(game="teeko", view="edit")
    bare.page.get_by_role("radio", name="Red").first.check()
    text.fill("b 1 0 0 0 2 0 0 0")
    expect(bare.status).to_contain_text("No values")
    table_appears("teeko")
    expect(bare.status).to_contain_text("Draw with best play")
    expect(text).to_have_value("b 1 0 0 0 2 0 0 0")
    expect(text).to_be_focused()
    bare.click("13")
    expect(bare.square("13")).to_have_attribute("aria-label", "13, Red")


def test_play_keeps_a_mill_that_awaits_its_removal(bare, table_appears):
    bare.open(game="six-mens-morris", view="play", position="W a1 c1 / b2 d4 / 4 4")
    bare.click("e1")
    bare.page.get_by_label("Level").focus()
    table_appears("six-mens-morris")
    expect(bare.page.get_by_label("Show values")).to_be_visible()
    expect(bare.page.get_by_label("Level")).to_be_focused()
    bare.click("d4")
    expect(bare.history.first).to_have_text("e1xd4")


def test_review_keeps_its_place_its_text_and_the_caret(bare, table_appears, tmp_path):
    text = bare.page.get_by_role("textbox")
    bare.open(game="teeko", view="review")
    bare.review(RED_WINS)
    expect(bare.headline).to_have_text("Red wins")
    bare.keys("Home")
    table_appears("teeko")
    expect(bare.page.locator(".plot")).to_be_visible()
    expect(bare.headline).to_have_text("Black to place")

    text.fill("1 3")
    bare.keys("ArrowLeft")
    (tmp_path / "teeko.lmdb").unlink()
    expect(bare.page.locator(".plot")).to_be_hidden()
    bare.keys("2", "Space")
    expect(text).to_have_value("1 2 3")
