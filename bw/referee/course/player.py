"""A Python file with a course-style Teeko class. `host` calls it, in another process.

In a course's own loop a class chooses every move of its side, and some count on that. An opening or
an exam position breaks it. So where a class then fails, or is seen to count its call, it is started
again and *rehearsed*: asked for a move before each drop that it did not choose, and its answer
thrown away. Its random numbers are the same both times, so a fault of its own recurs, and stands.
Any other class is started only once.
"""

import re
import sys
from ast import literal_eval
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from itertools import takewhile
from typing import Any, NamedTuple

from bw.core.game import Game, Side
from bw.core.games import load_game
from bw.core.position import Move, Position, Reason
from bw.engine.history import History
from bw.referee.course import host
from bw.referee.course.speech import legal_move
from bw.referee.course.variants import trial_boards, variant_notes
from bw.referee.player import Chooser, Clock, Forfeit, Habit, NeverStartedError, Notes, Seat
from bw.referee.programs.command import CommandPlayer
from bw.referee.programs.process import Process, Reply
from bw.text.quoting import printable
from tablegen.board.rules import squares_of
from tablegen.errors import IllegalMoveError

# Unlike `python host.py`, this uses the cached bytecode, and so starts a sixth sooner.
_RUN_HOST = (
    "import sys; from importlib.machinery import SourceFileLoader; __file__ = sys.argv.pop(1); "
    "exec(SourceFileLoader('host', __file__).get_code('host'))"
)


def suits_course_class(game: Game) -> bool:
    """The winning shapes may be any, but the class takes the rest of Teeko for granted."""
    rules, teeko = game.rules, load_game("teeko").rules
    fixed = {each.name for each in fields(rules)} - {"shapes", "forbidden_openings"}
    return all(getattr(rules, name) == getattr(teeko, name) for name in fixed)


class CoursePlayer(CommandPlayer):
    """Its `command` is the file alone, which is run by way of `host`."""

    is_course_class = True

    @contextmanager
    def playing(self, seat: Seat) -> Iterator[Chooser]:
        with ExitStack() as stack:
            yield _Sitting(self, seat, stack).choose

    def inspect(self, game: Game, clock: Clock) -> Notes:
        boards = trial_boards()
        with self.loaded(Seat(Side.FIRST, 0, clock)) as process:
            line = process.ask(repr({"judge": boards}), clock.startup).line
        match _literal(line or b""):
            case {"name": str(name), "wins": list(wins)} if len(wins) == len(boards):
                return variant_notes(game, name, wins)
        return {}

    @contextmanager
    def loaded(self, seat: Seat) -> Iterator[Process]:
        piece = host.PIECES[seat.side]
        command = [sys.executable, "-B", "-P", "-c", _RUN_HOST, host.__file__, *self.command, piece]
        seconds, setting = seat.clock.startup, seat.clock.startup_setting
        with Process(command, self.venue, seat.clock, seat.seed) as process:
            if process.ask(None, seconds).line is None:
                cause = f"it took over {seconds:g} s to load; {setting} allows more"
                if process.has_ended:
                    cause = f"it {process.describe_ending()} while loading"
                raise NeverStartedError(self.name, cause, process.stderr_tail())
            process.forget_stderr()  # an abandoned game's boards would pass for this one's
            yield process


class _Answer(NamedTuple):
    """What the host tells of one call of `make_move`."""

    returned: str
    squares: list[int]
    changed_state: bool
    well_typed: bool
    counted: bool
    remembered: bool


