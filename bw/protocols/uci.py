"""The computer as an engine that speaks Sanmill's dialect of UCI.

It searches in a thread of its own, so that it can hear `stop` and `isready` meanwhile.
"""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import takewhile
from threading import Event, Lock

from bw.core.game import Game, Side
from bw.core.position import Move, Position, Reason
from bw.engine.agent import Agent, Choice
from bw.engine.analysis import Analysis
from bw.engine.history import History
from bw.engine.search import Limit
from bw.protocols.uci_settings import Settings
from bw.protocols.uci_words import Turn, spellings, turn_in
from bw.text.quoting import one_line, quoted
from bw.text.reading import blaming
from tablegen.errors import Error, InputError
from tablegen.values import Outcome, Value

# Sanmill counts a man as 5, and its clients take any score above 48 for a forced win.
POINTS_PER_UNIT, MOST_UNITS = 20, 48
SECONDS_BETWEEN_STOPS = 0.005


class UciEngine:
    def __init__(
        self,
        game: Game,
        new_agent: Callable[[], Agent],
        settings: Settings,
        write: Callable[[str], None],
    ) -> None:
        self._game, self._new_agent, self._settings = game, new_agent, settings
        self._write, self._writing = write, Lock()
        self._agent = new_agent()
        self._positions: list[Position] = []  # it is empty after a `position` that was refused
        self._turn = Turn(Position.start(game))
        self._set_up(["startpos"])
        # The last move that was chosen, whose removal the next `go` is likely to ask for.
        self._plan: tuple[list[Position], Choice] | None = None
        self._thinker = ThreadPoolExecutor(1)
        self._search: Future[None] | None = None
        self._may_answer = Event()  # under `go infinite`, not until `stop`
        self._may_answer.set()

    def serve(self, lines: Iterable[str]) -> None:
        """Until `quit` or the last line. A search with a limit is finished even after that line."""
        try:
            for command, *words in filter(None, map(str.split, lines)):
                if command == "quit":
                    return
                try:
                    self._obey(command, words)
                except InputError as error:
                    self._complain(error)
            self._finish()
        finally:
            self._stop()

    def _obey(self, command: str, words: list[str]) -> None:
        if command == "isready":
            self._say("readyok")
        elif command == "stop":
            self._stop()
        elif command == "uci":
            options = self._settings.option_lines()
            self._say(f"id name bw {one_line(self._game.name)}", *options, "uciok")
        elif command == "ucinewgame":
            self._finish()
            self._agent, self._plan = self._new_agent(), None
            self._set_up(["startpos"])
        elif command == "setoption":
            self._finish()
            name, _, value = " ".join(words).removeprefix("name ").partition(" value ")
            self._settings.set(name, value)
        elif command == "position":
            self._finish()
            self._set_up(words)
        elif command == "go":
            self._finish()
            self._go(words)
        else:
            raise InputError(f"unknown command {quoted(command)}")

    def _set_up(self, words: list[str]) -> None:
        self._positions = []
        start = list(takewhile("moves".__ne__, words))
        if start == ["startpos"]:
            turn = Turn(Position.start(self._game))
        elif start[:1] == ["fen"]:
            turn = turn_in(self._game, " ".join(start[1:]))
        else:
            raise InputError("position takes startpos or fen, and then perhaps moves")
        positions = [turn.position]
        for number, action in enumerate(words[len(start) + 1 :], 1):
            with blaming(f"action {number}, {quoted(action)}"):
                turn = _advanced(_after_passes(turn, positions).after(action), positions)
        self._turn, self._positions = _after_passes(turn, positions), positions

    def _go(self, words: list[str]) -> None:
        try:
            self._settings.require_our_rules()
            if not self._positions:
                raise InputError("the last position was refused")
            limit = self._settings.limit(words, self._turn.position.chooser)
        except InputError as error:
            self._complain(error)
            self._say("bestmove none")  # or the client would wait for ever
            return
        history = self._history()
        if result := history.result():
            is_claim = result.reason in (Reason.REPETITION, Reason.CAPTURE_CAP)
            self._say(f"bestmove {'draw' if is_claim else 'none'}")
            return
        if "infinite" in words:
            self._may_answer.clear()
        self._search = self._thinker.submit(self._think, history, limit)

    def _history(self) -> History:
        """From the last drop, at which Sanmill's count of plies starts again."""
        hands = self._positions[-1].hands
        recent = [each for each in self._positions if each.hands == hands]
        history = History(recent, capture_cap=self._settings.capture_cap)
        result = history.result()
        if result and result.reason is Reason.REPETITION and not self._settings.has_repetition_rule:
            return history.with_positions(recent[-1:])
        return history

    def _think(self, history: History, limit: Limit) -> None:
        turn, started = self._turn, time.monotonic()
        endings = turn.endings()
        due = {move: actions for actions, move in endings.items()}

        def tell(depth: int, nodes: int, score: str, line: Iterable[str]) -> None:
            effort = f"nodes {nodes} time {int(1000 * (time.monotonic() - started))}"
            self._say(f"info depth {depth} score {score} {effort} pv {' '.join(line)}")

        def on_depth(analysis: Analysis) -> None:
            best, later = analysis.best, analysis.play_after(analysis.best.move)
            line = [*due[best.move], *(each for step in later for each in spellings(*step)[0])]
            score = _score(turn.position, best.value, best.score or 0)
            tell(analysis.depth, analysis.nodes, score, line)

        try:
            positions, choice = self._plan or ([], None)
            is_planned = turn.begun and positions == history.positions and self._may_answer.is_set()
            if not (choice and is_planned and choice.move in due):
                among = list(due) if turn.begun else None
                choice = self._agent.choose(history, limit, among, on_depth)
                self._plan = history.positions, choice
            score = _score(turn.position, choice.value, choice.score)
            tell(choice.depth, choice.nodes, score, due[choice.move])
            answer = due[choice.move][0]
        except Error as error:  # the table is damaged
            self._complain(error)
            answer = "none"
        self._may_answer.wait()
        self._say(f"bestmove {answer}")

    def _finish(self) -> None:
        """Waits for the answer to the last `go`."""
        if self._search and self._may_answer.is_set():
            wait([self._search])
        self._stop()

    def _stop(self) -> None:
        self._may_answer.set()
        search, self._search = self._search, None
        # A search that is just beginning misses a stop, so they are repeated until it has ended.
        while search and not search.done():
            self._agent.stop()
            wait([search], SECONDS_BETWEEN_STOPS)
        if search:
            search.result()

    def _complain(self, error: Error) -> None:
        self._say(f"info string error: {one_line(str(error))}")

    def _say(self, *lines: str) -> None:
        with self._writing:
            self._write("\n".join(lines))


def _advanced(step: Turn | Move, positions: list[Position]) -> Turn:
    """If the step is a whole move, its position joins the `positions`."""
    if isinstance(step, Turn):
        return step
    positions.append(positions[-1].play(step))
    return Turn(positions[-1])


def _after_passes(turn: Turn, positions: list[Position]) -> Turn:
    """A side that must pass does so unasked. The other side then has a move."""
    forced = turn.endings().get(()) if turn.position.game.rules.blocked == "passes" else None
    return _advanced(forced, positions) if forced else turn


def _score(position: Position, value: Value | None, points: int) -> str:
    """For the first player, whoever is to move. A mate is counted in the winner's moves."""
    sign = 1 if position.chooser is Side.FIRST else -1
    if value and value.outcome is not Outcome.DRAW:
        return f"mate {sign * value.outcome.sign * (((value.plies or 0) + 1) // 2)}"
    return f"cp {sign * max(-MOST_UNITS, min(round(points / POINTS_PER_UNIT), MOST_UNITS))}"
