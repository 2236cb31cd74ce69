import resource
import signal
import socket
import threading
import time
from contextlib import ExitStack

import pytest
from support import run_bw

from bw.explorer.builds import Build
from bw.explorer.game_report import table_report
from bw.explorer.library import Library
from tablegen.progress import silent
from tablegen.storage.locking import exclusive_build


@pytest.fixture
def builder(start_server, tmp_path, tmp_path_factory):
    """Like `bare_server`, but its game `slow` reports often, so that a stop is heeded at once."""
    slow = tmp_path_factory.mktemp("rules") / "slow.toml"
    slow.write_text('base = "black-white"\nheight = 4')
    return start_server(slow, "--tables", tmp_path)


def table_once(server, game, is_awaited):
    deadline = time.monotonic() + 60
    while not is_awaited(table := server.http.get(f"/private/{game}/table").json()):
        assert time.monotonic() < deadline, table
        time.sleep(0.01)
    return table


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_a_busy_port_is_a_clear_error(server):
    port = server.http.base_url.port
    done = run_bw("serve", "--port", port)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"port {port} is in use" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--host", "a..b"], "no such host"), (["absent.toml"], "absent.toml")]
)
def test_bad_arguments_are_refused(arguments, cause):
    done = run_bw("serve", "--port", 0, *arguments)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_rules_file_cannot_take_another_games_name(tmp_path):
    (tmp_path / "teeko.toml").write_text('base = "teeko"\npieces = 3\nlines = 3\nsquares = []')
    done = run_bw("serve", "--port", 0, tmp_path / "teeko.toml")
    assert done.returncode == 2
    assert "two games are called 'teeko'" in done.stderr


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_during_a_build_leaves_nothing_behind(builder, tmp_path, signal_number):
    builder.ask("slow", "table")
    table_once(builder, "slow", lambda table: table["stage"] == "movement")
    assert builder.ask("teeko", "table").json()["stage"] == "waiting"
    assert list(tmp_path.iterdir())
    builder.stop(signal_number)
    assert not list(tmp_path.iterdir())


def test_stopping_does_not_wait_for_an_unfinished_request(server, bare_server, tmp_path):
    (tmp_path / "teeko.lmdb").symlink_to(server.directory / "teeko.lmdb")
    address = bare_server.http.base_url
    head = f"Host: {address.netloc.decode()}\r\nOrigin: {bare_server.url}\r\nContent-Length: 9"
    for hangs_up in (True, False):
        client = socket.create_connection((address.host, address.port))
        client.sendall(f"POST /private/teeko/line HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
        assert bare_server.http.get("/").status_code == 200
        if hangs_up:
            client.close()
    with client:
        bare_server.stop()


@pytest.mark.parametrize("sent", ["", "GET / HT", "{head}Content-Length: 9\r\n\r\n["])
def test_more_idle_connections_than_files_do_not_stop_it(start_server, sent):
    server = start_server(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    address = server.http.base_url
    head = (
        f"POST /private/teeko/line HTTP/1.1\r\n"
        f"Host: {address.netloc.decode()}\r\nOrigin: {server.url}\r\n"
    )
    with ExitStack() as idle:
        for _ in range(120):
            client = idle.enter_context(socket.create_connection((address.host, address.port)))
            client.sendall(sent.format(head=head).encode())
        assert server.probe("teeko", "B 7 8 12 0 1 2 3 0").json()["outcome"] == "win"


def test_a_failed_build_says_why_and_can_be_tried_again(bare_server, tmp_path):
    def build():
        bare_server.ask("black-white-4x4", "table")
        return table_once(bare_server, "black-white-4x4", lambda table: "stage" not in table)

    tmp_path.rmdir()
    tmp_path.touch()
    assert "not a directory" in build()["failure"]
    tmp_path.unlink()
    assert build() == {"state": "built", "coverage": "whole"}


def test_a_build_that_ends_during_a_report_is_not_called_missing(tmp_path, monkeypatch):
    may_end, library = threading.Event(), Library(tables=tmp_path)
    build = Build(threading.Thread(target=may_end.wait))

    def find_none_just_before_the_end(name):
        may_end.set()
        build.thread.join()

    monkeypatch.setattr(library, "tablebase_if_built", find_none_just_before_the_end)
    build.thread.start()
    assert table_report(library, library.game("teeko"), build)["state"] == "building"


def test_a_running_or_queued_build_can_be_stopped_and_started_again(builder, tmp_path):
    builder.ask("slow", "table")
    table_once(builder, "slow", lambda table: table["stage"] == "movement")
    assert builder.ask("achi", "table").json()["stage"] == "waiting"
    for game in ("achi", "slow", "slow"):
        stopped = builder.ask(game, "stop-build").json()
        assert (stopped["state"], stopped["failure"]) == ("not built", None)
    for game in ("tic-tac-toe", "achi"):
        builder.ask(game, "table")
        table_once(builder, game, lambda table: table["state"] == "built")
        assert (tmp_path / "achi.lmdb").exists() == (game == "achi")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["achi.lmdb", "tic-tac-toe.lmdb"]


def test_a_build_that_waits_for_another_process_can_be_stopped(bare_server, tmp_path):
    with exclusive_build(tmp_path / "achi.lmdb", silent):
        bare_server.ask("achi", "table")
        table_once(bare_server, "achi", lambda table: "another build" in table["detail"])
        bare_server.ask("achi", "stop-build")
        bare_server.ask("tic-tac-toe", "table")
        table_once(bare_server, "tic-tac-toe", lambda table: table["state"] == "built")
