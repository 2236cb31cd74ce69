from playwright.sync_api import expect

from .driver import JUMP, JUMP_BOARD


def test_edit_and_paste(explorer):
    explorer.open(game="black-white-4x4")
    explorer.follow("Edit")
    expect(explorer.page.get_by_role("button", name="Done")).to_be_enabled()
    explorer.click("11", "22")
    expect(explorer.page.locator(".story")).to_contain_text("White has 2 discs and Black has 0")
    expect(explorer.page.get_by_role("button", name="Done")).to_be_disabled()
    explorer.page.get_by_role("radio", name="Black").first.check()
    explorer.click("22")
    explorer.press("Done")
    expect(explorer.position).to_have_value("W 1.../.0../..../....")

    explorer.position.fill(JUMP)
    explorer.keys("Enter")
    expect(explorer.page.locator(".board .piece")).to_have_count(8)
    assert explorer.addressed_position() == JUMP


def test_moving_a_disc_keeps_the_side_to_move_through_a_reload(explorer):
    explorer.open(game="black-white-4x4", view="edit", position=JUMP)
    text = explorer.page.get_by_role("textbox")
    explorer.page.get_by_role("radio", name="Black").first.check()
    explorer.click("44")
    expect(text).to_have_value("B 10../1.0./.1.0/1...")
    expect(explorer.page.get_by_text("their numbers say whose turn")).to_be_visible()
    explorer.page.reload()
    expect(text).to_have_value("B 10../1.0./.1.0/1...")

    explorer.page.get_by_role("radio", name="Black").first.check()
    explorer.network("held")
    explorer.click("34")
    explorer.press("Done")
    explorer.network("up")
    expect(explorer.position).to_have_value("W 10../1.0./.1.0/1.0.")


def test_a_pasted_board_waits_to_be_told_whose_turn_it_is(explorer):
    text = explorer.page.get_by_role("textbox")
    question = explorer.page.get_by_role("group", name="Whose turn is it")
    explorer.open(game="black-white-4x4", view="edit")
    text.fill(f"{JUMP_BOARD}\nBlack to move")
    expect(explorer.headline).to_have_text("Black to move")
    text.fill(JUMP_BOARD)
    expect(question).to_be_visible()
    expect(explorer.button("Done")).to_be_disabled()
    explorer.page.get_by_role("group", name="To move", exact=True).get_by_label("Black").check()
    expect(explorer.headline).to_have_text("Black to move")
    text.fill(JUMP_BOARD + "\n")
    explorer.press("White to move")
    expect(question).to_be_hidden()
    explorer.press("Done")
    expect(explorer.position).to_have_value(JUMP)


def test_clear_returns_the_men_to_the_hands(explorer):
    explorer.open(game="six-mens-morris", view="edit", position="B a1 c1 d4 / a5 b3 d2")
    explorer.press("Clear")
    expect(explorer.page.get_by_role("textbox")).to_have_value("W / / 6 6")
    expect(explorer.button("Done")).to_be_enabled()
