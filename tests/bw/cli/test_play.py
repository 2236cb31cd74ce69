import io
import os
import pty
import resource
import signal
import subprocess
from contextlib import chdir, suppress

import click
import psutil
import pytest
from one_record import read_record
from support import BW, run_bw, wait_until

import bw
from bw.cli import run

EXAMPLE = "W .1.../11.../1.10./11.../.00.."
WIN_IN_1 = "B 7 8 12 0 1 2 3 0"


@pytest.fixture
def play(bw_here, monkeypatch):
    """Runs `bw play` in this process, or in one of its own if given options for that."""

    def run(*arguments, typed=(), cwd=".", **options):
        lines = "".join(f"{line}\r\n" for line in typed)
        if options:
            return run_bw("play", *arguments, stdin=lines, cwd=cwd, **options)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
        with chdir(cwd):
            return subprocess.CompletedProcess(arguments, *bw_here("play", *arguments))

    return run


def test_a_piped_game_shows_the_bare_matrix(play):
    done = play("--from", EXAMPLE, "--human", "both", typed=["43E", "<33>e"])
    before = bw.Position.parse("black-white", EXAMPLE)
    assert done.stdout == f"{before.board()}\n\nWhite plays 33E\n{before.play('33E').board()}\n\n"
    assert "that is Black's disc on 43" in done.stderr
    assert done.returncode == 0


def test_the_computer_wins_and_says_how(play):
    done = play("teeko", "--from", WIN_IN_1, "--human", "red", "--verbose")
    assert "Black plays 0 13 (table: win in 1, depth 0, 0 nodes" in done.stdout
    assert done.stdout.endswith("Game over: Black wins with the shape on 7 8 12 13.\n")


def test_advice_commands(play):
    done = play("teeko", "--from", WIN_IN_1, typed=["help", "moves", "hint", "EVAL", "resign"])
    assert "save FILE" in done.stderr
    assert "0 4, 0 5, 0 6, 0 9" in done.stdout
    assert "Try 0 13 (win in 1)." in done.stderr
    assert f"{WIN_IN_1}: win in 1 for Black\n  0 13   win in 1\n" in done.stdout
    assert done.stdout.endswith("Game over: Red wins: Black resigns.\n")


def test_undo_save_and_load(play, tmp_path):
    typed = ["undo", "7", "undo", "9", "save no/such/place", "save my game.txt", "quit"]
    done = play("teeko", "--seed", "1", typed=typed, cwd=tmp_path)
    assert "no move of yours" in done.stderr
    assert "cannot write no/such/place" in done.stderr
    saved = read_record(tmp_path / "my game.txt")
    assert (len(saved.moves), str(saved.moves[0])) == (2, "0 9")
    loaded = play("--load", "my game.txt", "--log", "log", typed=["resign"], cwd=tmp_path)
    assert loaded.stdout.startswith(saved.position.board())
    log = read_record(tmp_path / "log")
    assert (log.moves, log.result()) == (saved.moves, (bw.Side.SECOND, "resignation"))


def test_draws_by_repetition_and_by_the_cap(play):
    shuffle = ["10 9", "24 25", "9 10", "25 24"] * 2
    arguments = ["teeko", "--from", "R 3 8 13 24 2 4 5 10", "--human", "both"]
    assert "Game over: draw by repetition" in play(*arguments, typed=shuffle).stdout
    assert "draw by the ply cap of 3" in play(*arguments, "--ply-cap", "3", typed=shuffle).stdout


def test_a_movement_only_table_takes_over_from_search(play, movement_only_tables):
    options = ["--human", "none", "--time", "0.05", "--ply-cap", "10", "-v"]
    lines = play("teeko", *options, "--tables", movement_only_tables).stdout.splitlines()
    sources = [line.split("(")[1].split(":")[0] for line in lines if " plays " in line]
    assert sources == ["search"] * 8 + ["table"] * 2


