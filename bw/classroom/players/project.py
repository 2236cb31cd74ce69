"""How one submission's files depend on each other, and so which of them are programs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from bw.classroom.downloads.unpacking import Files
from bw.classroom.sources import C_FAMILY, Language, Source, sources_in

_BUILT_AHEAD = (Language.BINARY, Language.JAR)
_COMPILED = (*C_FAMILY, Language.JAVA, Language.OTHER)
_INCLUDED = re.compile(r'include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)"')


class Starters(NamedTuple):
    """Digests of files."""

    known: Collection[str]
    suspected: Collection[str]  # several students have the same, but too few to be sure


class Project:
    def __init__(self, files: Files, starters: Starters) -> None:
        self.files, self.sources, self.starters = files, sources_in(files), starters
        self.own = list(filter(self.is_own, self.sources))
        self._importers = _importers_of(self.sources)
        self._playing = self._reaching(each for each in self.sources if each.plays)
        self._using_a_class = self._reaching(each for each in self.own if each.is_class)
        self._using_own_code = self._reaching(self.own)

    def is_own(self, source: Source) -> bool:
        """Or else it is starter code."""
        return source.digest not in self.starters.known

    def written_in(self, *languages: Language) -> list[Source]:
        return [each for each in self.sources if each.language in languages]

    def candidates(self) -> list[Source]:
        """The student's own programs; or starter code, if that is what calls the student's."""
        makefiles = self.written_in(Language.MAKEFILE)
        folders = {each.path.parent for each in makefiles}
        makefiles = [each for each in makefiles if folders.isdisjoint(each.path.parent.parents)]
        made = {each.path for makefile in makefiles for each in self.stood_for(makefile)}
        programs = [
            each for each in self.sources if each.path not in made and self._is_program(each)
        ]
        for makefile in makefiles:
            if parts := list(filter(self.is_own, self.stood_for(makefile))):
                programs.append(makefile._replace(digest="".join(each.digest for each in parts)))
        own = list(filter(self.is_own, programs))
        if any(map(self.plays, own)):
            return own
        return [each for each in programs if self.is_own(each) or self.calls_own_code(each)]

    def stood_for(self, source: Source) -> list[Source]:
        """For a Makefile, the files that it is taken to build."""
        if source.language is not Language.MAKEFILE:
            return [source]
        compiled = self.written_in(*C_FAMILY, Language.OTHER)
        return [each for each in compiled if each.path.is_relative_to(source.path.parent)]

    def plays(self, source: Source) -> bool:
        return source.language is Language.MAKEFILE or source.path in self._playing

    def calls_own_code(self, source: Source) -> bool:
        """Whether running it runs anything that the student wrote."""
        if source.language is Language.SCRIPT:
            return any(each is source or each.path.name in source.text for each in self.own)
        linked = self.linked_with(source) if source.language in C_FAMILY else []
        return any(each.path in self._using_own_code for each in (source, *linked))

    def linked_with(self, main: Source) -> list[Source]:
        """The C or C++ files that are compiled along with it: those beside it, or with a header."""
        family = self.written_in(*C_FAMILY)
        included = {name for each in family for name in _INCLUDED.findall(each.text)}
        headers = {PurePosixPath(name).stem for name in included}
        parts = [
            each
            for each in family
            if each.language is main.language
            and not each.plays
            and each.path.name not in included
            and (each.path.parent == main.path.parent or each.path.stem in headers)
        ]
        # Of two with one name, the one in another folder is a backup.
        parts.sort(key=lambda each: (each.path.parent == main.path.parent, -len(each.path.parts)))
        return list({each.path.name: each for each in parts}.values())

    def _is_program(self, source: Source) -> bool:
        if source.language in (Language.MAKEFILE, Language.HEADER):
            return False
        if source.language in _BUILT_AHEAD:  # beside source code, it is an old build of that
            return not any(each.language in _COMPILED for each in self.own)
        if source.is_class or source.language in _COMPILED:
            return source.plays
        if source.path in self._using_a_class:  # it tests the class, or plays it against a person
            return False
        can_stand_alone = source.plays and ("__main__" in source.text or ".main" in source.text)
        return not self._importers[source.path] or can_stand_alone or source.is_packages_main

    def _reaching(self, targets: Iterable[Source]) -> set[PurePosixPath]:
        """Those files, the ones that import them, and so on."""
        pending = [each.path for each in targets]
        found = set(pending)
        while pending:
            new = self._importers[pending.pop()] - found
            found |= new
            pending += new
        return found


def _importers_of(sources: list[Source]) -> dict[PurePosixPath, set[PurePosixPath]]:
    def family(source: Source) -> Language:
        return Language.C if source.language in C_FAMILY else source.language

    by_name = defaultdict(set)
    for each in sources:
        for name in each.imports:
            by_name[family(each), name].add(each.path)
    importers = {}
    for each in sources:
        # A Python package is imported by the name of its folder.
        folders = each.path.parts[:-1] if each.language is Language.PYTHON else ()
        groups = (by_name[family(each), name] for name in {each.path.stem, *folders})
        importers[each.path] = set().union(*groups) - {each.path}
    return importers
