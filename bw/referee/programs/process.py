"""Talks to a program that may do anything: every wait has a deadline, and every buffer a limit."""

import errno
import fcntl
import os
import selectors
import signal
import socket
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import NamedTuple

from bw.referee.player import Clock, MoveTime
from bw.referee.programs.family import Family
from bw.referee.programs.stopwatch import Stopwatch
from bw.referee.programs.venue import Launch, Venue
from bw.text.reading import MAX_LINE
from tablegen.errors import Error

GRACE_SECONDS = 0.25
POLL_SECONDS = 0.1
READ_SIZE = 1 << 16
STDERR_KEPT = 1 << 16  # bytes
STDERR_CHARACTERS = 2000  # of those, in a report
STDERR_LINES = 10
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class ConfinementError(Error):
    """A keeper could not shut its program in, and so did not run it."""


class Reply(NamedTuple):
    """`line` is None if the program ended, or used up its time."""

    line: bytes | None
    time: MoveTime
    was_held_up: bool  # the line is late or never came, only because the machine was busy

    def blame_the_machine(self) -> str:
        if self.line is None:
            return (
                f"the machine was busy, or the program is stuck: the referee gave up after "
                f"{self.time.wall:.0f} s, in which it had only {self.time.cpu:.2f} s of CPU time"
            )
        return (
            f"the machine was busy: it answered after {self.time.wall:.2f} s, having had only "
            f"{self.time.cpu:.2f} s of CPU time; --clock cpu would not count the wait"
        )


