"""The board stays where it is, whole, and everything fits, in windows of each shape."""

import pytest
from playwright.sync_api import expect

import bw

from .driver import MUST_BLOCK, QUIET

LAPTOP, UPRIGHT, SIDEWAYS = (1366, 625), (320, 568), (568, 320)
MORRIS = "six-mens-morris"
LONG_HINT = (
    "Try 12 13. It stops Black's threat of 8 14, which would win in 3 plies. It is one of 4 moves "
    "that hold the draw. The table's quickest win would repeat the position a third time, and so "
    "would draw. Every other move loses."
)


def resize(explorer, size):
    explorer.page.set_viewport_size({"width": size[0], "height": size[1]})


@pytest.fixture(params=[LAPTOP, UPRIGHT, SIDEWAYS], ids=str)
def window(request, explorer, phone):
    chosen = explorer if request.param == LAPTOP else phone
    resize(chosen, request.param)
    return chosen


def board_of(window):
    return window.page.locator(".board").bounding_box()


def press_unseen(window, name):
    """Without scrolling to the button, so that any movement is the page's own."""
    window.button(name).dispatch_event("click")


def test_headlines_and_stories_move_neither_the_board_nor_the_stepper(window):
    window.open(game="picky")
    before = board_of(window), window.button("Forward").bounding_box()
    expect(window.headline).to_contain_text("picks the square")
    for ply, square in enumerate(("1", "2", "7", "12", "16"), 1):
        window.click(square)
        expect(window.history).to_have_count(ply)
        assert (board_of(window), window.button("Forward").bounding_box()) == before
    expect(window.headline).to_have_text("Red to place")


def test_a_long_hint_can_be_read_and_the_board_does_not_slide_when_it_goes(window):
    def lengthen(route):
        route.fulfill(json=route.fetch().json() | {"words": LONG_HINT})

    window.page.route("**/hint", lengthen)
    window.open(game="teeko", view="play", position=MUST_BLOCK)
    before = board_of(window)
    press_unseen(window, "Hint")
    expect(window.feedback).to_have_text(LONG_HINT)
    expect(window.feedback).to_be_in_viewport(ratio=0.99)
    assert window.feedback.evaluate("box => box.scrollHeight <= box.clientHeight")
    expect(window.page.locator(".board")).to_be_in_viewport(ratio=0.99)
    if window.page.viewport_size["width"] == UPRIGHT[0]:
        before = board_of(window)  # the page has scrolled, to show the hint
    assert board_of(window) == before
    window.click("13")
    expect(window.history).to_have_count(2)
    assert board_of(window) == before


def test_an_alert_does_not_move_the_board_when_it_goes(window):
    window.open(game="teeko", position="nonsense")
    expect(window.alert).to_be_in_viewport(ratio=0.99)
    before = board_of(window)
    window.click("13")
    expect(window.alert).to_be_empty()
    assert board_of(window) == before


def test_hands_and_the_removal_prompt_do_not_move_the_board(window):
    window.open(game=MORRIS, position="B a1 c1 e3 / b2 b3 / 0 1")
    before = board_of(window)
    window.click("b4")
    expect(window.button("Cancel")).to_be_in_viewport(ratio=0.9)
    assert board_of(window) == before
    window.press("Cancel")
    window.network("held", "/puzzle")
    window.follow("Puzzles")
    expect(window.feedback).to_contain_text("Searching")
    before = board_of(window)
    window.network("up")
    expect(window.headline).to_have_text("Win in 3 plies")
    assert board_of(window) == before


@pytest.mark.parametrize("size", [LAPTOP, (390, 844)], ids=str)
def test_the_board_stays_put_when_the_cards_of_a_scrolled_page_shrink(explorer, size):
    resize(explorer, size)
    explorer.open(game="teeko", position="B 7 8 12 0 1 2 3 0")
    explorer.page.locator("aside").evaluate("cards => { scrollBy(0, 150); cards.scrollBy(0, 150) }")
    before = board_of(explorer)
    explorer.click("13")
    expect(explorer.headline).to_have_text("Black wins")
    assert board_of(explorer) == before


@pytest.mark.parametrize("game", ["teeko", MORRIS])
def test_the_best_line_plays_in_view_and_can_be_stopped(window, game):
    window.open(game=game)
    window.page.evaluate("() => { window.setTimeout = () => {} }")  # the line waits at its start
    window.button("Play best line").evaluate("button => button.scrollIntoView()")
    window.press("Play best line")
    expect(window.button("Stop")).to_be_in_viewport(ratio=0.99)
    expect(window.page.locator(".board")).to_be_in_viewport(ratio=0.99)


def test_turning_the_phone_keeps_the_positions_text_whole(phone):
    resize(phone, (844, 390))
    phone.open(game="teeko", position=QUIET)
    expect(phone.position).to_have_value(QUIET)
    one_line = phone.position.bounding_box()["height"]
    resize(phone, UPRIGHT)
    phone.page.evaluate("new Promise(requestAnimationFrame)")
    assert phone.position.bounding_box()["height"] > one_line
    assert phone.position.evaluate("box => box.scrollHeight <= box.clientHeight")


STICKING_OUT = """() => [...document.querySelectorAll("body *:not(svg *, option, h1 span)")]
  .filter((each) => {
    const { width, left, right } = each.getBoundingClientRect();
    const frame = (each.parentNode.closest(".card") ?? document.body).getBoundingClientRect();
    return width && (left < frame.left || right > Math.min(frame.right, innerWidth));
  })
  .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize(
    "game", ["wordy", "black-white-4x4", "nine-mens-morris", "flyers", "tic-tac-toe"]
)
def test_nothing_sticks_out_at_320_pixels(phone, start_server, tmp_path, game):
    if game == "wordy":
        (tmp_path / "wordy.toml").write_text(
            f'base = "tic-tac-toe"\nopponent-picks = [1]\ntitle = "{"Long" * 15} title"\n'
            f'players = ["{"Max" * 12}", "{"Bart" * 9}"]'
        )
        bw.build_table(tmp_path / "wordy.toml", tmp_path)
        phone.url = start_server(tmp_path / "wordy.toml", "--tables", tmp_path).url
    resize(phone, UPRIGHT)
    for view in ("explore", "edit", "play", "puzzles", "review"):
        phone.visit(game=game, view=view)
        phone.page.evaluate("settle()")
        phone.use(phone.page.get_by_text("How to play"))
        expect(phone.page.locator("details[open]", has_text="How to play")).to_be_visible()
        assert phone.page.evaluate(STICKING_OUT) == [], view
        assert phone.page.evaluate("document.documentElement.scrollWidth") <= UPRIGHT[0], view
