"""Reads a TOML rubric, over the default one. Every refusal names the key and the cause."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bw.classroom.confinement.premises import Limits
from bw.protocols import PROTOCOLS
from bw.referee.lineup import BUILT_IN, split_protocol
from bw.referee.player import CLOCKS
from bw.text.quoting import quoted
from bw.text.settings import Settings, check_key, checked, read_toml
from tablegen.errors import InputError

DEFAULT = Path(__file__).with_name("default.toml")

# A number's type, least and most. Any other number is points.
_RANGES = {
    "time": (float, 0.001, 3600),
    "startup-time": (float, 0.001, 3600),
    "opening-plies": (int, 0, 100),
    "ply-cap": (int, 1, 10_000),
    "games": (int, 1, 10_000),
    "full-marks": (float, 1, 100),
    "draws": (float, 0, 100),
    "flawless": (float, 0, 100),
    "depth": (int, 1, 40),
    "positions": (int, 0, 100),
    "memory": (int, 20, 1_000_000),
    "processes": (int, 1, 10_000),
    "disk": (int, 1, 1_000_000),
    "build-time": (float, 0.001, 3600),
}
_POINTS = (float, 0, 1_000_000)


class Opponent(NamedTuple):
    name: str
    player: str = ""  # as on a command line
    points: float = 0
    games: int = 10
    full_marks: float = 100  # percentages, all three
    draws: float = 0
    flawless: float = 0
    pass_fail: bool = False

    @property
    def files(self) -> list[Path]:
        """Those that its command names."""
        words = [command := split_protocol(self.player)[1]]
        with suppress(ValueError):
            words += shlex.split(command)
        return list(map(Path, filter(os.path.isfile, words)))


class Exam(NamedTuple):
    points: float
    depth: int
    positions: int
    full_marks: float
    pass_fail: bool


class Rubric(NamedTuple):
    time: float
    startup_time: float
    clock: str
    opening_plies: int
    ply_cap: int
    file: list[str]
    build: str
    run: str
    protocol: str
    table: bool
    limits: Limits
    build_time: float
    readable: list[Path]
    points: dict[str, float]
    pass_fail: list[str]  # among `points`
    opponents: list[Opponent]
    exam: Exam

    @property
    def parts(self) -> dict[str, tuple[float, bool]]:
        """By the column of each: its points, and whether it earns all of them or none."""
        return {
            **{key: (most, key in self.pass_fail) for key, most in self.points.items()},
            **{f"vs {each.name}": (each.points, each.pass_fail) for each in self.opponents},
            "exam": (self.exam.points, self.exam.pass_fail),
        }

    @property
    def scale(self) -> str:
        """What two scores must have in common to be compared. Registers store this text."""
        opponents = [each._replace(player="") for each in self.opponents]
        clock = self.time, self.startup_time, self.clock, self.opening_plies, self.ply_cap
        return repr((clock, self.points, sorted(self.pass_fail), opponents, self.exam))


def read_rubric(path: Path | None = None) -> Rubric:
    default, own = read_toml(DEFAULT), read_toml(path) if path else {}
    try:
        return _compile(_overlay(default, own), (path or DEFAULT).parent)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _overlay(default: Settings, own: object, section: str = "") -> Settings:
    """A key's value must be of the same kind as its default."""
    merged = dict(default)
    for spelling, value in checked(section, own, [dict]).items():
        key = spelling.lower().replace("_", "-")
        label = f"{section}.{key}".lstrip(".")
        check_key(key, default, f"[{section}]" if section else "a rubric")
        if isinstance(default[key], dict):
            value = _overlay(default[key], value, label)
        elif isinstance(default[key], str | bool):
            checked(label, value, [type(default[key])])
        elif isinstance(default[key], list):
            value = value if key == "opponents" else checked(label, value, [str], is_list=True)
        else:
            kind, least, most = _POINTS if "points" in label else _RANGES[key]
            if not least <= checked(label, value, [kind]) <= most:
                raise InputError(f"{label}: expected a number from {least} to {most}, got {value}")
        merged[key] = value
    return merged


def _compile(settings: Settings, folder: Path) -> Rubric:
    if not isinstance(settings["opponents"], list) or not settings["opponents"]:
        raise InputError("opponents: expected one or more [[opponents]], in double brackets")
    opponents = [_opponent(each, folder) for each in settings["opponents"]]
    names = [each.name for each in opponents]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"opponents: {quoted(twice[0])} is there twice")
    clock, exam = settings["clock"].lower(), Exam(**_as_fields(settings["exam"]))
    if clock not in CLOCKS:
        raise InputError(f"clock: expected {' or '.join(map(repr, CLOCKS))}, got {quoted(clock)}")
    if (protocol := settings["protocol"].lower()) not in PROTOCOLS:
        raise InputError(f"protocol: {quoted(protocol)} is not one of {', '.join(PROTOCOLS)}")
    if protocol == "cs4341" or not settings["table"]:
        if exam.points:
            lacking = "cs4341 cannot set a position" if settings["table"] else "table is false"
            raise InputError(f"exam: it has points, but {lacking}")
        exam = exam._replace(positions=0)
    if not settings["table"] and "perfect" in map(str.lower, map(str.strip, names)):
        raise InputError("opponents: perfect needs the table, but table is false")
    if exam.points and not exam.positions:
        raise InputError("exam: it has points, but no positions")
    points, limits = dict(settings["points"]), dict(settings["limits"])
    pass_fail = [name.lower() for name in points.pop("pass-fail")]
    if unknown := [name for name in pass_fail if name not in points]:
        raise InputError(
            f"points.pass-fail: {quoted(unknown[0])} is not one of {', '.join(points)}"
        )
    if not any([*points.values(), exam.points, *(each.points for each in opponents)]):
        raise InputError("it gives no points")
    for key in ("build", "run"):
        if "\0" in settings[key]:
            raise InputError(f"{key}: a command cannot hold a NUL character")
    compiled = {
        "clock": clock,
        "protocol": protocol,
        "readable": [_readable(name, folder) for name in limits.pop("readable")],
        "build-time": limits.pop("build-time"),
        "limits": Limits(**limits),
        "points": points,
        "pass-fail": pass_fail,
        "opponents": opponents,
        "exam": exam,
    }
    return Rubric(**_as_fields(settings | compiled))


def _readable(name: str, folder: Path) -> Path:
    path = folder / os.path.expanduser(name)
    if not name.strip() or not os.path.exists(path):
        raise InputError(f"limits.readable: there is no file or folder {quoted(name)}")
    return Path(os.path.abspath(path))


def _opponent(own: object, folder: Path) -> Opponent:
    default = {key.replace("_", "-"): value for key, value in Opponent._field_defaults.items()}
    settings = _overlay(default, own, "opponents")
    name = settings["player"]
    if not name.strip():
        raise InputError('opponents: each needs a player, as in player = "random"')
    protocol, command = split_protocol(name)
    if name.lower() not in BUILT_IN and os.path.isfile(folder / command):
        path = shlex.quote(str((folder / command).absolute()))
        settings["player"] = f"{protocol}:{path}" if protocol else path
    return Opponent(name, **_as_fields(settings))


def _as_fields(settings: Settings) -> Settings:
    return {key.replace("-", "_"): value for key, value in settings.items()}
