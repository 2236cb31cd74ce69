"""A student is never blamed for our set-up, and is told the truth in the course's own words."""

from pathlib import Path

import pytest
from one_record import read_record

import bw
from bw import Position, Reason, Side
from bw.engine.history import History
from bw.referee.builtin import FunctionPlayer
from bw.referee.course.speech import legal_move, state_of, state_to_paste
from bw.referee.exam import Exam
from bw.referee.lineup import find_player
from bw.referee.player import Clock, Forfeit, Habit, Seat
from bw.referee.shapes import shape_name
from bw.referee.text import describe_exam
from tablegen.board.rules import squares_of

COUNTS_OWN_DROPS = {"start": "self.turns += 1", "dropping": "self.turns <= 4"}
LISTS_OWN_TURNS = {"before": "seen = []", "start": "seen.append(1)", "dropping": "len(seen) <= 4"}
TRACKS_OWN_PIECES = {
    "before": "held = []",
    "mine": "held",
    "ending": "held[:] = [at for at in held if at not in move[1:]] + move[:1]; return move",
}
UNGUARDED_COUNTER = {
    "before": "drops = 0",
    "start": "global drops; drops += 1",
    "dropping": "drops <= 4",
}
EMPTY = "[[' '] * 5 for _ in range(5)]"
SHORT = ("--games=2", "--ply-cap=14")


def kinds(player):
    return [note["kind"] for note in player["notes"]]


@pytest.mark.parametrize(
    ("style", "note"),
    [
        (COUNTS_OWN_DROPS, "counts turns"),
        (LISTS_OWN_TURNS, "counts turns"),
        (TRACKS_OWN_PIECES, "needs own moves"),
    ],
)
def test_an_opening_never_costs_a_legal_class_the_game(program, student, report_of, style, note):
    ours = report_of("match", "teeko", program(student(**style)), "random", *SHORT)["players"][0]
    assert ours["forfeits"] == []
    assert ours["phases"]["movement"]["legal_games"] == 2
    assert note in kinds(ours)


def test_a_counter_is_brought_up_to_date_even_where_it_would_be_legal(program, student):
    source = student(**COUNTS_OWN_DROPS, ending="return [(4, self.turns)]")
    position = Position.parse("teeko", "B 1 7 9 0 2 3 15 0")
    player = find_player(program(source), position.game, None)
    with player.playing(Seat(Side.FIRST, 0, Clock())) as choose:
        assert str(choose(History([position]))) == "0 25"


def test_an_exam_is_fair_to_both_kinds(program, student, report_of, bw_here):
    options = ("--depth=1", "--positions=2")
    report = report_of("exam", "teeko", program(student(**COUNTS_OWN_DROPS)), *options)
    assert (report["asked"], report["forfeits"]) == (2, [])
    check = "assert all(state[r][c] == self.my_piece for r, c in held)"
    source = student(**TRACKS_OWN_PIECES, start=check)
    status, _, errors = bw_here("exam", "teeko", program(source), *options, "--seed=1")
    assert status == 2
    assert "cannot be examined" in errors


def test_a_class_that_needs_no_rehearsal_is_asked_only_for_its_moves(program, student, report_of):
    path = program(student(start="open('calls', 'a').write('.')"))
    report = report_of("match", "teeko", path, "random", *SHORT, "--opening-plies=6")
    calls = Path(path).with_name("calls").read_text()
    assert (len(calls), kinds(report["players"][0])) == (report["players"][0]["moves"], [])


def test_a_random_fault_gets_no_second_chance(program, student):
    source = student(start="if random.random() < 0.5: return None")  # seed 1 gives 0.13, then 0.85
    position = Position.parse("teeko", "B 1 7 9 0 2 3 15 0")
    player = find_player(program(source), position.game, None)
    with player.playing(Seat(Side.FIRST, 1, Clock())) as choose, pytest.raises(Forfeit) as raised:
        choose(History([position]))
    assert not raised.value.is_excused


@pytest.mark.parametrize(
    "game",
    [
        f"print(TeekoPlayer().make_move({EMPTY}))\ninput('Your move: ')",
        f"def main():\n    TeekoPlayer().make_move({EMPTY})\n    input()\nmain()",
        f"move = TeekoPlayer().make_move({EMPTY})\nprint(move)\nraise SystemExit",
    ],
)
def test_an_abandoned_game_leaves_no_mark(program, student, play, game):
    record, forfeit = play(program(student(**UNGUARDED_COUNTER, after=game)))
    assert forfeit is None
    assert len(record.moves) > 8


def test_nor_does_its_output(program, student, play):
    assert play(program(student(ending="pass", after="print('board'); input()")))[1].stderr == ""


def test_what_courses_deduct_for_is_noted(program, student, report_of):
    spoils = "state[:] = [[' '] * 5] * 2; return [list(point) for point in move]"
    report = report_of("match", "teeko", program(student(ending=spoils)), "random", *SHORT)
    assert report["players"][0]["forfeits"] == []
    assert kinds(report["players"][0]) == ["changes state", "wrong types"]


