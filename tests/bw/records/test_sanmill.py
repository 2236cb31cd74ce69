"""Sanmill's FEN and PGN, and PlayOK's numbered points. The games here are made up."""

import json
import re
from random import Random

import pytest
from random_rules import write_rules

import bw
from bw import InputError, Playthrough, Position
from bw.records.players import summarise
from bw.records.reading import read_games
from bw.records.review import Review

NINE = "nine-mens-morris"
RINGS = "O*******/@*******/********"
MOVES = ["d2", "d6", "f4", "b4", "f2", "g4", "f6xg4", "g4", "b2xb4"]
SANMILL = """[Event "Sanmill-Game"]
[Site "Sanmill"]
[Date "2026.1.2"]
[Round "0"]
[White "Human"]
[Black "AI"]
[Result "1-0"]
[Variant "{}"]
[PlyCount "11"]

{{Before it all}} 1.    d2    d6!?
2.    f4 (2. b2 {{quiet}} b4 (2... f2)) 2... b4 $2
3.    f2    g4
4.    f6! {{a mill}}xg4 (4. f6xb4) 4... g4
5.    b2 $1xb4 1-0"""
PLAYOK = """[Event "?"]
[Site "PlayOK"]
[White "one"]
[Black "two"]
[Result "0-1"]
[TimeControl "300"]
[GameType "70,0"]

1. 20 5 2. 14 11 3. 21 15 4.
6x15 15 5. 19x11 0-1
TXT
"""


def moves_of(record):
    return [*map(str, record.moves)]


@pytest.mark.parametrize(
    "fen",
    [
        f"{RINGS} w p p 1 8 1 8 0 0 -1 -1 -1 -1 0 0 2 ids:nodes",
        f"{RINGS} w p p 1 8 1 8 0 0 0 0 0 0 0 0 2",
        f"{RINGS} w p p 1 8 1 8 0 0 0 0 0 0 0 2",
        f"{RINGS} w p p 1 8 1 8 0 0 7 2",
        f"{RINGS} w p p 1 8 1 8 0 7 2",  # that 7 counts plies, and not Black's removals
        f'[FEN "{RINGS} w p p 1 8 1 8"]',
        f'  "{RINGS}  w p p 1 8 1 8 0 0 2",,',
    ],
)
def test_every_form_of_fen_is_read(fen):
    position = Position.parse(NINE, fen)
    assert str(position) == "W d5 / d6 / 8 8"
    assert position.fen() == f"{RINGS} w p p 1 8 1 8 0 0 0 0 0 0 0 0 2"


def test_each_ring_runs_clockwise_from_its_top():
    position = Position.parse(NINE, "*O*****@/**O***@*/***O*@** b m s 3 0 3 0 0 0 9")
    assert str(position) == "B e5 f4 g1 / a1 b4 c5"


@pytest.mark.parametrize(
    ("game", "fen", "cause"),
    [
        (NINE, "OO*****O/@@******/******** w p r 3 6 2 7 0 0 0 0 0 0 0 0 3", "waits for a removal"),
        (NINE, "OO*****O/@@******/******** w p p 3 6 2 7 1 0 3", "waits for a removal"),
        (NINE, "OX******/@*******/******** w p p 1 8 1 8 0 0 2", "a marked point"),
        (NINE, f"{RINGS} w p p 2 7 1 8 0 0 2", "have 1 of White's men, but it counts 2"),
        (NINE, f"{RINGS[1:]} w p p 0 9 1 8 0 0 2", "three rings of 8"),
        (NINE, f"{RINGS} x p p 1 8 1 8 0 0 2", "side to move is one of w, b"),
        (
            NINE,
            "OO****O*/@@***@**/******** w o ? 3 0 3 0 0 0 100 90",
            "may not have passed the turn",
        ),
        (NINE, f"{RINGS} w p p", "four counts"),
        (NINE, f"{RINGS} w p p 1 11 1 11 0 0 2", "the hands hold 0 to 18"),
        ("teeko", f"{RINGS} w p p 1 8 1 8 0 0 2", "only for games with captures on the board"),
    ],
)
def test_a_fen_that_cannot_be_used_says_why(game, fen, cause):
    with pytest.raises(bw.InvalidPositionError, match=cause):
        Position.parse(game, fen)


