"""Text that people paste: which game it is, how many it holds, and what stands around the moves."""

import json
from random import Random

import pytest
from one_record import parse_record
from support import ROOT, run_bw

import bw
from bw import InputError, Position, Reason, Side, load_game
from bw.cli.playing.summaries import history_lines
from bw.engine.opponents import random_move
from bw.records.reading import read_games, read_games_assuming
from bw.records.record import GameRecord
from bw.records.record_file import format_record
from bw.records.review import Review
from bw.text.reading import MAX_LINE

STORED = (ROOT / "tests" / "fixtures" / "record-format-1.txt").read_text()
TEEKO, SIX, THREE = map(load_game, ["teeko", "six-mens-morris", "three-mens-morris"])
KINDS = ["teeko", "teeko-alternate", "black-white", "achi", "neutreeko", "nine-mens-morris"]
LOG = "B 0 0 0 0 0 0 0 0\nR 7 0 0 0 0 0 0 0\n"
WHITE_WINS = "1. a1 b1 2. a2 b2 3. a3"
TWO_GAMES = "1. a1 c1 2. e1 a3\n\n1. a5 c5 2. e5 e3\n"


def random_game(game, seed=1, plies=60):
    record, random = GameRecord(Position.start(game), ply_cap=plies), Random(seed)
    while not record.result():
        record.push(random_move(record.position, random))
    return record


def games_in(text, game=None):
    return [" ".join(map(str, each.record.moves)) for each in read_games(text, game)]


@pytest.mark.parametrize(
    ("game", "text", "fault"),
    [
        (THREE, "b2 a1 c3 a3 a2 c2 c3-c1", "ply 7, 'c3-c1', on line 1"),
        (SIX, "a1 b2 e5 b4\nd1 c4", "ply 5, 'd1', on line 2: d1 is not a point"),
        (TEEKO, "13, 7, 26, 8", "ply 3, '26', on line 1"),
        (TEEKO, "11\n12\n55", "ply 3, '55', on line 3"),
    ],
)
def test_one_wrong_move_does_not_make_it_another_game(game, text, fault):
    with pytest.raises(InputError, match=fault):
        read_games_assuming(text, game, [])
    with pytest.raises(InputError, match=f"with a wrong move of .*{game.name}.*: name the game"):
        read_games(text)


@pytest.mark.parametrize("name", ["teeko", "black-white", "six-mens-morris", "three-mens-morris"])
def test_no_slip_has_a_list_taken_for_another_game(name):
    random, refusals = Random(2), 0
    strays = [str(move) for each in bw.game_names() for move in random_game(each, plies=20).moves]
    for seed in range(40):
        moves = [str(move) for move in random_game(name, seed, random.randint(2, 24)).moves]
        moves[random.randrange(len(moves))] = random.choice(strays)
        try:
            assert read_games("\n".join(moves))[0].record.game.name == name, moves
        except InputError:
            refusals += 1
    assert refusals > 10


