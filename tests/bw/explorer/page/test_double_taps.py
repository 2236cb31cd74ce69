"""The page's clock stands still here but for `Hand.wait`, so a busy machine changes nothing."""

import pytest
from playwright.sync_api import expect

from .driver import QUIET, SHUFFLE, centre_of

BETWEEN_TAPS = 200  # milliseconds
A_GOOD_LOOK = 1000
CAN_TAKE = "W a1 c1 / b2 d4 / 4 4"


class Hand:
    """Presses at once, with a mouse or with a finger that never lands twice on the same pixel."""

    def __init__(self, explorer, is_finger):
        self.explorer, self.page, self.is_finger = explorer, explorer.page, is_finger
        self.page.add_init_script("window.now = 1e6; performance.now = () => now")

    def wait(self, milliseconds):
        self.page.evaluate("passed => now += passed", milliseconds)

    def press(self, control):
        self.wait(A_GOOD_LOOK)
        expect(control).to_be_visible()
        control.scroll_into_view_if_needed()
        self.point = centre_of(control)
        self.at(*self.point)

    def at(self, x, y):
        (self.explorer.touch if self.is_finger else self.page.mouse.click)(x, y)

    def again(self, after=BETWEEN_TAPS):
        self.wait(after)
        x, y = self.point
        self.at(x + 3, y - 2)

    def move(self, *squares):
        for name in squares:
            self.press(self.explorer.square(name))


@pytest.fixture(params=["explorer", "phone"])
def hand(request):
    return Hand(request.getfixturevalue(request.param), request.param == "phone")


def expect_only(explorer, *moves):
    """Actions are taken in order, so once this key has acted, any stray tap has too."""
    explorer.keys("Home")
    expect(explorer.button("Back")).to_be_disabled()
    explorer.expect_moves(*moves)


def test_what_appears_under_play_on_is_not_pressed(hand, teeko):
    explorer, blunder = hand.explorer, teeko.moves(QUIET)[-1].move
    explorer.open(game="teeko", view="play", position=QUIET)
    hand.press(hand.page.get_by_label("Coach my mistakes"))
    hand.move(*str(blunder).split())
    hand.press(explorer.button("Play on"))
    expect(explorer.history).to_have_count(2)
    # Whatever the layout, Resign is now exactly where Play on was.
    explorer.button("Resign").evaluate(
        """(button, [x, y]) => Object.assign(button.style,
            { position: "fixed", zIndex: 9, left: `${x - 20}px`, top: `${y - 20}px` })""",
        list(hand.point),
    )
    hand.again()
    hand.press(explorer.button("Back"))
    expect(explorer.status).to_contain_text("An earlier position")
    expect(explorer.button("Resign")).to_be_enabled()


@pytest.mark.parametrize("server_takes", [0, A_GOOD_LOOK])
def test_a_removal_plays_no_second_move(hand, server_takes):
    explorer = hand.explorer
    explorer.open(game="six-mens-morris", position=CAN_TAKE)
    hand.move("e1")
    explorer.network("held")
    hand.move("d4")
    hand.again(after=server_takes)
    explorer.network("up")
    explorer.expect_moves("e1xd4")
    hand.again()
    expect_only(explorer, "e1xd4")


def test_take_back_acts_once_for_each_press_that_is_meant(hand):
    explorer = hand.explorer
    explorer.open(game="teeko", view="play")
    for plies in (2, 4, 6):
        empty = hand.page.locator(".square[aria-label*='legal move']").first
        hand.press(empty)
        expect(explorer.history).to_have_count(plies)
    moves = explorer.history.all_inner_texts()
    explorer.network("held")
    hand.press(explorer.button("Take back"))
    hand.again()
    hand.again(after=A_GOOD_LOOK)
    explorer.network("up")
    expect_only(explorer, *moves[:2])


