"""Plays each submission's matches and sets its exam, and keeps the results for the next run.

All submissions' games go into one stream of steps, so every core is busy to the end, whether there
is one submission or a thousand, and only a few are unpacked at any time.
"""

import hashlib
import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from bw.classroom.confinement.premises import Premises, remove_tree
from bw.classroom.doubts import doubt_about, may_lack_a_package
from bw.classroom.downloads.submissions import Submission
from bw.classroom.downloads.unpacking import digest_of, write_files
from bw.classroom.errors import MissingProgram, Undecided
from bw.classroom.measures import Measures
from bw.classroom.players.building import STUDENT, NotBuilt, build, player_of
from bw.classroom.players.project import Starters
from bw.classroom.players.recipes import prepare
from bw.classroom.results.folder import GradesFolder
from bw.classroom.results.register import Place
from bw.classroom.rubric import Opponent, Rubric
from bw.core.game import Game
from bw.referee.exam import Answer, Exam
from bw.referee.lineup import find_player, name_to_show
from bw.referee.match import Match
from bw.referee.player import Clock, NeverStartedError, Notes, Player, note_fields
from bw.referee.schedule import running
from bw.referee.scorecard import Scorecard
from bw.tables.tablebase import Tablebase
from bw.text.quoting import printable
from tablegen.errors import Error, InputError
from tablegen.progress import Progress, Reporter


class _Trial(NamedTuple):
    """A match, the exam or the inspection. `add` takes the outcome of each step, in order."""

    terms: object  # what its report depends on, beyond the submission and the common terms
    steps: Callable[[], list[Callable[[], Any]]]
    add: Callable[[Any], None]
    report: Callable[[], Any]


class _Desk:
    """A submission being graded."""

    def __init__(self, name: str, folder: Path) -> None:
        self.folder = folder
        self.measures = Measures(name)
        self.trials: dict[str, _Trial] = {}
        self.reports: dict[str, Any] = {}  # of each trial, by the digest of its terms
        self.build: Callable[[], None] | None = None  # until it has been done
        self._building = Lock()

    def ensure_built(self) -> None:
        with self._building:
            try:
                if self.build:
                    self.build()
            except (NotBuilt, Undecided) as error:
                self.fail(error)
            self.build = None

    def fail(self, error: Error) -> None:
        cause, stderr = str(error), ""
        if isinstance(error, NeverStartedError):
            cause, stderr = error.cause, error.stderr
        self.measures = self.measures._replace(
            failure=printable(cause),
            stderr=stderr,
            is_graded=not isinstance(error, Undecided),
            is_built=not isinstance(error, NotBuilt),
            lacks=error.name if isinstance(error, MissingProgram) else "",
        )


class _Step(NamedTuple):
    """One game, exam question or inspection. With no trial, it says that its desk is done."""

    desk: _Desk
    trial: _Trial | None = None
    work: Callable[[], Any] = lambda: None
    share: float = 0.0  # of its submission's steps, up to and including this one


