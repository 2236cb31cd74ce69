from playwright.sync_api import expect

import bw
from bw.tables.locations import table_path
from tablegen.progress import silent
from tablegen.storage.locking import exclusive_build


def retry(explorer):
    explorer.network("up")
    explorer.press("Retry")
    expect(explorer.failure).to_be_empty()


def test_a_game_waits_for_the_server_and_goes_on(explorer):
    level = explorer.page.get_by_label("Level")
    explorer.open(game="teeko", view="play")
    explorer.network("down", "computer-move")
    explorer.click("13")
    expect(explorer.failure).to_contain_text("does not answer")
    expect(explorer.status).not_to_contain_text("thinking")
    retry(explorer)
    expect(explorer.history).to_have_count(2)

    explorer.network("down")
    level.select_option("hard")
    expect(explorer.failure).to_contain_text("does not answer")
    retry(explorer)
    expect(level).to_have_value("hard")

    for part in ("about", "table", "match"):
        explorer.network("down", part)
        explorer.page.reload()
        expect(explorer.failure).to_contain_text("does not answer")
        retry(explorer)
        expect(explorer.history).to_have_count(2)


def test_a_level_chosen_while_the_server_is_down_plays_the_next_move(explorer):
    explorer.open(game="teeko", view="play")
    expect(explorer.status).to_contain_text("Your turn")
    explorer.network("down")
    explorer.page.get_by_label("Level").select_option("easy")
    expect(explorer.failure).to_contain_text("does not answer")
    expect(explorer.page.get_by_label("Level")).to_have_value("easy")
    explorer.network("up")
    explorer.click("13")
    expect(explorer.history).to_have_count(2)
    assert explorer.saved_record().names == ("human", "computer (easy)")


def test_another_action_takes_the_place_of_a_failed_one(explorer):
    explorer.open(game="teeko")
    explorer.network("down")
    explorer.click("13")
    expect(explorer.failure).to_contain_text("does not answer")
    explorer.network("up")
    explorer.click("7", "8")
    explorer.expect_moves("0 7", "0 8")
    expect(explorer.failure).to_be_empty()


def test_selectors_show_only_what_is_in_force(explorer):
    picker = explorer.page.get_by_label("Game", exact=True)
    kind = explorer.page.get_by_label("Kind")
    explorer.open(game="teeko", view="puzzles")
    expect(explorer.headline).to_have_text("Win in 3 plies")
    explorer.network("down")
    kind.select_option("5")
    expect(explorer.failure).to_contain_text("does not answer")
    expect(kind).to_have_value("3")
    expect(explorer.feedback).to_be_empty()
    retry(explorer)
    expect(explorer.headline).to_have_text("Win in 5 plies")

    explorer.network("down")
    picker.select_option("gaps")
    expect(explorer.failure).to_contain_text("does not answer")
    expect(picker).to_have_value("teeko")
    retry(explorer)
    expect(picker).to_have_value("gaps")


def test_a_build_can_be_started_again_after_a_restart(explorer, start_server, tmp_path):
    game, first = bw.load_game("black-white-4x4"), start_server("--tables", tmp_path)
    port, explorer.url = first.http.base_url.port, first.url
    explorer.open(game=game.name)
    with exclusive_build(table_path(game, tmp_path), silent):
        explorer.press("Build the table")
        expect(explorer.page.get_by_role("progressbar")).to_be_visible()
        first.stop()
        expect(explorer.failure).to_contain_text("does not answer")
        expect(explorer.page.get_by_role("progressbar")).to_be_hidden()
    start_server("--tables", tmp_path, "--port", port)
    explorer.press("Retry")
    explorer.press("Build the table")
    expect(explorer.page.locator(".badge")).to_have_count(16)
