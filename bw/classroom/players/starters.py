"""Recognises starter code: the files that the course handed out, known by their digests."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads.listing import file_entry, folder_entries
from bw.classroom.downloads.unpacking import read_files
from bw.classroom.players.choosing import sources_in
from bw.classroom.sources import Source
from tablegen.errors import InputError


class Copies(NamedTuple):
    """The digests of the players that submissions have in common."""

    in_several: set[str]
    in_most: set[str]
    # Those of `in_most` that someone handed in beside a player of their own. If a file is always
    # the only player, the students may have copied it from each other, so it is still graded.
    starters: set[str]


def read_starters(paths: Iterable[Path]) -> list[Source]:
    """The code in those files, folders and archives."""
    sources = []
    for path in paths:
        entries = folder_entries(path, ()) if path.is_dir() else [file_entry(path, path.name)]
        try:
            if not (found := sources_in(read_files(entries))):
                raise InputError("it holds no code")
        except InputError as error:
            raise InputError(f"--starter {path}: {error}") from None
        sources += found
    return sources


def find_copies(players: Sequence[set[str]]) -> Copies:
    """From the digests of each submission's players."""
    handed_in = list(filter(None, players))
    counts = Counter(digest for each in handed_in for digest in each)
    in_several = {digest for digest, count in counts.items() if count > 1}
    in_most = {digest for digest in in_several if 2 * counts[digest] > len(handed_in)}
    starters = {digest for each in players if each - in_most for digest in each & in_most}
    return Copies(in_several, in_most, starters)
