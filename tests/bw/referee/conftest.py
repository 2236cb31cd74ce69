import shlex
import sys

import pytest

from bw import Position
from bw.records.record import GameRecord
from bw.referee.lineup import find_player
from bw.referee.match import play_out, seats_for
from bw.referee.player import Clock


@pytest.fixture(autouse=True)
def buffered_output(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def python_command():
    return lambda *arguments: shlex.join([sys.executable, *map(str, arguments)])


@pytest.fixture
def play(teeko):
    """Plays a game of Teeko as Black against `random`, and gives its record and any forfeit."""

    def play(name, seconds=20, startup=20):
        players = [find_player(each, teeko.game, lambda: teeko) for each in (name, "random")]
        record = GameRecord(Position.start("teeko"), ply_cap=30)
        return record, play_out(record, players, seats_for(0, Clock(seconds, startup)))

    return play
