"""Every test here talks to a real `bw serve` of its own, on a free loopback port."""

import signal
import subprocess

import httpx
import pytest
from support import BW

import bw

PATIENCE_SECONDS = 30

# The named games' oddities, on boards small enough to solve at once.
SMALL_GAMES = {
    "picky": 'base = "teeko"\nwidth = 4\nheight = 4\nopponent-picks = [1, 2]',
    "gaps": 'base = "teeko-corners"\nwidth = 4\nheight = 3\ntitle = "<b>Gaps</b>"',
    "dark": 'base = "teeko-corners"\nwidth = 4\nheight = 3\nplayers = ["Dark", "White"]',
    "unbuilt": 'base = "black-white-4x4"',
    "holed": 'width = 3\nheight = 3\nholes = "b1"\npieces = 3\nlines = 3\n'
    "jumps = true\nflips = false",
    "flyers": 'base = "six-mens-morris"\npieces = 4\nflying = true',
    "house": 'base = "six-mens-morris"\nplace-or-move = true\ndouble-mills = true\n'
    'blocked = "passes"',
}
NAMED_GAMES = (
    "teeko",
    "black-white-4x4",
    "tic-tac-toe",
    "pong-hau-ki",
    "nine-holes",
    "six-mens-morris",
)


class Server:
    def __init__(self, *arguments, **options):
        self.process = subprocess.Popen(
            [*BW, "serve", "--port", "0", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        self.url = self.process.stdout.readline().strip().removesuffix("/")
        assert self.url, self.process.communicate()[1]
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE_SECONDS)

    def probe(self, game, position):
        return self.http.get(f"/api/{game}/probe", params={"position": position})

    def ask(self, game, question, **fields):
        """As the page does."""
        return self.http.post(
            f"/private/{game}/{question}", json=fields, headers={"Origin": self.url}
        )

    def stop(self, signal_number=signal.SIGINT):
        self.http.close()
        self.process.send_signal(signal_number)
        try:
            errors = self.process.communicate(timeout=PATIENCE_SECONDS)[1]
        finally:
            self.process.kill()
        assert "Traceback" not in errors, errors
        assert self.process.returncode == 0, errors


@pytest.fixture(scope="session")
def server(copy_table, tmp_path_factory):
    """Has the quick games and the small ones, all built but for `unbuilt`."""
    directory = tmp_path_factory.mktemp("explorer")
    for name in NAMED_GAMES:
        copy_table(name, directory)
    for name, rules in SMALL_GAMES.items():
        (directory / f"{name}.toml").write_text(rules)
        if name != "unbuilt":
            bw.build_table(directory / f"{name}.toml", directory)
    files = [directory / f"{name}.toml" for name in SMALL_GAMES]
    started = Server("teeko", *files, "--tables", directory)
    started.directory = directory
    yield started
    started.stop()


@pytest.fixture
def bare_server(start_server, tmp_path, tmp_path_factory):
    """Keeps its tables in `tmp_path`, and has none yet. Its game `slow` takes seconds to build."""
    slow = tmp_path_factory.mktemp("rules") / "slow.toml"
    slow.write_text('base = "teeko"\nwidth = 6')
    return start_server(slow, "--tables", tmp_path)


@pytest.fixture
def start_server():
    """Takes the arguments of `bw serve`, and `Popen`'s options."""
    started = []

    def start(*arguments, **options):
        started.append(Server(*arguments, **options))
        return started[-1]

    yield start
    for each in started:
        if each.process.returncode is None:
            each.stop()