@dataclass
class Grader:
    """Everyone meets the same seeds. The reports kept in `folder` serve again, unless `regrade`."""

    game: Game
    tablebase: Tablebase | None  # the rubric may do without
    rubric: Rubric
    seed: int
    premises: Premises
    starters: Starters
    folder: GradesFolder
    regrade: bool

    def __post_init__(self) -> None:
        tablebase, rubric, seed = self.tablebase, self.rubric, self.seed
        self._clock = Clock(
            rubric.time, rubric.startup_time, rubric.clock == "cpu", "the rubric's startup-time"
        )
        game, questions = self.game, (rubric.exam.depth, rubric.exam.positions)
        self._exam = tablebase and Exam(tablebase, *questions, seed, self._clock)

        def table() -> Tablebase:
            assert tablebase, "the rubric has refused the opponent that needs one"
            return tablebase

        self._opponents = [
            (each, find_player(each.player, game, table), _digest_of_files(each))
            for each in rubric.opponents
        ]
        clock = rubric.time, rubric.startup_time, rubric.clock
        running_it = rubric.build, rubric.run, rubric.readable, self.premises.terms
        playing = game.rules.fingerprint, game.style, seed, clock, rubric.protocol, rubric.table
        self._terms = version("bw-tablebase"), running_it, playing

    def measure(
        self, due: Sequence[tuple[Place, Submission]], concurrency: int, show: Reporter
    ) -> Generator[Measures, None, None]:
        """In the order given. Closing the generator calls off the games that are under way."""
        steps = (step for number, each in enumerate(due) for step in self._steps(number, *each))
        done, total = 0, len(due)
        with running(_take, steps, concurrency, self._clock) as taken:
            show(Progress("grading", 0, f"0 of {total} done"))
            for step, outcome in taken:
                if step.trial is None:
                    done += 1
                    yield self._finish(step.desk)
                elif not step.desk.measures.failure:
                    step.trial.add(outcome)
                show(Progress("grading", (done + step.share) / total, f"{done} of {total} done"))

    def _lay_out(self, desk: _Desk, submission: Submission) -> tuple[Player, str]:
        """Its player, and a digest of what that is made from."""
        files, recipe = prepare(submission, self.rubric, self.starters)
        desk.measures = desk.measures._replace(
            file=name_to_show(recipe.file), passed_over=recipe.passed_over
        )
        write_files(files | recipe.mended, desk.folder)
        if recipe.build:
            desk.build = partial(
                build, recipe, desk.folder, self.premises, self.rubric, self._clock
            )
        player = player_of(recipe, desk.folder, self.premises, self.game, self.rubric.protocol)
        finding = recipe.finds_program and (sorted(recipe.unwanted), self.rubric.file)
        return player, ascii((digest_of(files), recipe.file, finding))

    def _steps(self, number: int, place: Place, submission: Submission) -> Iterator[_Step]:
        desk = _Desk(place.name, self.premises.store / f"{number}-work")
        try:
            player, digest = self._lay_out(desk, submission)
        except InputError as error:
            desk.fail(error)
        else:
            for trial in self._trials(player):
                terms = ascii((digest, self._terms, trial.terms))
                desk.trials[hashlib.sha256(terms.encode()).hexdigest()] = trial
            kept = {} if self.regrade else self.folder.recall(desk.measures.name)
            desk.reports = {key: kept[key] for key in desk.trials.keys() & kept.keys()}
            due = [trial for key, trial in desk.trials.items() if key not in desk.reports]
            works = [(trial, work) for trial in due for work in trial.steps()]
            for count, (trial, work) in enumerate(works, 1):
                yield _Step(desk, trial, work, count / len(works))
        yield _Step(desk)

    def _trials(self, player: Player) -> Iterator[_Trial]:
        notes: Notes = {}
        inspect = partial(player.inspect, self.game, self._clock)
        yield _Trial("notes", lambda: [inspect], notes.update, lambda: note_fields(notes))
        yield from (self._match(player, *each) for each in self._opponents)
        if (exam := self._exam) and exam.positions:
            answers: list[Answer] = []
            yield _Trial(
                # Another NumPy may draw other questions, and then everyone must sit those.
                ("exam", exam.depth, exam.positions, np.__version__),
                lambda: [partial(exam.ask, player, question) for question in exam.questions],
                answers.append,
                lambda: exam.mark(player, answers),
            )

    def _match(self, player: Player, terms: Opponent, opponent: Player, digest: str) -> _Trial:
        lengths = self.rubric.opening_plies, self.rubric.ply_cap
        players = player, replace(opponent, name=f"the opponent {terms.name}")
        match = Match(self.tablebase or self.game, players, self._clock, self.seed, *lengths)
        scorecard = Scorecard(match)
        return _Trial(
            ("match", terms.name, digest, terms.games, lengths),
            lambda: [partial(match.play, number) for number in range(1, terms.games + 1)],
            scorecard.add,
            lambda: scorecard.report()["players"][0],
        )

    def _finish(self, desk: _Desk) -> Measures:
        remove_tree(desk.folder)
        if not desk.measures.failure:
            self._report(desk)
        if doubt := doubt_about(desk.measures, self.premises, desk.folder):
            desk.measures = Measures(desk.measures.name, desk.measures.file)
            desk.fail(doubt)
        elif desk.measures.is_fresh and not may_lack_a_package(desk.measures):
            self.folder.keep(desk.measures.name, desk.reports)
        return desk.measures

    def _report(self, desk: _Desk) -> None:
        due = {key: trial.report() for key, trial in desk.trials.items() if key not in desk.reports}
        # Through JSON, so that a fresh report is just like one that was kept.
        desk.reports |= json.loads(json.dumps(due))
        notes, *matches = (desk.reports[key] for key in desk.trials)
        exam = matches.pop() if self.rubric.exam.positions else None
        desk.measures = desk.measures._replace(
            notes=notes, matches=matches, exam=exam, is_fresh=bool(due)
        )


def _take(step: _Step) -> tuple[_Step, Any]:
    if step.trial:
        step.desk.ensure_built()
    try:
        return step, None if step.desk.measures.failure else step.work()
    except NeverStartedError as error:
        if error.name != STUDENT:
            raise
        step.desk.fail(error)
        return step, None


def _digest_of_files(opponent: Opponent) -> str:
    """Changes when an opponent's file does."""
    digest = hashlib.sha256()
    for path in opponent.files:
        with suppress(OSError):
            digest.update(path.read_bytes())
    return digest.hexdigest()
