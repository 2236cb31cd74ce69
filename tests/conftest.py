import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import bw

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the commands that tests send one to.
signal.signal(signal.SIGINT, signal.default_int_handler)

QUICK_GAMES = ("teeko", "teeko-advanced", "black-white-4x4")


@pytest.fixture(scope="session")
def copy_table(tmp_path_factory):
    """Puts a named game's table in a directory. It is built once in a run, by any one worker."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "built-once"
    return lambda game, directory: shutil.copy(bw.build_table(game, shared), directory)


@pytest.fixture(scope="session", autouse=True)
def tables(tmp_path_factory, copy_table):
    """The default directory for every test and subprocess, with the quick games freshly built.

    Tests may add tables to it, but must not change these. The tables in `BUILT_TABLES`, if
    that names a directory, are taken as they are.
    """
    directory = tmp_path_factory.mktemp("tables")
    os.environ["BW_TABLES"] = str(directory)
    for game in QUICK_GAMES:
        copy_table(game, directory)
    if built := os.environ.get("BUILT_TABLES"):
        for table in Path(built).resolve().glob("*.lmdb"):
            if table.stem not in QUICK_GAMES:
                (directory / table.name).symlink_to(table)
    return directory


@pytest.fixture(scope="session")
def teeko(tables):
    with bw.open_tablebase("teeko") as tablebase:
        yield tablebase


@pytest.fixture(scope="session")
def endgame_tables(tmp_path_factory):
    directory = tmp_path_factory.mktemp("endgames")
    for game in ("nine-mens-morris", "six-mens-morris"):
        bw.build_table(game, directory, men=4)
    return directory


@pytest.fixture(scope="session")
def movement_only_tables(tmp_path_factory):
    directory = tmp_path_factory.mktemp("movement-only")
    for game in ("teeko", "black-white-4x4"):
        bw.build_table(game, directory, movement_only=True)
    return directory
