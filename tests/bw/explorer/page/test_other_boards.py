import re
from math import hypot

from playwright.sync_api import expect

import bw

MORRIS = "six-mens-morris"
# White can close a mill on e1. Of Black's men only e5 is outside one.
CAN_CLOSE = "W a1 a5 c1 c5 / b2 b3 b4 e5 / 2 2"
TWO_VICTIMS = "W a1 c1 / b2 d4 / 4 4"


def test_a_removal_is_a_second_click_with_its_own_values(explorer, server):
    page = explorer.page
    values = {each["move"]: each for each in server.probe(MORRIS, TWO_VICTIMS).json()["moves"]}
    explorer.open(game=MORRIS, position=TWO_VICTIMS)
    expect(page.locator(".hands span")).to_have_text(["4 in hand", "4 in hand"])
    for cancel in (lambda: explorer.press("Cancel"), lambda: explorer.click("a5")):
        explorer.click("e1")
        expect(page.locator(".badge")).to_have_text(
            [f"W{values[move]['plies']}" for move in ("e1xb2", "e1xd4")]
        )
        cancel()
        expect(page.locator(".board .piece")).to_have_count(4)
    explorer.click("e1", "d4")
    explorer.expect_moves("e1xd4")
    expect(page.locator(".story")).to_have_text(
        "White placed a man on e1, taking Black's man on d4."
    )
    expect(page.locator(".cross.taken, .mill")).to_have_count(2)
    expect(page.locator(".hands span")).to_have_text(["3 in hand", "4 in hand"])


def test_a_removal_by_keyboard_spares_a_mill(explorer):
    explorer.open(game=MORRIS, position=CAN_CLOSE)
    explorer.square("e1").focus()
    explorer.keys("Enter", "Escape")
    expect(explorer.square("e1")).to_have_attribute(
        "aria-label", re.compile("empty, closes a mill")
    )
    explorer.keys("Enter")
    explorer.click("b3")
    expect(explorer.page.locator(".takeable")).to_have_count(1)
    explorer.square("e1").focus()
    explorer.keys("ArrowUp", "ArrowUp", "Enter")
    explorer.expect_moves("e1xe5")


def test_flying_men_show_one_value_each_until_one_is_lifted(phone):
    phone.page.emulate_media(reduced_motion="no-preference")
    phone.open(game="flyers", position="W a1 c1 d4 / a5 b3 d2")
    expect(phone.page.locator(".badge")).to_have_count(3)
    phone.tap("d4")
    expect(phone.page.locator(".badge")).to_have_count(10)
    phone.tap("e1", "b3")
    expect(phone.status).to_contain_text("Black is down to two")
    expect(phone.page.locator(".board .piece")).to_have_count(5)


def test_both_sides_show_that_they_fly(explorer):
    white, black = (explorer.page.get_by_role("group", name=name) for name in ("White", "Black"))
    for game, position, flying in [
        ("flyers", "B a1 c1 d4 / a5 b3 d2 e5", [white]),
        ("flyers", "W a1 c1 d4 / a5 b3 d2", [white, black]),
        ("flyers", "B a1 c1 d4 / a5 b3 d2 / 0 1", [white]),
        ("flyers", "B a1 c1 e1 / a5 b3", []),
        (MORRIS, "W a1 c1 d4 / a5 b3 d2", []),
    ]:
        explorer.visit(game=game, position=position)
        expect(explorer.page.locator(".flying")).to_have_count(len(flying))
        for side in flying:
            expect(side).to_contain_text("flying")


def test_the_editor_shows_who_would_fly(explorer):
    flying = explorer.page.locator(".flying")
    explorer.open(game="flyers", view="edit", position="B a1 c1 d4 / a5 b3 d2 e5")
    expect(flying).to_have_count(1)
    explorer.page.get_by_role("radio", name="Nothing").check()
    explorer.click("e5")
    expect(flying).to_have_count(2)


def test_no_badge_hides_the_middle_of_a_man(phone):
    def expect_men_clear(badges):
        expect(phone.page.locator(".badge")).to_have_count(badges)
        boxes = [each.bounding_box() for each in phone.page.locator(".badge").all()]
        for man in (each.bounding_box() for each in phone.page.locator(".board .piece").all()):
            x, y = man["x"] + man["width"] / 2, man["y"] + man["height"] / 2
            for box in boxes:
                across = max(box["x"] - x, x - box["x"] - box["width"], 0)
                down = max(box["y"] - y, y - box["y"] - box["height"], 0)
                assert hypot(across, down) > man["width"] / 4

    phone.open(game="flyers", position="W a1 c1 d4 / a5 b3 d2")
    expect_men_clear(3)
    phone.tap("d4", "e1")
    expect(phone.page.locator(".takeable")).to_have_count(3)
    expect_men_clear(3)


def test_edit_takes_men_from_the_hands(explorer):
    explorer.open(game=MORRIS, view="edit")
    text = explorer.page.get_by_role("textbox")
    explorer.click("a1")
    expect(text).to_have_value("B a1 / / 5 6")
    explorer.page.get_by_label("Men in hand").select_option(label="White 3, Black 4")
    explorer.page.reload()
    expect(text).to_have_value("B a1 / / 3 4")
    text.fill(TWO_VICTIMS)
    expect(explorer.page.locator(".hands span")).to_have_text(["4 in hand", "4 in hand"])


def test_the_keyboard_reaches_every_point(explorer):
    game = bw.load_game("pong-hau-ki")
    explorer.open(game=game.name)
    assert explorer.page.locator(".board .lines").get_attribute("d").count("M") == len(game.lines)
    explorer.square("a3").focus()
    for name in ("c3", "b2", "a1", "c1", "c1"):
        explorer.keys("ArrowRight")
        expect(explorer.square(name)).to_be_focused()
    explorer.keys("ArrowUp", "Enter", "ArrowRight", "Enter")
    explorer.expect_moves("c3-b2")

    explorer.follow("Puzzles")
    expect(explorer.headline).to_have_text("Win in 1 ply")  # its only kind of win
    explorer.page.get_by_label("Kind").select_option("15")
    expect(explorer.feedback).to_contain_text("This game has no win in 15 plies")


def test_a_jump_that_does_not_flip_beside_a_hole(explorer):
    explorer.open(game="holed", position="W a1 a2 b3 / a3 b2 c3")
    expect(explorer.page.locator(".square")).to_have_count(8)
    explorer.click("a2", "c2")
    expect(explorer.position).to_have_value("B a1 b3 c2 / a3 b2 c3")
    expect(explorer.page.locator(".story")).to_contain_text("over Black's piece on b2")
    expect(explorer.page.locator(".flip-sign")).to_have_count(0)


def test_tic_tac_toe_has_puzzles_and_ends_in_a_full_board(explorer):
    explorer.open(game="tic-tac-toe", view="puzzles")
    expect(explorer.headline).to_have_text("Win in 3 plies")
    explorer.page.get_by_label("Kind").select_option("save")
    expect(explorer.headline).to_have_text("Find the only saving move")
    explorer.follow("Review")
    explorer.review("b2 a3 c3 a1 a2 c2 b3 b1 c1")
    expect(explorer.status).to_contain_text("with the board full")
    expect(explorer.page.locator(".plot .curve")).to_be_attached()
