"""Turns what a user wrote for PLAYER into a player, and refuses one that could never start."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bw.core.game import Game
from bw.engine.agent import Agent
from bw.engine.levels import ALL_LEVELS
from bw.engine.opponents import random_move, semi_random_move
from bw.engine.search import ALGORITHMS, EVALUATIONS, MAX_DEPTH, SELECTIVE, SearchOptions
from bw.protocols import cs4341
from bw.referee.builtin import AgentPlayer, FunctionPlayer
from bw.referee.course.player import CoursePlayer, suits_course_class
from bw.referee.course.source import class_hint, is_course_source, python_source
from bw.referee.player import NeverStartedError, Player
from bw.referee.programs.command import CommandPlayer
from bw.referee.programs.cs4341 import Cs4341Player
from bw.referee.programs.uci import UciPlayer
from bw.referee.programs.venue import OWN_RIGHTS, Venue
from bw.tables.tablebase import Tablebase
from bw.text.quoting import printable, quoted
from tablegen.errors import InputError

_RANDOM_PLAYERS = {"random": random_move, "semi-random": semi_random_move}
_LEVELS = {level.name: level for level in ALL_LEVELS}
BUILT_IN = (*_RANDOM_PLAYERS, *_LEVELS, "search")

_PROTOCOL = re.compile(r"(?is)\s*((?:uci|cs4341)(?:,[^:]*)?):\s*(.*)")
_SWITCH = {"on": True, "off": False}
# Each option's field of SearchOptions, and its values.
_SEARCH_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "depth": ("depth", {str(depth): depth for depth in range(1, MAX_DEPTH + 1)}),
    "eval": ("evaluation", {name: name for name in EVALUATIONS}),
    "algorithm": ("algorithm", {name: name for name in ALGORITHMS}),
    "cycles": ("cycles", _SWITCH),
    "transpositions": ("transpositions", _SWITCH),
}


def find_player(text: str, game: Game, open_table: Callable[[], Tablebase]) -> Player:
    """A built-in player, else a file, else a command line. Only `perfect` calls `open_table`."""
    name = text.strip().lower()
    if name in _RANDOM_PLAYERS:
        return FunctionPlayer(name, _RANDOM_PLAYERS[name])
    if name in _LEVELS:
        tablebase = open_table() if _LEVELS[name].uses_table else None
        return AgentPlayer(name, partial(Agent, game, tablebase, name))
    if name.partition(":")[0] == "search":
        options = _search_options(name.partition(":")[2])
        return AgentPlayer(name, partial(Agent, game, search=options))
    return _program(text, game)


def split_protocol(text: str) -> tuple[str, str]:
    """`uci,MoveTime=1:./engine` is `uci,MoveTime=1` and `./engine`. The first may be empty."""
    found = _PROTOCOL.fullmatch(text)
    return (found[1], found[2]) if found else ("", text)


def _search_options(text: str) -> SearchOptions:
    fields = {}
    for option in filter(None, text.replace(" ", "").split(",")):
        key, _, value = option.partition("=")
        if key not in _SEARCH_OPTIONS:
            raise InputError(
                f"search has no option {quoted(key)}; it has {', '.join(_SEARCH_OPTIONS)}, "
                "as in search:depth=4,eval=simple"
            )
        field, values = _SEARCH_OPTIONS[key]
        if value not in values:
            allowed = f"1 to {MAX_DEPTH}" if key == "depth" else " or ".join(values)
            raise InputError(f"search option {key} is {allowed}, not {quoted(value)}")
        fields[field] = values[value]
    return SearchOptions(**fields) if fields else SELECTIVE


def _program(given: str, game: Game) -> Player:
    protocol, text = split_protocol(given)
    try:
        words = [text] if _file_named(text) else shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(text)}: {error}") from None
    if not words:
        raise InputError("a player cannot be empty")
    name = name_to_show(given)
    program, *arguments = words
    path = _file_named(program)
    if path is None:
        if not shutil.which(program):
            raise InputError(
                f"there is no file or command {program!r}; "
                f"the built-in players are {', '.join(BUILT_IN)}"
            )
        return command_player(name, words, game, protocol)
    if not (arguments or protocol) and is_course_source(python_source(path)):
        return course_player(name, path, game)
    words = [*_launcher(name, program, path), str(path), *arguments]
    return command_player(name, words, game, protocol)


def command_player(
    name: str, words: list[str], game: Game, protocol: str, venue: Venue = OWN_RIGHTS
) -> Player:
    """The `protocol` is as `split_protocol` gives it, or any of `PROTOCOLS`."""
    kind, *settings = protocol.split(",")
    if kind.lower() == "uci":
        return UciPlayer(name, tuple(words), venue, options=tuple(map(_uci_option, settings)))
    if settings:
        raise InputError(f"only uci takes options, and {kind} does not")
    if kind.lower() == "cs4341":
        cs4341.require_suitable(game)
        return Cs4341Player(name, tuple(words), venue)
    hint = next(filter(None, (class_hint(Path(word)) for word in words)), None)
    return CommandPlayer(name, tuple(words), venue, hint)


def _uci_option(setting: str) -> tuple[str, str]:
    name, _, value = map(str.strip, setting.partition("="))
    if not (name and value and setting.isprintable()):
        raise InputError(f"an option of uci is NAME=VALUE, not {quoted(setting)}")
    return name, value


def course_player(name: str, path: Path, game: Game, venue: Venue = OWN_RIGHTS) -> Player:
    if not suits_course_class(game):
        raise InputError(
            f"{name} holds a Teeko class, which cannot play {game.name}: it needs Teeko's "
            "board, pieces and steps, and to pick its own drops"
        )
    return CoursePlayer(name, (str(path),), venue)


def name_to_show(text: str) -> str:
    """A file's name can be any bytes."""
    return printable(os.fsencode(text).decode(errors="replace"))


def _file_named(word: str) -> Path | None:
    path = os.path.expanduser(word)  # noqa: PTH111 (these two never raise)
    return Path(path).absolute() if os.path.isfile(path) else None  # noqa: PTH113


def _launcher(name: str, program: str, path: Path) -> list[str]:
    """What must come before the file to run it: Python, or nothing."""
    try:
        with path.open("rb") as file:
            first_line = file.readline(256)
    except OSError as error:
        raise NeverStartedError(name, f"cannot read it: {error.strerror}") from None
    is_script = first_line.startswith(b"#!")
    if not is_script and path.suffix.lower() == ".py":
        return [sys.executable]
    faults = []
    if not os.access(path, os.X_OK):
        faults.append(f"it lacks its run bit: chmod +x {printable(shlex.quote(program))}")
        if not is_script:
            faults[-1] += ", or give the command that runs it, in quotes"
    if is_script and b"\r" in first_line:
        faults.append("its #! line has a Windows (CRLF) ending: save the file with LF endings")
    if faults:
        raise NeverStartedError(name, "; and ".join(faults))
    return []
