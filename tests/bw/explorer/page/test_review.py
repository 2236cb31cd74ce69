from playwright.sync_api import expect

import bw
from bw.records.record import GameRecord
from bw.records.record_file import format_record

from .driver import QUIET, RED_WINS, SHUFFLE, START


def test_review_marks_the_mistakes(explorer, teeko):
    position, mistakes = bw.Position.start("teeko"), []
    for ply, text in enumerate(RED_WINS.split(", "), 1):
        values = {str(move): value for move, value in teeko.moves(position)}
        if values[text].outcome != teeko.probe(position).outcome:
            said = text.removeprefix("0 ")
            mistakes.append(f"{ply}. {position.game.players[position.turn]}: {said}?")
        position = position.play(text)
    assert mistakes

    explorer.open(game="teeko", view="review")
    record = explorer.page.get_by_role("textbox")
    record.fill("0 1\n0 1")
    explorer.press("Review the game")
    expect(explorer.alert).to_contain_text("line 2")
    expect(record).to_have_value("0 1\n0 1")
    record.fill(RED_WINS)
    explorer.press("Review the game")
    expect(explorer.page.locator(".mistakes b")).to_have_text(mistakes)
    expect(explorer.page.locator(".mistake-mark")).to_have_count(len(mistakes))
    expect(explorer.alert).to_be_empty()


def test_only_the_losers_mistake_decides_a_game(explorer):
    blunder = "start: B 7 8 12 0 1 2 3 0\n{}\n0 25"  # Black could have won, and now loses
    explorer.open(game="teeko", view="review")
    for ending, headline, decides in [
        ("winner: Red\nreason: resignation", "Red wins", True),
        ("winner: Black\nreason: time", "Black wins", False),
        ("", "Red to place", False),
    ]:
        explorer.review(blunder.format(ending))
        expect(explorer.headline).to_have_text(headline)
        expect(explorer.page.locator(".mistakes li")).to_have_count(1)
        expect(explorer.page.get_by_text("This decided the game")).to_have_count(int(decides))

    explorer.review("\n".join([QUIET, *SHUFFLE * 2]))
    expect(explorer.headline).to_have_text("Draw")
    expect(explorer.status).to_contain_text("by repetition")


def test_a_refused_paste_takes_the_last_review_away(explorer):
    explorer.open(game="teeko", view="review")
    explorer.review(RED_WINS)
    expect(explorer.page.locator(".plot")).to_be_visible()
    explorer.review("0 1\n0 1")
    expect(explorer.alert).to_contain_text("line 2")
    expect(explorer.page.locator(".plot")).to_be_hidden()
    expect(explorer.page.locator(".board .piece, .history li")).to_have_count(0)


def test_only_a_record_that_names_its_game_changes_the_game(explorer):
    log = f"\ufeff{START}\nR 25 0 0 0 0 0 0 0\nB 25 0 0 0 7 0 0 0\n"
    picker = explorer.page.get_by_label("Game", exact=True)
    explorer.open(game="black-white-4x4", view="review")
    explorer.review(log)
    expect(explorer.alert).to_contain_text("taking it for black-white-4x4")
    expect(picker).to_have_value("black-white-4x4")
    explorer.review(log := f"game: teeko\n{log}")
    explorer.expect_moves("0 25", "0 7")
    expect(picker).to_have_value("teeko")
    expect(explorer.notice).to_contain_text("That is a game of Teeko")
    picker.select_option("gaps")
    expect(explorer.page.locator(".square")).to_have_count(12)
    expect(explorer.page.get_by_role("textbox")).to_have_value(log)


def test_a_wrong_move_is_named_and_the_game_stays(explorer):
    explorer.open(game="six-mens-morris", view="review")
    explorer.review("a1 b2 e5 b4 d1 c4")
    expect(explorer.alert).to_contain_text("ply 5, 'd1', on line 1")
    expect(explorer.page.get_by_label("Game", exact=True)).to_have_value("six-mens-morris")


def test_the_pages_own_list_is_read_as_the_browser_copies_it(explorer):
    explorer.open(game="teeko", view="review")
    explorer.review(RED_WINS)
    explorer.expect_moves(*RED_WINS.split(", "))
    card = explorer.page.locator("section:has(.history)")
    copied = card.evaluate("card => (getSelection().selectAllChildren(card), `${getSelection()}`)")
    assert "3. 25?" in copied
    explorer.review("7")
    explorer.expect_moves("7")
    explorer.review(copied)
    explorer.expect_moves(*RED_WINS.split(", "))


def test_one_of_several_games_is_chosen_and_kept(explorer):
    choice = explorer.page.get_by_label("Which game")
    explorer.open(game="six-mens-morris", view="review")
    explorer.review(
        '1. a1 c1 2. e1 a3\n\n1. a5 c5 1/2-1/2\n\n[Variant "Teeko"] [Red "<b>Bo"]\n1. 13 7 *'
    )
    explorer.expect_moves("a1", "c1", "e1", "a3")
    expect(choice.locator("option").last).to_have_text("3. ? against <b>Bo, 2 plies, unfinished")
    choice.select_option(index=2)
    explorer.expect_moves("13", "7")
    choice.select_option(index=1)
    explorer.expect_moves("a5", "c5")
    explorer.page.reload()
    explorer.expect_moves("a5", "c5")
    expect(choice).to_have_value("2. 2 plies, unfinished")
    expect(explorer.page.get_by_text("The result is given as a draw")).to_be_visible()

    explorer.network("down")
    choice.select_option(index=0)
    expect(explorer.failure).to_contain_text("Retry")
    explorer.network("up")
    explorer.press("Retry")
    explorer.expect_moves("a1", "c1", "e1", "a3")
    explorer.review("e5")
    explorer.expect_moves("e5")
    expect(choice).to_be_hidden()


def test_long_names_in_the_choice_of_games_fit_a_phone(phone):
    phone.open(game="teeko", view="review")
    phone.review(f'[Black "{"Ann " * 30}"]\n1. 13 7 *\n\n1. 7 8 *')
    expect(phone.page.get_by_label("Which game")).to_be_visible()
    assert phone.page.locator("html").evaluate("page => page.scrollWidth == page.clientWidth")


def test_the_marks_of_a_long_game_leave_the_plot_clear(explorer):
    explorer.open(game="teeko", view="review")
    record = GameRecord(bw.Position.parse("teeko", QUIET))
    with bw.open_tablebase("teeko") as teeko:
        while len(record.moves) < 80:
            worst_first = [move for move, _ in reversed(teeko.moves(record.position))]
            after = {move: record.position.play(move) for move in worst_first}
            fresh = (m for m in after if not after[m].result() and after[m] not in record.positions)
            record.push(next(fresh))
    explorer.review(format_record(record))
    expect(explorer.page.locator(".plot")).to_be_visible()
    mistakes = explorer.page.locator(".mistakes li").count()
    assert mistakes > 20
    expect(explorer.page.locator(".mistake-tick")).to_have_count(mistakes)
    expect(explorer.page.locator(".mistake-mark")).to_have_count(0)