@pytest.mark.parametrize(
    ("text", "name", "may_be_variant"),
    [
        (LOG, "teeko", True),
        ("24, 8, 7, 13", "teeko", True),
        ("33 22 44", "black-white", True),
        ("55 15 33", "black-white", False),
        ("W 10../1.0./.1.0/1..0\nB 10../1.0./.1.0/.1.0", "black-white-4x4", False),
        ("g7 f6 a1", "nine-mens-morris", True),
        ("e1 e5 d2 c1", "six-mens-morris", False),
        ('[Variant "Nine Men\'s Morris"]\n1. a1', "nine-mens-morris", False),
        (STORED, "teeko", False),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_notation_or_a_name_decides_the_game(text, name, may_be_variant):
    ((record, remarks),) = read_games(text)
    assert record.game.name == name
    assert remarks == [f"Taking it for {name}; name the game if it is a variant."] * may_be_variant


def test_only_a_name_changes_the_game_that_is_assumed():
    black_white = load_game("black-white")
    assert read_games_assuming(STORED, black_white, [])[0].record.game is TEEKO
    with pytest.raises(InputError, match=r"line 1: .*\(taking it for black-white;"):
        read_games_assuming(LOG, black_white, [])
    with pytest.raises(InputError, match=r"line 3: no legal move .*\(taking it for teeko;"):
        read_games(LOG + "R 8 0 0 0 0 0 0 0")


def test_finding_the_game_plays_each_move_once(monkeypatch):
    moves, pushed, push = random_game("teeko", plies=40).moves, [], GameRecord.push
    monkeypatch.setattr(GameRecord, "push", lambda *given: pushed.append(push(*given)))
    assert read_games("\n".join(map(str, moves)))[0].record.moves == moves
    assert len(pushed) == len(moves)


def test_pgn():
    text = r"""% an escaped line
[Event "Club #3 {of 4} (rapid); \"open\""] [Date "2024.03.12"]
[White "Ann"]
[Black "Bo \\ Cy"]
[WhiteElo "1500"] [PlyCount "5"]
[SetUp "1"]
[FEN "W c3 / c1"]
[Result "1-0"]

{Before the game.} 1.a1! {A corner; # (not a variation
winner: [FEN "x"]

and more} 1... b1?! $6 (1... b2 {a ) here} 2. a2 (2. a3 ; nor ) here
) 2... a3) 2. a2 ; c2 {
2. ... a3?? 3. b2 1-0
"""
    ((record, remarks),) = read_games(text, load_game("achi"))
    assert (str(record.positions[0]), record.names) == ("W c3 / c1", ("Ann", r"Bo \ Cy"))
    assert [str(move) for move in record.moves] == ["a1", "b1", "a2", "a3", "b2"]
    assert record.notes[0] == 'A corner; # (not a variation winner: [FEN "x"] and more'
    assert (record.notes[2], record.result(), remarks) == ("c2 {", (Side.FIRST, Reason.SHAPE), [])


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        ("six-mens-morris", "1. a1? c1! 2. e1?? a3 ? *", "a1 c1 e1 a3"),
        ("six-mens-morris", "a1;c1 ; a fine reply\n; and so on\ne1;a3", "a1 c1 e1 a3"),
        ("six-mens-morris", "Round 3 (rapid)\nWhite to move\n0. a1\n1. c1", "a1 c1"),
        ("six-mens-morris", "B a1 / / 5 6\n1... c1 2. e1 a3", "c1 e1 a3"),
        ("six-mens-morris", "W a1 / c1 / 5 5\n7. e1 a3 8. a5", "e1 a3 a5"),
        ("six-mens-morris", "a1 c1\n\ne1 a3\n\na5 c5", "a1 c1 e1 a3 a5 c5"),
        ("six-mens-morris", "1. a1 c1 2. e1 a3\n\n3. a5 c5", "a1 c1 e1 a3 a5 c5"),
        ("black-white", "1) 3,3\n2) 2 2? (23)\n3) 44 (3. 55)", "33 22 44"),
        ("teeko", "0-7, 0-8, 0-1", "0 7 0 8 0 1"),
        ("teeko", "ply,to\n1,6\n2,7", "0 6 0 7"),
        ("teeko", "1.0,0.0,6.0\n2.0,0.0,7.0", "0 6 0 7"),
        ("teeko", "1. 7 2. 0-1", "0 7 0 1"),
        ("teeko", '[Black "Ann"] [Red "Bo"]\n1. 13 7 2. 8 0 9 *', "0 13 0 7 0 8 0 9"),
        ("teeko", '[Result "0-1"]\n1. 13 7 0-1', "0 13 0 7"),
    ],
)
def test_what_stands_around_the_moves(game, text, moves):
    assert games_in(text, load_game(game)) == [moves]


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (SIX, '[FEN "O*******/@*******/******** w p p 1 8 1 8"]\n1. a1', "line 1: .*Sanmill's FEN"),
        (None, "OO******/@*******/******** w p r 2 7 1 8\na1", "line 1: .*FEN"),
        (SIX, '[FEN "8/8/8/8 w - - 0 1"]\n1. a1', "line 1: a position starts with"),
        (SIX, "[FEN W a1 / c1 / 5 5]\n1. e1", "line 1: .*a tag is written"),
        (SIX, '[SetUp "1"]\n1. a1', "line 1: .*no FEN tag"),
        (SIX, '[SetUp "0"]\n[FEN "W / / 6 6"]\n1. a1', "line 1: .*a FEN tag"),
        (SIX, '[Variant "Nine Holes"]\n1. a1', "line 1: this is a game of 'Nine Holes'"),
        (None, '[Variant "Chess960"]\n1. a1', "line 1: 'Chess960' is not a named game"),
        (SIX, '[Event "x"]\n[Flying "yes"]\n1. a1', "line 2: cannot use the tag 'Flying'"),
        (TEEKO, '[White "Ann"] [Black "Bo"]\n1. 7', "line 1: teeko has no White"),
        (SIX, '[PlyCount "3"]\n1. a1 c1 *', "line 1: PlyCount is '3', but the moves make 2"),
        (SIX, "1. a1 {oh\n2. c1", "line 1: this { is never closed"),
        (SIX, "a1\nc1 (e1 (a3)\ne1", r"line 2: this \( is never closed"),
        (SIX, "(a1 c1)\ne1", "line 1: a variation"),
        (SIX, "a1\n?\nc1", "line 2: cannot read '\\?'"),
        (SIX, "a1;good;c1", "line 1: cannot read 'good'"),
        (SIX, "* a1\n* c1", "line 1: . is a result"),
        (SIX, "1. a1 c1\n3. e1 a3\n5. a5\n7. c5", "line 4: the number 7 stands at ply 6"),
        (SIX, "1. a1 c1\n2. e1\n3. a5 c5", "line 3: the number 3 stands at ply 4"),
        (SIX, "5. a1 c1", "line 1: the moves begin at '5.'"),
        (SIX, "1... c1", r"line 1: the moves begin at '1\.\.\.'"),
        (SIX, "Black to move\na1 c1", "line 1: this gives the move to Black"),
        (TEEKO, "     Red   Black\n  1. 0 7   2. 0 8", "line 1: this gives the move to Red"),
        (SIX, "Opening a1 c1\ne1", "line 1: cannot read"),
        (SIX, "From the position W a1 / c1 / 5 5\ne1", "line 1: cannot read"),
        (TEEKO, "We began at B 7 0 0 0 8 0 0 0 today\n12", "line 1: cannot read"),
        (TEEKO, "Game one 1. 13 2. 7\n8", "line 1: cannot read"),
        (TEEKO, "from,to,ply\n0,7,1\n0,8,2", "line 1: the column that numbers the moves"),
        (TEEKO, "ply,from,to\n1,0,7\n0,8", "line 3: the number 0 stands at ply 2"),
        (TEEKO, "It began 13, 7\n8", "line 1: cannot read"),
        (TEEKO, "format: 1\nBlack: 0 7\n0 8", "line 2: cannot read"),
        (TEEKO, "format: 1\nvariant: advanced\n0 8", "line 2: unknown field 'variant'"),
        (TEEKO, "rules: 0123456789ab\n0 8", "line 1: the rules of teeko were different"),
        (THREE, f"{WHITE_WINS} 0-1", "line 1: .*a win for Black, but the moves give: White wins"),
        (THREE, f'[Result "1/2-1/2"]\n{WHITE_WINS}', "line 1: .*a draw, but the moves give"),
        (THREE, f'[Result "0-1"]\n{WHITE_WINS} 1-0', "line 2: the result is 1-0 here"),
        (THREE, f'[Termination "time forfeit"]\n{WHITE_WINS} 1-0', "said to end by 'time forf"),
        (THREE, "a1 b1 1-0 a2", "line 1: this stands after the game's result"),
        (TEEKO, "1. 7, 8 0-1", "line 1: 0-1 may be a drop or the result"),
        (SIX, "1. a1 c1\nWhite resigns\n\n1. a5", "line 2: cannot read 'White resigns'"),
        (SIX, '1. a1 c1\nWhite resigns\n[Event "x"]\n1. a5', "line 2: cannot read 'White res"),
        (SIX, "a1 c1 e1 a3\n\na5 c5 e5 e3", "line 3: it is not clear whether another game"),
        (SIX, "a1 c1 e1\n\na5 c5 1-0", "line 3: it is not clear whether another game"),
        (SIX, "Game 1\na1 c1\nGame 2\na5 c5", "line 4: it is not clear whether another game"),
        (SIX, "1. a1\n1. c1\n1. e1", "line 2: it is not clear whether another game"),
        (SIX, "W a1 / c1 / 5 5\n1. e1 a3\n1. a5", "line 3: .*not clear from which position"),
    ],
    ids=lambda each: str(each)[:24],
)
def test_what_cannot_be_used_is_refused(game, text, message):
    with pytest.raises(InputError, match=message):
        read_games(text, game)


