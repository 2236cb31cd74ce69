import json
import re

from game_oracle import record_of
from playwright.sync_api import expect

import bw
from bw.engine.levels import level_named
from bw.records.coach import coach as coach_on
from bw.records.hints import hint

from .driver import MUST_BLOCK, QUIET


def test_finish_a_game_and_see_its_review(explorer, teeko):
    page, position = explorer.page, bw.Position.parse("teeko", "B 1 5 21 0 7 8 12 0")
    explorer.open(game="teeko", view="play", position=position)
    expect(explorer.status).to_contain_text("Your turn")
    expect(page.locator(".badge, .value")).to_have_count(0)
    expect(explorer.status).not_to_contain_text(re.compile("wins|Draw"))
    page.get_by_label("Level").select_option("perfect")
    page.get_by_label("Show values").check()
    expect(page.locator(".badge")).to_have_count(len(position.legal_moves()))

    explorer.click("25")
    expect(explorer.headline).to_have_text("You lose")
    expect(explorer.status).to_contain_text("Red wins with the shape on 7 8 12 13")
    expect(page.locator(".plot")).to_be_visible()
    record = explorer.saved_record()
    assert (record.names, len(record.moves)) == (("human", "computer (perfect)"), 2)

    page.reload()
    page.get_by_label("Show values").uncheck()
    explorer.press("Take back")
    expect(explorer.status).to_contain_text("Your turn")
    expect(page.locator(".board .piece")).to_have_count(6)
    explorer.press("Resign")
    expect(explorer.status).to_contain_text("Black resigns")


def test_the_computer_picks_your_square_and_you_pick_its(explorer):
    explorer.open(game="picky", view="play")
    expect(explorer.status).to_contain_text("Your turn")
    expect(explorer.status).to_contain_text("Black picks the square for Red's piece")
    expect(explorer.page.locator(".story")).to_contain_text("for Black's piece")


def test_a_newcomer_starts_at_the_easiest_level(explorer):
    explorer.open(game="teeko", view="play")
    expect(explorer.page.locator("main option:checked").last).to_have_text("Novice (easiest)")
    expect(explorer.page.get_by_text(level_named("novice").description)).to_be_visible()
    explorer.page.get_by_label("Level").select_option("perfect")
    expect(explorer.page.get_by_text(level_named("perfect").description)).to_be_visible()


def test_the_selectors_do_not_rewrite_a_finished_game(explorer):
    side, level = map(explorer.page.get_by_label, ("You play", "Level"))
    explorer.open(game="teeko", view="play", position=MUST_BLOCK)
    level.select_option("perfect")
    explorer.press("Resign")
    expect(explorer.status).to_contain_text("Black resigns")
    side.select_option("Red")
    level.select_option("easy")
    explorer.page.reload()
    expect(explorer.status).to_contain_text("Black resigns")
    record = explorer.saved_record()
    assert (record.names, record.result().winner) == (("human", "computer (perfect)"), 1)

    explorer.press("New game")
    expect(explorer.history).to_have_count(1)
    assert explorer.saved_record().names == ("computer (easy)", "human")


def test_a_game_in_progress_can_be_saved_and_is_not_lost(explorer):
    explorer.open(game="teeko", view="play")
    explorer.click("13")
    expect(explorer.history).to_have_count(2)
    moves, record = explorer.history.all_inner_texts(), explorer.saved_record()
    assert ([str(move)[2:] for move in record.moves], record.result()) == (moves, None)

    explorer.follow("Explore")
    explorer.follow("Play from here")
    expect(explorer.notice).to_contain_text("Your game of 2 plies is set aside")
    explorer.press("Bring it back")
    explorer.expect_moves(*moves)


def test_a_slow_server_takes_the_first_move_and_the_next_choice(explorer):
    explorer.open(game="teeko", view="play")
    explorer.network("held")
    explorer.click("13", "7")
    explorer.page.get_by_label("Level").select_option("easy")
    explorer.network("up")
    expect(explorer.history).to_have_count(2)
    record = explorer.saved_record()
    assert (str(record.moves[0]), record.names[1]) == ("0 13", "computer (easy)")


