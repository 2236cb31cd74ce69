"""Builds on machines unlike ours: their limits, file systems and neighbours are mocked."""

import errno
import fcntl
import os
import stat
import threading
from pathlib import Path

import pytest

import bw
from bw.tables.locations import ensure_table
from tablegen.machine import cgroups
from tablegen.machine.parallel import available_cores
from tablegen.solver import footprint

GAME = "black-white-4x4"


@pytest.mark.parametrize(
    ("own", "file"),
    [
        ("0::/slurm/job_7/step_0", "slurm/job_7/memory.max"),
        ("0::/user.slice/run-1.scope", "user.slice/run-1.scope/memory.max"),
        ("5:cpu:/\n4:hugetlb,memory:/slurm/job_7", "memory/slurm/job_7/memory.limit_in_bytes"),
        ("0::/seen/from/outside", "memory.max"),
    ],
)
def test_the_limit_of_any_enclosing_cgroup_counts(own, file, tmp_path, monkeypatch):
    (tmp_path / "own").write_text(own + "\n")
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / file).write_text("12345678\n")
    monkeypatch.setattr(cgroups, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "OWN_CGROUPS", tmp_path / "own")
    assert footprint.memory_limit() == 12345678


def version_1(group, quota, period=100_000):
    return {f"cpu/{group}/cpu.cfs_quota_us": quota, f"cpu/{group}/cpu.cfs_period_us": period}


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "250000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "6400000 100000"}, 8),
        ("0::/a/b", {"a/cpu.max": "150000 50000", "a/b/cpu.max": "500000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "max 100000", "a/b/cpu.max": "500000 100000"}, 5),
        ("0::/a", {"other/cpu.max": "100000 100000"}, 8),
        ("3:cpuset:/\n2:cpu,cpuacct:/a/b", version_1("a", 400_000) | version_1("a/b", -1), 4),
        ("2:cpu:/seen/from/outside\n0::/", version_1(".", 100_000, 50_000), 2),
        ("2:cpu:/", version_1(".", -1), 8),
        ("nonsense", {"cpu.max": "100000 0", "cpu/cpu.cfs_quota_us": 1}, 8),
    ],
)
def test_the_cpu_quota_of_any_enclosing_cgroup_counts(own, files, cores, tmp_path, monkeypatch):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(cgroups, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(cgroups, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert available_cores() == cores


def test_a_network_file_system(tmp_path, monkeypatch):
    def fsync(descriptor, real=os.fsync):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")
        real(descriptor)

    def flock(file, operation, real=fcntl.flock):
        if fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        real(file, operation)

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(fcntl, "flock", flock)
    path = bw.build_table(GAME, tmp_path)
    for debris in (".lock", ".partial"):
        Path(f"{path}{debris}").touch()
    bw.build_table(GAME, tmp_path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_with_no_locks_a_killed_builds_file_holds_up_nobody(number, tmp_path, monkeypatch):
    def flock(file, operation):
        raise OSError(number, os.strerror(number))

    def report(progress):
        assert progress.stage != "waiting"

    monkeypatch.setattr(fcntl, "flock", flock)
    (tmp_path / f"{GAME}.lmdb.lock").write_text("4321\nanother-host\n")
    assert ensure_table(bw.load_game(GAME), tmp_path, report=report)
    assert [path.name for path in tmp_path.iterdir()] == [f"{GAME}.lmdb"]


def test_another_users_lock_is_named(tmp_path, monkeypatch):
    lock = tmp_path / f"{GAME}.lmdb.lock"
    lock.touch()

    def refuse(path, flags, *arguments, real=os.open, **options):
        if Path(path) == lock and flags & os.O_ACCMODE != os.O_RDONLY:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, flags, *arguments, **options)

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(bw.BuildError, match=f"{lock} belongs to another user"):
        bw.build_table(GAME, tmp_path)


@pytest.mark.parametrize("compress", [False, True])
def test_a_build_needs_no_thread(compress, tmp_path, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    expected = bw.open_tablebase(GAME).table.census.rows
    monkeypatch.setattr(threading.Thread, "start", refuse)
    bw.build_table(GAME, tmp_path, threads=4, compress=compress)
    assert bw.open_tablebase(GAME, tmp_path).table.census.rows == expected


@pytest.mark.parametrize("directory", ["~no-such-user/tables", "a\0b"])
def test_a_directory_that_cannot_be(directory):
    with pytest.raises(bw.InputError, match="directory"):
        bw.open_tablebase(GAME, directory)