@pytest.mark.parametrize(
    ("result", "meaning"), [("0-1", "a win for Black"), ("1/2-1/2", "a draw"), ("½-½", "a draw")]
)
def test_a_result_that_the_moves_leave_open_is_told_and_kept(result, meaning):
    ((record, (remark,)),) = read_games(f"1. a1 c1 {result}", SIX)
    assert (record.result(), f"given as {meaning}," in remark) == (None, True)
    assert remark in format_record(record)


def test_a_termination_says_why():
    ((record, remarks),) = read_games('[Termination "Time forfeit"]\n1. a1 c1 0-1', SIX)
    assert (record.result(), remarks) == ((Side.SECOND, Reason.TIME), [])


@pytest.mark.parametrize(
    "text",
    [
        TWO_GAMES,
        "1. a1 c1 2. e1 a3 1. a5 c5 2. e5 e3",
        "Game 1\n1. a1\n2. c1\n3. e1\n4. a3\nGame 2\n1. a5\n2. c5\n3. e5\n4. e3",
        "move,White,Black\n1,a1,c1\n2,e1,a3\n,,\nmove,White,Black\n1,a5,c5\n2,e5,e3",
        "a1 c1 e1 a3 *\n\na5 c5 e5 e3 *",
        '[Event "a"]\n\n1. a1 c1 2. e1 a3 *\n\n[Event "b"]\n\n1. a5 c5 2. e5 e3 1-0',
        "first: Ann\na1 c1 e1 a3\nfirst: Bo\na5 c5 e5 e3",
    ],
)
def test_two_games_are_two(text):
    assert games_in(text, SIX) == ["a1 c1 e1 a3", "a5 c5 e5 e3"]


