"""Builds on a Dask cluster of this machine, which listens on loopback alone."""

import os
import signal
import socket

import pytest
from distributed import LocalCluster
from support import ROOT, run_bw

import bw
from bw.tables.locations import ensure_table
from tablegen.storage.shared_folder import SharedFolder

SIX = "six-mens-morris"
TINY, LONG = (ROOT / "tests" / "fixtures" / f"format-{number}.toml" for number in (2, 4))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    places = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    folder = str(tmp_path_factory.mktemp("dask"))
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **places) as local:
        yield local


def digest(game, directory):
    return bw.open_tablebase(game, directory).table.file.header.digest


@pytest.fixture(scope="module")
def six_digest(tables):
    return digest(SIX, bw.build_table(SIX, tables).parent)


@pytest.mark.parametrize(
    ("game", "first", "options"),
    [
        (LONG, {"movement_only": True}, {}),
        (TINY, None, {"men": 3}),
        ("black-white-4x4", {"movement_only": True}, {}),
        ("black-white-4x4", None, {"compress": True}),
    ],
)
def test_it_gives_the_same_table(cluster, game, first, options, tmp_path, solved):
    bw.build_table(game, tmp_path / "here", **options)
    if first:
        bw.build_table(game, tmp_path / "there", **first)
    solved.clear()
    path = bw.build_table(game, tmp_path / "there", cluster=cluster.scheduler_address, **options)
    assert digest(game, tmp_path / "there") == digest(game, tmp_path / "here")
    assert (solved, list(path.parent.iterdir())) == ([], [path])


def test_also_when_a_worker_is_killed(cluster, six_digest, tmp_path):
    killed = []

    def report(progress):
        if progress.detail.startswith("sector 2 ") and not killed:
            [busiest] = sorted(cluster.scheduler.workers.values(), key=lambda w: w.nbytes)[-1:]
            killed.append(cluster.workers[busiest.name].pid)
            os.kill(killed[0], signal.SIGKILL)

    ensure_table(bw.load_game(SIX), tmp_path, cluster=cluster.scheduler_address, report=report)
    assert killed
    assert digest(SIX, tmp_path) == six_digest


def test_a_stopped_build_goes_on_by_the_command(cluster, six_digest, tmp_path):
    def report(progress):
        if progress.detail.startswith("sector 60 "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ensure_table(bw.load_game(SIX), tmp_path, cluster=cluster.scheduler_address, report=report)
    assert bw.open_tablebase(SIX, tmp_path).men == 4
    done = run_bw("build", SIX, "--cluster", cluster.scheduler_address, "--tables", tmp_path)
    assert (done.returncode, "sharing" in done.stderr) == (0, True), done.stderr
    assert digest(SIX, tmp_path) == six_digest


def test_a_file_that_is_damaged_in_the_folder_is_solved_again(cluster, tmp_path, monkeypatch):
    spoiled = []

    def records(folder, number, real=SharedFolder.records):
        if not spoiled:
            spoiled.append(path := folder._path(number))
            bundle = bytes(real(folder, number)[b"values/%03d/00000" % number])
            with path.open("r+b") as file:
                file.seek(file.read().index(bundle) + len(bundle) - 9)
                file.write(bytes(range(9)))
        return real(folder, number)

    monkeypatch.setattr(SharedFolder, "records", records)
    bw.build_table(TINY, tmp_path, cluster=cluster.scheduler_address)
    assert run_bw("verify", TINY, "--tables", tmp_path).returncode == 0


def test_a_worker_that_cannot_see_the_folder_says_so(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.mkdir", lambda *_, **__: None)
    with pytest.raises(bw.BuildError, match=r"a worker cannot see .*\.shared: build in a"):
        bw.build_table(TINY, tmp_path, cluster=cluster.scheduler_address)


def test_an_address_with_no_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("tablegen.solver.cluster.SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(bw.BuildError, match=f"cannot reach a Dask scheduler at '{address}"):
            bw.build_table(TINY, tmp_path, cluster=address)
    for address in ("nonsense://127.0.0.1", "tcp://127.0.0.1:port"):
        with pytest.raises(bw.InputError, match=f"'{address}' is not an address such as"):
            bw.build_table(TINY, tmp_path, cluster=address)
    with pytest.raises(bw.InputError, match="the address of its scheduler"):
        bw.build_table(TINY, tmp_path, cluster="")


def test_without_dask_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("bw.tables.locations.find_spec", lambda _: None)
    with pytest.raises(bw.InputError, match="pip install distributed"):
        bw.build_table(TINY, tmp_path, cluster="127.0.0.1:8786")
