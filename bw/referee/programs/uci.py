"""An engine that speaks Sanmill's dialect of UCI. Between answers it may write anything."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from bw.core.game import Game
from bw.core.position import Move, Reason
from bw.engine.history import History
from bw.protocols.uci_settings import LONGEST_MILLISECONDS, spelt
from bw.protocols.uci_words import Turn, position_command, rule_options
from bw.referee.player import Forfeit, MoveTime, NeverStartedError, Seat
from bw.referee.programs.command import CommandPlayer, Conversation
from bw.referee.programs.process import Process, Reply
from bw.text.quoting import one_line, quoted
from tablegen.errors import IllegalMoveError

# Sanmill puts it at the end of a line of `info`.
_BEST_MOVE = re.compile(rb"\s*(?:info (?!string)(?:.* )?)?bestmove(?:\s+(\S+)|\s*$)")
_GAME_OVER = ("draw", "none", "0000")
_REMARK, LONGEST_REMARK = b"info string ", 300
_OPTION = re.compile(r"option name (.+?) type (?:.* min (\d+) max (\d+))?")
# A move and its removal are two searches, and an engine can run over the time that it is given.
THINKING_SHARE = 1 / 3


@dataclass(frozen=True)
class UciPlayer(CommandPlayer):
    options: tuple[tuple[str, str], ...] = ()  # the user's, by name and value

    def conversation(self, process: Process, seat: Seat) -> Conversation:
        return _UciConversation(self, process, seat)


class _UciConversation(Conversation):
    due = "its commands"
    farewell = "quit"
    _player: UciPlayer
    _is_ready = False
    _remark = ""  # its latest `info string`, which may say why it has no move

    def choose(self, history: History) -> Move:
        position = history.position
        if not self._is_ready:
            self._greet(history)
            self._is_ready = True
        step: Turn | Move = Turn(position).endings().get(()) or Turn(position)
        wall = cpu = 0.0
        positions, go = history.positions, f"go movetime {_milliseconds(self._seconds)}"
        while isinstance(step, Turn):
            request = f"{position_command(positions, step.begun)}\n{go}"
            self._remark = ""
            # A removal has what the move has left of the time.
            left = self._seconds - (cpu if self._seat.clock.on_cpu else wall)
            line, taken = self._ask(request, max(left, 0.001), position, self._is_answer)
            wall, cpu = wall + taken.wall, cpu + taken.cpu
            found = _BEST_MOVE.match(line)
            action = ((found and found[1]) or b"").decode(errors="replace")
            if action in _GAME_OVER and len(positions) > 1:
                # By its own rules the game is drawn. By ours it goes on, so it is told no past.
                positions = [position]
                continue
            try:
                step = step.after(action)
            except IllegalMoveError as error:
                fault = "that is no move, but the game goes on" if action in _GAME_OVER else error
                cause, stderr = f"answered {quoted(action)}: {fault}", self._process.stderr_tail()
                cause += f"; it said: {self._remark}" * bool(self._remark)
                raise Forfeit(Reason.ILLEGAL_MOVE, cause, position, stderr, action[:80]) from None
        self._seat.times.append(MoveTime(wall, cpu))
        return step

    def _is_answer(self, line: bytes) -> bool:
        if line.startswith(_REMARK):
            remark = line.removeprefix(_REMARK)[:LONGEST_REMARK]
            self._remark = one_line(remark.decode(errors="replace"))
        return bool(_BEST_MOVE.match(line))

    def _explain_silence(self, reply: Reply) -> str:
        used = f"it used {reply.time.cpu:.2f} s of CPU time"
        return f"gave no bestmove in {self._seconds:g} s ({used})"

    def _greet(self, history: History) -> None:
        """Has it set the game's rules, and then the user's own options."""
        offered: dict[str, range | None] = {}

        def ends_options(line: bytes) -> bool:
            if (option := _OPTION.match(line.decode(errors="replace"))) and len(offered) < 1000:
                name, least, most = option.groups()
                offered[name.lower()] = range(int(least[:18]), int(most[:18]) + 1) if most else None
            return line.strip() == b"uciok"

        self._await("uci", "uciok", ends_options)
        for name, _ in self._player.options:
            if name.lower() not in offered:
                raise NeverStartedError(self._player.name, f"it has no option {quoted(name)}")
        settings = _settings(history.position.game, history.capture_cap, self._seconds, offered)
        commands = [
            f"setoption name {name} value {value}"
            for name, value in (*settings, *self._player.options)
        ]
        request = "\n".join([*commands, "ucinewgame", "isready"])
        self._await(request, "readyok", lambda line: line.strip() == b"readyok")

    def _await(self, request: str, word: str, is_answer: Callable[[bytes], bool]) -> None:
        process = self._process
        seconds = self._seconds + max(process.startup_deadline - time.monotonic(), 0)
        if process.ask(request, seconds, is_answer).line is None:
            ending = self._explain_ending() if process.has_ended else "gave no answer in time"
            cause = f"it {ending}, where {word} was due"
            raise NeverStartedError(self._player.name, cause, process.stderr_tail())


def _milliseconds(seconds: float) -> int:
    """For one search, out of the `seconds` that a move may take."""
    return max(round(min(1000 * seconds * THINKING_SHARE, LONGEST_MILLISECONDS)), 1)


def _settings(
    game: Game, capture_cap: int | None, seconds: float, offered: dict[str, range | None]
) -> list[tuple[str, str]]:
    """Those of Sanmill's options that the engine has."""
    settings = dict(rule_options(game))
    # Sanmill's C++ engine ignores `movetime`, and goes by whole seconds.
    nearest = {"MoveTime": max(_milliseconds(seconds) // 1000, 1)}
    nearest |= dict.fromkeys(("NMoveRule", "EndgameNMoveRule"), capture_cap or 10**18)
    for name, wanted in nearest.items():
        if allowed := offered.get(name.lower()):
            settings[name] = max(allowed[0], min(wanted, allowed[-1]))
    return [(name, spelt(value)) for name, value in settings.items() if name.lower() in offered]
