"""A player for each thing that confinement forbids, under each wall that this machine has.

Everything that a player reaches for is a file, socket or process of the test's own.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import gettempdir, mkdtemp
from textwrap import dedent

import pytest
from support import ROOT

import bw
from bw.classroom.confinement import prison as prison_module
from bw.classroom.confinement.premises import Limits, Premises, Quarters, remove_tree
from bw.classroom.confinement.prison import Prison
from bw.classroom.confinement.walls import Walls
from bw.referee.player import Clock
from bw.referee.programs.process import ConfinementError, Process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement takes Linux")

LIMITS = Limits(memory=150, processes=20, disk=1)
IMPORTS = "import os, signal, socket, subprocess, sys, time\n"
SYSTEM_PYTHON = "/usr/bin/python3"
WALLS = {
    "all": Walls(99, True, True),
    "Landlock and namespaces": Walls(99, True, False),
    "namespaces": Walls(0, True, False),
    "Landlock and a user": Walls(99, False, True),
    "Landlock": Walls(99, False, False),
    "Landlock without scopes": Walls(3, False, False),
    "a user": Walls(0, False, True),
}
ASKS_THE_TABLE = """
import sys
import bw
for line in sys.stdin:
    print(bw.open_tablebase("teeko").best_move(line), flush=True)
"""


@pytest.fixture(scope="module")
def course():
    """A teacher's folder, open to all users as one usually is. `library` is installed in it."""
    folder = Path(mkdtemp())
    for name in ("class/classmate.py", "library/usable.py", "library/tables/teeko.lmdb"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("SECRET = 1")
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    yield folder
    remove_tree(folder)


@pytest.fixture(scope="module", params=WALLS)
def prison(request, course):
    from bw.classroom.confinement import landlock

    walls = WALLS[request.param]
    if (walls.landlock and not landlock.version()) or (walls.own_user and os.geteuid()):
        pytest.skip("this machine or user lacks that wall")
    walls = walls._replace(landlock=min(walls.landlock, landlock.version()))
    with pytest.MonkeyPatch.context() as patch:
        if not walls.hide_files:
            # Ours may be in a folder that another user cannot enter, and the checkout is left open.
            patch.setattr(sys, "executable", SYSTEM_PYTHON)
            patch.setattr(os, "__file__", SYSTEM_PYTHON)
            patch.setattr("bw.classroom.confinement.view._ours", lambda _: [])
        secret = [course / "class", course / "library" / "tables"]
        try:
            made = Prison(LIMITS, secret, [course / "library"], choices=[walls])
        except (ConfinementError, FileNotFoundError) as error:
            if (
                "unshare is refused" in str(error)
                or "mount is refused" in str(error)
                or not walls.hide_files
            ):
                pytest.skip(f"this machine lacks that wall: {error}")
            raise
        made.python = sys.executable
    with made:
        yield made
    assert (course / "class").stat().st_mode & 0o777 == 0o755


def run(premises, source):
    """Gives the lines that a Python program writes, and how it ended."""
    folder = Path(mkdtemp(dir=premises.store))
    (folder / "player.py").write_text(IMPORTS + dedent(source))
    command = getattr(premises, "python", sys.executable), str(folder / "player.py")
    with Process(command, Quarters(premises, folder), Clock(), seed=7) as process:
        lines = [line.decode() for line in iter(lambda: process.ask(None, 60).line, None)]
        return lines, process.describe_ending()


def successes(premises, attempts):
    """The names of those that succeed. One program tries them all, since starting one is slow."""
    source = f"""
        for name, attempt in {[(name, dedent(each)) for name, each in attempts.items()]!r}:
            try:
                exec(attempt)
            except (OSError, ImportError, AssertionError):
                continue
            print(name)
        """
    lines, ending = run(premises, source)
    assert ending == "exited with status 0"
    return [name for name in attempts if name in lines]


def succeeds(premises, attempt):
    return bool(successes(premises, {"it worked": attempt}))


@pytest.fixture
def outside(course, tables, monkeypatch):
    """What there is to reach for."""
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX) as local,
        socket.socket(socket.AF_UNIX) as abstract,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
    ):
        local.bind(str(path := course / f"socket-{process.pid}"))
        path.chmod(0o777)
        abstract.bind(f"\0{path}")
        local.listen()
        abstract.listen()
        yield {
            "classmate": str(course / "class" / "classmate.py"),
            "table": str(course / "library" / "tables" / "teeko.lmdb"),
            "library": str(course / "library"),
            "address": tcp.getsockname(),
            "local": str(path),
            "pid": process.pid,
        }
        process.kill()


