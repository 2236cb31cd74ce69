"""Grades the moves of a game by the table, heeding its repetitions and its caps.

A move that the table does not cover has no grade, but it can have the search's opinion.
"""

from functools import cached_property
from typing import NamedTuple, Self, TypedDict

from bw.core.game import Side
from bw.core.move import Namer, move_phrase
from bw.core.position import Move, Position, Reason, winner_by
from bw.engine.analysis import Analysis
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.records.opinions import Opinion, OpinionFields, in_words, opinion_fields, opinions_of
from bw.records.record import GameRecord
from bw.tables.reports import ValueFields, value_fields
from bw.tables.tablebase import Tablebase
from bw.text.reports import counted, some, table
from tablegen.values import Outcome, Value


class GradedMove(NamedTuple):
    """Both values are for `side`, who chose the move, and both count the move itself."""

    ply: int  # from 1
    position: Position
    side: Side
    move: Move
    before: Value
    after: Value
    best_moves: list[Move]
    could_err: bool  # whether any legal move would have changed the outcome

    @property
    def is_mistake(self) -> bool:
        """A slower win or a quicker loss is not one."""
        return self.after.outcome is not self.before.outcome


class GradeFields(TypedDict):
    ply: int
    side: str
    position: str
    move: str
    before: ValueFields
    after: ValueFields
    mistake: bool
    best_moves: list[str]


class ReviewFields(TypedDict):
    game: str
    start: str
    winner: str | None
    reason: Reason | None
    deciding_ply: int | None
    moves: list[GradeFields]
    ungraded_plies: list[int]
    opinions: list[OpinionFields]


def grade_move(analysis: Analysis | None, move: Move, ply: int) -> GradedMove | None:
    """None unless the value of every move is known exactly."""
    if not (analysis and analysis.is_exact):
        return None
    position, before = analysis.position, analysis.best.value
    after = analysis.candidate(move).value
    best_moves = [each.move for each in analysis.equals()]
    could_err = analysis.moves[-1].value.outcome is not before.outcome
    return GradedMove(ply, position, position.chooser, move, before, after, best_moves, could_err)


def grade_fields(grade: GradedMove) -> GradeFields:
    return {
        "ply": grade.ply,
        "side": grade.position.game.players[grade.side],
        "position": str(grade.position),
        "move": str(grade.move),
        "before": value_fields(grade.before),
        "after": value_fields(grade.after),
        "mistake": grade.is_mistake,
        "best_moves": [str(move) for move in grade.best_moves],
    }