@pytest.mark.parametrize("side", "wb")
def test_a_game_that_ended_on_a_removal_is_lost_for_the_side_with_two(side):
    position = Position.parse(NINE, f"OO*****O/@@******/******** {side} o r 3 0 2 0 0 0 40")
    assert position.result() == (bw.Side.FIRST, bw.Reason.TOO_FEW)


def test_the_commands_read_and_write_it(bw_here, tmp_path):
    game = write_rules(tmp_path / "three.toml", base=NINE, pieces=3)
    fen = "OO******/@@******/******** w p p 2 1 2 1 0 0 0 0 0 0 0 0 3"
    bw.build_table(game)
    answer = json.loads(bw_here("probe", game, fen, "--json")[1])
    assert (answer["position"], answer["plies"]) == ("W d5 e5 / d6 f6 / 1 1", 1)
    assert (
        json.loads(bw_here("probe", game, answer["position"], "--json", "--fen")[1])["position"]
        == fen
    )
    assert bw_here("probe", game, fen, "--compact", "--fen")[1] == f"{fen}\twin\t1\n"
    assert "Sanmill's FEN is only" in bw_here("probe", "teeko", "--fen")[2]
    (tmp_path / "log").write_text(f"{fen}\nc5xd6\n")
    assert "White wins" in bw_here("review", game, tmp_path / "log")[1]


@pytest.mark.parametrize(
    ("variant", "name", "remark"),
    [
        ("Nine Men's Morris", NINE, "The result is given as a win for White"),
        ("standard_9mm", NINE, "The result is given as a win for White"),
        ("Lasker Morris", "lasker-morris", "flies only with an empty hand"),
        ("Morabaraba", "morabaraba", "forbids closing the same mill again"),
        ("Twelve Men's Morris", "morabaraba", "makes a full board a loss for White"),
    ],
)
def test_sanmills_pgn_is_read(variant, name, remark):
    ((record, remarks),) = read_games(SANMILL.format(variant).replace("\n", "\r\n"))
    assert (record.game.name, record.names, moves_of(record)) == (name, ("Human", "AI"), MOVES)
    assert remark in remarks[0]
    assert record.notes[6] == "a mill"


def test_rules_that_we_cannot_know_or_play_are_not_guessed():
    with pytest.raises(InputError, match="'Custom' does not say what the rules are"):
        read_games(SANMILL.format("Custom"))
    ((_, remarks),) = read_games(SANMILL.format("Custom"), bw.load_game(NINE))
    assert "taking them for nine-mens-morris" in remarks[0]
    for game in None, bw.load_game("morabaraba"):
        with pytest.raises(InputError, match="Sanmill's Dooz takes men from the hand"):
            read_games(SANMILL.format("Dooz"), game)


def test_a_game_saved_before_its_last_removal_loses_only_that_move():
    text = SANMILL.format("Nine Men's Morris").replace(" $1xb4", "").replace('"11"', '"10"')
    ((record, remarks),) = read_games(text)
    assert (moves_of(record), "takes no man yet" in remarks[0]) == (MOVES[:-1], True)
    with pytest.raises(InputError, match=r"ply 9, 'b2'.*closes a mill"):
        read_games(text.replace("b2 1-0", "b2 a1 1-0"))


def test_playoks_numbers_are_points():
    assert moves_of(read_games(PLAYOK)[0].record) == MOVES
    drawn = read_games(PLAYOK.replace('"0-1"', '"1/2-1/2"').replace("0-1", "½-½"))[0].record
    assert (moves_of(drawn), drawn.score(bw.Side.FIRST)) == (MOVES, 0.5)
    bare = PLAYOK.partition("\n\n")[2]
    assert moves_of(read_games(bare, bw.load_game(NINE))[0].record) == MOVES


def random_game(start, seed, plies=60):
    game, random = Playthrough(start), Random(seed)
    while not game.result() and len(game.moves) < plies:
        game.play(random.choice(game.position.legal_moves()))
    return game


