"""`bw match`."""

from pathlib import Path

import click

from bw.cli import FAILURE, refereeing
from bw.cli.options import game_argument
from bw.referee.match import PlayedGame
from bw.referee.reports import Verdict
from bw.referee.scorecard import Scorecard, points
from bw.referee.text import describe_match
from bw.text.reports import counted, some
from bw.text.writing import write_whole
from tablegen.errors import Error, InputError


@click.command(epilog=refereeing.PLAYER_HELP)
@game_argument
@click.argument("one", metavar="PLAYER")
@click.argument("other", metavar="PLAYER")
@refereeing.count_option("--games", 1, 100_000, default=20, text="How many to play.")
@refereeing.length_options
@refereeing.pass_mark_option("Exit with status 1 if the first PLAYER scores below this percentage.")
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="DIR", help="Write a record of each game."
)
@refereeing.referee_options
def command(
    referee: refereeing.Referee,
    one: str,
    other: str,
    games: int,
    pass_mark: int,
    save: Path | None,
    **lengths: int,
) -> int:
    """Play two players against each other, and grade every move."""
    match = referee.match((one, other), **lengths)
    archive = _Archive(save) if save else None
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
        refereeing.make_directory(directory)
        if any(directory.glob("game-*.txt")):
            raise InputError(f"{directory} already holds saved games: remove them, or name another")

    def add(self, played: PlayedGame) -> None:
        name = f"game-{played.number:04}.txt"
        try:
            write_whole(self._directory / name, played.text())
        except Error as error:
            if not self.unsaved:
                refereeing.tell(f"{error}; the match goes on")
            self.unsaved.append(name)