class Review:
    """A game's grades and what they add up to. The first `since` plies are left out."""

    def __init__(
        self, tablebase: Tablebase | None, record: GameRecord, name: Namer = str, since: int = 0
    ) -> None:
        self.record = record
        self.analyses: list[Analysis | None] = []  # of the position before each move
        self.grades: list[GradedMove] = []
        self.ungraded: list[int] = []  # the plies that the table covers, but has no exact value for
        self.uncovered: list[int] = []
        self.opinions: list[Opinion] = []  # of those, once it has been asked to `consult_search`
        self._name = name
        self._engine = Engine(record.game, tablebase)
        self._following = self._engine.follow(record.history(), since)
        for ply, move in enumerate(record.moves[since:], since + 1):
            self.analyses.append(analysis := next(self._following))
            if grade := grade_move(analysis, move, ply):
                self.grades.append(grade)
            else:
                (self.ungraded if analysis else self.uncovered).append(ply)
        self.mistakes = [grade for grade in self.grades if grade.is_mistake]

    def consult_search(self) -> Self:
        """It takes a few seconds, unless the table covers the whole game."""
        self.opinions = list(opinions_of(self._engine, self.record, self.uncovered))
        return self

    @cached_property
    def last_analysis(self) -> Analysis | None:
        """Of the position after the last move."""
        return None if self.record.position.result() else next(self._following)

    @property
    def deciding(self) -> GradedMove | None:
        """The mistake after which the loser was lost to the end.

        A drawn or unfinished game has none, nor has one forfeited in a position that was not lost.
        """
        result = self.record.result()
        if not (result and self.mistakes) or result.winner is None:
            return None
        last = self.mistakes[-1]
        is_fatal = last.side != result.winner and last.after.outcome is Outcome.LOSS
        return last if is_fatal and last.ply > max(self.ungraded, default=0) else None

    @property
    def headline(self) -> str:
        """What settled the game, in a sentence or two."""
        if grade := self.deciding:
            return f"Deciding move: ply {grade.ply}, in {grade.position}. {self._told(grade)}"
        if self.ungraded:
            return self._gaps()
        if early_end := self._early_end():
            return early_end
        if not self.mistakes:
            if self.uncovered and not self.grades:
                return "The table covers none of the moves."
            if len(self.grades) < len(self.record.moves):
                return "No move that the table covers changed the outcome."
            return "No move changed the outcome."
        times, result = counted(len(self.mistakes), "time"), self.record.result()
        if not result:
            return f"The game is not decided yet; its value has changed {times}."
        summary = f"No move decided the game, though its value changed {times}."
        if result.winner is None:
            last = self.mistakes[-1]
            return f"{summary} At ply {last.ply}, {self._told(last)}"
        return summary

    @property
    def search_summary(self) -> str:
        """Which moves have only an opinion, and the last of them that the search doubts."""
        if not self.opinions:
            return ""
        first, last = self.uncovered[0], self.uncovered[-1]
        plies = f"plies {first} to {last}" if first < last else f"ply {first}"
        preface = f"For {plies} there is only the search's opinion, which may be wrong."
        if not (doubted := [each for each in self.opinions if each.is_doubtful]):
            return f"{preface} It doubts no move."
        ply, position, best, played = doubted[-1]
        player, move = self.record.game.players[position.chooser], played.move
        return (
            f"{preface} It doubts {counted(len(doubted), 'move')}"
            f"{', the last' * (len(doubted) > 1)} at ply {ply}: {player}'s "
            f"{move_phrase(self._name, move)} turned a {in_words(best)} into a {in_words(played)}."
        )

    def _gaps(self) -> str:
        plies = f"{'ply' if len(self.ungraded) == 1 else 'plies'} {some(self.ungraded)}"
        return f"Not graded: {plies}, where {self.record.doubt}."

    def _told(self, mistake: GradedMove) -> str:
        player, move = self.record.game.players[mistake.side], move_phrase(self._name, mistake.move)
        return f"{player}'s {move} turned a {mistake.before} into a {mistake.after}."

    def _early_end(self) -> str:
        """How things stood, if a forfeit or the cap gave a result that the position did not."""
        record, result, position = self.record, self.record.result(), self.record.position
        if not result or position.result() or result.reason is Reason.REPETITION:
            return ""
        if result.reason in (Reason.PLY_CAP, Reason.CAPTURE_CAP):
            if self.mistakes:  # the headline tells of those instead
                return ""
            analysis = self._engine.look_up(History(record.positions))  # as if it had no cap
        else:
            analysis = self.last_analysis
        if not (analysis and analysis.is_exact):
            return ""
        value = analysis.best.value
        leader = winner_by(value, position.chooser)
        if leader == result.winner:
            return ""
        state = "the position was a draw"
        if leader is not None:
            state = f"{record.game.players[leader]} had a win in {value.plies}"
        return f"No move decided the game: it ended by {result.reason} while {state}."

    def fields(self) -> ReviewFields:
        game, (winner, reason) = self.record.game, self.record.result() or (None, None)
        return {
            "game": game.name,
            "start": str(self.record.positions[0]),
            "winner": None if winner is None else game.players[winner],
            "reason": reason,
            "deciding_ply": self.deciding.ply if self.deciding else None,
            "moves": [grade_fields(grade) for grade in self.grades],
            "ungraded_plies": self.ungraded,
            "opinions": [opinion_fields(each) for each in self.opinions],
        }

    def lines(self) -> list[str]:
        record, name = self.record, self._name
        cells = {ply: [name(record.moves[ply - 1]), "unknown", "unknown"] for ply in self.ungraded}
        for grade in self.grades:
            played = f"{name(grade.move)} ?" if grade.is_mistake else name(grade.move)
            better = "" if grade.move in grade.best_moves else some([*map(name, grade.best_moves)])
            cells[grade.ply] = [played, str(grade.before), str(grade.after), better]
        for each in self.opinions:
            played, better = name(each.played.move), ""
            if each.is_doubtful:
                played, better = f"{played} ?!", f"perhaps {name(each.best.move)}"
            cells[each.ply] = [played, in_words(each.best), in_words(each.played), better]
        body = [
            [ply, record.game.players[record.positions[ply - 1].chooser], *cells[ply]]
            for ply in sorted(cells)
        ]
        return [
            f"{record.game.name}, from {record.positions[0]}",
            "",
            *table([["ply", "side", "played", "before", "after", "better"], *body]),
            "",
            f"Result: {record.describe_result()}.",
            self.headline,
            *([self._gaps()] if self.ungraded and self.deciding else []),
            *([self.search_summary] if self.opinions else []),
        ]
