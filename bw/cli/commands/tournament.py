"""`bw tournament`."""

import click

from bw.cli.options import game_argument
from bw.cli.refereeing import PLAYER_HELP, Referee, count_option, length_options, referee_options
from bw.referee.text import describe_tournament
from bw.referee.tournament import Tournament
from tablegen.errors import InputError


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("names", metavar="PLAYER...", nargs=-1, required=True)
@count_option("--games", 1, 100_000, default=20, text="How many for each pair.")
@click.option("--gauntlet", is_flag=True, help="Play only the first PLAYER against each other one.")
@length_options
@referee_options
def command(
    referee: Referee, names: tuple[str, ...], games: int, gauntlet: bool, **lengths: int
) -> None:
    """Play all against all, and rate them."""
    if len(names) < 2:
        raise InputError("a tournament needs at least two players")
    tournament = Tournament(referee.match(names, **lengths), games, gauntlet)
    referee.play(tournament.total_games, tournament.play, tournament.add)
    report = tournament.report()
    referee.announce(report, describe_tournament(report, referee.game))
