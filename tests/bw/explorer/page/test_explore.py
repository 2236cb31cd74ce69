import pytest
from playwright.sync_api import expect

from .driver import JUMP, JUMP_BOARD, MUST_BLOCK, QUIET, SHUFFLE


def test_explore(explorer, teeko):
    page, (position,) = explorer.page, teeko.sample(1, outcome="win", plies=3, seed=2)
    ranked, said = teeko.moves(position), position.game.notation.as_said
    explorer.open(game="teeko", position=position)
    expect(explorer.status).to_contain_text("wins in 3 plies")
    expect(page.locator(".moves li")).to_have_text(
        [f"{said(move)} {value}" for move, value in ranked]
    )
    codes = [f"{value.outcome[0].upper()}{value.plies or ''}" for _, value in ranked]
    expect(page.locator(".badge")).to_have_text(codes)

    after = str(position.play(ranked[-1].move))
    explorer.move(ranked[-1].move)
    expect(explorer.position).to_have_value(after)
    assert explorer.addressed_position() == after
    page.go_back()
    expect(explorer.position).to_have_value(str(position))
    explorer.press("Forward")
    expect(explorer.position).to_have_value(after)
    explorer.keys("ArrowLeft")

    explorer.press("Play best line")
    expect(explorer.status).to_contain_text("with the shape on")
    explorer.expect_moves(*teeko.mainline(position))
    expect(page.locator(".winning-shape .halo")).to_have_count(4)


def test_uncovering_the_opponents_shape_ends_the_game(explorer):
    explorer.open(game="gaps", position="B 2 4 6 8 1 3 9 11")
    explorer.move("6 7")
    expect(explorer.headline).to_have_text("Red wins")
    explorer.page.reload()
    expect(explorer.headline).to_have_text("Red wins")
    expect(explorer.page.locator(".winning-shape .gap")).to_have_count(1)


def test_a_line_outlasts_repetition_and_a_reload(explorer):
    explorer.open(game="teeko", position=QUIET)
    moves = [*SHUFFLE, *SHUFFLE, SHUFFLE[0]]
    for move in moves:
        explorer.move(move)
    explorer.expect_moves(*moves)
    explorer.page.reload()
    explorer.expect_moves(*moves)


def test_a_line_that_is_replaced_can_be_brought_back(explorer):
    explorer.open(game="teeko")
    explorer.click("13", "7")
    explorer.press("Reset")
    expect(explorer.notice).to_contain_text("Your line of 2 plies is set aside")
    explorer.press("Bring it back")
    explorer.expect_moves("0 13", "0 7")

    explorer.position.fill(QUIET)
    explorer.press("Go")
    expect(explorer.notice).to_contain_text("set aside")
    explorer.move("1 2")
    explorer.expect_moves("1 2")
    explorer.open(game="teeko", position=MUST_BLOCK)
    expect(explorer.page.locator(".shelf li")).to_have_text(["1 ply: 1 2", "2 plies: 13, 7"])
    explorer.press("2 plies: 13, 7")
    expect(explorer.position).to_have_value("B 13 0 0 0 7 0 0 0")


def test_a_pasted_board_opens_by_its_heading_or_asks_whose_turn_it_is(explorer):
    question = explorer.page.get_by_role("group", name="Whose turn is it")
    explorer.open(game="black-white-4x4")
    explorer.position.fill(f"\ufeffBlack to move\n{JUMP_BOARD}\n")
    explorer.keys("Enter")
    expect(explorer.position).to_have_value(JUMP.replace("W", "B"))

    explorer.position.fill(JUMP_BOARD)
    explorer.keys("Enter")
    expect(question).to_be_visible()
    explorer.press("White to move")
    expect(explorer.position).to_have_value(JUMP)
    expect(question).to_be_hidden()

    explorer.position.fill("1,,,\n,,,\n,,,\n,,,\n\nWhite to place:")
    explorer.keys("Enter")
    expect(explorer.alert).to_contain_text("contradicts the counts, which give Black the turn")


@pytest.mark.parametrize("replace", ["Reset", "Go"])
def test_back_forward_and_reload_keep_the_moves_of_a_replaced_line(explorer, replace):
    page, shelf = explorer.page, explorer.page.locator(".shelf li")
    explorer.open(game="teeko")
    explorer.click("13", "7")
    explorer.expect_moves("0 13", "0 7")
    explorer.position.fill(MUST_BLOCK)
    explorer.press(replace)
    explorer.click("25")
    explorer.expect_moves("0 25")
    page.go_back()
    expect(explorer.button("Back")).to_be_disabled()
    explorer.expect_moves("0 25")
    page.go_back()
    explorer.expect_moves("0 13", "0 7")
    expect(shelf).to_have_text(["1 ply: 25"])
    page.reload()
    page.go_back()
    expect(explorer.position).to_have_value("R 13 0 0 0 0 0 0 0")
    explorer.expect_moves("0 13", "0 7")
    page.evaluate("history.go(3)")
    explorer.expect_moves("0 25")
    expect(shelf).to_have_text(["2 plies: 13, 7"])


def test_back_undoes_a_reset_that_leaves_the_address_as_it_was(explorer):
    explorer.open(game="teeko")
    explorer.click("13", "7")
    explorer.keys("Home")
    explorer.press("Reset")
    expect(explorer.notice).to_contain_text("set aside")
    explorer.page.go_back()
    explorer.expect_moves("0 13", "0 7")
    explorer.page.go_forward()
    explorer.expect_moves()


def test_only_finished_work_is_pushed_off_the_shelf(explorer):
    def play(square):
        explorer.click(square)
        expect(explorer.history).to_have_count(1)

    unfinished = [str(square) for square in range(1, 10)]
    explorer.open(game="teeko")
    for square in unfinished:
        play(square)
        explorer.press("Reset")
        explorer.expect_moves()
        expect(explorer.notice).to_contain_text("set aside")
    for red in range(16, 25):
        explorer.visit(game="teeko", position=f"B 7 8 12 0 1 2 {red} 0")
        play("13")
    explorer.open(game="teeko", position=QUIET)
    labels = [f"1 ply: {square}" for square in ["13"] * 8 + unfinished[::-1]]
    expect(explorer.page.locator(".shelf li")).to_have_text(labels)
    explorer.page.get_by_text("9 older").click()
    explorer.press("1 ply: 1")
    explorer.expect_moves("0 1")


def test_a_drawn_best_line_says_why_it_ends(explorer):
    explorer.open(game="pong-hau-ki")
    explorer.press("Play best line")
    expect(explorer.status).to_contain_text("plies ago, and best play can go round for ever")
    explorer.page.reload()
    expect(explorer.status).to_contain_text("best play can go round for ever")
