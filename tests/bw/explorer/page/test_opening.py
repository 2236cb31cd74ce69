import shutil

from playwright.sync_api import expect

import bw
from bw.tables.locations import table_path
from tablegen.progress import silent
from tablegen.storage.locking import exclusive_build

from .driver import QUIET, START, Explorer


def test_a_bad_address_says_why_and_leaves_a_working_page(explorer):
    for address, cause in [
        ({"game": "teeko", "position": "B 1 1 0 0 2 3 0 0"}, "two pieces are on square 1"),
        ({"position": "<img src=x>"}, "<IMG SRC=X>"),
        ({"game": "<b>chess", "position": "e4"}, "unknown game '<b>chess'"),
        ({"view": "constructor"}, "unknown view"),
    ]:
        explorer.open(**address)
        expect(explorer.alert).to_contain_text(cause)
        expect(explorer.page.locator("#alert *")).to_have_count(0)
        expect(explorer.position).to_have_value(START)


def test_build_a_missing_table(explorer, server):
    explorer.open(game="teeko")
    explorer.page.get_by_label("Game", exact=True).select_option("unbuilt")
    game = bw.load_game(server.directory / "unbuilt.toml")
    with exclusive_build(table_path(game, server.directory), silent):  # or it is over in a blink
        explorer.press("Build the table")
        expect(explorer.page.get_by_role("progressbar")).to_be_visible()
        expect(explorer.page.get_by_text("for another build of this table")).to_be_visible()
    expect(explorer.page.locator(".badge")).to_have_count(16)


def test_the_games_name_may_be_in_any_case(explorer):
    explorer.open(game="Teeko", position=QUIET)
    expect(explorer.position).to_have_value(QUIET)
    expect(explorer.alert).to_be_empty()


def test_the_picker_notices_a_table_built_elsewhere(explorer, bare_server, tmp_path, tables):
    explorer.url = bare_server.url
    explorer.open(game="slow")
    teeko = explorer.page.locator("option[value=teeko]")
    expect(teeko).to_have_text("Teeko · no table")
    shutil.copy(tables / "teeko.lmdb", tmp_path)
    explorer.page.get_by_label("Game", exact=True).focus()
    expect(teeko).to_have_text("Teeko")


def test_the_picker_shows_families(explorer):
    explorer.open(game="teeko-no-centre-opening")
    groups = explorer.page.locator("optgroup")
    labels = [group.get_attribute("label") for group in groups.all()]
    assert labels == ["Your games", "Black & White", "Teeko", "Morris", "Small games"]
    expect(groups.nth(2).locator("option").first).to_have_text("Teeko")
    expect(groups.nth(2).locator("option:checked")).to_contain_text("without the centre opening")


def test_it_opens_on_the_game_given_else_the_last_used_else_black_and_white(
    browser, start_server, tmp_path, downloads
):
    def opens_on(context):
        with Explorer(context.new_page(), server.url, downloads) as tab:
            tab.open()
            expect(tab.alert).to_be_empty()
            return tab.page.get_by_label("Game", exact=True).input_value()

    def use(context, game):
        with Explorer(context.new_page(), server.url, downloads) as tab:
            tab.open(game=game)

    def restart(*games):
        port = server.http.base_url.port
        server.stop()
        return start_server(*games, "--tables", tmp_path, "--port", port)

    server = start_server("--tables", tmp_path)
    with browser.new_context() as context:
        assert opens_on(context) == "black-white"
        use(context, "teeko")
        assert opens_on(context) == "teeko"
        on_disk = context.storage_state()
    with browser.new_context(storage_state=on_disk) as context:
        assert opens_on(context) == "teeko"
        (tmp_path / "mine.toml").write_text('base = "achi"')
        server = restart(tmp_path / "mine.toml")
        assert opens_on(context) == "mine"
        server = restart()
        assert opens_on(context) == "black-white"