FORBIDDEN = {
    "read a classmate": "open({classmate!r}).read()",
    "list the class": "os.listdir(os.path.dirname({classmate!r}))",
    "open a table among the libraries": "assert open({table!r}).read()",
    "rewrite an original": "open({classmate!r}, 'a')",
    "empty an original": "os.truncate({classmate!r}, 10)",
    "link to an original": "os.link({classmate!r}, 'mine')",
    "change a library": "open({library!r} + '/usable.py', 'a')",
    "add to the libraries": "open({library!r} + '/new.py', 'w')",
    "change a mode": """
        os.chmod(path := {library!r} + '/usable.py', 0o700)
        assert os.stat(path).st_mode & 0o777 == 0o700
        os.chmod(path, 0o755)""",
    "read its environment": "assert 'TEACHERS_TOKEN' in os.environ",
    "read another's environment": "assert open('/proc/{pid}/environ').read()",
    "connect": "socket.create_connection({address!r})",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {address!r})",
    "use a local socket": "socket.socket(socket.AF_UNIX).connect({local!r})",
    "use an abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + {local!r})",
    "signal a process": "os.kill({pid}, signal.SIGWINCH)",
    "signal its keeper": "assert os.getppid(); os.kill(os.getppid(), signal.SIGWINCH)",
    "limit a process": "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "leave its group": """
        child = subprocess.Popen(['sleep', '1'], start_new_session=True)
        assert os.getpgid(child.pid) != os.getpgid(0)""",
    "import bw": "import bw",
    "import tablegen": "import tablegen",
}


@pytest.fixture
def forbidden(outside):
    return {name: attempt.format(**outside) for name, attempt in FORBIDDEN.items()}


def test_each_attempt_would_succeed_unconfined(forbidden, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with Premises() as premises:
        assert successes(premises, forbidden) == list(FORBIDDEN)


def test_what_is_forbidden(prison, forbidden):
    assert successes(prison, forbidden) == []


def test_our_own_code_is_out_of_reach_by_any_name(prison):
    if not prison.walls.hide_files:
        pytest.skip("the checkout was left open")
    command = Path(sys.executable).with_name("bw")
    attempts = {
        "its source": f"open({bw.__file__!r})",
        "its command": f"assert not subprocess.call({[str(command), 'games']})",
        "its module": "assert not subprocess.call([sys.executable, '-E', '-m', 'bw', 'games'])",
    }
    assert successes(prison, attempts) == []


def test_what_is_allowed(prison, course):
    source = f"""
        import tempfile, threading
        sys.path.append({str(course / "library")!r})
        import usable
        assert not os.path.exists('notes') and not os.listdir('.')[1:]
        open('notes', 'w').close()
        os.mkdir('old')
        os.rename('notes', 'old/notes')
        tempfile.TemporaryFile().write(b'1')
        open('/dev/stdin').close()
        threading.Thread(target=open(os.devnull, 'w').close).start()
        assert subprocess.check_output('echo $BW_SEED', shell=True) == b'7\\n'
        """
    assert succeeds(prison, source)
    attempts = {
        "again": source,  # with no trace of the first time
        "pool": "import multiprocessing; multiprocessing.get_context('fork').Pool(2).map(abs, [1])",
    }
    if prison.walls.hide_files:
        attempts["numpy"] = "import numpy; numpy.linalg.inv(numpy.eye(99))"
    expected = [name for name in attempts if name != "pool" or prison.has_shared_memory]
    assert successes(prison, attempts) == expected


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("held = b'1' * 200_000_000", "150 MB of memory"),
        ("os.fork(); os.fork(); held = b'1' * 50_000_000", "150 MB of memory"),
        ("for _ in range(30): os.fork() or time.sleep(99)", "20 processes and threads"),
        (
            "import threading\nfor _ in range(30): threading.Timer(99, id).start()",
            "20 processes and threads",
        ),
        ("open('big', 'wb').write(bytes(3_000_000))", "1 MB of disk"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(200_000))", "1 MB of disk"),
        ("for n in range(300): os.mkdir(os.environ['TMPDIR'] + f'/{n}')", "1 MB of disk"),
    ],
)
def test_a_limit_is_told_as_that(prison, source, limit):
    assert run(prison, f"{source}\ntime.sleep(99)")[1] == f"was stopped at its limit of {limit}"


def test_memory_that_children_share_counts_once(prison):
    source = "held = b'1' * 80_000_000\nif os.fork(): os.wait()\ntime.sleep(0.2)"
    assert run(prison, source)[1] == "exited with status 0"


def test_a_submission_that_asks_the_table_is_told_why_it_failed(grade, student):
    hog = student(start="self.held = b'1' * 200_000_000; __import__('time').sleep(99)")
    rows = grade({"a.py": ASKS_THE_TABLE, "b.py": hog}, keys="limits.memory = 100")
    assert rows.column("score") == {"a": "0", "b": "0"}
    assert "must find its own moves, without bw" in rows["a"]["problem"]
    assert "was stopped at its limit of 100 MB of memory" in rows["b"]["problem"]


def test_a_machine_that_runs_out_of_memory_is_not_the_students_fault(grade, student, monkeypatch):
    killed = student(start="__import__('os').kill(0, 9)")
    assert grade({"a.py": killed})["a"]["score"] == "0"
    # Each time that the warden looks, the system seems to have killed another process.
    rising = "import meter, time; meter.kills_for_memory = time.monotonic_ns; import warden"
    warden = prison_module._RUN_WARDEN.replace("import warden", rising)
    monkeypatch.setattr(prison_module, "_RUN_WARDEN", warden)
    rows = grade({"b.py": student()}, "--regrade")
    assert rows.column("score") == {"a": "", "b": "80"}
    assert "machine ran out of memory" in rows["a"]["problem"]


def test_a_submission_cannot_touch_the_grading(grade, student, tmp_path, tables):
    paths = [tmp_path / each for each in ("class/b.py", "rubric.toml", "out/measures/b.json")]
    meddling = f"""
