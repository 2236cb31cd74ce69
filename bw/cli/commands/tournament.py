"""`bw tournament`."""

import click

from bw.cli.options import game_argument
from bw.cli.refereeing import (
    PLAYER_HELP,
    Referee,
    count_option,
    opening_option,
    ply_cap_option,
    referee_options,
)
from bw.referee.match import Match
from bw.referee.text import describe_tournament
from bw.referee.tournament import Tournament
from tablegen.errors import InputError


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("names", metavar="PLAYER...", nargs=-1, required=True)
@count_option("--games", 1, 100_000, default=20, text="How many for each pair.")
@click.option("--gauntlet", is_flag=True, help="Play only the first PLAYER against each other one.")
@opening_option
@ply_cap_option
@referee_options
def command(
    referee: Referee,
    names: tuple[str, ...],
    games: int,
    gauntlet: bool,
    opening_plies: int,
    ply_cap: int,
) -> None:
    """Play all against all, and rate them."""
    if len(names) < 2:
        raise InputError("a tournament needs at least two players")
    players, ground = referee.line_up(names)
    players = referee.admit(players)
    match = Match(ground, players, referee.clock, referee.seed, opening_plies, ply_cap)
    tournament = Tournament(match, games, gauntlet)
    referee.play(tournament.total_games, tournament.play, tournament.add)
    report = tournament.report()
    referee.announce(report, describe_tournament(report, referee.game))
