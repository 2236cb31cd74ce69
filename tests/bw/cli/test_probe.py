import json
import os
import pty
import subprocess

import pytest
from support import BW, run_bw

import bw

LINES = ["B 7 8 12 0 1 2 3 0", "R 3 8 13 24 2 4 5 10", "B 0 0 0 0 0 0 0 0"]
CLEAN = "\n".join(LINES) + "\n"


@pytest.fixture(scope="module")
def answers():
    return run_bw("probe", "teeko", stdin=CLEAN).stdout


def test_the_compact_stream(answers):
    first, _, last = answers.splitlines()
    assert (first, last) == (f"{LINES[0]}\twin\t1", f"{LINES[2]}\tdraw\t")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t").lower(),
        CLEAN.replace(" ", ", "),
        "# openings\n\n" + CLEAN.replace("\n", "  # note\n\n"),
        CLEAN.rstrip(),
    ],
)
def test_input_as_people_save_it(saved, answers):
    done = run_bw("probe", "teeko", stdin=saved)
    assert (done.returncode, done.stdout) == (0, answers)


def test_json_with_a_bad_line():
    done = run_bw("probe", "teeko", "--json", stdin=f"{LINES[0]}\n\nB 1 1\n{LINES[2]}\n")
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert list(first) == ["game", "position", "outcome", "plies", "moves"]
    assert first["moves"][0] == {"move": "0 13", "outcome": "win", "plies": 1}
    assert (bad["line"], last["plies"], done.returncode) == (3, None, 2)
    assert "expected 8 squares" in bad["error"]


def test_a_bad_line_does_not_stop_the_rest(answers):
    done = run_bw(
        "probe", "teeko", stdin=b"\xff\xfd junk\n" + b"9" * 99999 + b"\n" + CLEAN.encode()
    )
    assert (done.returncode, done.stdout) == (2, answers)
    assert [line[:10] for line in done.stderr.splitlines()] == ["bw: line 1", "bw: line 2"]


def test_a_position_without_quotes_is_shown_with_its_mainline():
    shown = run_bw("probe", "teeko", *LINES[0].split(), "--mainline").stdout.splitlines()
    assert shown[0] == " R, R, R, 4, 5"
    assert shown[6:8] == ["Black to place: win in 1 for Black", "  0 13   win in 1"]
    assert shown[-1] == "Mainline: 0 13"


@pytest.mark.parametrize(
    ("game", "text"), [("teeko", LINES[1]), ("black-white-4x4", "B 11../0.0./.1.0/..10")]
)
def test_a_pasted_board(game, text):
    pasted = "\r\n".join(row.strip() for row in bw.Position.parse(game, text).board().splitlines())
    assert run_bw("probe", game, "--to-move", text[0], stdin=pasted).stdout.startswith(text + "\t")
    assert "add --to-move" in run_bw("probe", game, stdin=pasted).stderr


def test_failures_have_one_line_and_their_status(tmp_path, movement_only_tables):
    for arguments, status, cause in [
        (["B 1 1 0 0 2 3 0 0"], 2, "two pieces"),
        ([LINES[0], "--tables", tmp_path], 1, f"bw build teeko --tables {tmp_path}"),
        ([LINES[0], "--tables", movement_only_tables], 1, "only the movement phase"),
    ]:
        done = run_bw("probe", "teeko", *arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
        assert cause in done.stderr


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "many").write_text(CLEAN * 20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        (tmp_path / "many").open() as many,
        subprocess.Popen([*BW, "probe", "teeko"], stdin=many, **pipes) as probe,
    ):
        probe.stdout.readline()
        probe.stdout.close()
        assert probe.stderr.read() == b""


def test_stats(movement_only_tables):
    shown = run_bw("stats", "teeko-advanced").stdout
    assert "Start:    win in 13 for Black" in shown
    assert "  win in 13: 0 13\n" in shown
    stats = json.loads(run_bw("stats", "teeko", "--json", "--tables", movement_only_tables).stdout)
    assert (stats["start"], stats["phases"]) == (None, ["movement"])
    longest = max(stats["longest"], key=lambda each: each["plies"])
    assert bw.open_tablebase("teeko").probe(longest["position"]).plies == longest["plies"] == 39


def test_a_board_pasted_with_its_coordinates():
    board = "    1 2 3 4\n 1   ,1, , \n 2  1,1, ,0\n 3  0, , , \n 4   ,0, , \n"
    bare = "1, , ,\n, , ,\n, , ,\n, , ,\n"
    done = run_bw("probe", "black-white-4x4", stdin=board + bare + board + "1 2 3 4")
    positions = [line.split("\t")[0] for line in done.stdout.splitlines()]
    assert positions == ["W .1../11.0/0.../.0..", "B 1.../..../..../....", "W .1../11.0/0.../.0.."]
    assert done.stderr.startswith("bw: line 15: a board is 4 rows")


def test_a_saved_file_may_have_a_title(tmp_path, answers):
    (tmp_path / "saved").write_text("Round 3 game\n" + CLEAN)
    with (tmp_path / "saved").open() as saved:
        done = subprocess.run([*BW, "probe", "teeko"], stdin=saved, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, answers)


BOARD = "1,1, , \n0, ,0, \n ,1, ,0\n , ,1,0\n"


def test_each_board_has_its_own_heading():
    text = f"Black to move\n{BOARD}White to move\n{BOARD}"
    done = run_bw("probe", "black-white-4x4", stdin=text)
    assert ([line[0] for line in done.stdout.splitlines()], done.returncode) == (["B", "W"], 0)
    done = run_bw("probe", "black-white-4x4", "--to-move", "white", stdin=text)
    assert ([line[0] for line in done.stdout.splitlines()], done.returncode) == (["W"], 2)
    assert "line 2: the heading 'Black to move' contradicts --to-move" in done.stderr


def test_a_terminal_is_asked_whose_turn_it_is():
    keyboard, terminal = pty.openpty()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*BW, "probe", "black-white-4x4", "--json"], stdin=terminal, **pipes
    ) as probe:
        try:
            os.write(keyboard, BOARD.encode())
            probe.stderr.readline()
            assert probe.stderr.readline().startswith("Whose turn is it?")
            os.write(keyboard, b"black to move\n")
            assert json.loads(probe.stdout.readline())["position"] == "B 11../0.0./.1.0/..10"
        finally:
            os.write(keyboard, b"\x04")
    os.close(keyboard)
    os.close(terminal)
