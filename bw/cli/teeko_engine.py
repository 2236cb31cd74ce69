"""scripts/teeko-engine.py: the referee of the usual Teeko course. It needs no table."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import getrandbits
from typing import NoReturn

import click

from bw.cli import run
from bw.cli.building import open_or_build
from bw.cli.refereeing import PLAYER_HELP
from bw.core.games import load_game
from bw.core.position import Position
from bw.records.record import GameRecord
from bw.referee.lineup import find_player
from bw.referee.match import play_out, seats_for
from bw.referee.player import Clock, quote_stderr
from bw.text.replacing import FileKind, start_of
from tablegen.errors import Error

LOG = Path("teeko.log")
_POSITIONS = re.compile(r"\s*[BR]( [0-9]+){8}\s")
LOG_KIND = FileKind("a log of positions", lambda path: bool(_POSITIONS.match(start_of(path))))


@click.command(epilog=PLAYER_HELP)
@click.argument("black")
@click.argument("red")
def command(black: str, red: str) -> None:
    """Play one game of Teeko between two players, and write each position to teeko.log."""
    LOG_KIND.check(LOG)
    game = load_game("teeko")
    players = [find_player(name, game, partial(open_or_build, game, None)) for name in (black, red)]
    record = GameRecord(Position.start(game), (players[0].name, players[1].name))

    def log() -> None:
        LOG_KIND.write(LOG, "".join(f"{position}\n" for position in record.positions))

    def show_move() -> None:
        with suppress(Error):  # the game goes on, and the last attempt tells of it
            log()
        mover = game.players[record.position.turn.opponent]
        click.echo(f"{len(record.moves)}. {mover}: {record.moves[-1]}\n{record.position.board()}\n")

    forfeit = play_out(record, players, seats_for(getrandbits(31), Clock()), show_move)
    if forfeit:
        cause = f"{record.names[forfeit.position.chooser]} {forfeit.cause}"
        click.echo("\n".join([cause, *quote_stderr(forfeit.stderr)]), err=True)
    click.echo(f"Result: {record.describe_result()}.")
    log()


def main() -> NoReturn:
    run(command, "teeko-engine.py")