def test_a_hint_gives_its_reason(explorer, teeko):
    explorer.open(game="teeko", view="play", position=MUST_BLOCK)
    explorer.press("Hint")
    words = hint(record_of("teeko", MUST_BLOCK), teeko, teeko.game.notation.as_said).words
    expect(explorer.feedback).to_have_text(words)
    expect(explorer.page.locator(".pointer")).to_have_count(1)


def resume(explorer, start, moves, **changes):
    """Opens Play on a game that the tab has kept, in which the user has the side to move."""
    record = record_of("teeko", start, moves)
    human = int(record.position.turn)
    makers = [
        "human" if each.turn == human else "computer (easy)" for each in record.positions[:-1]
    ]
    match = {"start": start, "moves": [*map(str, record.moves)], "makers": makers, "human": human}
    match |= {"level": "easy", "coach": True, "resigned": False, "excused": 0, "undone": []}
    explorer.open(game="teeko")
    kept = json.dumps({"match": match | changes})
    explorer.page.evaluate("kept => sessionStorage.setItem('teeko: play', kept)", kept)
    explorer.follow("Play")


def test_the_coach_tells_of_the_computers_mistake(explorer, teeko):
    blunder = teeko.moves(QUIET)[-1].move
    resume(explorer, QUIET, str(blunder))
    expect(explorer.feedback).to_contain_text(f"The computer slipped. {blunder} turns a win")


def test_changing_sides_leaves_a_move_with_its_maker(explorer, teeko):
    explorer.open(game="teeko", view="play", position=QUIET)
    explorer.page.get_by_label("Coach my mistakes").check()
    explorer.move(teeko.moves(QUIET)[-1].move)
    expect(explorer.button("Play on")).to_be_visible()
    explorer.page.get_by_label("You play").select_option("Red")
    expect(explorer.status).to_contain_text("Your turn")
    expect(explorer.status).not_to_contain_text("slipped")
    explorer.page.reload()
    record = explorer.saved_record()
    assert (record.spells, record.names) == (([("human", 1)], []), ("computer (novice)", "human"))


def test_hints_and_values_heed_a_repetition(explorer):
    resume(explorer, "R 2 13 15 25 4 5 10 21", "4 3, 13 12, 3 4, 12 13, 4 3, 13 12, 3 4")
    explorer.press("Hint")
    expect(explorer.feedback).to_contain_text("Try 2 6. It wins")
    explorer.page.get_by_label("Show values").check()
    expect(explorer.page.locator(".moves li", has_text="12 13")).to_contain_text("draw")
    explorer.move("12 13")
    expect(explorer.headline).to_have_text("Draw")
    expect(explorer.page.locator(".mistakes li").last).to_contain_text("8. Black: 12 13?")


def test_the_coach_remarks_on_a_win_passed_over_and_you_win(explorer):
    explorer.open(game="teeko", view="play", position="B 7 8 12 0 1 2 25 0")
    explorer.page.get_by_label("Coach my mistakes").check()
    explorer.click("14")
    expect(explorer.history).to_have_count(2)
    expect(explorer.feedback).to_contain_text("but a drop on 13 would have won at once.")
    explorer.press("Take back")
    expect(explorer.history).to_have_count(0)
    explorer.click("13")
    expect(explorer.headline).to_have_text("You win")


def test_a_win_by_blocking_says_so(explorer):
    explorer.open(game="pong-hau-ki", view="play", position="B b2 c1 / a1 a3")
    expect(explorer.status).to_contain_text("White wins by blocking: Black has no legal move")


def test_redo_brings_back_the_same_moves_until_a_new_one(explorer):
    explorer.open(game="teeko", view="play", position=QUIET)
    expect(explorer.button("Redo")).to_be_disabled()
    explorer.move("1 2")
    expect(explorer.history).to_have_count(2)
    moves = explorer.history.all_inner_texts()
    explorer.press("Take back")
    expect(explorer.history).to_have_count(0)
    explorer.page.reload()
    explorer.press("Redo")
    explorer.expect_moves(*moves)
    expect(explorer.button("Redo")).to_be_disabled()
    explorer.press("Take back")
    expect(explorer.button("Redo")).to_be_enabled()
    explorer.move("1 6")
    expect(explorer.button("Redo")).to_be_disabled()


