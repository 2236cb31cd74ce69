"""A loose file is in no folder of its own, so what goes with it must be told from its text."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from bw.classroom.confinement.view import OUR_PACKAGES
from bw.classroom.downloads.listing import Entry, folder_entries, stem_of
from bw.classroom.sources import Language, Source, source_of

_QUOTED_FILE = re.compile(r"""["'](?:\./)?([\w .-]{1,200}\.(?!py\b)\w+)["']""")
_IMPORTED_AS = {Language.PYTHON: ".py", Language.JAVA: ".java", Language.JAVASCRIPT: ".js"}


def source_in(entry: Entry) -> Source | None:
    return source_of(PurePosixPath(*entry.parts), entry.start()) if entry.opener else None


def may_be_player(entry: Entry) -> bool:
    """A class with the wrong name counts too."""
    source = None if entry.is_archive else source_in(entry)
    return entry.is_archive or bool(source and (source.plays or "def make_move" in source.text))


def helpers_of(entry: Entry, beside: Mapping[str, Entry], among_classmates: bool) -> list[Entry]:
    """The files beside it that it imports or names, and so on.

    A table is never included. Nor is another student's player, or a file with the same stem as
    that player, if the file lies `among_classmates`.
    """

    def is_forbidden(name: str) -> bool:
        namesakes = (each for other, each in beside.items() if stem_of(other) == stem_of(name))
        is_others = among_classmates and stem_of(name) != stem_of(entry.name)
        return name.endswith(".lmdb") or (is_others and any(map(may_be_player, namesakes)))

    used = {entry.name: entry}
    pending = [entry]
    while pending:
        if source := source_in(pending.pop()):
            suffix = _IMPORTED_AS.get(source.language, source.path.suffix)
            names = {
                *_QUOTED_FILE.findall(source.text),
                *(stem + suffix for stem in source.imports),
            }
            for name in sorted(names & beside.keys() - used.keys()):
                if not is_forbidden(name):
                    used[name] = beside[name]
                    pending.append(beside[name])
    return list(used.values())[1:]


def packages_of(entries: list[Entry], folder: Path, avoid: Collection[Path]) -> list[Entry]:
    """What is in the folders beside them that they import, unless those hold a player."""
    sources = filter(None, map(source_in, entries))
    names = {name for each in sources if each.language is Language.PYTHON for name in each.imports}
    found = []
    for name in sorted(names):
        path = folder / name
        if os.path.isdir(path) and path.resolve() not in avoid:
            held = list(folder_entries(path, avoid, (name,)))
            if name not in OUR_PACKAGES and not any(map(may_be_player, held)):
                found += held
    return found
