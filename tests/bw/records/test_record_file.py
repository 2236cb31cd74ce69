from random import Random

import pytest
from one_record import parse_record, read_record
from support import ROOT, run_bw

from bw import (
    Error,
    IllegalMoveError,
    InputError,
    Position,
    Reason,
    Result,
    Side,
    game_names,
    load_game,
)
from bw.engine.opponents import random_move
from bw.records.record import GameRecord
from bw.records.record_file import RECORD, format_record

FIXTURES = ROOT / "tests" / "fixtures"
STORED = (FIXTURES / "record-format-1.txt").read_text()
TEEKO = load_game("teeko")
EXAMPLE = "W .1.../11.../1.10./11.../.00.."


def random_game(game):
    record, random = GameRecord(Position.start(game), ("one", "the other"), 60), Random(1)
    while not record.result():
        record.push(random_move(record.position, random), "a note: 0 7")
    return record


def test_stored_record_still_opens():
    record = read_record(FIXTURES / "record-format-1.txt")
    assert (record.game, record.names) == (TEEKO, ("semi-random", "random"))
    assert (len(record.moves), str(record.position)) == (15, "R 7 13 19 25 2 4 8 18")
    assert record.result() == Result(Side.FIRST, Reason.SHAPE)


def test_stored_forfeit_still_opens():
    record = read_record(FIXTURES / "record-format-1-forfeit.txt")
    assert str(record.positions[0]) == "W .1.../11.../1.10./11.../.00.."
    assert ([str(move) for move in record.moves], record.ply_cap) == (["33E", "35E"], 200)
    assert record.result() == Result(Side.SECOND, Reason.TIME)


@pytest.mark.parametrize("name", game_names())
def test_each_form_gives_the_game_back(name):
    record = random_game(name)
    ours = parse_record(format_record(record))
    assert (ours.moves, ours.names, ours.result()) == (record.moves, record.names, record.result())
    for lines in (record.positions, record.moves):
        assert parse_record("\n".join(map(str, lines)), record.game).moves == record.moves