def test_take_back_keeps_settings_that_were_chosen_after_the_game(explorer):
    level, coach = map(explorer.page.get_by_label, ("Level", "Coach my mistakes"))
    explorer.open(game="teeko", view="play", position="B 7 8 12 0 1 2 3 0")
    explorer.click("13")
    expect(explorer.headline).to_have_text("You win")
    level.select_option("hard")
    coach.check()
    explorer.press("Take back")
    expect(explorer.status).to_contain_text("Your turn")
    expect(level).to_have_value("hard")
    expect(coach).to_be_checked()
    assert explorer.saved_record().names == ("human", "computer (hard)")


def test_the_list_of_a_game_from_a_position_reads_back(explorer):
    explorer.open(game="teeko", position="B 1 0 0 0 13 0 0 0")
    explorer.click("7", "8")
    explorer.expect_moves("7", "8")
    card = explorer.page.locator("section:has(.history)")
    copied = card.evaluate("card => (getSelection().selectAllChildren(card), `${getSelection()}`)")
    explorer.follow("Review")
    explorer.review(copied)
    expect(explorer.page.locator(".board .piece")).to_have_count(4)


def test_the_coach_stops_at_a_mistake(explorer, teeko):
    coach = explorer.page.locator(".coach")
    position = next(
        each
        for each in teeko.sample(50, outcome="draw", phase="movement", seed=1)
        if (teeko.moves(each)[-1].value.plies or 0) == 4
    )
    blunder = teeko.moves(position)[-1].move
    verdict = coach_on(record_of("teeko", str(position), str(blunder)), teeko)
    explorer.open(game="teeko", view="play", position=position)
    explorer.page.get_by_label("Coach my mistakes").check()
    explorer.move(blunder)
    expect(explorer.feedback).to_have_text(f"{blunder} turns a draw into a loss in 4.")
    expect(coach).to_contain_text(verdict.punishment)
    explorer.press("Show me")
    expect(explorer.page.locator(".winning-shape")).to_have_count(1)
    explorer.expect_moves(str(blunder))
    explorer.press("Take it back")
    expect(explorer.status).to_contain_text("Your turn")
    expect(coach).to_be_hidden()

    explorer.move(blunder)
    expect(coach).to_be_visible()
    explorer.page.reload()
    explorer.press("Play on")
    expect(explorer.history).to_have_count(2)
    expect(coach).to_be_hidden()


def test_a_redone_ending_stays_with_those_who_played_it(explorer):
    explorer.open(game="teeko", view="play", position="R 2 13 15 25 4 5 10 21")
    explorer.page.get_by_label("Level").select_option("perfect")
    explorer.move("21 22")
    expect(explorer.history).to_have_count(2)
    explorer.move("22 23")
    expect(explorer.headline).to_have_text("You lose")
    explorer.page.get_by_label("You play").select_option("Black")
    explorer.press("Take back")
    expect(explorer.history).to_have_count(3)
    explorer.press("Redo")
    expect(explorer.headline).to_have_text("You lose")
    assert explorer.saved_record().names == ("computer (perfect)", "human")


def test_moves_that_the_computer_replaces_are_set_aside(explorer):
    explorer.open(game="teeko", view="play", position=QUIET)
    explorer.move("1 2")
    expect(explorer.history).to_have_count(2)
    moves = explorer.history.all_inner_texts()
    explorer.press("Take back")
    explorer.page.get_by_label("You play").select_option("Red")
    expect(explorer.notice).to_contain_text("Your game of 2 plies is set aside")
    expect(explorer.page.locator(".shelf li")).to_have_text([f"2 plies: {', '.join(moves)}"])


def test_show_values_outlasts_a_reload(explorer):
    explorer.open(game="teeko", view="play")
    explorer.page.get_by_label("Show values").check()
    explorer.page.reload()
    expect(explorer.page.locator(".badge")).to_have_count(25)


def test_a_phone_shows_the_coachs_choices_and_then_the_result(phone):
    phone.open(game="teeko", view="play", position="B 25 0 0 0 11 0 0 0")
    phone.page.get_by_label("Coach my mistakes").check()
    phone.square("9").scroll_into_view_if_needed()
    phone.tap("9")
    expect(phone.button("Play on")).to_be_in_viewport(ratio=1)
    phone.button("New game").scroll_into_view_if_needed()
    phone.press("Resign")
    expect(phone.headline).to_have_text("You lose")
    expect(phone.headline).to_be_in_viewport()
