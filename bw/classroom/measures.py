"""What came of running one submission."""

from collections.abc import Sequence
from typing import NamedTuple

from bw.referee.player import Habit
from bw.referee.reports import Behaviour, ExamReport, MatchPlayer, Note
from bw.referee.scorecard import value_kept


class Measures(NamedTuple):
    """What a submission did. With a `failure`, it did nothing else."""

    name: str
    file: str = ""
    passed_over: Sequence[str] = ()  # its other programs
    failure: str = ""
    stderr: str = ""
    notes: Sequence[Note] = ()
    matches: Sequence[MatchPlayer] = ()  # its side of each match's report, in the rubric's order
    exam: ExamReport | None = None
    is_fresh: bool = True  # some of it was measured in this run
    is_graded: bool = True  # if not, the `failure` is not known to be the student's
    is_built: bool = True
    lacks: str = ""  # what the teacher must install for it

    @property
    def reports(self) -> list[Behaviour]:
        """Of its matches, and of its exam if it had one."""
        return [*self.matches, self.exam] if self.exam else [*self.matches]

    @property
    def habits(self) -> dict[Habit, str]:
        """The first note of each."""
        notes = [*self.notes, *(note for report in self.reports for note in report["notes"])]
        return {Habit(note["kind"]): note["text"] for note in reversed(notes)}

    @property
    def value_kept(self) -> float | None:
        return value_kept(
            sum(match["kept"] for match in self.matches),
            sum(match["decisions"] for match in self.matches),
            sum(match["forfeited"] for match in self.matches),
        )

    @property
    def has_moved(self) -> bool:
        return any(match["moves"] for match in self.matches)

    @property
    def is_course_class(self) -> bool:
        return any(match["course_class"] for match in self.matches)
