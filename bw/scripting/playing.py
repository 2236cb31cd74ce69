"""A game with its history, and the computer player."""

from math import inf
from numbers import Real

from bw.core.game import Game
from bw.core.games import GameLike
from bw.core.position import Move, Position, Result
from bw.engine.agent import TIME_LIMIT, Agent
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.engine.levels import level_named
from bw.records.pgn_writing import format_pgn
from bw.records.record import PLY_CAP, GameRecord
from bw.records.record_file import format_record
from bw.records.review import Review
from bw.tables.tablebase import Tablebase
from tablegen.errors import IllegalMoveError, InputError, whole_number

MoveLike = Move | str | int  # the number is an action's


def legal_move(position: Position, given: MoveLike) -> Move:
    """Raises `IllegalMoveError` with the cause."""
    if isinstance(given, str):
        return position.parse_move(given)
    move = given if isinstance(given, Move) else _numbered(position.game, given)
    position.play(move)
    return position.game.actions[position.game.action_of(move)]  # in this game's notation


def action_number(action: int) -> int:
    try:
        number = whole_number(action, "an action")
    except InputError:
        number = None
    if number is None or isinstance(action, bool):
        raise IllegalMoveError(f"expected a Move, its text or an action's number, not {action!r}")
    return number


def _numbered(game: Game, action: int) -> Move:
    if not 0 <= (number := action_number(action)) < len(game.actions):
        raise IllegalMoveError(f"the actions are 0 to {len(game.actions) - 1}, not {number}")
    return game.actions[number]


class Playthrough:
    """A game being played. It is drawn at a position's third occurrence, or at either cap.

    >>> game = Playthrough("tic-tac-toe")
    >>> for move in "a1 b1 a2 b2 a3".split():
    ...     _ = game.play(move)
    >>> game.result()
    Result(winner=<Side.FIRST: 0>, reason=<Reason.SHAPE: 'shape'>)
    """

    def __init__(
        self, start: GameLike | Position, *, ply_cap: int = PLY_CAP, capture_cap: int | None = None
    ) -> None:
        position = start if isinstance(start, Position) else Position.start(start)
        ply_cap = whole_number(ply_cap, "ply_cap", least=1)
        self._record = GameRecord(position, ply_cap=ply_cap, capture_cap=capture_cap)

    def __repr__(self) -> str:
        return f"<Playthrough of {self.position.game.name} at ply {len(self.moves)}>"

    def __str__(self) -> str:
        """Its record, as `bw review` reads it."""
        return format_record(self._record)

    def _repr_svg_(self) -> str:
        return self.position.svg()

    @property
    def position(self) -> Position:
        return self._record.position

    @property
    def positions(self) -> tuple[Position, ...]:
        """From the start to the present one."""
        return tuple(self._record.positions)

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._record.moves)

    def play(self, move: MoveLike) -> Position:
        """Make a move, and return the new position. Raises `IllegalMoveError` with the cause."""
        self._record.push(legal_move(self.position, move))
        return self.position

    def undo(self) -> Move:
        if not self._record.moves:
            raise IllegalMoveError("there is no move to take back")
        return self._record.pop()

    def result(self) -> Result | None:
        return self._record.result()

    def pgn(self, tablebase: Tablebase | None = None) -> str:
        """The game as PGN. Given its table, each move has its verdict as a comment."""
        return format_pgn(Review(tablebase, self._record))

    def history(self) -> History:
        """The game so far, as the `Engine` takes it. It is not public."""
        return self._record.history()


class Computer:
    """The player of `bw play`, for one thread at a time.

    Give it a `Tablebase`, or only a game. Where it has no table, the perfect level searches for
    as long as `seconds` allows, with so many `threads`, and can err.
    """

    def __init__(
        self,
        game: Tablebase | GameLike,
        level: str = "perfect",
        *,
        seconds: float = TIME_LIMIT,
        seed: int | None = None,
        threads: int = 1,
    ) -> None:
        if not (isinstance(seconds, float | Real) and 0 < float(seconds) < inf):
            raise InputError(f"seconds is a number above 0, not {seconds!r}")
        self._engine = Engine(game)
        self._seconds, self._threads = float(seconds), threads
        self.game = self._engine.game
        self.level = level_named(str(level)).name
        self._agent = self.new_agent(seed=None if seed is None else whole_number(seed, "seed"))

    def __repr__(self) -> str:
        return f"<Computer {self.level} at {self.game.name}>"

    def choose(self, position: Playthrough | Position | str) -> Move:
        """A move for the side that picks it. It heeds a `Playthrough`'s repetitions and caps."""
        return self._agent.choose(self._engine.history_of(position)).move

    __call__ = choose

    def new_agent(self, seed: int | None, seconds: float = TIME_LIMIT) -> Agent:
        """For the referee, which starts each game afresh. It is not public."""
        seconds, tablebase = min(seconds, self._seconds), self._engine.tablebase
        return Agent(
            self.game, tablebase, self.level, seconds=seconds, seed=seed, threads=self._threads
        )
