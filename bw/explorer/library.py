"""The games that a request may name, and their open tables."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bw.core.game import Game
from bw.core.games import game_names, games_by_family, load_game, load_named_game
from bw.explorer.messages import NotFoundError
from bw.tables.locations import Directory, table_path
from bw.tables.tablebase import Tablebase, open_tablebase
from bw.text.quoting import quoted
from tablegen.errors import InputError, MissingTableError, RulesError
from tablegen.storage.names import lock_path, unfinished_path

FileIdentity = tuple[int, int, int]
OWN_FAMILY = "Your games"
USUAL_GAME = "black-white"
SECONDS_BETWEEN_OPENINGS = 30


class _Open(NamedTuple):
    tablebase: Tablebase
    finished: FileIdentity | None
    unfinished: FileIdentity | None
    opened: float  # by the monotonic clock


class Library:
    """Lists the `given` games, then the named ones. It can be shared between threads."""

    def __init__(self, given: Sequence[Game] = (), tables: Directory = None) -> None:
        self.tables = tables
        self._given = given
        self.games: dict[str, Game] = {}
        for game in (*given, *map(load_game, game_names())):
            if self.games.setdefault(game.name, game).table_name != game.table_name:
                raise InputError(f"two games are called {game.name!r}: rename the rules file")
        self._open: dict[str, _Open] = {}

    def game(self, name: str) -> Game:
        """The name may be in any case."""
        alike = (game for game in self.games.values() if game.name.lower() == name.lower())
        with suppress(RulesError):  # a board with no centre has no `-no-centre-opening`
            if game := self.games.get(name) or next(alike, None) or load_named_game(name.lower()):
                return game
        raise NotFoundError(f"unknown game {quoted(name)}")

    def families(self, current: Game) -> dict[str, list[Game]]:
        """For the picker. Rules files come first, as a family of their own."""
        named = game_names()
        own = [game for game in self.games.values() if game.name not in named]
        families = {OWN_FAMILY: own} if own else {}
        unlisted = [] if current.name in self.games else [current]
        for game in (*games_by_family(), *unlisted):
            families.setdefault(game.family, []).append(game)
        return families

    def opening_game(self, last_used: str) -> Game:
        """For an address that names none. The last one used may be a rules file no longer given."""
        if self._given:
            return self._given[0]
        with suppress(NotFoundError):
            return self.game(last_used)
        return self.game(USUAL_GAME)

    def tablebase(self, name: str) -> Tablebase:
        """Kept open until its file is replaced or removed, or an unfinished one has grown."""
        game = self.game(name)
        path, now = table_path(game, self.tables), time.monotonic()
        finished, unfinished = _identify(path), _identify(unfinished_path(path))
        if (known := self._open.get(game.name)) and known.finished == finished:
            # A build adds to its file every second or so, and opening a large table takes a while.
            is_recent = now - known.opened < SECONDS_BETWEEN_OPENINGS and lock_path(path).exists()
            if known.unfinished == unfinished or is_recent:
                return known.tablebase
        tablebase = open_tablebase(game, self.tables)
        self._open[game.name] = _Open(tablebase, finished, unfinished, now)
        return tablebase

    def tablebase_if_built(self, name: str) -> Tablebase | None:
        with suppress(MissingTableError):
            return self.tablebase(name)
        return None


def _identify(path: Path) -> FileIdentity | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
