"""Tells a folder or archive that holds a class's work from one that holds one student's.

The first of these rules that fits a path decides:

1. It is a student's if a course site named it, or if it has the name of a known student.
2. It is a class's if it holds such names, or two players that could be different students'.
3. It is a student's if it has on top what one project has, such as game.py or a Makefile.
4. A folder is a class's if it is the only path, or if another path is a class's by rule 2.
5. Anything else is a student's.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bw.classroom.downloads.listing import Entry, composed, stem_of
from bw.classroom.downloads.loose import may_be_player, source_in
from bw.classroom.downloads.sites import Labels, Site, read_names
from bw.classroom.sources import C_FAMILY, MAKEFILES, is_named, language_of

PAPERWORK = re.compile(r"readme.*|index\.html?|.*\.(toml|csv|xlsx?|ya?ml)", re.IGNORECASE)
_ONE_PROJECTS_NAMES = ("main.*", "src", "starter*", "*random*player*", *MAKEFILES)
_NOT_A_STUDENTS_NAME = ["game*", "player*", "*random*", "test*"]

Tops = dict[str, list[Entry]]  # each file or folder on top, with all that is in it


class Layout(NamedTuple):
    usual_files: Sequence[str]  # patterns for what one student's folder has on top
    sites: Collection[Site]  # those whose schemes to try
    students: Collection[str]  # the names that an earlier download had

    def classes_among(
        self, paths: Sequence[Path], read: Callable[[Path], list[Entry]]
    ) -> dict[Path, Tops]:
        """The paths that hold a class's work, each with what it has on top."""
        undecided = (path for path in paths if not self._is_students_name(composed(path.name)))
        contents, is_only_path = {path: read(path) for path in undecided}, len(paths) == 1
        layout = self._with_handouts(list(contents.values()))
        classes = {
            path: tops
            for path, held in contents.items()
            if (tops := layout._plain_class(held, is_only_path))
        }
        if is_only_path or classes:
            for path in filter(os.path.isdir, contents):
                if not layout._has_usual_file(tops := tops_of(contents[path])):
                    classes.setdefault(path, tops)
        return classes

    def labels(self, tops: Tops) -> tuple[Site | None, Labels]:
        loose = loose_files(tops)
        work = (top for top in tops if self.is_site_name(top) or not PAPERWORK.fullmatch(top))
        return read_names({top: loose.get(top, Entry((top,))) for top in work}, self.sites)

    def is_site_name(self, name: str) -> bool:
        """A file or folder that a site named is one student's, whatever it holds."""
        return bool(read_names({name: Entry((name,))}, self.sites)[1])

    def _is_students_name(self, name: str) -> bool:
        return self.is_site_name(name) or stem_of(name) in self.students or name in self.students

    def _with_handouts(self, folders: Sequence[list[Entry]]) -> "Layout":
        """If most folders have the same copy of a player, it was handed out to each student."""
        copies = Counter(
            (entry.name, source.digest)
            for entries in (folders if len(folders) > 1 else [])
            for entry in self._unwrapped(entries)
            if len(entry.parts) == 1 and (source := source_in(entry)) and source.plays
        )
        names = [name for (name, _), count in copies.items() if 2 * count > len(folders)]
        return self._replace(usual_files=[*self.usual_files, *names])

    def _plain_class(self, entries: list[Entry], is_only_path: bool) -> Tops | None:
        """What it has on top, if it is a class's by rule 2."""
        outer = tops_of(entries)
        if any(folder in self.students for folder in outer.keys() - loose_files(outer)):
            return outer
        inner = self._unwrapped(entries)
        tops = tops_of(inner)
        if self.labels(tops)[1]:
            return tops
        players = [top for top, held in tops.items() if any(map(may_be_player, held))]
        if self._has_usual_file(tops):
            # A class's own folder may have a game.py too: a handout, or one that was not renamed.
            # So there the other loose files still count as students.
            counts_files = is_only_path and inner is entries
            players = [top for top in players if self._may_be_students(top, tops, counts_files)]
        return tops if len(players) > 1 else None

    def _may_be_students(self, top: str, tops: Tops, counts_files: bool) -> bool:
        path, first = PurePosixPath(top), tops[top][0]
        if is_named(path, [*self.usual_files, *_ONE_PROJECTS_NAMES, *_NOT_A_STUDENTS_NAME]):
            return False
        if first.parts[1:] or not first.opener or first.is_archive:
            return True
        is_made = language_of(path) in C_FAMILY and any(each.lower() in MAKEFILES for each in tops)
        return counts_files and not is_made

    def _has_usual_file(self, tops: Tops) -> bool:
        names = [*self.usual_files, *_ONE_PROJECTS_NAMES]
        return any(is_named(PurePosixPath(top), names) for top in tops)

    def _unwrapped(self, entries: list[Entry]) -> list[Entry]:
        """What is inside any folder that is alone, unless a site made it for a student."""
        while True:
            tops = [top for top in tops_of(entries) if not PAPERWORK.fullmatch(top)]
            if len(tops) != 1 or self.is_site_name(tops[0]) or not (inner := inside(entries)):
                return entries
            entries = inner


def tops_of(entries: Iterable[Entry]) -> Tops:
    tops: Tops = defaultdict(list)
    for entry in entries:
        tops[entry.parts[0]].append(entry)
    return dict(tops)


def inside(entries: Iterable[Entry]) -> list[Entry]:
    """What the folders on top hold."""
    return [each._replace(parts=each.parts[1:]) for each in entries if each.parts[1:]]


def loose_files(tops: Tops) -> dict[str, Entry]:
    return {top: first for top, (first, *_) in tops.items() if first.opener and not first.parts[1:]}
