import pytest
from game_oracle import grade_alone

import bw

SIGNS = {"win": 1, "draw": 0, "loss": -1}


def last_move(position):
    return position.legal_moves()[-1]


def test_grades_are_the_referee_s(small):
    positions = small.sample(80, finished=False, seed=1)
    marks = [grade_alone(small, each, last_move(each)) for each in positions]
    falls = [SIGNS[mark.before.outcome] - SIGNS[mark.after.outcome] for mark in marks]
    actions = [small.game.action_of(mark.move) for mark in marks]
    for grades in (
        bw.grade(small, iter(positions), last_move),
        bw.grade(small, bw.Batch.of(small.game, positions), actions),
    ):
        assert grades.before.tolist() == [SIGNS[mark.before.outcome] for mark in marks]
        assert (grades.before - grades.after).tolist() == falls
        assert grades.is_best.tolist() == [mark.move in mark.best_moves for mark in marks]
        assert grades.decisions == sum(mark.could_err for mark in marks)
        assert grades.kept == sum(mark.could_err and not mark.is_mistake for mark in marks)
        assert grades.regret == sum(falls) / len(marks)


@pytest.mark.parametrize("chosen", [[0, 6], lambda position: "7"])
def test_an_illegal_choice_is_named(teeko, chosen):
    with pytest.raises(bw.IllegalMoveError, match=r"position 1: .*that square is taken"):
        bw.grade(teeko, ["B 0 0 0 0 0 0 0 0", "R 7 0 0 0 0 0 0 0"], chosen)
