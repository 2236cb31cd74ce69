"""`bw exam`."""

import json
from functools import cache, partial
from itertools import count

import click

from bw.cli import FAILURE
from bw.cli.building import open_or_build
from bw.cli.options import game_argument, json_option
from bw.cli.progress import showing_progress
from bw.cli.refereeing import (
    PLAYER_HELP,
    ForfeitNotices,
    count_option,
    inspect_players,
    referee_options,
    shut_in,
)
from bw.core.game import Game
from bw.referee.exam import Answer, Exam
from bw.referee.lineup import find_player
from bw.referee.player import Clock
from bw.referee.reports import Verdict
from bw.referee.text import describe_exam
from tablegen.progress import Progress


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("name", metavar="PLAYER")
@count_option("--depth", 1, 40, default=7, text="The deepest positions to set, in plies.")
@count_option("--positions", 1, 100, default=10, text="How many at each depth.")
@count_option("--pass-mark", 0, 100, default=0, text="Exit with status 1 below this percentage.")
@referee_options
@json_option
def command(
    game: Game,
    name: str,
    depth: int,
    positions: int,
    pass_mark: int,
    clock: Clock,
    seed: int,
    concurrency: int,
    confined: bool,
    as_json: bool,
    tables: str | None,
) -> int:
    """Put set positions to a player, and report how far ahead it sees."""
    table = cache(partial(open_or_build, game, tables, whole=True))
    player, tablebase = find_player(name, game, table), table()
    if confined:
        [player] = shut_in([player], game, tables)
    [notes] = inspect_players([player], game, clock)
    exam = Exam(tablebase, depth, positions, seed, clock)
    notices, answered = ForfeitNotices(), count(1)
    with showing_progress(game.name) as show:

        def watch(answer: Answer) -> None:
            if answer.forfeit:
                notices.tell(player.name, answer.forfeit)
            show(Progress("asking", next(answered) / len(exam.questions)))

        show(Progress("choosing positions", 0))
        report = exam.run(player, notes, concurrency, watch)
    passed = 100 * report["right"] >= pass_mark * report["asked"]
    verdict = Verdict(pass_mark=pass_mark / 100, passed=passed)
    if as_json:
        click.echo(json.dumps({**report, **verdict}))
    else:
        click.echo("\n".join(describe_exam(report, game, verdict)))
    return 0 if passed else FAILURE