def test_a_header_is_for_one_game():
    first, second = read_games(f'[White "Ann"]\n{TWO_GAMES}winner: Black\nreason: time', SIX)
    assert (first.record.names[0], first.record.result()) == ("Ann", None)
    assert (second.record.names[0], second.record.result()) == ("?", (Side.SECOND, Reason.TIME))


def test_a_finished_game_and_a_blank_line_end_a_list():
    assert games_in("a1 b1 a2 b2 a3\n\nb2 a1", THREE) == ["a1 b1 a2 b2 a3", "b2 a1"]


def test_records_of_different_games_in_one_file():
    records = [random_game("achi"), GameRecord(Position.start("teeko")), random_game("neutreeko")]
    text = "".join(map(format_record, records))
    assert "".join(format_record(each.record) for each in read_games(text)) == text


def page_list(record):
    said = map(record.game.notation.as_said, record.moves)
    return [f"{ply}. {move}{'?' * (ply % 3 == 0)}" for ply, move in enumerate(said, 1)]


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(
    "show",
    [
        format_record,
        lambda record: "\n".join(map(str, record.positions)),
        lambda record: "\n".join(history_lines(record, record.game.notation.as_said)),
        lambda record: "\n".join(["Moves played", *page_list(record)]),
        lambda record: " ".join(page_list(record)),
    ],
    ids=["record", "log", "history", "page", "page on one line"],
)
def test_what_we_show_is_read_one_game_after_another(name, show):
    records = [random_game(name, seed) for seed in range(3)]
    readings = read_games("\n".join(map(show, records)), load_game(name))
    assert [each.record.moves for each in readings] == [record.moves for record in records]


def test_a_numbered_line_may_be_of_any_length():
    record = random_game("nine-mens-morris")
    line = " ".join(f"{ply} {{{'so ' * 40}}}" for ply in page_list(record))
    assert len(line) > MAX_LINE
    assert parse_record(line, record.game).moves == record.moves


