"""Gives each run of a program a fresh copy of its files, so that no game can affect another."""

import errno
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import mkdtemp
from typing import NamedTuple

from bw.referee.programs.venue import OWN_RIGHTS, Launch, Venue

BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")
PROGRAM_STARTS = (b"#!", *BINARY_STARTS)
LONGEST_PATH = 500  # in a submission, which keeps every walk through it shallow


class Limits(NamedTuple):
    memory: int  # MB, for all its processes together
    processes: int  # and threads
    disk: int  # MB, beyond its own files


class Premises(AbstractContextManager["Premises"]):
    """A temporary folder for programs to run in. Here they keep the user's rights."""

    terms: object = None  # what a result depends on
    has_shared_memory = True  # a /dev/shm to write in

    def __init__(self) -> None:
        self.folder = Path(mkdtemp(prefix="bw-")).resolve()
        self.store = self.folder / "store"  # for the originals, which no program sees
        self.store.mkdir(0o700)
        self.runs_programs = not os.statvfs(self.folder).f_flag & getattr(os, "ST_NOEXEC", 0)
        self.search_path = os.environ.get("PATH", os.defpath)
        # The folders of the programs that were killed because the whole machine ran out.
        self.short_of_memory: set[Path] = set()

    def __exit__(self, *_: object) -> None:
        remove_tree(self.folder)

    @contextmanager
    def launching(
        self, work: Path, command: Sequence[str], directory: Path, variables: Mapping[str, str]
    ) -> Iterator[Launch]:
        """As for a `Venue`. `work` is the copy, alone in a folder that lasts for this run."""
        with OWN_RIGHTS.launching(command, variables) as launch:
            yield launch._replace(directory=directory)


@dataclass(frozen=True)
class Quarters(Venue):
    """The venue for the programs in one folder. Paths into it lead into each run's own copy."""

    premises: Premises
    folder: Path
    directory: PurePath | str = "."  # where in that folder they start
    keeps_changes: bool = False  # as for a build

    @contextmanager
    def launching(self, command: Sequence[str], variables: Mapping[str, str]) -> Iterator[Launch]:
        work = Path(mkdtemp(dir=self.premises.folder), "work")
        try:
            copy_tree(self.folder, work)
            words = [word.replace(str(self.folder), str(work)) for word in command]
            with self.premises.launching(work, words, work / self.directory, variables) as launch:
                yield launch._replace(
                    tidy=lambda text: launch.tidy(text).replace(f"{work}/", ""),
                    if_starved=lambda: self.premises.short_of_memory.add(self.folder),
                )
            if self.keeps_changes:
                remove_tree(self.folder)
                copy_tree(work, self.folder)
        finally:
            remove_tree(work.parent)


def copy_tree(source: Path, target: Path) -> None:
    """Copies folders, ordinary files, and the links that stay inside. No link is followed."""
    pending = [] if source.is_symlink() else [Path()]
    target.mkdir()
    while pending:
        folder = pending.pop()
        for entry in list(os.scandir(source / folder)):
            copy = target / folder / entry.name
            if len(str(folder / entry.name)) > LONGEST_PATH:
                raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))
            if entry.is_dir(follow_symlinks=False):
                copy.mkdir()
                pending.append(folder / entry.name)
            elif entry.is_file(follow_symlinks=False):
                shutil.copyfile(entry, copy)
                set_run_bit(copy)
            elif entry.is_symlink() and Path(os.path.realpath(entry)).is_relative_to(source):
                copy.symlink_to(os.path.relpath(os.path.realpath(entry), source / folder))


def set_run_bit(path: Path) -> None:
    """By its content, since course sites and zips lose the bit."""
    with path.open("rb") as file:
        path.chmod(0o700 if file.read(4).startswith(PROGRAM_STARTS) else 0o600)


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):  # a program made a folder that is locked, or very deep
        for command in (("chmod", "-R", "u+rwx"), ("rm", "-rf")):
            subprocess.run([*command, folder], capture_output=True, check=False)
