"""Turns what a submission did into points, by the rubric."""

from collections.abc import Iterator
from typing import NamedTuple

from bw.classroom.measures import Measures
from bw.classroom.rubric import Opponent, Rubric
from bw.referee.player import Habit
from bw.referee.reports import MatchPlayer
from bw.referee.shapes import PHASES
from bw.text.reports import counted

TITLES = {
    "placement": "Legal drops",
    "movement": "Legal moves after the drops",
    "interface": "Keeping to the interface",
    "time": "Moving in time",
    "exam": "Set positions",
}
_INTERFACE_COSTS = {Habit.CHANGES_STATE: 0.5, Habit.WRONG_TYPES: 0.5, Habit.STRAY_OUTPUT: 1.0}
Earned = tuple[float, str]  # a share of the points, and the reason


class Part(NamedTuple):
    key: str  # its column
    title: str
    points: float
    most: float
    reason: str


def total(parts: list[Part]) -> float:
    return round(sum(part.points for part in parts), 2)


def out_of(parts: list[Part]) -> float:
    return round(sum(part.most for part in parts), 2)


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def all_notes(measures: Measures) -> dict[Habit, str]:
    notes = [*measures.notes, *(note for report in measures.reports for note in report["notes"])]
    return {Habit(note["kind"]): note["text"] for note in reversed(notes)}


def mark_parts(measures: Measures, rubric: Rubric) -> list[Part]:
    """The parts that carry points, each rounded to two places."""
    worth = {
        **rubric.points,
        **{f"vs {each.name}": each.points for each in rubric.opponents},
        "exam": rubric.exam.points,
    }
    earned = dict.fromkeys(worth, (0.0, "it could not be run"))
    if not measures.failure:
        earned = dict(_earned(measures, rubric))
        if rubric.exam.points and "exam" not in earned:
            rest = sum(worth[key] for key in earned)
            share = sum(worth[key] * earned[key][0] for key in earned) / rest if rest else 0
            earned["exam"] = (
                share,
                "no position could be set for it, so this follows the other parts",
            )
        for key in _pass_or_fail(rubric):
            share, reason = earned[key]
            has_passed = round(share, 9) >= 1
            earned[key] = (has_passed, f"{'passed' if has_passed else 'failed'}: {reason}")
    return [
        Part(
            key,
            TITLES.get(key) or f"Against {key.removeprefix('vs ')}",
            round(most * earned[key][0], 2),
            most,
            earned[key][1],
        )
        for key, most in worth.items()
        if most
    ]


def _pass_or_fail(rubric: Rubric) -> Iterator[str]:
    yield from set(rubric.pass_fail)
    yield from (f"vs {each.name}" for each in rubric.opponents if each.pass_fail)
    if rubric.exam.pass_fail:
        yield "exam"


def _earned(measures: Measures, rubric: Rubric) -> Iterator[tuple[str, Earned]]:
    for phase, other in (PHASES, PHASES[::-1]):
        yield (
            phase,
            _legality(measures, phase)
            or (
                (_legality(measures, other) or (0, ""))[0],
                "never tested, so as for the other phase",
            ),
        )
    yield "interface", _interface(measures)
    yield "time", _timeliness(measures, rubric)
    for opponent, match in zip(rubric.opponents, measures.matches, strict=True):
        yield f"vs {opponent.name}", results_against(opponent, match)
    if (exam := measures.exam) and exam["asked"]:
        share = min(100 * exam["right"] / exam["asked"] / rubric.exam.full_marks, 1)
        yield "exam", (share, f"{exam['right']} of {exam['asked']} right")


def _legality(measures: Measures, phase: str) -> Earned | None:
    """From the games; or, if it won them all before that phase, from the exam."""
    games = sum(match["phases"][phase]["games"] for match in measures.matches)
    legal = sum(match["phases"][phase]["legal_games"] for match in measures.matches)
    if games:
        return legal / games, f"legal in {legal} of the {counted(games, 'game')} that tested this"
    if any(match["phases"][phase]["forfeits"] for match in measures.matches):
        return 0, "it never gave such a move in time"
    if measures.exam and (counts := measures.exam["phases"].get(phase)):
        asked, legal = counts["asked"], counts["asked"] - counts["forfeits"]
        return legal / asked, f"legal in {legal} of {counted(asked, 'set position')}"
    return None


def _interface(measures: Measures) -> Earned:
    if not measures.has_moved:
        return 0, "it made no legal move"
    habits = [habit for habit in _INTERFACE_COSTS if habit in all_notes(measures)]
    share = max(1 - sum(_INTERFACE_COSTS[habit] for habit in habits), 0)
    return share, ", ".join(habits) or "no faults"


def _timeliness(measures: Measures, rubric: Rubric) -> Earned:
    if not measures.has_moved:
        return 0, "it made no legal move"
    games = sum(opponent.games for opponent in rubric.opponents)
    timely = sum(match["timely_games"] for match in measures.matches)
    slowest = max(match["max_cpu_seconds"] or 0 for match in measures.matches)
    return timely / games, (
        f"within {rubric.time:g} s a move in {timely} of {counted(games, 'game')}; "
        f"the slowest move that counted took {slowest:.2f} s of CPU time"
    )


def results_against(opponent: Opponent, match: MatchPlayer) -> Earned:
    percentage = (100 * match["wins"] + opponent.draws * match["draws"]) / opponent.games
    share = min(percentage / opponent.full_marks, 1)
    results = f"won {match['wins']}, drew {match['draws']} and lost {match['losses']}"
    # In a game such as tic-tac-toe, even perfect play seldom beats a careful opponent.
    if match["value_kept"] == 1 and opponent.flawless / 100 > share:
        return opponent.flawless / 100, f"{results}, without a mistake"
    return share, f"{results}; full marks are at {opponent.full_marks:g}%"
