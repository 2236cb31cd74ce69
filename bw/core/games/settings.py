"""Reads the keys of a TOML rules file. A key that it leaves out comes from its base game."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from bw.text.quoting import quoted
from bw.text.reading import blaming
from bw.text.settings import Settings, check_key, checked, read_toml, suggestion
from tablegen.errors import RulesError

MAX_CHARACTERS = 100_000
MAX_BASES = 100
OTHER_NAMES = {"twelve-mens-morris": "morabaraba"}

# Each key's types, and its default: None if that depends on other keys, or it is required.
KEYS: dict[str, tuple[tuple[type, ...], Any]] = {
    "base": ((str,), None),
    "title": ((str,), None),
    "family": ((str,), "Other games"),
    "width": ((int,), None),
    "height": ((int,), None),
    "holes": ((str,), []),
    "points": ((str,), []),
    "paths": ((str,), []),
    "pieces": ((int,), None),
    "start": ((str,), ""),
    "steps": ((str,), None),
    "slides": ((bool,), False),
    "jumps": ((bool,), False),
    "flips": ((bool,), True),
    "lines": ((int, str), []),
    "squares": ((int,), []),
    "patterns": ((str,), []),
    "rotate-patterns": ((bool,), True),
    "full-board": ((str,), ""),
    "captures": ((bool,), False),
    "take-from-mills": ((bool, str), False),
    "double-mills": ((bool,), False),
    "flying": ((bool, int), False),
    "place-or-move": ((bool,), False),
    "blocked": ((str,), "loses"),
    "no-centre-opening": ((bool,), False),
    "forbidden-openings": ((int, str), []),
    "avoid-openings": ((int, str), []),
    "opponent-picks": ((int,), []),
    "notation": ((str,), None),
    "players": ((str,), ["White", "Black"]),
}
# These also take a single item without the brackets.
LISTS = {
    "steps",
    "pieces",
    *(key for key, (_, default) in KEYS.items() if isinstance(default, list)),
}


@cache
def named_files() -> dict[str, Path]:
    # macOS leaves a hidden `._` file beside each one that it copies.
    return {path.stem: path for path in Path(__file__).parent.glob("[!.]*.toml")}


def named_file(name: str) -> Path | None:
    """The name is in lower case."""
    return named_files().get(OTHER_NAMES.get(name, name))


def read_settings(path: Path, derived: tuple[str, ...] = ()) -> Settings:
    """Every key. `own` lists those that the file itself sets."""
    own = read_toml(path, MAX_CHARACTERS)
    with blaming(path):
        for key, value in own.items():
            check_key(key, KEYS, "a rules file")
            own[key] = checked(key, value, KEYS[key][0], key in LISTS)
    if "base" not in own:
        return {key: default for key, (_, default) in KEYS.items()} | own | {"own": set(own)}

    base = named_file(own["base"].lower())
    if base is None and own["base"].lower().endswith(".toml") and "\0" not in own["base"]:
        base = path.parent / own["base"]
    if base is None:
        hint = suggestion(own["base"], sorted(named_files()))
        raise RulesError(f"{path}: base: unknown game {quoted(own['base'])}{hint}")
    derived = (*derived, os.path.realpath(path))
    if os.path.realpath(base) in derived:
        raise RulesError(f"{path}: base: {own['base']} leads back to this file")
    if len(derived) > MAX_BASES:
        raise RulesError(f"{path}: base: more than {MAX_BASES} files build on one another")
    inherited = read_settings(base, derived) | {"title": None}
    if own.keys() - {"base", "title"}:  # with other rules, avoiding them may lose the game
        inherited["avoid-openings"] = []
    if own.get("points"):
        inherited |= {"width": None, "height": None, "holes": []}
    return inherited | own | {"own": set(own)}


def require(key: str, holds: object, cause: str) -> None:
    if not holds:
        raise RulesError(f"{key}: {cause}")


def choose(key: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise RulesError(f"{key}: unknown choice {quoted(name)}{suggestion(name, known)}")
