"""Adds up a match, into the fields of its JSON report."""

from collections import Counter
from operator import add

from bw.core.game import Side
from bw.core.position import Position, Reason
from bw.engine.engine import Engine
from bw.records.coach import refute
from bw.records.review import GradedMove, grade_fields
from bw.referee import reports
from bw.referee.course.speech import state_of
from bw.referee.match import Match, PlayedGame
from bw.referee.player import Forfeit, MoveTime, Player, Seat, note_fields
from bw.referee.ratings import wilson_interval
from bw.referee.shapes import IMMEDIATE, PHASES, deciding_shape, phase_of
from bw.tables.tablebase import Tablebase
from tablegen.values import Outcome

WORST_MISTAKES = 5


class Scorecard:
    """Keeps totals and not games, so a long match needs little memory."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._tallies = [Tally(match.tablebase, player) for player in match.players]
        self._results: list[reports.GameResult] = []

    def add(self, game: PlayedGame) -> None:
        result = game.result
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

    def report(self) -> reports.MatchReport:
        return {
            "game": self._match.game.name,
            "graded": self._match.tablebase is not None,
            "games": len(self._results),
            "seed": self._match.seed,
            "players": [tally.report() for tally in self._tallies],
            "reasons": dict(Counter(result["reason"] for result in self._results).most_common()),
            "results": self._results,
        }


class Tally:
    """Adds up one player's games, against one opponent or several."""

    def __init__(self, tablebase: Tablebase | None, player: Player) -> None:
        self._tablebase = tablebase
        self._player = player
        self._log = BehaviourLog(player)
        self._results = reports.Results(wins=0, draws=0, losses=0)
        self._games = self._moves = self._decisions = self._timely_games = 0
        self._total_time = self._most_time = MoveTime(0, 0)
        self._thrown: Counter[Outcome] = Counter()
        self._worst: dict[Position, tuple[PlayedGame, GradedMove]] = {}
        self._oversights: Counter[str] = Counter()
        self._phases = {
            phase: reports.PhaseCounts(games=0, legal_games=0, decisions=0, kept=0, forfeits=0)
            for phase in PHASES
        }

    def add_game(self, game: PlayedGame, side: Side) -> None:
        faced = [each for each in game.record.positions[game.opening : -1] if each.chooser == side]
        forfeit = game.forfeit if game.forfeit and game.forfeit.position.chooser == side else None
        for time in game.seats[side].times:
            self._moves += 1
            self._total_time = MoveTime(*map(add, self._total_time, time))
            self._most_time = MoveTime(*map(max, self._most_time, time))
        for grade in game.grades:
            if grade.side == side:
                self._add_grade(game, grade)
        self._log.add(game.seats[side], forfeit)
        count_result(self._results, game, side)
        self._games += 1

        # Running out of time in a phase is no evidence on whether it can move legally there.
        played = set(map(phase_of, faced))
        legal, is_timely = set(played), bool(faced)
        if forfeit:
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

    def totals(self) -> reports.Totals:
        kept = self._decisions - self._thrown.total()
        forfeited = sum(phase["forfeits"] for phase in self._phases.values())
        return {
            "name": self._player.name,
            **self._results,
            "score": points(self._results) / self._games,
            "decisions": self._decisions,
            "kept": kept,
            "forfeited": forfeited,
            "value_kept": value_kept(kept, self._decisions, forfeited) if self._tablebase else None,
            **self._log.report(),
        }

    def report(self) -> reports.MatchPlayer:
        totals = self.totals()
        return {
            **totals,
            "score_interval": wilson_interval(totals["score"], self._games),
            "moves": self._moves,
            "accuracy": totals["kept"] / self._decisions if self._decisions else None,
            "wins_missed": self._thrown[Outcome.WIN],
            "draws_thrown": self._thrown[Outcome.DRAW],
            "mean_seconds": self._total_time.wall / self._moves if self._moves else None,
            "max_seconds": self._most_time.wall if self._moves else None,
            "mean_cpu_seconds": self._total_time.cpu / self._moves if self._moves else None,
            "max_cpu_seconds": self._most_time.cpu if self._moves else None,
            "timely_games": self._timely_games,
            "phases": self._phases,
            "oversights": dict(self._oversights.most_common()),
            "worst_mistakes": [self._mistake(*each) for each in self._worst.values()],
        }

    def _mistake(self, game: PlayedGame, grade: GradedMove) -> reports.Mistake:
        assert self._tablebase
        analysis = Engine(self._tablebase).look_up(game.record.history(grade.ply - 1))
        line = [str(move) for move in refute(analysis, grade.move)]
        return {"number": game.number, **grade_fields(grade), "refutation": line}


def count_result(results: reports.Results, game: PlayedGame, side: Side) -> None:
    winner = game.result.winner
    results["draws" if winner is None else "wins" if winner == side else "losses"] += 1


def points(results: reports.Results) -> float:
    return results["wins"] + results["draws"] / 2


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
    """Sorts the worst first: wins turned into losses, and then those quickest to see."""
    distances = [value.plies for value in (mistake.before, mistake.after) if value.plies]
    return len(distances) < 2, min(distances)


class BehaviourLog:
    """Gathers a player's habits and forfeits, with the first example of each."""

    def __init__(self, player: Player) -> None:
        self._is_course_class = player.is_course_class
        self._notes = dict(player.notes)
        self._forfeits: dict[Reason, reports.Forfeits] = {}

    def add(self, seat: Seat, forfeit: Forfeit | None) -> None:
        for habit, text in seat.notes.items():
            self._notes.setdefault(habit, text)
        if forfeit:
            example: reports.Forfeits = {
                "reason": forfeit.reason.value,
                "count": 0,
                "position": str(forfeit.position),
                "cause": forfeit.cause,
                "stderr": forfeit.stderr,
                "phase": phase_of(forfeit.position),
                "answer": forfeit.answer,
                "state": state_of(forfeit.position) if self._is_course_class else None,
            }
            self._forfeits.setdefault(forfeit.reason, example)["count"] += 1

    def report(self) -> reports.Behaviour:
        return {
            "course_class": self._is_course_class,
            "forfeits": list(self._forfeits.values()),
            "notes": note_fields(self._notes),
        }
