import pytest
from game_oracle import grade_alone

import bw
from bw import Outcome, Reason, Value
from bw.referee.builtin import FunctionPlayer
from bw.referee.exam import Exam
from bw.referee.player import Forfeit


@pytest.mark.parametrize("game", ["teeko", "black-white-4x4", "teeko-alternate"])
def test_questions_are_what_they_claim(game):
    bw.build_table(game)
    with bw.open_tablebase(game) as tablebase:
        questions = Exam(tablebase, 4, 3, seed=1).questions
        assert [each.depth for each in questions] == sorted([1, 2, 3, 4] * 3)
        assert questions[:6] == Exam(tablebase, 2, 3, seed=1).questions
        assert questions[:6] != Exam(tablebase, 2, 3, seed=2).questions
        for depth, position, right_moves in questions:
            grades = [grade_alone(tablebase, position, move) for move in position.legal_moves()]
            assert [grade.move for grade in grades if not grade.is_mistake] == right_moves
            if depth % 2:
                assert grades[0].before == Value(Outcome.WIN, depth)
            else:
                assert (grades[0].before.outcome, len(right_moves)) == (Outcome.DRAW, 1)
                assert max(grade.after.plies or 0 for grade in grades) == depth


@pytest.mark.parametrize(("game", "depth"), [("teeko", 3), ("black-white-4x4", 4)])
def test_a_search_sees_as_far_as_its_depth(game, depth, report_of):
    report = report_of("exam", game, f"search:depth={depth},eval=simple", "--depth=5")
    assert report["sees"] == depth
    assert all(not section["missed"] for section in report["sections"][:depth])


def test_the_pass_mark_sets_the_exit_status(report_of, bw_here):
    options = ["--depth=3", "--positions=4", "--pass-mark=100"]
    report = report_of("exam", "black-white-4x4", "perfect", *options)
    assert (report["passed"], report["score"]) == (True, 1)
    status, output, _ = bw_here("exam", "black-white-4x4", "semi-random", *options)
    assert status == 1
    assert "Sees 2 plies ahead." in output
    assert "Failed: the pass mark is 100%." in output


def test_a_forfeit_costs_one_question(program, report_of):
    player = program("input(); raise RuntimeError('no idea')")
    options = "--depth=1", "--positions=3", "--concurrency=2"
    report = report_of("exam", "black-white-4x4", player, *options)
    [forfeit] = report["forfeits"]
    assert (report["asked"], report["right"], report["sees"]) == (3, 0, 0)
    assert (forfeit["reason"], forfeit["count"]) == ("crash", 3)
    assert forfeit["stderr"].endswith("RuntimeError: no idea")


def test_an_exam_that_excuses_every_answer_has_no_report(teeko):
    def refuse(position, _):
        raise Forfeit(Reason.CRASH, "lost count", position, is_excused=True)

    with pytest.raises(bw.InputError, match="counter cannot be examined"):
        Exam(teeko, 1, 1).run(FunctionPlayer("counter", refuse))
