"""`make play` starts a game before the kernels that `setup.py` calls LATER have been compiled."""

import ast
import re
import subprocess
import sys

import pytest
from support import ROOT

LATER = ast.literal_eval(re.search(r"LATER = ({.*?})", (ROOT / "setup.py").read_text(), re.S)[1])
PLAY = f"""
import sys
sys.modules.update(dict.fromkeys({sorted(LATER)}))  # so importing one fails
from bw.__main__ import main
main(sys.argv[1:])
"""
TYPED = "help|rules|coach|{}|hint|undo|level novice|{}|hint|review|save a.txt|resign"


def play(directory, typed, *arguments):
    return subprocess.run(
        [sys.executable, "-c", PLAY, "play", *arguments],
        input=typed.replace("|", "\n"),
        capture_output=True,
        text=True,
        cwd=directory,
    )


@pytest.mark.parametrize(("game", "move"), [("black-white-4x4", "22"), ("teeko", "13")])
def test_a_whole_sitting_needs_none_of_them(game, move, tmp_path):
    done = play(tmp_path, TYPED.format(move, move), game, "--tables", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Building the table" in done.stderr
    assert "resigns" in done.stdout
    assert (tmp_path / "a.txt").exists()


def test_nor_does_a_game_whose_table_cannot_be_built(tmp_path):
    (tmp_path / "file").touch()
    options = "--time", "0.1", "--tables", tmp_path / "file" / "tables"
    done = play(tmp_path, "13|hint|resign|", "teeko", *options)
    assert done.returncode == 0, done.stderr
    assert "playing by search alone" in done.stderr
    assert "Try 0 " in done.stderr
