from playwright.sync_api import expect

from .driver import JUMP, MUST_BLOCK, QUIET, SHUFFLE


def test_explore(explorer, teeko):
    page, (position,) = explorer.page, teeko.sample(1, outcome="win", plies=3, seed=2)
    ranked = teeko.moves(position)
    explorer.open(game="teeko", position=position)
    expect(explorer.status).to_contain_text("wins in 3 plies")
    expect(page.locator(".moves li")).to_have_text([f"{move} {value}" for move, value in ranked])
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
    expect(page.locator(".history code")).to_have_text([*map(str, teeko.mainline(position))])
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


def test_a_pasted_board_opens(explorer):
    explorer.open(game="black-white-4x4")
    explorer.position.fill("\ufeff1,0, , \n1, ,0, \n ,1, ,0\n1, , ,0\n")
    explorer.keys("Enter")
    expect(explorer.position).to_have_value(JUMP)
