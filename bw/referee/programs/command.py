"""A program that speaks a line protocol, and the likely cause when it does not."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bw.core.position import Move, Position, Reason
from bw.engine.history import History
from bw.referee.player import Chooser, Forfeit, Habit, MoveTime, NeverStartedError, Player, Seat
from bw.referee.programs.process import GRACE_SECONDS, Process, Reply
from bw.referee.programs.venue import Venue
from bw.text.quoting import quoted
from bw.text.reading import MAX_LINE
from tablegen.errors import IllegalMoveError

_MOVE_LIKE = re.compile(
    r"[-0-9\s,<>]+[NESW]*|[a-z][0-9]+([-x\s,>]*[a-z][0-9]+){0,2}", re.IGNORECASE
)
_LAUNCH_HINTS = {
    errno.ENOEXEC: "it is not a program for this machine; a script must begin with a #! line",
    errno.ENOENT: "the interpreter that it names, as on a #! line, does not exist",
}


@dataclass(frozen=True)
class CommandPlayer(Player):
    command: tuple[str, ...]
    venue: Venue
    hint: str | None = None  # if it fails as a program, what else it may have been meant as

    @contextmanager
    def playing(self, seat: Seat) -> Iterator[Chooser]:
        with Process(self.command, self.venue, seat.clock, seat.seed) as process:
            conversation = self.conversation(process, seat)
            yield conversation.choose
            if conversation.farewell:
                process.tell(conversation.farewell)

    def conversation(self, process: Process, seat: Seat) -> "Conversation":
        return Conversation(self, process, seat)


class Conversation:
    """In our own protocol. The others change what is sent, and how a move is read."""

    due, last_sent = "a position", "the position"  # what the program has to read
    farewell = ""

    def __init__(self, player: CommandPlayer, process: Process, seat: Seat) -> None:
        self._player = player
        self._process = process
        self._seat = seat
        self._seconds = seat.clock.move

    def choose(self, history: History) -> Move:
        position = history.position
        process, seconds, request = self._process, self._seconds, self._request(history)
        if not self._seat.times:  # it has yet to move, and the protocol has no way to say "ready"
            seconds += max(process.startup_deadline - time.monotonic(), 0)
        spoke_first = process.has_written_a_line()
        line, taken = self._ask(request, seconds, position)
        was_asked = not spoke_first and process.unread_input() <= len(request)
        try:
            move = self._read_move(position, line, was_asked)
        except IllegalMoveError as error:
            answer, stderr = line.decode(errors="replace").strip()[:80], process.stderr_tail()
            raise Forfeit(Reason.ILLEGAL_MOVE, str(error), position, stderr, answer) from None
        self._seat.times.append(taken)
        return move

    def _ask(
        self,
        request: str,
        seconds: float,
        position: Position,
        is_answer: Callable[[bytes], object] = bool,
    ) -> tuple[bytes, MoveTime]:
        """Raises `Forfeit` if no answer comes in time."""
        process = self._process
        reply = process.ask(request, seconds, is_answer)
        if reply.was_held_up:
            cause = f"gave no move in {self._seconds:g} s because {reply.blame_the_machine()}"
            raise Forfeit(Reason.TIME, cause, position, process.stderr_tail())
        if reply.line is not None:
            return reply.line, reply.time
        if process.has_ended:
            raise Forfeit(Reason.CRASH, self._explain_ending(), position, process.stderr_tail())
        # Before the diagnosis, whose closing of the input can cause errors of its own.
        stderr = process.stderr_tail()
        raise Forfeit(Reason.TIME, self._explain_silence(reply), position, stderr)

    def _request(self, history: History) -> str:
        return str(history.position)

    def _is_chatter(self, position: Position, text: str) -> bool:
        # A person may type a bare square, but from a program that is as likely a printed score.
        is_number = position.game.style == "numbers" and text.isdigit()
        return is_number or not _MOVE_LIKE.fullmatch(text)

    def _example(self, position: Position) -> str:
        return str(position.legal_moves()[0])

    def _parse(self, position: Position, text: str) -> Move:
        return position.parse_move(text)

    def _read_move(self, position: Position, line: bytes, was_asked: bool) -> Move:
        if len(line) > MAX_LINE:
            raise IllegalMoveError(f"flooded standard output with a line of over {MAX_LINE} bytes")
        try:
            text = line.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise IllegalMoveError(f"wrote bytes that are not UTF-8: {line[:20]!r}") from None
        is_chatter = self._is_chatter(position, text)
        if is_chatter or not was_asked:
            self._seat.note(Habit.STRAY_OUTPUT, f"writes more than its moves: {quoted(text)}")
        if is_chatter:
            hint = self._player.hint or "debug prints and prompts belong on standard error"
            due = f"a move such as '{self._example(position)}'"
            raise IllegalMoveError(f"wrote {quoted(text)} in place of {due}; {hint}")
        if not was_asked:
            raise IllegalMoveError(
                f"wrote {quoted(text)}, which was not asked for: "
                f"it must read {self.due}, then write one line"
            )
        try:
            return self._parse(position, text)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"wrote {quoted(text)}: {error}") from None

    def _explain_ending(self) -> str:
        process, name = self._process, self._player.name
        if number := process.launch_errno:
            raise NeverStartedError(name, _LAUNCH_HINTS.get(number, os.strerror(number)))
        ending = process.describe_ending()
        if not self._seat.times and process.unread_input():
            cause = f"it {ending} without reading {self.due}"
            if hint := self._player.hint:
                cause += f"; {hint}"
            raise NeverStartedError(name, cause, process.stderr_tail())
        if process.broken_limit:
            return ending
        if process.unfinished_line:
            return f"{ending} after it {self._lacks_newline()}"
        if process.status == 0:
            return f"{ending} in mid-game; it must answer every line until its input ends"
        return ending

    def _explain_silence(self, reply: Reply) -> str:
        process, late = self._process, f"gave no move in {self._seconds:g} s"
        if process.unfinished_line:
            return f"{late}: it {self._lacks_newline()}"
        if process.unread_input():
            return f"{late}: it did not read {self.last_sent}, so it is stuck or slow to start"
        watch = process.stopwatch()
        if process.read_line(time.monotonic() + GRACE_SECONDS) is not None:
            return f"{late}: its answer came just too late"
        # One that is still thinking may answer next, whether or not its input is closed.
        is_idle = not watch.is_at_work()
        process.close_input()
        has_answered = (
            process.read_line(time.monotonic() + GRACE_SECONDS) or process.unfinished_line
        )
        if is_idle and has_answered:
            return f"{late}: it answered once its input was closed, so it probably does not flush"
        return (
            f"{late}: it is too slow, is stuck, or does not flush its output "
            f"(it used {reply.time.cpu:.2f} s of CPU time)"
        )

    def _lacks_newline(self) -> str:
        written = self._process.unfinished_line.decode(errors="replace")
        return f"wrote {quoted(written)} with no newline"