def test_it_is_clear_who_picks(play):
    done = play("teeko-alternate", "--no-table", "--depth", "2", typed=["25"])
    assert "Red picks 0 " in done.stdout
    assert "Black picks the square for Red's piece" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--human", "green"], "not a side"),
        (["--time", "0"], "--time"),
        (["--load", "absent"], "cannot read absent"),
        (["--from", "B"], "expected 8"),
    ],
)
def test_bad_options(play, arguments, cause):
    done = play("teeko", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize("human", ["first", "second"])
def test_ctrl_c_at_the_prompt_or_during_a_search(human):
    command = [*BW, "play", "--no-table", "--human", human]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as game:
        game.stdout.readline()
        # Python misses a signal that comes in the instant before it begins to wait for a line.
        if human == "first":
            wait_until(lambda: psutil.Process(game.pid).status() == psutil.STATUS_SLEEPING)
        game.send_signal(signal.SIGINT)
        game.wait(timeout=120)
        assert game.stderr.read().endswith("The game is left unfinished.\n")
    assert game.returncode == 0


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_coordinates_and_colour(no_color):
    ours, theirs = pty.openpty()
    command = [*BW, "play", "--from", EXAMPLE, "--no-table", "--plain"]
    subprocess.run(command, input=b"", stdout=theirs, env=os.environ | {"NO_COLOR": no_color})
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    assert shown.startswith(b"    1 2 3 4 5\r\n 1  ")
    assert (b"\x1b[" in shown) != bool(no_color)


def test_a_loaded_game_keeps_its_sides_and_level_unless_told(play, tmp_path):
    saved = play("teeko", "--as", "red", "--level", "easy", typed=["save a b"], cwd=tmp_path)
    assert "bw play teeko --load 'a b'" in saved.stderr
    resumed = play("--load", "a b", cwd=tmp_path)
    assert "Black (B): computer (easy). Red (R): human" in resumed.stderr
    changed = play("--load", "a b", "--as", "black", "--level", "perfect", cwd=tmp_path)
    assert "Black (B): human. Red (R): computer (perfect)" in changed.stderr


def test_saving_loses_no_other_file(play, tmp_path):
    play("teeko", "--log", "other", cwd=tmp_path)
    other = (tmp_path / "other").read_text()
    for name in ("log", "log.1.bak", "notes"):
        (tmp_path / name).write_text(f"{other}# my {name}")
    play("teeko", "--log", "log", typed=["7", "save notes", "save notes"], cwd=tmp_path)
    play("--load", "log", "--log", "log", cwd=tmp_path)
    backups = {path.name: path.read_text() for path in tmp_path.glob("*.bak")}
    assert backups == {
        "log.1.bak": f"{other}# my log.1.bak",
        "log.2.bak": f"{other}# my log",
        "notes.1.bak": f"{other}# my notes",
    }
    assert len(read_record(tmp_path / "log").moves) == 2


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--ply-cap=1", "has 2 plies"), ("--no-centre-opening", "not of teeko-no-centre-opening")],
)
def test_options_that_contradict_a_loaded_game(play, tmp_path, option, cause):
    play("teeko", "--log", "log", typed=["7"], cwd=tmp_path)
    done = play("--load", "log", "--log", "log", option, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
    assert len(read_record(tmp_path / "log").moves) == 2


@pytest.mark.parametrize("stream", [0, 1, 2])
def test_a_closed_standard_stream(play, stream):
    assert play("teeko", preexec_fn=lambda: os.close(stream)).returncode == 0


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def test_with_no_room_the_game_goes_on_and_the_file_is_unchanged(play, tmp_path):
    play("teeko", "--log", "g", typed=["7"], cwd=tmp_path)
    before = (tmp_path / "g").read_text()
    options = ["--load", "g", "--log", "g", "--as", "both"]
    done = play(*options, typed=["1", "save g", "25"], cwd=tmp_path, preexec_fn=no_room)
    assert "Red plays 0 25" in done.stdout
    assert done.stderr.count("is not being logged") == 1
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "bw: the game was not saved to g")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"g": before}


@pytest.mark.parametrize("note", ["# my plan\n  1. 0 7", "  1. 0 7  # my plan\n#"])
def test_a_users_notes_are_backed_up(play, tmp_path, note):
    play("teeko", "--log", "g", typed=["7"], cwd=tmp_path)
    annotated = (tmp_path / "g").read_text().replace("  1. 0 7", note)
    (tmp_path / "g").write_text(annotated)
    play("--load", "g", "--log", "g", typed=["undo", "save g"], cwd=tmp_path)
    assert [path.read_text() for path in tmp_path.glob("*.bak")] == [annotated]


def test_names_reach_the_terminal_as_text(play, tmp_path):
    (tmp_path / "é\x1b[2J→.toml").write_text('base = "teeko"\ntitle = "a\\u001b]0;b\\u0007"')
    options = ["é\x1b[2J→.toml", "--no-table", "--as", "both"]
    typed = ["rules", "save \x1b[2J/x", "save g"]
    done = play(*options, typed=typed, cwd=tmp_path)
    assert r"a\x1b]0;b\x07" in done.stdout
    missing = run_bw("review", "\x1b]0;b\x07", "x", "--\x1b]")
    assert "\x1b" not in done.stdout + done.stderr + missing.stderr


def test_running_out_of_memory_is_one_line(capsys):
    @click.command()
    def greedy():
        raise MemoryError

    with pytest.raises(SystemExit, match="1"):
        run(greedy, "bw", [])
    assert capsys.readouterr().err == "bw: out of memory\n"


def test_a_name_that_the_outputs_encoding_lacks(play, tmp_path):
    (tmp_path / "→.toml").write_text('base = "teeko"')
    options = {"cwd": tmp_path, "env": {"PYTHONIOENCODING": "latin-1"}}
    assert play("→.toml", "--no-table", typed=["rules"], **options).stdout.count(r"\u2192") == 1


def test_black_and_white_alone_is_held_to_seven_seconds(play):
    done = play("black-white", "--time", "8")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--time is at most 7 in Black & White" in done.stderr
    assert play("teeko", "--time", "8").returncode == 0
