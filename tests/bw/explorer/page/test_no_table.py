import re

import pytest
from playwright.sync_api import expect

import bw
from bw.tables.locations import ensure_table, table_path
from tablegen.storage.names import unfinished_path


def test_nine_mens_morris_is_played_without_its_table(explorer, server):
    page = explorer.page
    explorer.open(game="nine-mens-morris", view="play", position="W a1 d1 / b2 d5 / 7 7")
    expect(page.get_by_text(re.compile(r"about \d+ \w+, .* GB of disk"))).to_be_visible()
    expect(page.get_by_text("the next one resumes")).to_be_visible()
    expect(page.get_by_label("Show values")).to_be_hidden()
    explorer.press("Hint")
    expect(explorer.feedback).to_contain_text("only a table could be sure")
    explorer.click("g1", "b2")
    expect(explorer.history).to_have_count(2)
    page.get_by_label("Level").select_option("perfect")
    expect(page.get_by_text("Perfect has no table")).to_be_visible()
    explorer.press("Resign")
    expect(page.get_by_text("Grading the moves needs the table")).to_be_visible()
    expect(page.locator(".badge")).to_have_count(0)
    explorer.follow("Puzzles")
    expect(explorer.status).to_contain_text("drawn from the game's table")
    assert not list(server.directory.glob("nine-mens-morris*"))


def test_a_line_is_kept_and_gains_values_when_the_table_is_built(explorer):
    explorer.open(game="achi")
    explorer.click("b2")
    expect(explorer.status).to_contain_text("No values")
    expect(explorer.button("Play best line")).to_be_disabled()
    explorer.press("Build the table")
    expect(explorer.page.locator(".badge")).to_have_count(8)
    explorer.expect_moves("b2")


def test_a_table_of_the_movement_phase_is_used_where_it_covers(explorer, start_server, tmp_path):
    game = bw.load_game("three-mens-morris")
    bw.build_table(game, tmp_path, movement_only=True)
    unfinished_path(table_path(bw.load_game("nine-mens-morris"), tmp_path)).touch()
    server = start_server("--tables", tmp_path)
    assert server.http.get("/private/nine-mens-morris/table").json()["begun"]
    explorer.url = server.url
    explorer.open(game=game.name, view="review")
    explorer.review("b2 a3 c3 a1 a2 c2 c3-b3")
    expect(explorer.page.locator(".plot .curve")).to_have_attribute(
        "points", re.compile(r"^\S+ \S+$")
    )
    expect(explorer.page.locator(".badge").first).to_be_visible()
    explorer.keys("Home")
    expect(explorer.status).to_contain_text("No values")
    explorer.follow("Puzzles")
    expect(explorer.headline).to_have_text("Win in 3 plies")


def test_what_a_stopped_build_has_finished_gives_values(explorer, bare_server, tmp_path):
    def report(progress):
        if progress.detail.startswith("sector 60 "):
            raise KeyboardInterrupt

    page, explorer.url = explorer.page, bare_server.url
    explorer.open(game="six-mens-morris", position="W a1 a3 c5 / c1 d2 e1")
    expect(explorer.status).to_contain_text("No values")
    with pytest.raises(KeyboardInterrupt):
        ensure_table(bw.load_game("six-mens-morris"), tmp_path, report=report)
    expect(explorer.status).to_contain_text("White wins in 1 ply")
    page.reload()
    expect(page.get_by_text("only once each side has at most 4 men")).to_be_visible()
    explorer.press("Build the table")
    expect(page.get_by_text("This table has only the endgames")).to_be_hidden()
    expect(explorer.status).to_contain_text("White wins in 1 ply")


def test_the_endgames_are_offered_beside_the_whole_table(explorer, bare_server, tmp_path):
    page, explorer.url = explorer.page, bare_server.url
    explorer.open(game="nine-mens-morris", position="W a1 a4 b6 / d2 d3 g4")
    expect(explorer.status).to_contain_text("No values")
    expect(explorer.button("Build the table")).to_be_visible()
    explorer.press("Build only the endgames")
    expect(page.get_by_text("This table has only the endgames")).to_be_visible()
    expect(explorer.status).to_contain_text("White wins in 1 ply")
    expect(explorer.button("Build only the endgames")).to_be_hidden()
    page.reload()
    expect(page.get_by_text(re.compile("only once each side has at most [45] men"))).to_be_visible()
    expect(explorer.button("Build the table")).to_be_visible()
    explorer.follow("Puzzles")
    expect(explorer.headline).to_have_text("Win in 3 plies")

    explorer.follow("Review")
    explorer.review("a1 d2 g7 f4 c3 d6 e5 b4 a7 f6 c5 f2xc5")
    expect(page.get_by_text("only the search's opinion, which may be wrong")).to_be_visible()
    expect(page.get_by_text("?! In the search's opinion, a likely loss").first).to_be_visible()

    explorer.follow("Play")
    page.get_by_label("Level").select_option("perfect")
    expect(page.get_by_text("Perfect searches until each side has at most")).to_be_visible()
    explorer.click("d2")
    expect(explorer.history).to_have_count(2)
    explorer.press("Resign")
    expect(page.get_by_text("For plies 1 to 2 there is only the search's opinion")).to_be_visible()
    assert "perfect" not in "".join(explorer.saved_record().names)
