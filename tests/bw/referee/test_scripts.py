import os
import subprocess
import sys

import pytest
from one_record import read_record
from support import ROOT

from bw import Position, Reason

SCRIPTS = ROOT / "scripts"
PLAYERS = [SCRIPTS / "random-player.py", SCRIPTS / "semi-random-player.py"]


def answers(script, positions):
    """Run without site-packages, as a student's copy would be."""
    lines = "".join(f"{position} \n\n" for position in positions)
    output = subprocess.check_output([sys.executable, "-I", "-S", script], input=lines, text=True)
    return [
        position.parse_move(line)
        for position, line in zip(positions, output.splitlines(), strict=True)
    ]


def run_engine(directory, *players):
    command = [sys.executable, SCRIPTS / "teeko-engine.py", *players]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "BW_TABLES": str(directory / "none")}
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("script", PLAYERS, ids=lambda path: path.name)
def test_players_move_legally_and_never_open_in_the_centre(teeko, script):
    positions = [Position.start("teeko")] * 300 + teeko.sample(200, outcome="draw", seed=0)
    openings = {move.target + 1 for move in answers(script, positions)[:300]}
    assert len(openings) > 20
    assert 13 not in openings


def test_semi_random_takes_a_win_and_avoids_a_loss(teeko):
    wins = teeko.sample(300, plies=1, seed=0)
    for position, move in zip(wins, answers(PLAYERS[1], wins), strict=True):
        assert position.play(move).result()
    draws = teeko.sample(300, outcome="draw", seed=0)
    for position, move in zip(draws, answers(PLAYERS[1], draws), strict=True):
        assert teeko.probe(position.play(move)).plies != 1


def test_engine_logs_a_whole_game(tmp_path, teeko):
    done = run_engine(tmp_path, *PLAYERS)
    assert done.returncode == 0, done.stderr
    record = read_record(tmp_path / "teeko.log", teeko.game)
    assert record.positions[0] == Position.start("teeko")
    assert len(record.moves) == 500 or record.result().reason in (Reason.SHAPE, Reason.REPETITION)
    assert done.stdout.splitlines()[-1].startswith("Result: ")
    assert [path.name for path in tmp_path.iterdir()] == ["teeko.log"]


def test_engine_explains_a_forfeit_and_a_missing_player(tmp_path, program):
    done = run_engine(tmp_path, PLAYERS[0], program("input(); 1 / 0"))
    assert done.stdout.endswith("Result: Black wins: Red crashed.\n")
    assert "ZeroDivisionError" in done.stderr
    done = run_engine(tmp_path, PLAYERS[0], "./missing")
    assert done.returncode == 2
    assert done.stderr.startswith("teeko-engine.py: there is no file or command './missing'")


def test_engine_replaces_only_a_log(tmp_path):
    for _ in range(2):
        assert run_engine(tmp_path, "novice", "random").returncode == 0
    (tmp_path / "teeko.log").write_text("my notes")
    done = run_engine(tmp_path, "random", "random")
    assert (done.returncode, (tmp_path / "teeko.log").read_text()) == (2, "my notes")
