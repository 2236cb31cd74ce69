"""What the reviews of several games add up to for each player."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from bw.core.game import Side
from bw.records.review import Review
from bw.text.reports import percent
from tablegen.values import Outcome

_RESULTS = {1.0: "won", 0.5: "drawn", 0.0: "lost", None: "unfinished"}


class PlayerSummary(TypedDict):
    player: str
    games: int
    won: int
    drawn: int
    lost: int
    unfinished: int
    ungraded: int  # moves, which count for nothing below
    decisions: int  # the graded moves where some legal move would have changed the outcome
    wins_missed: int
    draws_thrown: int
    accuracy: float | None


def summarise(reviews: Iterable[Review]) -> list[PlayerSummary]:
    """Those with the most games come first. A player with no name goes by the side's."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for review in reviews:
        record = review.record
        for side in Side:
            name = record.credit(side)
            tally = tallies[record.game.players[side] if name == "?" else name]
            tally.update(["games", _RESULTS[record.score(side)]])
            grades = [each for each in review.grades if each.side == side]
            made = sum(position.chooser == side for position in record.positions[:-1])
            tally["ungraded"] += made - len(grades)
            for grade in grades:
                was_won = grade.before.outcome is Outcome.WIN
                tally["decisions"] += grade.could_err
                tally["wins_missed" if was_won else "draws_thrown"] += grade.is_mistake
    summaries = (_summary(name, tally) for name, tally in tallies.items())
    return sorted(summaries, key=lambda summary: -summary["games"])


def _summary(name: str, tally: Counter[str]) -> PlayerSummary:
    decisions, mistakes = tally["decisions"], tally["wins_missed"] + tally["draws_thrown"]
    return {
        "player": name,
        "games": tally["games"],
        "won": tally["won"],
        "drawn": tally["drawn"],
        "lost": tally["lost"],
        "unfinished": tally["unfinished"],
        "ungraded": tally["ungraded"],
        "decisions": decisions,
        "wins_missed": tally["wins_missed"],
        "draws_thrown": tally["draws_thrown"],
        "accuracy": 1 - mistakes / decisions if decisions else None,
    }


def summary_rows(summaries: list[PlayerSummary]) -> list[list[str]]:
    """The headings, and then a row for each player."""
    rows = [[name.replace("_", " ") for name in PlayerSummary.__annotations__]]
    for summary in summaries:
        *cells, _ = map(str, summary.values())
        rows.append([*cells, "-" if summary["accuracy"] is None else percent(summary["accuracy"])])
    return rows
