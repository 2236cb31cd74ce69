"""Adds up a match, into the fields of its JSON report."""

import math
from collections import Counter
from collections.abc import Sequence
from operator import add
from statistics import NormalDist
from typing import Any

from bw.core.game import Side
from bw.core.position import Position, Reason
from bw.records.coach import refute
from bw.records.review import GradedMove, grade_fields
from bw.referee.course.speech import state_of
from bw.referee.match import Match, PlayedGame
from bw.referee.player import Forfeit, MoveTime, Notes, Player, note_fields
from bw.referee.shapes import IMMEDIATE, PHASES, deciding_shape, phase_of
from bw.tables.tablebase import Tablebase
from tablegen.values import Outcome

WORST_MISTAKES = 5
_PHASE_FIELDS = ("games", "legal_games", "decisions", "kept", "forfeits")
_Z = NormalDist().inv_cdf(0.975)


class Scorecard:
    """Keeps totals and not games, so a long match needs little memory."""

    def __init__(self, match: Match, notes: Sequence[Notes] = ({}, {})) -> None:
        """`notes` are those known of each player beforehand."""
        self._match = match
        self._tallies = [
            _Tally(match.tablebase, player, known)
            for player, known in zip(match.players, notes, strict=True)
        ]
        self._results: list[dict[str, Any]] = []

    def add(self, game: PlayedGame) -> None:
        result = game.record.result()
        assert result is not None
        self._results.append(
            {
                "number": game.number,
                "first": game.sides[0].value,
                "winner": None if result.winner is None else game.sides.index(result.winner),
                "reason": result.reason.value,
                "plies": len(game.record.moves),
            }
        )
        for tally, side in zip(self._tallies, game.sides, strict=True):
            tally.add_game(game, side)

    def report(self, with_mistakes: bool = True) -> dict[str, Any]:
        """`with_mistakes` lists the worst, whose refutations take more probes of the table."""
        winners = Counter(result["winner"] for result in self._results)
        return {
            "game": self._match.game.name,
            "graded": self._match.tablebase is not None,
            "games": len(self._results),
            "seed": self._match.seed,
            "players": [
                tally.report(winners[number], winners[None], winners[1 - number], with_mistakes)
                for number, tally in enumerate(self._tallies)
            ],
            "reasons": dict(Counter(result["reason"] for result in self._results).most_common()),
            "results": self._results,
        }