class Process(AbstractContextManager["Process"]):
    """Use it in a `with` block: leaving the block ends the program and its descendants."""

    def __init__(self, command: Sequence[str], venue: Venue, clock: Clock, seed: int = 0) -> None:
        self.unfinished_line = b""
        self.launch_errno: int | None = None
        self.status: int | None = None  # negative for a signal
        self.broken_limit = ""  # words that follow its name, if it was stopped for one
        self.has_ended = False
        self._stderr = b""
        self._clock = clock
        self._family = Family()
        try:
            self._start(command, venue, seed)
        except OSError as error:
            raise _shortage(error.strerror) from None
        self.startup_deadline = time.monotonic() + clock.startup

    def _start(self, command: Sequence[str], venue: Venue, seed: int) -> None:
        seeds = dict.fromkeys(("BW_SEED", "PYTHONHASHSEED"), str(seed))
        with ExitStack() as stack:
            launch = self._launch = stack.enter_context(venue.launching(command, seeds))
            # We keep the reading end too, to see whether the program takes what we send.
            reader, writer = os.pipe()
            self._unread = stack.enter_context(os.fdopen(reader, "rb", 0))
            self._input = stack.enter_context(os.fdopen(writer, "wb", 0))
            os.set_blocking(writer, False)
            self._lifeline, keepers_end = map(stack.enter_context, socket.socketpair())
            self._keeper = stack.enter_context(_start_keeper(launch, reader, keepers_end))
            # The keeper ends when this closes, so close it before the stack waits for the keeper.
            stack.callback(self._lifeline.close)
            keepers_end.close()

            self._selector = stack.enter_context(selectors.DefaultSelector())
            for source, receive in (
                (self._keeper.stdout, self._receive_output),
                (self._keeper.stderr, self._receive_stderr),
                (self._lifeline, self._receive_news),
            ):
                assert source is not None
                self._selector.register(source, selectors.EVENT_READ, receive)
            self._resources = stack.pop_all()

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._resources:
            if failure is None:  # let it finish any files of its own
                self.close_input()
                deadline = time.monotonic() + GRACE_SECONDS
                while time.monotonic() < deadline and self.read_line(deadline) is not None:
                    pass

    def tell(self, request: str) -> None:
        # It is lost if the pipe is full, but then the program is not reading anyway.
        if not self._input.closed:
            self._input.write(f"{request}\n".encode())

    def ask(
        self, request: str | None, seconds: float, is_answer: Callable[[bytes], object] = bool
    ) -> Reply:
        """Send the request, if any, and wait for a line that `is_answer`.

        Time lost to a busy machine is made up.
        """
        watch, is_late = self.stopwatch(), False
        deadline, interval = time.monotonic() + seconds, min(max(seconds / 20, 0.02), POLL_SECONDS)
        if request is not None:
            self.tell(request)
        while True:
            until = time.monotonic() + interval
            line = self.read_line(until if is_late else min(until, deadline))
            if self.has_ended if line is None else is_answer(line):
                is_held_up = is_late and line is not None and not self._clock.on_cpu
                return Reply(line, watch.read(), is_held_up)
            watch.sample()
            is_late = time.monotonic() >= deadline
            if is_late and watch.has_used(seconds, self._clock.on_cpu):
                return Reply(None, watch.read(), watch.is_starved(seconds, self._clock.on_cpu))

    def stopwatch(self) -> Stopwatch:
        return Stopwatch(self._family)

    def close_input(self) -> None:
        self._input.close()

    def unread_input(self) -> int:
        """How many of the bytes that we sent it has not taken."""
        return int.from_bytes(fcntl.ioctl(self._unread, termios.FIONREAD, bytes(4)), sys.byteorder)

    def has_written_a_line(self) -> bool:
        if b"\n" not in self.unfinished_line:
            self._receive(0)
        return b"\n" in self.unfinished_line

    def read_line(self, deadline: float) -> bytes | None:
        """The next line that is not blank, or None if the time is up or the program has ended.

        A line that grows longer than `MAX_LINE` is returned without waiting for its end.
        """
        may_come = True
        while True:
            line, newline, rest = self.unfinished_line.partition(b"\n")
            if newline or len(line) > MAX_LINE:
                self.unfinished_line = rest.lstrip()
                return line
            if not may_come:
                return None
            self._clock.check()
            left = deadline - time.monotonic()
            busy = self._receive(0 if self.has_ended else min(left, POLL_SECONDS))
            may_come = left > 0 and (busy or not self.has_ended)

    def forget_stderr(self) -> None:
        self._stderr = b""

    def stderr_lines(self, last: int = STDERR_KEPT) -> list[str]:
        """No more than the `last` few, made safe to print whatever the bytes were."""
        text = self._launch.tidy(self._stderr.decode(errors="replace"))
        lines = text.expandtabs().strip().splitlines()
        return [
            "".join(each if each.isprintable() else "?" for each in line) for line in lines[-last:]
        ]

    def stderr_tail(self) -> str:
        return "\n".join(self.stderr_lines(STDERR_LINES))[-STDERR_CHARACTERS:]

    def describe_ending(self) -> str:
        if self.broken_limit:
            return self.broken_limit
        if self.status is None:
            return "was killed"
        if self.status < 0:
            return f"was killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"

    def _receive(self, timeout: float) -> bool:
        ready = self._selector.select(timeout)
        for key, _ in ready:
            data = b""
            with suppress(ConnectionError):
                data = os.read(key.fd, READ_SIZE)
            key.data(data)
            if not data:
                self._selector.unregister(key.fileobj)
        return bool(ready)

    def _receive_output(self, data: bytes) -> None:
        self.unfinished_line = (self.unfinished_line + data).lstrip()

    def _receive_stderr(self, data: bytes) -> None:
        self._stderr = (self._stderr + data)[-STDERR_KEPT:]

    def _receive_news(self, data: bytes) -> None:
        for line in data.splitlines() or [b""]:
            match line.split():
                case [b"pid", pid]:
                    self._family.found(int(pid))
                    continue
                case [b"stopped", *words]:
                    self.broken_limit = b" ".join(words).decode()
                    continue
                case [b"starved"]:
                    self._launch.if_starved()
                    continue
                case [b"unconfined", *words]:
                    raise ConfinementError(b" ".join(words).decode())
                case [b"exit", status]:
                    self.status = int(status)
                case [b"error", number] if int(number) in _SHORTAGES:
                    raise _shortage(os.strerror(int(number)))
                case [b"error", number]:
                    self.launch_errno = int(number)
            self.has_ended = True


def _shortage(cause: str | None) -> Error:
    """The machine's fault, for which no player must lose."""
    return Error(f"this machine cannot start another program: {cause}; try a lower --concurrency")


def _start_keeper(launch: Launch, stdin: int, lifeline: socket.socket) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*launch.keeper, str(lifeline.fileno()), *launch.command],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=launch.directory,
        env=launch.environment,
        pass_fds=[lifeline.fileno(), *launch.descriptors],
        start_new_session=True,  # out of reach of Ctrl-C, so that it lives to clear up
    )
