"""Turns what a submission did into points, by the rubric."""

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


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")


def mark_parts(measures: Measures, rubric: Rubric) -> list[Part]:
    """The parts that carry points, each rounded to two places."""
    earned = {} if measures.failure else _earned(measures, rubric)
    parts = []
    for key, (most, is_pass_fail) in rubric.parts.items():
        share, reason = earned.get(key, (0.0, "it could not be run"))
        if is_pass_fail and not measures.failure:
            share = has_passed = round(share, 9) >= 1
            reason = f"{'passed' if has_passed else 'failed'}: {reason}"
        title = TITLES.get(key) or f"Against {key.removeprefix('vs ')}"
        parts.append(Part(key, title, round(most * share, 2), most, reason))
    return [part for part in parts if part.most]


def _earned(measures: Measures, rubric: Rubric) -> dict[str, Earned]:
    earned = {}
    for phase, other in (PHASES, PHASES[::-1]):
        share, _ = _legality(measures, other) or (0, "")
        untested = share, "never tested, so as for the other phase"
        earned[phase] = _legality(measures, phase) or untested
    if measures.has_moved:
        earned |= {"interface": _interface(measures), "time": _timeliness(measures, rubric)}
    else:
        earned["interface"] = earned["time"] = 0, "it made no legal move"
    for opponent, match in zip(rubric.opponents, measures.matches, strict=True):
        earned[f"vs {opponent.name}"] = results_against(opponent, match)
    if (exam := measures.exam) and exam["asked"]:
        share = min(100 * exam["right"] / exam["asked"] / rubric.exam.full_marks, 1)
        earned["exam"] = share, f"{exam['right']} of {exam['asked']} right"
    else:
        worth = {key: rubric.parts[key][0] for key in earned}
        rest = sum(worth.values())
        share = sum(worth[key] * earned[key][0] for key in earned) / rest if rest else 0
        earned["exam"] = share, "no position could be set for it, so this follows the other parts"
    return earned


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
    habits = [habit for habit in _INTERFACE_COSTS if habit in measures.habits]
    share = max(1 - sum(_INTERFACE_COSTS[habit] for habit in habits), 0)
    return share, ", ".join(habits) or "no faults"


def _timeliness(measures: Measures, rubric: Rubric) -> Earned:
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
