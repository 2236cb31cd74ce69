"""Reads and checks the TOML files that people write. Every refusal names the key and the cause."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from bw.text.quoting import quoted
from bw.text.reading import MAX_FILE, read_text
from tablegen.errors import InputError

Settings = dict[str, Any]

_TYPE_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table of keys, under a heading of that name",
}


def read_toml(path: Path, most_characters: int = MAX_FILE) -> Settings:
    text = read_text(path)
    if len(text) > most_characters:
        raise InputError(f"{path}: such a file has at most {most_characters:,} characters")
    try:
        settings = tomllib.loads(text)
        repr(settings)  # a hexadecimal number may be too long for any message to show
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: a value is too deeply nested or too long") from None
    return settings


def checked(key: str, value: Any, kinds: Collection[type], is_list: bool = False) -> Any:
    """The value, if it is one of those kinds. A list may be a single item without the brackets."""
    items = value if is_list and isinstance(value, list) else [value]
    allowed = {*kinds, int} if float in kinds else kinds
    if any(type(item) not in allowed for item in items):
        expected = " or ".join(_TYPE_NAMES[kind] for kind in kinds)
        more = ", or a list of such" if is_list else ""
        raise InputError(f"{key}: expected {expected}{more}, got {repr(value)[:60]}")
    return items if is_list else value


def check_key(key: str, known: Collection[str], owner: str) -> None:
    """`owner` is what has those keys, as in "a rules file"."""
    if key not in known:
        hint = suggestion(key, known, f"{owner} cannot say that; its keys are")
        raise InputError(f"unknown key {quoted(key)}{hint}")


def nearest_to(word: str, known: Collection[str]) -> str | None:
    """What a slip of the fingers might have been meant as, and nothing further off."""
    from difflib import get_close_matches  # slow to import, and wanted only for mistakes

    # In a word as short as "tmie", swapping two letters is too large a change for difflib.
    jumbled = (each for each in known if sorted(each) == sorted(word.lower()))
    return next(iter(get_close_matches(word.lower(), known, n=1, cutoff=0.78) or jumbled), None)


def suggestion(word: str, known: Collection[str], otherwise: str = "choose from") -> str:
    if nearest := nearest_to(word, known):
        return f"; did you mean {nearest!r}?"
    return f"; {otherwise}: {', '.join(known)}"