@pytest.mark.parametrize("name", bw.game_names())
def test_our_pgn_reads_back(name):
    whole = random_game(name, 1)
    for game in whole, random_game(whole.positions[1], 2), Playthrough(name):
        ((record, _),) = read_games(game.pgn())
        assert (record.positions, record.result()) == ([*game.positions], game.result())


@pytest.mark.parametrize("seed", range(8))
def test_so_does_that_of_house_rules(seed, tmp_path):
    keys = {"pieces": [7, 6], "double_mills": True, "blocked": "passes", "place_or_move": seed > 3}
    game = bw.load_game(write_rules(tmp_path / "house.toml", base="six-mens-morris", **keys))
    blocked = Position.parse(game, "W b2 b3 c1 e1 e5 / a1 a3 b4 c2 c5 e3")
    for played in random_game(game, seed), random_game(blocked, seed):
        bare = "\n".join(map(str, [played.positions[0], *played.moves]))
        for text in played.pgn(), str(played), bare:
            assert read_games(text, game)[0].record.positions == [*played.positions]


def test_our_pgn_has_only_what_sanmill_reads():
    game = random_game(random_game("morabaraba", 3).positions[25], 3)
    tags, _, moves = game.pgn().partition("\n\n")
    assert f'[FEN "{game.positions[0].fen()}"]' in tags
    assert '[Variant "Twelve Men\'s Morris"]' in tags
    assert moves.startswith("1... ")
    assert re.findall(r"[a-g][1-7](?:[-x][a-g][1-7])*", moves) == moves_of(game)


def test_a_review_as_pgn_has_each_verdict_once(bw_here, tmp_path):
    path = tmp_path / "game.pgn"
    tags = '[Date "2024.3.2"]\n[Black "A \\"B\\" }"]\n[Variant "Teeko"]\n'
    path.write_text(tags + "1. 24 8 {bw: hm} 2. 7 13 1/2-1/2")
    first = bw_here("review", path, "--pgn")[1]
    assert "\n1... 8 {bw: hm} {bw: draw}\n" in first
    assert "\n2. 7? {bw: loss in 12; better was 9, 12, 13 and 8 more, a draw}\n" in first
    assert '[Result "1/2-1/2"]' in first
    assert '[Date "2024.3.2"]' in first
    assert "is given as" not in first
    path.write_text(first)
    assert read_games(first)[0].record.names[0] == 'A "B" }'
    assert bw_here("review", path, "--pgn")[1] == first


def test_many_games_give_a_summary_for_each_player(bw_here, tmp_path):
    def game(black, red, moves):
        return f'[Variant "Teeko"]\n[Black "{black}"]\n[Red "{red}"]\n{moves}\n\n'

    won = "1. 24 8 2. 7 13 3. 20 18 4. 19 3"
    (path := tmp_path / "games.pgn").write_text(
        game("ann", "bo", won) + game("cy", "ann", "1. 13 7 1/2-1/2") + game("bo", "ann", "1. 13 *")
    )
    ann, bo, _ = map(json.loads, bw_here("review", path, "--summary", "--json")[1].splitlines())
    assert [ann[key] for key in ("player", "games", "won", "drawn", "lost", "unfinished")] == [
        "ann",
        3,
        0,
        1,
        1,
        1,
    ]
    assert (ann["draws_thrown"], bo["won"], bo["accuracy"]) == (2, 1, 1)
    assert len(bw_here("review", path, "--json")[1].splitlines()) == 3


def test_moves_that_no_table_grades_are_counted():
    ((record, _),) = read_games(SANMILL.format("Lasker Morris"))
    assert [each["ungraded"] for each in summarise([Review(None, record)])] == [5, 4]


def test_a_fen_can_be_the_start_of_a_rules_file(tmp_path):
    fen = "OO****O*/@@***@**/******** w m s 3 {0} 3 {0} 0 0 9"
    path = write_rules(tmp_path / "start.toml", base=NINE, pieces=3, start=fen.format(0))
    assert str(Position.start(path)) == "W c4 d5 e5 / b2 d6 f6"
    with pytest.raises(bw.RulesError, match=r"start: .* this FEN has men in hand"):
        bw.load_game(write_rules(path, base=NINE, pieces=3, start=fen.format(6)))