def test_an_illegal_slide_is_shown_in_rows_and_columns(program, student, bw_here, tmp_path):
    source = student(
        ending="return [free[-1 - 2 * len(mine)]] if len(mine) < 4 else [free[0], mine[-1]]"
    )
    _, output, _ = bw_here(
        "match",
        "teeko",
        program(source),
        "random",
        "--games=1",
        "--opening-plies=0",
        "--save",
        tmp_path,
    )
    saved = tmp_path / "game-0001.txt"
    record, names = read_record(saved), {}
    target = divmod(sum(state_of(record.position), []).index(" "), 5)  # noqa: RUF017
    cause = f"returned [{target}, (4, 4)]: {target} is not next to (4, 4)"
    assert f"It {cause}." in output
    assert f"# Ply 9: Black {cause}" in saved.read_text()
    assert record.result().reason is Reason.ILLEGAL_MOVE
    assert "  row 4 " + " ".join(c.strip() or "." for c in state_of(record.position)[4]) in output
    pasted = "\n".join(state_to_paste(record.position))
    assert pasted in output
    exec(pasted, names)
    assert (names["state"], names["my_piece"]) == (state_of(record.position), "b")


@pytest.mark.parametrize(
    ("squares", "message"),
    [
        ([0, 5], "the target comes first"),
        ([5, 1], r"it plays 'b', and has no piece on \(0, 1\)"),
        ([1, 0], r"\(0, 1\) is taken by 'r'"),
    ],
)
def test_why_a_slide_is_illegal(squares, message):
    with pytest.raises(bw.IllegalMoveError, match=message):
        legal_move(Position.parse("teeko", "B 1 7 9 25 2 3 15 20"), squares)


def test_the_expected_class_is_named(program, student, bw_here):
    status, _, errors = bw_here("match", "teeko", program(student(name="TeekoAgent")), "random")
    assert status == 2
    assert "its class TeekoAgent must be named TeekoPlayer or Teeko2Player" in errors


def test_a_forfeit_counts_against_value_kept(teeko, bw_here, report_of, monkeypatch):
    def quit_when_sliding(position, _):
        if not position.is_placing:
            raise Forfeit(Reason.CRASH, "quit", position)
        return teeko.best_move(position)

    monkeypatch.setattr(
        "bw.cli.refereeing.find_player", lambda name, *_: FunctionPlayer(name, quit_when_sliding)
    )
    command = ("match", "teeko", "one", "other", "--games=2")
    ours = report_of(*command)["players"][0]
    assert (ours["accuracy"], ours["forfeited"]) == (1, 1)
    assert ours["value_kept"] == ours["kept"] / (ours["kept"] + 1)
    assert ours["phases"]["movement"] == {
        "games": 1,
        "legal_games": 0,
        "decisions": 0,
        "kept": 0,
        "forfeits": 1,
    }
    [row] = [line for line in bw_here(*command)[1].splitlines() if line.startswith("value kept")]
    assert "100.0%" not in row


@pytest.mark.parametrize(
    ("built_for", "left_out", "graded_as", "expected"),
    [
        ("teeko", "", "teeko", {}),
        ("teeko-diamond", "", "teeko-diamond", {}),
        ("teeko-corners", "", "teeko", {Habit.OTHER_VARIANT: "built for teeko-corners, not"}),
        ("teeko", "", "teeko-diamond", {Habit.OTHER_VARIANT: "takes the square shape"}),
        ("teeko", "diagonal", "teeko", {Habit.UNSEEN_SHAPES: "diagonal (8 of 8)"}),
    ],
)
def test_game_value_gives_away_the_rules(
    program, student, built_for, left_out, graded_as, expected
):
    game = bw.load_game(built_for)
    shapes = [list(squares_of(shape.filled)) for shape in game.rules.shapes]
    shapes = [squares for squares in shapes if shape_name(game, squares) != left_out]
    judge = f"""
    def game_value(self, state):
        return int(any(all(state[n // 5][n % 5] == self.my_piece for n in s) for s in {shapes}))"""
    game = bw.load_game(graded_as)
    notes = find_player(program(student(after=judge)), game, None).inspect(game, Clock())
    assert notes.keys() == expected.keys()
    assert all(words in notes[habit] for habit, words in expected.items())


def test_the_name_alone_can_suggest_other_rules(program, student, bw_here):
    path = program(student(name="Teeko2Player"))
    _, output, errors = bw_here("match", "teeko", path, "random", "--games=1", "--ply-cap=4")
    assert "may be built for teeko-corners or teeko-diamond" in errors
    assert "may be built for teeko-corners or teeko-diamond" in output


def test_missing_one_shape_is_not_called_seeing_nothing(teeko):
    player = FunctionPlayer("plain", lambda position, _: teeko.best_move(str(position)))
    with bw.open_tablebase("teeko-advanced") as advanced:
        report = Exam(advanced, 2, 20).run(player)
    assert report["sees"] == 0
    assert report["blind_spot"] == {"among": "shapes", "kinds": ["corners"], "sees_otherwise": 2}
    assert report["shapes"]["square"]["right"] == report["shapes"]["square"]["asked"]
    assert sum(each["asked"] for each in report["phases"].values()) == 40
    lines = describe_exam(report, advanced.game, {"pass_mark": 0, "passed": True})
    assert "It misses the corners shape. Otherwise it sees at least 2 plies ahead." in lines
    assert not any("0 plies" in line for line in lines)
