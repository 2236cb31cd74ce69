"""Recognises a course's file from its text, without running it."""

import re
import sys
from pathlib import Path

from bw.referee.course.host import CLASS_NAMES
from bw.text.reading import read_text
from tablegen.errors import InputError

_CLASS = re.compile(rf"^[ \t]*class\s+({'|'.join(CLASS_NAMES)})\b", re.MULTILINE)
_PARENT = re.compile(r"\((?!object\))\w")
_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w \t,.]+))", re.MULTILINE)
_DEFINITION = re.compile(r"^class[ \t]+(\w+)|^[ \t]+def[ \t]+make_move\b", re.MULTILINE)


def python_source(path: Path) -> str:
    """Nothing, unless it is a Python file that can be read."""
    try:
        return read_text(path) if path.suffix.lower() == ".py" else ""
    except InputError:
        return ""


def imported_names(source: str) -> set[str]:
    """Those outside the standard library, and perhaps a few other words."""
    words = " ".join(first or others for first, others in _IMPORT.findall(source))
    return set(re.findall(r"\w+", words)) - sys.stdlib_module_names


def is_course_source(source: str) -> bool:
    """A class with a parent may inherit its `make_move`."""
    found = _CLASS.search(source)
    return bool(found and ("make_move" in source or _PARENT.match(source, found.end())))


def class_hint(path: Path) -> str | None:
    """For a file that failed as a program: how to have it called as a class, if it is like one."""
    source, owner = python_source(path), None
    if is_course_source(source):
        return "to have its Teeko class called, give the file alone as the player"
    if named := _CLASS.search(source):
        return f"its class {named[1]} needs a method called make_move"
    for definition in _DEFINITION.finditer(source):
        if owner and not definition[1]:
            return f"to be called, its class {owner} must be named {' or '.join(CLASS_NAMES)}"
        owner = definition[1]
    return None
