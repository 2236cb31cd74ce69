"""What a student should fix, the most pressing first."""

from collections.abc import Iterator
from typing import NamedTuple

from bw.classroom.marks import results_against
from bw.classroom.measures import Measures
from bw.classroom.rubric import Rubric
from bw.core.position import Reason
from bw.referee.player import Habit
from bw.referee.reports import ExamReport, Miss
from bw.referee.shapes import IMMEDIATE
from bw.referee.text import describe_sight
from bw.text.reports import counted

_FORFEITS = {
    Reason.CRASH: "Crashes",
    Reason.ILLEGAL_MOVE: "Gives illegal moves",
    Reason.TIME: "Runs out of time",
}
_HABITS = {
    Habit.STRAY_OUTPUT: "Writes more than its moves",
    Habit.CHANGES_STATE: "Changes the state that it is given",
    Habit.WRONG_TYPES: "Returns the wrong types",
    Habit.UNSEEN_SHAPES: "Does not know every winning shape",
}
_BLIND_SPOTS = {
    "shapes": "a winning shape",
    "phases": "wins in one phase",
    "moves": "a kind of move",
}


class Fault(NamedTuple):
    title: str  # the same for every student with this fault
    detail: str
    stderr: str = ""
    example: Miss | None = None  # for a forfeit, it has only a position
    is_of_build: bool = False

    @property
    def summary(self) -> str:
        """With a compiler's first error, or else the program's last words."""
        lines = self.stderr.splitlines()
        errors = [line for line in lines if self.is_of_build and "error" in line.lower()]
        return " ".join([f"{self.title}.", self.detail, *(errors[:1] or lines[-1:])])


def find_faults(measures: Measures, rubric: Rubric) -> list[Fault]:
    if measures.failure:
        title = "Does not start" if measures.file else "Has no player that can be run"
        if not measures.is_graded:
            title = "Not graded"
        elif not measures.is_built:
            title = "Does not build"
        detail = f"{measures.failure[0].upper()}{measures.failure[1:]}."
        return [Fault(title, detail, measures.stderr, is_of_build=not measures.is_built)]
    notes, faults = measures.habits, []
    if Habit.OTHER_VARIANT in notes:
        faults.append(Fault("Is built for other rules", f"It {notes[Habit.OTHER_VARIANT]}."))
    faults += _forfeits(measures)
    faults += [Fault(title, f"It {notes[key]}.") for key, title in _HABITS.items() if key in notes]
    faults += _oversights(measures.exam) if measures.exam else []
    for opponent, match in zip(rubric.opponents, measures.matches, strict=True):
        share, reason = results_against(opponent, match)
        if share < 1 and opponent.points:
            faults.append(Fault(f"Falls short against {opponent.name}", f"It {reason}."))
    return faults


def _forfeits(measures: Measures) -> Iterator[Fault]:
    in_games = [each for match in measures.matches for each in match["forfeits"]]
    in_exam = measures.exam["forfeits"] if measures.exam else []
    for reason, title in _FORFEITS.items():
        for forfeits, unit in ((in_games, "game"), (in_exam, "set position")):
            if found := [each for each in forfeits if each["reason"] == reason]:
                first, count = found[0], sum(each["count"] for each in found)
                detail = f"This lost it {counted(count, unit)}. Here it {first['cause']}."
                stderr = "" if first["state"] and reason is not Reason.CRASH else first["stderr"]
                example = Miss(position=first["position"], move=None, best_moves=[], refutation=[])
                yield Fault(title, detail, stderr, example)
                break


def _oversights(exam: ExamReport) -> Iterator[Fault]:
    if spot := exam["blind_spot"]:
        what = _BLIND_SPOTS[spot["among"]]
        if set(spot["kinds"]) <= set(Reason):
            what = "a way to win"
        yield Fault(f"Overlooks {what}", " ".join(describe_sight(exam)))
        return
    for section in exam["sections"]:
        missed = [each for each in section["missed"] if each["move"]]  # forfeits are told above
        if missed and section["depth"] <= IMMEDIATE:
            what = "take a win" if section["task"] == "win" else "stop a win"
            answered = counted(section["right"] + len(missed), "set position")
            detail = f"It went wrong in {len(missed)} of the {answered} where it gave a legal move."
            yield Fault(f"Does not always {what} in one move", detail, example=missed[0])
