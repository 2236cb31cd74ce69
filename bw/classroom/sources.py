"""Tells what a file of a submission is, from its name and text alone."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from bw.classroom.confinement.premises import BINARY_STARTS
from bw.referee.course.source import imported_names, is_course_source
from bw.text.reading import MAX_FILE, decode


class Language(Enum):
    PYTHON = auto()
    C = auto()
    CPP = auto()
    HEADER = auto()
    JAVA = auto()
    JAVASCRIPT = auto()
    SCRIPT = auto()  # for a shell, or whatever its #! line names
    BINARY = auto()
    JAR = auto()
    MAKEFILE = auto()
    OTHER = auto()  # code that only a Makefile or the rubric can say how to run


C_FAMILY = (Language.C, Language.CPP, Language.HEADER)
JAVA_MAIN = re.compile(r"\bvoid\s+main\s*\(")
MAKEFILES = ("makefile", "gnumakefile")

_SUFFIXES = {
    f".{suffix}": language
    for language, suffixes in {
        Language.PYTHON: "py",
        Language.C: "c",
        Language.CPP: "cc cpp cxx c++",
        Language.HEADER: "h hh hpp hxx",
        Language.JAVA: "java",
        Language.JAVASCRIPT: "js cjs mjs",
        Language.SCRIPT: "sh",
        Language.JAR: "jar",
        Language.OTHER: "clj cs dart go hs jl kt lisp lua ml php pl r rb rkt rs scala swift ts zig",
    }.items()
    for suffix in suffixes.split()
}
_LIBRARY_SUFFIXES = (".o", ".so", ".dylib")
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_C_MAIN = re.compile(r"\bmain\s*\(")
# What shows that a file could take its turn in a game.
_PLAYS = {
    Language.PYTHON: re.compile(r"stdin|\binput\s*\(|fileinput|\b(?:open|read)\(0\b"),
    Language.JAVASCRIPT: re.compile(r"stdin|readline|Sync\(0\b"),
    Language.SCRIPT: re.compile(r"stdin|\bread\b|\bgets\b|<>", re.IGNORECASE),
    Language.JAVA: JAVA_MAIN,
    Language.C: _C_MAIN,
    Language.CPP: _C_MAIN,
}
_NAMED_FILE = re.compile(r"""\b(?:include|require|from|import)[ \t(]*["']([^"'\n]+)["']""")


class Source(NamedTuple):
    path: PurePosixPath
    language: Language
    text: str
    digest: str  # the same whatever the line endings, and the spaces before them
    is_class: bool  # a course's Teeko class
    plays: bool  # it is a class, reads its input, or has a `main` to compile
    imports: set[str]  # the stems of the files that it may use

    @property
    def is_packages_main(self) -> bool:
        return self.path.name == "__main__.py" and bool(self.path.parent.name)


def is_named(path: PurePosixPath, patterns: Iterable[str]) -> bool:
    """`player.*` takes in a bare `player` too."""
    text = f"/{path}".lower()
    return any(
        fnmatchcase("/".join(text.split("/")[-pattern.count("/") - 1 :]) + dot, pattern.lower())
        for pattern in patterns
        for dot in ("", ".")
    )


def language_of(path: PurePosixPath, start: bytes = b"") -> Language | None:
    """None unless it is code."""
    suffix, first_line = path.suffix.lower(), start[:200].partition(b"\n")[0]
    if start.startswith(BINARY_STARTS):
        return None if suffix in _LIBRARY_SUFFIXES else Language.BINARY
    if path.name.lower() in MAKEFILES:
        return Language.MAKEFILE
    language = Language.CPP if path.suffix == ".C" else _SUFFIXES.get(suffix)
    if language in (None, Language.OTHER) and b"#!" in first_line[:5]:  # a BOM may come first
        return Language.PYTHON if b"python" in first_line else Language.SCRIPT
    return language


def source_of(path: PurePosixPath, content: bytes) -> Source | None:
    if (language := language_of(path, content)) is None:
        return None
    if language in (Language.BINARY, Language.JAR):
        return Source(path, language, "", hashlib.sha256(content).hexdigest(), False, True, set())
    text = decode(content[:MAX_FILE])
    tidied = "\n".join(line.rstrip() for line in text.strip().splitlines())
    digest = hashlib.sha256(tidied.encode() + content[MAX_FILE:]).hexdigest()
    code = bare_code(text) if language in (*C_FAMILY, Language.JAVA) else text
    is_class = language is Language.PYTHON and is_course_source(text)
    shows_play = language in _PLAYS and bool(_PLAYS[language].search(code))
    plays = is_class or shows_play or language is Language.OTHER
    source = Source(path, language, text, digest, is_class, plays, _imports(language, text, code))
    if source.is_packages_main:
        source.imports.add(path.parent.name)
    return source


def sources_in(files: Mapping[PurePosixPath, bytes]) -> list[Source]:
    """The nearest to the top first."""
    paths = sorted(files, key=lambda path: (len(path.parts), path))
    return list(filter(None, (source_of(path, files[path]) for path in paths)))


def bare_code(text: str) -> str:
    """Of C or Java, without its comments and strings."""
    return _COMMENT_OR_STRING.sub(" ", text)


def _imports(language: Language, text: str, code: str) -> set[str]:
    if language is Language.PYTHON:
        return imported_names(text)
    if language is Language.JAVA:
        return set(re.findall(r"\w+", code))
    return {PurePosixPath(name).stem for name in _NAMED_FILE.findall(text)}
