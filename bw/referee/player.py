"""What the referee asks of a player, and the ways in which a player can fail."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from random import Random
from threading import Event
from typing import ClassVar, NamedTuple

from bw.core.game import Game, Side
from bw.core.position import Move, Position, Reason
from bw.engine.agent import TIME_LIMIT
from bw.engine.history import History
from bw.referee.reports import Note
from bw.text.quoting import printable
from tablegen.errors import InputError

STARTUP_LIMIT = 10.0
SECONDS_BETWEEN_STOPS = 0.02
CLOCKS = ("wall", "cpu")

Chooser = Callable[[History], Move]  # for the game's last position; raises `Forfeit`


class Cancelled(Exception):
    """The match or exam has been called off."""


@dataclass(frozen=True)
class Clock:
    """The time allowed for a move and for starting up. `cancel` ends every wait and search.

    With `on_cpu`, a program is late only once it has also had that much CPU time.
    """

    move: float = TIME_LIMIT
    startup: float = STARTUP_LIMIT
    on_cpu: bool = False
    startup_setting: str = "--startup-time"  # what the user would change to allow more
    _cancelled: Event = field(default_factory=Event)
    _stops: set[Callable[[], None]] = field(default_factory=set)  # of the searches under way

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    @contextmanager
    def searching(self, stop: Callable[[], None]) -> Iterator[None]:
        """For a search in this process, which cannot `check` the clock but can be stopped."""
        self._stops.add(stop)
        try:
            self.check()
            yield
        finally:
            self._stops.remove(stop)

    def cancel(self) -> None:
        self._cancelled.set()
        # A search that is just beginning misses a stop, so they are repeated until all have ended.
        while stops := self._stops.copy():
            for stop in stops:
                stop()
            time.sleep(SECONDS_BETWEEN_STOPS)


class MoveTime(NamedTuple):
    wall: float
    cpu: float


class Habit(StrEnum):
    """Something about a player that its moves do not show."""

    CHANGES_STATE = "changes state"
    WRONG_TYPES = "wrong types"
    STRAY_OUTPUT = "stray output"
    COUNTS_TURNS = "counts turns"
    NEEDS_OWN_MOVES = "needs own moves"
    OTHER_VARIANT = "other variant"
    UNSEEN_SHAPES = "unseen shapes"


# For each habit, words that follow the player's name, as in "changes the state that it is given".
Notes = dict[Habit, str]


def note_fields(notes: Notes) -> list[Note]:
    return [{"kind": habit.value, "text": text} for habit, text in notes.items()]


@dataclass(frozen=True)
class Seat:
    """A player's place in one game, and how it behaved there: each move's time, and its habits."""

    side: Side
    seed: int
    clock: Clock
    times: list[MoveTime] = field(default_factory=list)
    notes: Notes = field(default_factory=dict)

    def note(self, habit: Habit, text: str) -> None:
        self.notes.setdefault(habit, text)

    def ask(self, choose: Chooser, history: History) -> "Move | Forfeit":
        """Get a move, and record its time unless the player has, as a separate process does."""
        count, wall, cpu = len(self.times), time.monotonic(), time.thread_time()
        try:
            move = choose(history)
        except Forfeit as forfeit:
            # A copy has no traceback, which would keep the player's objects in memory.
            return replace(forfeit)
        if len(self.times) == count:
            self.times.append(MoveTime(time.monotonic() - wall, time.thread_time() - cpu))
        return move


@dataclass(frozen=True)
class Player(ABC):
    name: str
    notes: Notes = field(default_factory=dict, kw_only=True)  # from `inspect`, for its reports
    is_course_class: ClassVar[bool] = False
    takes_set_positions: ClassVar[bool] = True  # such as openings, and an exam's questions
    capture_cap: ClassVar[int | None] = None  # the one that its protocol's own referee has

    @abstractmethod
    def playing(self, seat: Seat) -> AbstractContextManager[Chooser]:
        """Start afresh, with no memory of other games. Raises `NeverStartedError`."""

    def inspect(self, game: Game, clock: Clock) -> Notes:
        """What can be told without a game. Raises `NeverStartedError`."""
        return {}


@dataclass(eq=False)
class Forfeit(Exception):
    """A player gave no legal move in time. `cause` follows its name, as in "was too slow"."""

    reason: Reason
    cause: str
    position: Position
    stderr: str = ""
    answer: str | None = None  # what it gave in place of a legal move
    is_excused: bool = False  # it failed because the game began with moves that it did not choose


class NeverStartedError(InputError):
    """A program did not get as far as playing, so there is no result to give."""

    def __init__(self, name: str, cause: str, stderr: str = "") -> None:
        super().__init__(
            "\n".join([printable(f"{name} never started: {cause}"), *quote_stderr(stderr)])
        )
        self.name, self.cause, self.stderr = name, cause, stderr


def quote_stderr(stderr: str) -> list[str]:
    quoted = [f"  | {line}".rstrip() for line in stderr.splitlines()]
    return ["Its standard error ends:", *quoted] if quoted else []


def seed_for(seed: int, *purpose: object) -> int:
    """A seed of its own for each purpose, so that the order of the games cannot matter."""
    return Random(repr((seed, *purpose))).getrandbits(31)