@pytest.mark.parametrize("name", ["teeko", "black-white-4x4", "achi", "pong-hau-ki"])
def test_a_review_is_read_with_its_start_and_ending(name):
    bw.build_table(name)
    records = [random_game(name, seed, plies) for seed, plies in enumerate([200, 200, 3, 3, 3])]
    records.append(GameRecord(records[2].position))
    records[3].ply_cap = records[4].ply_cap = 500
    records[3].forfeit(Side.FIRST, Reason.RESIGNATION)
    with bw.open_tablebase(name) as tablebase:
        text = "\n".join(line for each in records for line in Review(tablebase, each).lines())
    for record, (again, _) in zip(records, read_games(text), strict=True):
        assert (again.positions, again.result()) == (record.positions, record.result())


def test_several_games_are_several_reviews(tmp_path):
    games = ["1. 24, 8 2. 7, 13", "1. 13, 7 1/2-1/2"]
    for name, text in {"both": "\n\n".join(games), "1": games[0], "2": games[1]}.items():
        (tmp_path / name).write_text(text)

    def review(*arguments):
        return run_bw("review", *arguments, cwd=tmp_path)

    done, alone = review("both"), [review("teeko", name).stdout for name in "12"]
    summary = review("both", "--summary").stdout
    assert done.stdout == f"Game 1 of 2\n{alone[0]}\nGame 2 of 2\n{alone[1]}\n{summary}"
    assert len(read_games(done.stdout)) == 2
    assert "Taking it for teeko" in done.stderr
    assert "Game 2 of 2: The result is given as a draw" in done.stderr
    assert games_in(done.stdout) == ["0 24 0 8 0 7 0 13", "0 13 0 7"]
    lines = review("both", "--json").stdout.splitlines()
    assert [len(json.loads(line)["moves"]) for line in lines] == [4, 2]
    loaded = run_bw("play", "--load", "both", cwd=tmp_path)
    assert (loaded.returncode, "both holds 2 games" in loaded.stderr) == (2, True)


@pytest.mark.parametrize(
    ("game", "text"),
    [(TEEKO, "13;7 good\n8;9"), (TEEKO, "13;7;drop 8"), (SIX, "a1;a5;c1;c5;e1 takes a5")],
)
def test_a_cell_that_may_hold_a_move_is_no_comment(game, text):
    with pytest.raises(bw.InputError, match="line 1: "):
        read_games(text, game)


@pytest.mark.parametrize(
    ("heading", "moves"),
    [("Move,Square", "13 7 8"), ("Turn;Move", "13 7 8"), ("Black,Red", "1 13 2 7 3 8")],
)
def test_a_heading_tells_a_column_of_numbers_from_one_of_squares(heading, moves):
    rows = "1,13\n2,7\n3,8\n"
    ((record, _),) = read_games(f"{heading}\n{rows}", TEEKO)
    assert " ".join(map(TEEKO.notation.as_said, record.moves)) == moves
    with pytest.raises(bw.InputError, match="line 1: the first column may number the moves"):
        read_games(rows, TEEKO)


@pytest.mark.parametrize(
    "rows", ["1,\n2,7\n3,8", "1,13\n2,\n3,8", "1,13\n2,#N/A\n3,8", "nan,13\n2,7"]
)
def test_a_row_that_has_lost_its_move_is_refused(rows):
    with pytest.raises(bw.InputError, match=r"begin at '2\.'|is missing"):
        read_games(f"Move,Square\n{rows}", TEEKO)


def test_the_board_under_a_record_is_no_note_even_in_quotes():
    ((record, _),) = read_games('1. a1 # fine\n"# W,.,B",,\n"# unfinished",,', THREE)
    assert record.notes == ["fine"]


def test_a_list_is_not_graded_by_a_cap_that_it_never_had(teeko):
    (position,) = teeko.sample(1, outcome="win", plies=5, seed=1)
    ((record, _),) = read_games(f"{position}\n{teeko.best_move(position)}", TEEKO)
    record.ply_cap = 2  # as 500 is to a list of 499 plies
    assert str(Review(teeko, record).grades[0].before) == "win in 5"
