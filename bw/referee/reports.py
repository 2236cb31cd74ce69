"""The reports of a match, an exam and a tournament, as their JSON has them.

docs/grading.md and docs/classes.md say what each field means.
"""

from typing import TypedDict

from bw.records.review import GradeFields


class Note(TypedDict):
    kind: str
    text: str


class Forfeits(TypedDict):
    """How many there were for one reason. The other fields describe the first of them."""

    reason: str
    count: int
    position: str
    cause: str
    stderr: str
    phase: str
    answer: str | None
    state: list[list[str]] | None


class Behaviour(TypedDict):
    """What every report says of a player."""

    course_class: bool
    forfeits: list[Forfeits]
    notes: list[Note]


class Verdict(TypedDict):
    """What the command line adds to the report of a match or an exam."""

    pass_mark: float
    passed: bool


class Mistake(GradeFields):
    number: int
    refutation: list[str]


class Results(TypedDict):
    wins: int
    draws: int
    losses: int


class Totals(Results, Behaviour):
    """What both a match and a tournament say of a player."""

    name: str
    score: float
    decisions: int
    kept: int
    forfeited: int
    value_kept: float | None


class PhaseCounts(TypedDict):
    games: int
    legal_games: int
    decisions: int
    kept: int
    forfeits: int


class MatchPlayer(Totals):
    score_interval: list[float]
    moves: int
    accuracy: float | None
    wins_missed: int
    draws_thrown: int
    mean_seconds: float | None
    max_seconds: float | None
    mean_cpu_seconds: float | None
    max_cpu_seconds: float | None
    timely_games: int
    phases: dict[str, PhaseCounts]
    oversights: dict[str, int]
    worst_mistakes: list[Mistake]


class GameResult(TypedDict):
    number: int
    first: int
    winner: int | None
    reason: str
    plies: int


class MatchReport(TypedDict):
    game: str
    graded: bool
    games: int
    seed: int
    players: list[MatchPlayer]
    reasons: dict[str, int]
    results: list[GameResult]


class RatedPlayer(Totals):
    rank: int
    elo: float
    elo_error: float


class TournamentReport(TypedDict):
    game: str
    graded: bool
    format: str
    games: int
    games_per_pair: int
    seed: int
    players: list[RatedPlayer]
    crosstable: list[list[Results | None]]


class Miss(TypedDict):
    position: str
    move: str | None
    best_moves: list[str]
    refutation: list[str]


class Section(TypedDict):
    depth: int
    task: str
    asked: int
    right: int
    missed: list[Miss]


class KindCounts(TypedDict):
    asked: int
    right: int
    immediate_asked: int
    immediate_right: int
    forfeits: int


class BlindSpot(TypedDict):
    among: str
    kinds: list[str]
    sees_otherwise: int


class ExamReport(Behaviour):
    game: str
    player: str
    seed: int
    asked: int
    right: int
    score: float
    excused: int
    sees: int
    sections: list[Section]
    shapes: dict[str, KindCounts]
    phases: dict[str, KindCounts]
    moves: dict[str, KindCounts]
    blind_spot: BlindSpot | None
    max_seconds: float | None
    max_cpu_seconds: float | None
