"""Builds tables in the background, one at a time, since each may need most of the memory."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

from bw.core.game import Game
from bw.tables.extent import WHOLE_GAME, Extent
from bw.tables.locations import Directory, ensure_table
from tablegen.errors import Error
from tablegen.progress import Progress

SECONDS_TO_STOP = 10  # a build stops at its next report
SECONDS_BETWEEN_TRIES = 0.5
QUEUED = Progress("waiting", 0, "for its turn")


class _Stopped(Exception):
    """Raised inside a build to end it. The build then removes any file that cannot be resumed."""


class _Locked(Exception):
    """Another process is building the table. We try again later, as a wait cannot be stopped."""


@dataclass
class Build:
    thread: threading.Thread
    extent: Extent = WHOLE_GAME
    progress: Progress = QUEUED
    failure: str | None = None
    started: float | None = None  # when it stopped waiting, by the monotonic clock
    stopping: threading.Event = field(default_factory=threading.Event)


class Builds:
    """Call it from one thread only."""

    def __init__(self, tables: Directory = None) -> None:
        self._tables = tables
        self._latest: dict[str, Build] = {}
        self._turn = threading.Lock()

    def latest(self, game: Game) -> Build | None:
        return self._latest.get(game.name)

    def start(self, game: Game, extent: Extent = WHOLE_GAME) -> None:
        """Does nothing if the game is being built already."""
        earlier = self.latest(game)
        if not (earlier and earlier.thread.is_alive()):
            thread = threading.Thread(target=lambda: self._run(game, build), daemon=True)
            build = Build(thread, extent)
            self._latest[game.name] = build
            build.thread.start()

    def stop(self, game: Game) -> None:
        """It can be started again at once: the new build waits until this one has unwound."""
        if build := self._latest.pop(game.name, None):
            build.stopping.set()

    def stop_all(self) -> None:
        """Returns once the build whose turn it is has cleared up."""
        for build in self._latest.values():
            build.stopping.set()
        if self._turn.acquire(timeout=SECONDS_TO_STOP):
            self._turn.release()

    def _run(self, game: Game, build: Build) -> None:
        def report(progress: Progress) -> None:
            build.progress = progress
            is_waiting = progress.stage == QUEUED.stage
            build.started = None if is_waiting else build.started or time.monotonic()
            if build.stopping.is_set():
                raise _Stopped
            if is_waiting:
                raise _Locked

        try:
            with self._turn, suppress(_Stopped):
                report(Progress("starting", 0))
                while not build.stopping.is_set():
                    with suppress(_Locked):
                        ensure_table(game, self._tables, build.extent, report=report)
                        return
                    build.stopping.wait(SECONDS_BETWEEN_TRIES)
        except Error as error:
            build.failure = str(error)
        except Exception as error:
            build.failure = f"the build failed unexpectedly: {error!r}"
            raise
