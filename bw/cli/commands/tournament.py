"""`bw tournament`."""

import json

import click

from bw.cli.options import game_argument, json_option
from bw.cli.progress import showing_progress
from bw.cli.refereeing import (
    PLAYER_HELP,
    ForfeitNotices,
    count_option,
    inspect_players,
    line_up,
    opening_option,
    ply_cap_option,
    referee_options,
    shut_in,
)
from bw.core.game import Game
from bw.referee.match import Match
from bw.referee.player import Clock
from bw.referee.schedule import running
from bw.referee.text import describe_tournament
from bw.referee.tournament import Tournament
from tablegen.errors import InputError
from tablegen.progress import Progress


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("names", metavar="PLAYER...", nargs=-1, required=True)
@count_option("--games", 1, 100_000, default=20, text="How many for each pair.")
@click.option("--gauntlet", is_flag=True, help="Play only the first PLAYER against each other one.")
@opening_option
@ply_cap_option
@referee_options
@json_option
def command(
    game: Game,
    names: tuple[str, ...],
    games: int,
    gauntlet: bool,
    opening_plies: int,
    ply_cap: int,
    clock: Clock,
    seed: int,
    concurrency: int,
    confined: bool,
    as_json: bool,
    tables: str | None,
) -> None:
    """Play all against all, and rate them."""
    if len(names) < 2:
        raise InputError("a tournament needs at least two players")
    players, ground = line_up(names, game, tables)
    if confined:
        players = shut_in(players, game, tables)
    terms = Match(ground, (players[0], players[1]), clock, seed, opening_plies, ply_cap)
    notes = inspect_players(players, game, clock)
    tournament, notices = Tournament(terms, players, notes, games, gauntlet), ForfeitNotices()
    total = tournament.total_games
    with (
        showing_progress(game.name) as show,
        running(tournament.play, tournament.fixtures(), concurrency, clock) as played_games,
    ):
        show(Progress("playing", 0))
        for count, (pair, played) in enumerate(played_games, 1):
            tournament.add(pair, played)
            notices.watch(played)
            show(Progress("playing", count / total, f"{count} of {total} games"))
    report = tournament.report()
    click.echo(json.dumps(report) if as_json else "\n".join(describe_tournament(report, game)))