class _Tally:
    def __init__(self, tablebase: Tablebase | None, player: Player, notes: Notes) -> None:
        self._tablebase = tablebase
        self._player = player
        self._notes = dict(notes)
        self._moves = self._decisions = self._timely_games = 0
        self._total_time = self._most_time = MoveTime(0, 0)
        self._thrown: Counter[Outcome] = Counter()
        self._worst: dict[Position, tuple[PlayedGame, GradedMove]] = {}
        self._forfeits = ForfeitCount(player)
        self._oversights: Counter[str] = Counter()
        self._phases = {phase: dict.fromkeys(_PHASE_FIELDS, 0) for phase in PHASES}

    def add_game(self, game: PlayedGame, side: Side) -> None:
        faced = [each for each in game.record.positions[game.opening : -1] if each.chooser == side]
        forfeit = game.forfeit if game.forfeit and game.forfeit.position.chooser == side else None
        for time in game.conduct[side].times:
            self._add_time(time)
        for grade, _ in game.moves:
            if grade.side == side:
                self._add_grade(game, grade)
        for habit, text in game.conduct[side].notes.items():
            self._notes.setdefault(habit, text)

        played = set(map(phase_of, faced))
        legal, is_timely = set(played), bool(faced)
        if forfeit:
            self._forfeits.add(forfeit)
            phase = phase_of(forfeit.position)
            self._phases[phase]["forfeits"] += 1
            if forfeit.reason is Reason.TIME:
                is_timely = False
            else:
                played.add(phase)
                legal.discard(phase)
        self._timely_games += is_timely
        for phase in played:
            self._phases[phase]["games"] += 1
            self._phases[phase]["legal_games"] += phase in legal

    def _add_time(self, time: MoveTime) -> None:
        self._moves += 1
        self._total_time = MoveTime(*map(add, self._total_time, time))
        self._most_time = MoveTime(*map(max, self._most_time, time))

    def _add_grade(self, game: PlayedGame, grade: GradedMove) -> None:
        assert self._tablebase
        self._decisions += grade.could_err
        phase = self._phases[phase_of(grade.position)]
        phase["decisions"] += grade.could_err
        phase["kept"] += grade.could_err and not grade.is_mistake
        if grade.is_mistake:
            self._thrown[grade.before.outcome] += 1
            if shape := overlooked_shape(self._tablebase, grade):
                self._oversights[shape] += 1
            self._worst.setdefault(grade.position, (game, grade))
            ranked = sorted(self._worst.items(), key=lambda item: _excuse(item[1][1]))
            self._worst = dict(ranked[:WORST_MISTAKES])

    def report(self, wins: int, draws: int, losses: int, with_mistakes: bool) -> dict[str, Any]:
        games, kept = wins + draws + losses, self._decisions - self._thrown.total()
        score = (wins + draws / 2) / games
        forfeited = sum(phase["forfeits"] for phase in self._phases.values())
        return {
            "name": self._player.name,
            "course_class": self._player.is_course_class,
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "score": score,
            "score_interval": wilson_interval(score, games),
            "moves": self._moves,
            "decisions": self._decisions,
            "kept": kept,
            "accuracy": kept / self._decisions if self._decisions else None,
            "forfeited": forfeited,
            "value_kept": value_kept(kept, self._decisions, forfeited) if self._tablebase else None,
            "wins_missed": self._thrown[Outcome.WIN],
            "draws_thrown": self._thrown[Outcome.DRAW],
            "mean_seconds": self._total_time.wall / self._moves if self._moves else None,
            "max_seconds": self._most_time.wall if self._moves else None,
            "mean_cpu_seconds": self._total_time.cpu / self._moves if self._moves else None,
            "max_cpu_seconds": self._most_time.cpu if self._moves else None,
            "timely_games": self._timely_games,
            "phases": self._phases,
            "oversights": dict(self._oversights.most_common()),
            "worst_mistakes": self._worst_mistakes() if with_mistakes else [],
            "forfeits": self._forfeits.report(),
            "notes": note_fields(self._notes),
        }

    def _worst_mistakes(self) -> list[dict[str, Any]]:
        mistakes = []
        for game, grade in self._worst.values():
            assert self._tablebase
            outlook = game.record.outlook(self._tablebase, grade.ply - 1)
            line = [str(move) for move in refute(outlook, grade.move)]
            mistakes.append({"number": game.number, **grade_fields(grade), "refutation": line})
        return mistakes


def value_kept(kept: int, decisions: int, forfeited: int) -> float | None:
    """A forfeit counts as a decision that was not kept."""
    return kept / (decisions + forfeited) if decisions + forfeited else None


def overlooked_shape(tablebase: Tablebase, mistake: GradedMove) -> str | None:
    """The shape, if the mistake missed a win at once or allowed one."""
    if mistake.before.outcome is Outcome.WIN and mistake.before.plies == 1:
        return deciding_shape(tablebase, mistake.position)
    if mistake.after.plies and mistake.after.plies <= IMMEDIATE:
        return deciding_shape(tablebase, mistake.position.play(mistake.move))
    return None


def _excuse(mistake: GradedMove) -> tuple[bool, int]:
    """Least for a win turned into a loss; then for the fewest plies it took to see the mistake."""
    distances = [value.plies for value in (mistake.before, mistake.after) if value.plies]
    return len(distances) < 2, min(distances)


def wilson_interval(score: float, games: int) -> list[float]:
    """95%. Unlike the normal approximation, it does not claim certainty after a clean sweep."""
    weight = _Z**2 / games
    centre = (score + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * score * (1 - score) + weight**2 / 4) / (1 + weight)
    return [round(abs(centre + sign * spread), 6) for sign in (-1, 1)]


class ForfeitCount:
    """For each reason, how often it came up, and the first time that it did."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._by_reason: dict[str, dict[str, Any]] = {}

    def add(self, forfeit: Forfeit) -> None:
        example = {
            "reason": forfeit.reason.value,
            "count": 0,
            "position": str(forfeit.position),
            "cause": forfeit.cause,
            "stderr": forfeit.stderr,
            "phase": phase_of(forfeit.position),
            "answer": forfeit.answer,
            "state": state_of(forfeit.position) if self._player.is_course_class else None,
        }
        self._by_reason.setdefault(forfeit.reason, example)["count"] += 1

    def report(self) -> list[dict[str, Any]]:
        return list(self._by_reason.values())
