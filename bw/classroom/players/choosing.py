"""Picks the file to grade. Where the files do not settle it, nothing is picked."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from bw.classroom.downloads.unpacking import Files
from bw.classroom.errors import Undecided
from bw.classroom.players.project import Project
from bw.classroom.sources import Source, is_named
from bw.text.reports import some
from tablegen.errors import InputError

T = TypeVar("T")
CANDIDATES_SHOWN = 6
_OTHER_ARCHIVES = (".7z", ".bz2", ".rar", ".xz", ".zst")
_NOTEBOOK_PLAYS = re.compile(rb"make_move|stdin|input\(")
_COPYS_MARK = re.compile(r"( ?\(\d+\)|-\d+| -? ?copy( \d+)?)$", re.IGNORECASE)


def check_for_own_work(project: Project) -> None:
    """Raises `InputError` if there is no program, and `Undecided` if that is in doubt."""
    files, sources = project.files, project.sources
    if not files:
        raise InputError("it has no files")
    if not any(each.plays for each in sources):
        check_for_unopened(files)
    if not sources:
        raise InputError(f"it has no program, only {some([path.name for path in files])}")
    if not project.own:
        raise Undecided(f"it has only starter code: {_names(sources)}")


def check_for_unopened(files: Files, but_for: str = "") -> None:
    """Raises `Undecided` if a file that we cannot open may hold the player. `but_for` is a stem."""
    unopened = [
        path.name
        for path, content in files.items()
        if path.stem != but_for
        and (
            path.suffix.lower() in _OTHER_ARCHIVES
            or (path.suffix.lower() == ".ipynb" and _NOTEBOOK_PLAYS.search(content))
        )
    ]
    if unopened:
        raise Undecided(f"its program may be in {some(unopened)}, which bw cannot open")


def choose(project: Project, usual_files: list[str]) -> tuple[Source, list[str]]:
    """The program, and the others, which lost only by their names.

    Raises `Undecided` unless one candidate stands out.
    """
    sources, suspected = project.sources, project.starters.suspected
    candidates = list({each.digest: each for each in reversed(project.candidates())}.values())
    if not candidates:
        if handed_out := [each for each in sources if not project.is_own(each)]:
            raise Undecided(f"it has no program but starter code: {_names(handed_out)}")
        raise InputError(f"it has no program, only {_names(sources)}")
    has_class = any(each.is_class for each in candidates)

    def is_usual(source: Source) -> bool:
        paths = (original_of(each.path) for each in project.stood_for(source))
        has_name = any(is_named(path, usual_files) for path in paths)
        return has_name and (project.plays(source) or not has_class)

    chosen, *tied = narrowed(narrowed(candidates, is_usual), project.plays)
    others = [each for each in candidates if each is not chosen and project.plays(each)]
    if chosen.digest in suspected:
        tied = tied or [each for each in others if each.digest not in suspected]
    if tied:
        raise undecided_among(each.path for each in (chosen, *tied))
    return chosen, sorted(str(each.path) for each in others)


def narrowed(items: list[T], test: Callable[[T], bool]) -> list[T]:
    """Those that pass, or all if none does."""
    return list(filter(test, items)) or items


def undecided_among(paths: Iterable[PurePosixPath]) -> Undecided:
    return Undecided(f"it has more than one program: {some(sorted(paths), CANDIDATES_SHOWN)}")


def original_of(path: PurePosixPath) -> PurePosixPath:
    """`game (1).py` has as good a claim to be game.py as the file of that name."""
    return path.parent / (_COPYS_MARK.sub("", path.stem) + path.suffix)


def _names(sources: Iterable[Source]) -> str:
    return some([each.path for each in sources])
