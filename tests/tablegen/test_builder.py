import resource
import shutil
import signal
import subprocess
import sys

import pytest
from random_rules import write_rules
from support import BW, run_bw

import bw
from bw.tables.verification import verify_table
from tablegen.solver import footprint
from tablegen.storage.writer import commit, writing


@pytest.fixture
def built(tables, tmp_path):
    shutil.copy(tables / "teeko.lmdb", tmp_path)
    return tmp_path


def start_build(directory, *options):
    command = [*BW, "build", "teeko", "--tables", directory, *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_only_a_working_table(directory):
    assert [path.name for path in directory.iterdir()] == ["teeko.lmdb"]
    assert run_bw("verify", "teeko", "--checksums-only", "--tables", directory).returncode == 0


def test_summary_and_no_needless_rebuild(tmp_path):
    arguments = ["build", "black-white-4x4", "--tables", tmp_path]
    first = run_bw(*arguments)
    assert "built in" in first.stdout
    size = (tmp_path / "black-white-4x4.lmdb").stat().st_size
    assert f"start: draw; {size / 1000:.0f} KB" in first.stdout
    assert "black-white-4x4: movement" in first.stderr
    inode = (tmp_path / "black-white-4x4.lmdb").stat().st_ino
    assert "already built" in run_bw(*arguments).stdout
    assert "already built; start: draw" in run_bw(*arguments, "--movement-only").stdout
    assert (tmp_path / "black-white-4x4.lmdb").stat().st_ino == inode
    assert "built in" in run_bw(*arguments, "--force").stdout


def test_a_movement_only_table_is_completed_without_force(tmp_path):
    arguments = ["build", "black-white-4x4", "--tables", tmp_path]
    assert "not covered" in run_bw(*arguments, "--movement-only").stdout
    assert "start: draw" in run_bw(*arguments).stdout


def write_database(path):
    with writing(path, 1 << 20, sync=False) as environment:
        commit(environment, {b"image/1": b"mine"})


@pytest.mark.parametrize("options", [[], ["--force"]])
@pytest.mark.parametrize("write", [lambda path: path.write_text("my notes"), write_database])
def test_a_file_that_is_no_table_is_never_replaced(tmp_path, write, options):
    write(path := tmp_path / "black-white-4x4.lmdb")
    content = path.read_bytes()
    done = run_bw("build", "black-white-4x4", "--tables", tmp_path, *options)
    assert (done.returncode, path.read_bytes()) == (2, content)
    assert done.stderr == f"bw: {path} is not a table, so it is kept: move it away, or delete it\n"


def test_a_folder_with_the_table_s_name_is_refused(tmp_path):
    (tmp_path / "achi.lmdb").mkdir()
    with pytest.raises(bw.InputError, match="not a table"):
        bw.build_table("achi", tmp_path, force=True)


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda whole: whole[:100], lambda whole: bytes(100) + whole[100:]]
)
def test_a_damaged_table_is_replaced_only_by_force(tmp_path, damage):
    path = bw.build_table("achi", tmp_path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(bw.DamagedTableError, match="--force"):
        bw.build_table("achi", tmp_path)
    bw.build_table("achi", tmp_path, force=True)
    assert bw.open_tablebase("achi", tmp_path).probe("W /").plies == 11


# The command, sending itself a signal as a stage begins: one from outside could come too late.
SIGNALLED = """
import os, signal, sys
from bw import cli
from tablegen import progress

def Progress(stage, *rest, real=progress.Progress):
    if stage == sys.argv[1]:
        os.kill(os.getpid(), int(sys.argv[2]))
    return real(stage, *rest)

signal.signal(signal.SIGINT, signal.default_int_handler)
progress.Progress = Progress
cli.main(sys.argv[3:])
"""


@pytest.mark.parametrize("stage", ["movement", "placement", "writing"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_build_that_is_stopped_harms_nothing(tmp_path, stage, number):
    game = "black-white-4x4"
    inode = (path := bw.build_table(game, tmp_path)).stat().st_ino
    command = [sys.executable, "-c", SIGNALLED, stage, str(int(number))]
    build = subprocess.run(
        [*command, "build", game, "--force", "--tables", tmp_path], capture_output=True, text=True
    )
    assert "Traceback" not in build.stderr
    assert build.returncode == (-number if number == signal.SIGKILL else 1)
    assert (build.stdout, path.stat().st_ino) == ("", inode)
    assert verify_table(bw.open_tablebase(game, tmp_path), sample=0) == "checksums"
    assert bw.build_table(game, tmp_path).stat().st_ino == inode
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_harms_nothing(built):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, 5_000_000))

    done = run_bw("build", "teeko", "--force", "--tables", built, preexec_fn=limit_file_size)
    assert done.returncode == 1
    assert "cannot write" in done.stderr.splitlines()[-1]
    assert_only_a_working_table(built)


def test_two_builds_at_once_do_the_work_once(tmp_path):
    builds = [start_build(tmp_path) for _ in range(2)]
    outputs = sorted(build.communicate()[0] for build in builds)
    assert [build.returncode for build in builds] == [0, 0]
    assert "already built" in outputs[0]
    assert "built in" in outputs[1]
    assert_only_a_working_table(tmp_path)


def test_a_reader_keeps_working_through_a_forced_build(built, teeko):
    reader = bw.open_tablebase("teeko", built)
    bw.build_table("teeko", built, force=True, movement_only=True)
    positions = teeko.sample(300, seed=0)
    assert list(map(reader.probe, positions)) == list(map(teeko.probe, positions))


def test_an_unwritable_directory(tmp_path):
    (tmp_path / "file").touch()
    for directory in (tmp_path / "file", tmp_path / "file" / "below"):
        done = run_bw("build", "teeko", "--tables", directory)
        assert done.returncode == 1
        assert done.stderr.count("\n") == 1
        assert f"cannot write a table in {directory}" in done.stderr


def test_a_game_too_large_is_refused_with_the_estimate(tmp_path):
    path = write_rules(
        tmp_path / "huge.toml",
        base="black-white",
        width=6,
        height=6,
        patterns="xx/x.",
        rotate_patterns=False,
    )
    done = run_bw("build", path, "--tables", tmp_path)
    assert done.returncode == 2
    assert "GB of memory, and this machine has" in done.stderr


def test_too_little_disk_is_refused_at_once(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(bw.BuildError, match=r"MB of disk, and .* has 1.0 MB"):
        bw.build_table("teeko", tmp_path)
    assert not any(tmp_path.iterdir())


def test_the_disk_estimate_is_a_close_bound(tables):
    estimate = footprint.estimate(bw.load_game("teeko").rules).disk
    assert 1 < estimate / (tables / "teeko.lmdb").stat().st_size < 1.3
