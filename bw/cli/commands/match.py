"""`bw match`."""

from pathlib import Path

import click

from bw.cli import FAILURE
from bw.cli.options import game_argument
from bw.cli.refereeing import (
    PLAYER_HELP,
    Referee,
    count_option,
    make_directory,
    opening_option,
    pass_mark_option,
    ply_cap_option,
    referee_options,
    tell,
)
from bw.referee.match import Match, PlayedGame
from bw.referee.reports import Verdict
from bw.referee.scorecard import Scorecard, points
from bw.referee.text import describe_match
from bw.text.reports import counted, some
from bw.text.writing import write_whole
from tablegen.errors import Error, InputError


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("one", metavar="PLAYER")
@click.argument("other", metavar="PLAYER")
@count_option("--games", 1, 100_000, default=20, text="How many to play.")
@opening_option
@ply_cap_option
@pass_mark_option("Exit with status 1 if the first PLAYER scores below this percentage.")
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="DIR", help="Write a record of each game."
)
@referee_options
def command(
    referee: Referee,
    one: str,
    other: str,
    games: int,
    opening_plies: int,
    ply_cap: int,
    pass_mark: int,
    save: Path | None,
) -> int:
    """Play two players against each other, and grade every move."""
    players, ground = referee.line_up((one, other))
    archive = _Archive(save) if save else None
    players = referee.admit(players)
    match = Match(ground, players, referee.clock, referee.seed, opening_plies, ply_cap)
    scorecard = Scorecard(match)

    def add(played: PlayedGame) -> None:
        scorecard.add(played)
        if archive:
            archive.add(played)

    referee.play(games, match.play, add)
    report = scorecard.report()
    passed = 100 * points(report["players"][0]) >= pass_mark * games
    verdict = Verdict(pass_mark=pass_mark / 100, passed=passed)
    referee.announce({**report, **verdict}, describe_match(report, referee.game, verdict))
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