@pytest.mark.parametrize("is_before_the_answer", [False, True])
def test_the_best_line_is_not_stopped(hand, teeko, is_before_the_answer):
    explorer, (position,) = hand.explorer, teeko.sample(1, outcome="win", plies=9, seed=1)
    explorer.open(game="teeko", position=position)
    hand.page.evaluate("window.pauses = []; setTimeout = (action) => pauses.push(action); null")
    explorer.network("held")
    hand.press(explorer.button("Play best line"))
    hand.wait(A_GOOD_LOOK)
    if is_before_the_answer:
        hand.again()
    explorer.network("up")
    expect(explorer.history).to_have_count(9)
    if not is_before_the_answer:
        hand.again()
    hand.page.evaluate("pauses.splice(0).forEach((action) => action())")
    expect(hand.page.locator(".history [aria-current=true]")).to_contain_text("2.")
    expect(explorer.button("Stop")).to_be_visible()


def test_a_list_a_link_and_the_editor_take_one_tap(hand):
    explorer = hand.explorer
    explorer.open(game="teeko")
    hand.press(hand.page.locator(".moves button").first)
    expect(explorer.history).to_have_count(1)
    hand.again()
    expect_only(explorer, explorer.history.first.inner_text())

    visited = hand.page.evaluate("history.length")
    hand.press(hand.page.get_by_role("link", name="Review"))
    expect(explorer.headline).to_have_text("Review a game")
    hand.again()
    assert hand.page.evaluate("history.length") == visited + 1

    explorer.open(game="teeko", view="edit")
    hand.move("13")
    hand.again()
    expect(hand.page.get_by_role("textbox")).to_have_value("R 13 0 0 0 0 0 0 0")


def test_a_tap_that_scrolls_the_board_under_the_finger_moves_nothing(hand):
    explorer = hand.explorer
    explorer.open(game="teeko", position=QUIET)
    hand.move("1")
    hand.press(hand.page.get_by_text("How to play"))
    (x, y), (target_x, target_y) = hand.point, explorer.centre("2")
    shift = f"z-index: 9; translate: {x - target_x}px {y - target_y}px"
    hand.page.locator(".stage").evaluate("(stage, css) => (stage.style.cssText = css)", shift)
    hand.again()
    expect_only(explorer)


def test_quick_play_goes_on_working(hand):
    explorer = hand.explorer
    explorer.open(game="teeko", position=QUIET)
    # A piece and its target, on either side of the line between them and with no time in between.
    (left, y), (right, _) = explorer.centre("1"), explorer.centre("2")
    hand.at((left + right) / 2 - 3, y + 20)
    hand.at((left + right) / 2 + 3, y + 20)
    for name in " ".join(SHUFFLE[1:]).split():
        hand.at(*explorer.centre(name))
    expect_only(explorer, *SHUFFLE)

    hand.press(explorer.button("Forward"))
    hand.again()
    hand.again()
    expect(hand.page.locator(".history [aria-current=true]")).to_contain_text("3.")
    explorer.button("Back").focus()
    explorer.keys("Enter", "Enter")
    expect(hand.page.locator(".history [aria-current=true]")).to_contain_text("1.")


def test_a_real_double_click_acts_once_but_still_selects_a_word(explorer):
    explorer.open(game="six-mens-morris", position=CAN_TAKE)
    explorer.click("e1")
    explorer.page.mouse.dblclick(*explorer.centre("d4"))
    expect_only(explorer, "e1xd4")
    explorer.position.dblclick(position={"x": 30, "y": 15})
    assert explorer.position.evaluate("box => box.selectionEnd > box.selectionStart")


def test_a_piece_that_was_just_clicked_can_be_dragged(explorer):
    mouse = explorer.page.mouse
    explorer.open(game="teeko", position=QUIET)
    mouse.click(*explorer.centre("1"))
    mouse.down(click_count=2)
    mouse.move(*explorer.centre("2"), steps=3)
    mouse.up()
    explorer.expect_moves("1 2")