class _Sitting:
    """A class's part in one game."""

    def __init__(self, player: CoursePlayer, seat: Seat, stack: ExitStack) -> None:
        self._player = player
        self._seat = seat
        self._stack = stack
        self._process = stack.enter_context(player.loaded(seat))
        self._asked: list[Position] = []
        self._answers: list[_Answer] = []  # legal or not
        self._is_rehearsed = False

    def choose(self, history: History) -> Move:
        position = history.position
        self._asked.append(position)
        try:
            move = self._move(position)
        except Forfeit as forfeit:
            if forfeit.reason is Reason.TIME or not self._unchosen_drops():
                raise
            if self._is_rehearsed:
                raise self._excused(forfeit) from None
            return self._move_rehearsed(position, forfeit)
        if len(self._asked) == 1 and self._answers[0].counted and self._unchosen_drops():
            self._seat.times.pop()
            return self._move_rehearsed(position, None)
        return move

    def _unchosen_drops(self) -> int:
        return self._asked[0].pieces(self._seat.side).bit_count()

    def _move_rehearsed(self, position: Position, first: Forfeit | None) -> Move:
        """`first` is how it failed unrehearsed, if it did."""
        self._stack.close()
        self._process = self._stack.enter_context(self._player.loaded(self._seat))
        self._is_rehearsed = True
        seconds = self._seat.clock.move
        replays = [("rehearse", self._asked[0], seconds * self._unchosen_drops())]
        replays += [("move", each, seconds) for each in self._asked[:-1]]
        lines = list(takewhile(bool, (self._send(*each).line or b"" for each in replays)))
        if len(lines) < len(replays):
            cause = "did not get through the earlier moves"
            raise self._excused(first or Forfeit(Reason.CRASH, cause, position))
        replayed = [each.squares if each else None for each in map(_read_answer, lines[1:])]
        played = [each.squares for each in self._answers[: len(replayed)]]
        is_unmoved = replayed == played and not any(each.remembered for each in self._answers)
        try:
            move = self._move(position)
        except Forfeit as again:
            recurs = is_unmoved and first and _symptom(again) == _symptom(first)
            if recurs or again.reason is Reason.TIME:
                raise first or again from None
            raise self._excused(again) from None
        self._seat.note(
            Habit.COUNTS_TURNS,
            "keeps count of its turns, so make_move was also called for drops that were set for it",
        )
        return move

    def _excused(self, forfeit: Forfeit) -> Forfeit:
        self._seat.note(
            Habit.NEEDS_OWN_MOVES,
            "may rely on having chosen all its moves, so it was excused from a position that "
            f"was set for it, where it {forfeit.cause}",
        )
        return replace(forfeit, is_excused=True)

    def _send(self, verb: str, position: Position, seconds: float) -> Reply:
        pieces = [list(squares_of(position.pieces(side))) for side in Side]
        return self._process.ask(repr({verb: pieces}), seconds)

    def _move(self, position: Position) -> Move:
        process, seconds = self._process, self._seat.clock.move
        reply, returned = self._send("move", position, seconds), None
        reason, late = Reason.TIME, f"gave no move in {seconds:g} s"
        if reply.was_held_up:
            cause = f"{late} because {reply.blame_the_machine()}"
        elif reply.line is not None and (answer := _read_answer(reply.line)):
            self._answers.append(answer)
            returned = printable(answer.returned)
            self._note_habits(answer, returned)
            try:
                move = legal_move(position, answer.squares)
            except IllegalMoveError as error:
                reason, cause = Reason.ILLEGAL_MOVE, f"returned {returned}: {error}"
            else:
                self._seat.times.append(reply.time)
                return move
        elif reply.line is not None:
            reason, cause = Reason.ILLEGAL_MOVE, "wrote to the referee in place of returning a move"
        elif process.has_ended:
            reason, cause = Reason.CRASH, process.describe_ending()
        else:
            cause = (
                f"{late}: it is too slow or is stuck (it used {reply.time.cpu:.2f} s of CPU time)"
            )
        raise Forfeit(reason, cause, position, process.stderr_tail(), returned)

    def _note_habits(self, answer: _Answer, returned: str) -> None:
        note = self._seat.note
        if answer.changed_state:
            note(Habit.CHANGES_STATE, "changes the state that make_move is given: work on a copy")
        if answer.squares and not answer.well_typed:
            note(Habit.WRONG_TYPES, f"returns {returned}, where a list of tuples of ints is due")


def _read_answer(line: bytes) -> _Answer | None:
    match _literal(line):
        case {"returned": str(), "squares": list(squares)} as told:
            is_on_board = all(type(each) is int and 0 <= each < host.SIZE**2 for each in squares)
            if is_on_board and told.keys() == set(_Answer._fields):
                return _Answer(**told)
    return None


def _literal(line: bytes) -> Any:
    """The class shares the host's process, so a line may hold anything."""
    try:
        return literal_eval(line.decode())
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


def _symptom(forfeit: Forfeit) -> str:
    """What went wrong, less the addresses of objects, which differ from run to run."""
    exception = forfeit.stderr.rpartition("\n")[2] if forfeit.reason is Reason.CRASH else ""
    return re.sub("0x[0-9a-f]+", "", forfeit.cause + exception)
