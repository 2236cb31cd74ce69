"""Landlock, with which any process can give up its own rights over files, ports and signals."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import py_landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope

from bw.classroom.confinement.view import DEVICES, View, all_but
from bw.classroom.confinement.walls import Walls

OLDEST_VERSION = 3  # before it, any file could be truncated

_READ = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.READ_DIR
_FOR_A_FILE = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_MAKE_DEVICES = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK


def version() -> int:
    """Of the kernel's Landlock, or 0 if it has none that will do."""
    try:
        found = py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return 0
    return found if found >= OLDEST_VERSION else 0


class Rules:
    def __init__(self, view: View, walls: Walls) -> None:
        # A rule can only allow, so to hide a file we must allow everything beside it, one by one.
        # That slows each start, and is not needed with namespaces, which mount over hidden files.
        hidden = [] if walls.namespaces else view.hidden
        rights = {
            **dict.fromkeys(view.roots, AccessFs.READ_DIR),
            **{path: _READ for root in view.roots for path in all_but(root, hidden)},
            **dict.fromkeys(DEVICES, _FOR_A_FILE),
        }
        self._rights = {
            path: each if path.is_dir() else each & _FOR_A_FILE for path, each in rights.items()
        }

    @contextmanager
    def ruleset(self, writable: Iterable[Path]) -> Iterator[int]:
        """A descriptor, for the warden to enforce."""
        known = py_landlock.get_abi_version()
        everything = get_supported_fs(known)
        handled = py_landlock.RulesetAttr(
            everything, get_supported_net(known), get_supported_scope(known)
        )
        ruleset = py_landlock.create_ruleset(handled)
        try:
            own = dict.fromkeys(writable, everything & ~_MAKE_DEVICES)
            for path, rights in (self._rights | own).items():
                with suppress(FileNotFoundError):
                    _allow(ruleset, path, rights)
            yield ruleset
        finally:
            os.close(ruleset)


def _allow(ruleset: py_landlock.RulesetFd, path: Path, rights: AccessFs) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        py_landlock.add_rule(ruleset, py_landlock.PathBeneathAttr(rights, descriptor))
    finally:
        os.close(descriptor)