@pytest.mark.parametrize(
    "text",
    [
        "7\n8\n12",
        "0 7 0 8 0 12",
        "0-7, 0-8; 0-12",
        "1. 0 7\r\n2) 0 8\r\n3: 0 12  # a comment\r\n",
        "\x1b[32m0 7\x1b[0m\n0 8\n0 12\n\x1b[1m# done\x1b[0m",
        "b 0 0 0 0 0 0 0 0 \nr 0 7 0 0 0 0 0 0\n\nB 7 0 0 0 0 0 0 8\nR 12 7 0 0 8 0 0 0",
        "format: 1\nevent: a field of a later release\n0 7\n0 8\n0 12",
    ],
)
def test_spellings(text):
    assert str(parse_record(text, TEEKO).position) == "R 7 12 0 0 8 0 0 0"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "game.txt").write_text(STORED, encoding, newline="\r\n")
    assert len(read_record(tmp_path / "game.txt").moves) == 15


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "no moves or positions"),
        ("0 7\n\x0c\n0 7", "line 3: that square is taken"),
        ("Black: 0 7\nRed: 0 8", "line 1: unknown field 'black'"),
        ("format: 1\n0 7\nRed: 0 8", "line 3: unknown field 'red'"),
        ("B 0 0 0 0 0 0 0 0\nB 7 0 0 0 8 0 0 0", "line 2: no legal move leads"),
        ("R 1 2 3 4 6 7 8 0\nB 0 0 0 0 0 0 0 0", "line 2: the game is over"),
        ("1\n6\n2\n7\n3\n8\n4\n9", "line 8: the game is over"),
        ("0 7\nreason: time", "line 2: the game is said to end by 'time'"),
        (STORED.replace("format: 1", "format: 2"), "line 1: this release reads format 1"),
        (STORED.replace("winner: Black", "winner: Red"), "line 8: the winner is said to be 'Red'"),
        (STORED.replace("reason: shape", "reason: time"), "line 9: the game is said to end"),
        (STORED.partition(" 15.")[0], "line 8: .* the moves give: unfinished"),
        (STORED.replace("rules: a", "rules: b"), "line 2: the rules of teeko were different"),
        (format_record(random_game("teeko-advanced")), "line 2: this is a game of 'teeko-adv"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_the_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_record(text, TEEKO)


def test_two_records_in_a_file_cannot_be_played_on(tmp_path):
    (tmp_path / "two").write_text(STORED * 2)
    done = run_bw("play", "teeko", "--load", "two", cwd=tmp_path)
    assert (done.returncode, "two holds 2 games" in done.stderr) == (2, True)


def test_a_list_needs_its_game():
    with pytest.raises(InputError, match="name the game"):
        parse_record("11\n12")


@pytest.mark.parametrize(
    "content",
    [
        b"print('mine')\n",
        b'base = "teeko"\n',
        b"# only notes\n",
        b"0 7\n0 8\n",
        b"\0" * 64,
        f'GAME = """\n{STORED}"""'.encode(),
    ],
    ids=lambda content: repr(content[:12]),
)
def test_a_record_replaces_no_other_kind_of_file(tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(InputError, match="mine is not a game record"):
        RECORD.write(tmp_path / "mine", format_record(random_game("teeko")))
    assert (tmp_path / "mine").read_bytes() == content


@pytest.mark.parametrize("text", ["", STORED, f"# mine\nMy best game\n{STORED}\nso far"], ids=len)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_record_replaces_another_or_nothing(tmp_path, text, encoding):
    (tmp_path / "game").write_text(text, encoding, newline="\r\n")
    RECORD.write(tmp_path / "game", format_record(random_game("achi")))
    assert read_record(tmp_path / "game").game.name == "achi"


def test_unwritable_record(tmp_path):
    with pytest.raises(Error, match="cannot write"):
        RECORD.write(tmp_path / "missing" / "game.txt", format_record(random_game("teeko")))


@pytest.mark.parametrize(
    "text",
    [
        "0;7\n0;8\n0;12",
        '"0 7"\n"0 8"\n"0 12"',
        '"0","7",,\n,,,\n"0","8",,\n0.0,12.0,,',
        "0,7,0,8,0,12",
        "1. 7, 8\n2. 12",
        "1. 0 7 2. 0 8 3. 0 12",
        "7\t8\n12\t",
        "ply,from,to\n1,0,7\n2,0,8\n3,0,12",
        "\ufeffRound 3 game\rBlack vs Red, 2024\r0\u20137\r0\u00a08\r\u201c0 12\u201d",
        'Round 3 game\n"R","7","0","0","0","0","0","0","0"\n,,,,,,,,\nB;7;0;0;0;8;0;0;0\n12',
        'My best game\n"format: 1",,\ngame: teeko,,\n1.,0 7\n2.,0 8\n3.,0 12',
    ],
)
def test_lists_as_people_save_them(text):
    assert str(parse_record(text, TEEKO).position) == "R 7 12 0 0 8 0 0 0"


def test_a_comma_joins_a_slide_once_all_are_down():
    record = parse_record("1,6\n2,7\n3,8\n25,21\n25,19,21,17", TEEKO)
    assert [str(move) for move in record.moves[-3:]] == ["0 21", "25 19", "21 17"]
    cells = parse_record(f"start: {EXAMPLE}\n3;3;E\n3,5,E", load_game("black-white"))
    assert [str(move) for move in cells.moves] == ["33E", "35E"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("13 7", "line 1: pieces are still being placed"),
        ("Black plays 0 7\n0 8", "line 1: cannot read"),
        ("Black 0 0 0 0 0 0 0 0\nR 7 0 0 0 0 0 0 0", "line 1: cannot read"),
        ("0 7\nRound 3 game", "line 2: cannot read"),
        ("Round 3 game", "no moves or positions"),
    ],
)
def test_what_may_be_a_move_is_never_passed_over(text, message):
    with pytest.raises(InputError, match=message):
        parse_record(text, TEEKO)


def test_a_list_gets_the_usual_cap_and_keeps_its_notes():
    written = format_record(parse_record("0 7  # bold\n0 8", TEEKO))
    assert "ply-cap: 500\n" in written
    assert parse_record(written).notes == ["bold", ""]


@pytest.mark.parametrize("players", [["None", "Other"], ["Second", "First"]])
def test_players_may_have_any_names(tmp_path, players):
    (tmp_path / "odd.toml").write_text(f'base = "teeko"\nplayers = {players}')
    game = load_game(tmp_path / "odd.toml")
    won, drawn = parse_record("1,6,2,7,3,8,4", game), GameRecord(Position.start(game), ply_cap=1)
    drawn.push(drawn.position.parse_move("7"))
    resigned = [GameRecord(Position.start(game)) for _ in Side]
    for side in Side:
        resigned[side].forfeit(side, Reason.RESIGNATION)
    for record in (won, drawn, *resigned):
        assert parse_record(format_record(record), game).result() == record.result()


@pytest.mark.parametrize(
    ("game", "text", "moves"),
    [
        ("achi", "b2\nb1 a1", "b2 b1 a1"),
        ("pong-hau-ki", "from,to\na3,b2\na1 a3", "a3-b2 a1-a3"),
        ("nine-mens-morris", "1. b2 a1 2. b4, a4 3. b6 x a1", "b2 a1 b4 a4 b6xa1"),
    ],
)
def test_lists_of_moves_between_points(game, text, moves):
    assert " ".join(map(str, parse_record(text, load_game(game)).moves)) == moves


@pytest.mark.parametrize("text", ["b9", "w1", "b2 z1"])
def test_a_bad_point_is_not_taken_for_a_position(text):
    with pytest.raises(IllegalMoveError, match="is not a point"):
        parse_record(text, load_game("achi"))
