"""Confines a player that a user names, with a copy of the files that its command leads to."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from bw.classroom.confinement.premises import Quarters
from bw.classroom.confinement.prison import Prison
from bw.classroom.downloads.listing import Entry, file_entry, folder_entries
from bw.classroom.downloads.loose import source_in
from bw.classroom.downloads.unpacking import read_files, write_files
from bw.referee.player import Player
from bw.referee.programs.command import CommandPlayer
from tablegen.errors import InputError

_FILE_NAME = re.compile(r"(?<![\w.+-])\w[\w+-]*(?:[./]\w[\w+-]*)+")
_MODULE_ENDINGS = ("", ".py", ".js", ".class")


def commands_of(player: Player) -> list[str]:
    """Those that are looked for on the PATH, whose installations must be readable."""
    if isinstance(player, CommandPlayer) and "/" not in player.command[0]:
        return [player.command[0]]
    return []


def confined(player: Player, prison: Prison) -> Player:
    """A built-in player is left as it is."""
    if not isinstance(player, CommandPlayer):
        return player
    arguments = player.command[len(commands_of(player)) :]
    named = [path for word in arguments for path in _modules(Path.cwd(), word)]
    # The copy keeps each file's whole path, so that the paths between them still hold.
    folder = Path(mkdtemp(dir=prison.store), "files")
    try:
        files = read_files(_entries(named, prison), opens_archives=False)
    except InputError as error:
        raise InputError(f"cannot copy the files of {player.name}: {error}") from None
    write_files(files, folder)

    def copy_of(path: str) -> Path:
        return folder.joinpath(*Path(os.path.abspath(path)).parts[1:])

    (directory := copy_of(".")).mkdir(parents=True, exist_ok=True)
    command = tuple(
        str(copy_of(word)) if word[:1] == "/" and os.path.exists(copy_of(word)) else word
        for word in player.command
    )
    venue = Quarters(prison, folder, directory.relative_to(folder))
    return replace(player, command=command, venue=venue)


def _entries(named: list[Path], prison: Prison) -> Iterator[Entry]:
    """Of those files and folders, and of what they import or name, beside them or from here."""
    secret: Collection[Path] = prison.view.secret
    pending, seen = list(named), set()
    while pending:
        path = pending.pop()
        if (
            path in seen
            or path.resolve() in secret
            or path.suffix == ".lmdb"
            or prison.view.shows(path)
        ):
            continue
        seen.add(path)
        if path.is_dir():
            yield from (
                each._replace(parts=path.parts[1:] + each.parts)
                for each in folder_entries(path, secret)
            )
            continue
        yield (entry := file_entry(path, *path.parts[1:]))
        if path.suffix == ".class":
            pending += path.parent.glob("*.class")
        elif source := source_in(entry):
            pending += (found for name in source.imports for found in _modules(path.parent, name))
            names = _FILE_NAME.findall(source.text)
            paths = (folder / name for folder in (path.parent, Path.cwd()) for name in names)
            pending += filter(os.path.isfile, paths)


def _modules(folder: Path, name: str) -> Iterator[Path]:
    paths = (Path(os.path.abspath(folder / (name + ending))) for ending in _MODULE_ENDINGS if name)
    return filter(os.path.exists, paths)
