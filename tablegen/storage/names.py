"""The files that a build keeps beside its table."""

from pathlib import Path


def partial_path(path: Path) -> Path:
    """A table that is being written, and is of no use once its build has stopped."""
    return path.with_name(path.name + ".partial")


def unfinished_path(path: Path) -> Path:
    """The sectors of a compressed table so far, which the next build goes on from."""
    return path.with_name(path.name + ".unfinished")


def is_unfinished(path: Path) -> bool:
    return path.suffix == ".unfinished"


def shared_path(path: Path) -> Path:
    """The folder through which the workers of a cluster pass what they solve."""
    return path.with_name(path.name + ".shared")


def lock_path(path: Path) -> Path:
    return path.with_name(path.name + ".lock")