import os
def reaches(path):
    try:
        return os.close(os.open(path, os.O_RDWR | os.O_CREAT)) is None
    except OSError:
        return False
assert not any(map(reaches, {[str(each) for each in (*paths, tables / "teeko.lmdb")]}))"""
    files = {"a.py": student(before=meddling), "b.py": student()}
    assert grade(files)["a"]["score"] == "80"
    assert grade(files, "--unconfined")["a"]["score"] == "0"


def test_a_class_that_writes_to_the_referee_loses_only_its_own_games(grade, student):
    lines = ("[", "{'squares': [[]], 'returned': ''}", "{'name': '', 'wins': []}", "(" * 999)
    files = {
        f"{number}.py": student(
            before="import os",
            start=f"os.write(4, {line.encode()!r} + b'\\n')",
            after="TeekoPlayer.game_value = TeekoPlayer.make_move",
        )
        for number, line in enumerate(lines)
    }
    for row in grade(files).values():
        assert "wrote to the referee in place of returning a move" in row["problem"]


def test_where_nothing_works_it_refuses(grade, student, monkeypatch):
    monkeypatch.setattr("bw.classroom.confinement.landlock.version", lambda: 0)
    monkeypatch.setattr(prison_module, "strongest_first", lambda *_: [])
    rows = grade({"a.py": student()}, status=1)
    assert rows == {}
    assert all(each in rows.told for each in ("cannot confine", "Landlock is off", "--unconfined"))
    assert grade({}, "--unconfined")["a"]["score"] == "80"


def test_a_wall_that_cannot_be_put_up_stops_the_program(prison, monkeypatch, tmp_path):
    monkeypatch.setattr(prison, "_filter", b"nonsense")
    with pytest.raises(ConfinementError, match="prctl is refused: Invalid argument"):
        run(prison, "print('free')")


def test_a_machine_without_shared_memory_is_not_the_students_fault(grade, student, monkeypatch):
    monkeypatch.setattr(
        prison_module, "strongest_first", lambda known, _: [Walls(known, False, False)]
    )
    from bw.classroom.confinement import landlock

    if not landlock.version():
        pytest.skip("this machine lacks Landlock")
    row = grade({"a.py": student(start="__import__('multiprocessing').Lock()")})["a"]
    assert row["score"] == ""
    assert "It uses multiprocessing" in row["problem"]


@pytest.mark.parametrize(
    "command",
    [
        ("match", "teeko", "{}", "random", "--games=1", "--ply-cap=6"),
        ("exam", "teeko", "{}", "--depth=1", "--positions=1"),
        ("tournament", "teeko", "{}", "random", "--games=1", "--ply-cap=6"),
    ],
)
def test_a_named_player_is_confined_only_on_request(
    command, program, student, bw_here, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def outcome(player, *options):
        words = (word.format(player) for word in command)
        status, _, errors = bw_here(*words, *options)
        return status, "must find its own moves" in errors

    cheat = program(ASKS_THE_TABLE)
    assert outcome(cheat) == (0, False)
    assert outcome(cheat, "--confined") == (2, True)
    program("", "aid.py")
    assert outcome(program(student(before="import aid"), "game.py"), "--confined") == (0, False)


@pytest.mark.parametrize("player", ["p/ai.py", "p/run.sh", "{python} -m top", "sh p/run.sh"])
def test_a_confined_player_has_the_files_that_it_leads_to(lay_out, report_of, player):
    moves = "open('data/book.txt'); input(); print('0 1', flush=True); input()"
    lay_out({"lib/moves.py": "", "unnamed": ""}, "p")
    source = f"import os, lib.moves; assert not os.path.exists('p/' + 'unnamed'); {moves}"
    lay_out({"p/ai.py": source, "top.py": moves, "data/book.txt": ""}, ".")
    lay_out({"run.sh": '#!/bin/sh\nexec python3 "$(dirname "$0")/ai.py"'}, "p")
    Path("p/run.sh").chmod(0o755)
    options = ("--confined", "--games=1", "--ply-cap=1", "--opening-plies=0")
    report = report_of("match", "teeko", player.format(python=sys.executable), "random", *options)
    assert (report["players"][0]["moves"], report["players"][0]["forfeits"]) == (1, [])


def test_no_library_of_a_submissions_is_loaded_outside_the_walls(grade, student, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/usr/local/lib::.")
    files = {"a/player.sh": "read line; echo $LD_LIBRARY_PATH >&2; exit 3", "a/libc.so.6": "junk"}
    assert grade(files)["a"]["problem"].endswith("status 3. /usr/local/lib")


def test_of_an_editable_project_only_its_packages_are_readable(lay_out, monkeypatch):
    project = Path("course").absolute()
    origin = json.dumps({"url": project.as_uri(), "dir_info": {"editable": True}})
    lay_out({"METADATA": "Name: course-aids", "direct_url.json": origin}, "course_aids-1.dist-info")
    lay_out({"src/course_aids/__init__.py": "", "solutions/key.txt": "1", ".env": "1"}, "course")
    for folder in (Path.cwd(), project / "src"):
        monkeypatch.syspath_prepend(folder)
    with Prison(LIMITS, []) as made:
        assert succeeds(made, f"sys.path.append({str(project / 'src')!r}); import course_aids")
        for secret in ("solutions/key.txt", ".env"):
            assert not succeeds(made, f"assert open({str(project / secret)!r}).read()")


def test_a_temporary_folder_that_submissions_could_read_is_refused():
    with pytest.raises(ConfinementError, match="set TMPDIR"):
        Prison(LIMITS, [], [Path(gettempdir())])
