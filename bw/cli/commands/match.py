"""`bw match`."""

import json
from pathlib import Path

import click

from bw.cli import FAILURE
from bw.cli.options import game_argument, json_option
from bw.cli.progress import showing_progress
from bw.cli.refereeing import (
    PLAYER_HELP,
    ForfeitNotices,
    count_option,
    inspect_players,
    line_up,
    make_directory,
    opening_option,
    ply_cap_option,
    referee_options,
    shut_in,
    tell,
)
from bw.core.game import Game
from bw.referee.match import Match, PlayedGame
from bw.referee.player import Clock
from bw.referee.reports import Verdict
from bw.referee.schedule import running
from bw.referee.scorecard import Scorecard
from bw.referee.text import describe_match
from bw.text.reports import counted, some
from bw.text.writing import write_whole
from tablegen.errors import Error, InputError
from tablegen.progress import Progress


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("one", metavar="PLAYER")
@click.argument("other", metavar="PLAYER")
@count_option("--games", 1, 100_000, default=20, text="How many to play.")
@opening_option
@ply_cap_option
@count_option(
    "--pass-mark",
    0,
    100,
    default=0,
    text="Exit with status 1 if the first PLAYER scores below this percentage.",
)
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="DIR", help="Write a record of each game."
)
@referee_options
@json_option
def command(
    game: Game,
    one: str,
    other: str,
    games: int,
    opening_plies: int,
    ply_cap: int,
    pass_mark: int,
    save: Path | None,
    clock: Clock,
    seed: int,
    concurrency: int,
    confined: bool,
    as_json: bool,
    tables: str | None,
) -> int:
    """Play two players against each other, and grade every move."""
    players, ground = line_up((one, other), game, tables)
    if confined:
        players = shut_in(players, game, tables)
    archive = _Archive(save) if save else None
    match = Match(ground, (players[0], players[1]), clock, seed, opening_plies, ply_cap)
    scorecard, notices = Scorecard(match, inspect_players(players, game, clock)), ForfeitNotices()
    with (
        showing_progress(game.name) as show,
        running(match.play, range(1, games + 1), concurrency, clock) as played_games,
    ):
        show(Progress("playing", 0))
        for played in played_games:
            scorecard.add(played)
            notices.watch(played)
            if archive:
                archive.add(played)
            show(Progress("playing", played.number / games, f"{played.number} of {games} games"))
    report = scorecard.report()
    first = report["players"][0]
    passed = 100 * first["wins"] + 50 * first["draws"] >= pass_mark * games
    verdict = Verdict(pass_mark=pass_mark / 100, passed=passed)
    if as_json:
        click.echo(json.dumps({**report, **verdict}))
    else:
        click.echo("\n".join(describe_match(report, game, verdict)))
    if archive and archive.unsaved:
        raise Error(f"{counted(len(archive.unsaved), 'game')} not saved: {some(archive.unsaved)}")
    return 0 if passed else FAILURE


class _Archive:
    """Saves games. A full disk does not stop the match."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.unsaved: list[str] = []
        make_directory(directory)
        if any(directory.glob("game-*.txt")):
            raise InputError(f"{directory} already holds saved games: remove them, or name another")

    def add(self, played: PlayedGame) -> None:
        name = f"game-{played.number:04}.txt"
        try:
            write_whole(self._directory / name, played.text())
        except Error as error:
            if not self.unsaved:
                tell(f"{error}; the match goes on")
            self.unsaved.append(name)
