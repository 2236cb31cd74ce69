"""`bw exam`."""

from functools import cache, partial
from itertools import count

import click

from bw.cli import FAILURE
from bw.cli.building import open_or_build
from bw.cli.options import game_argument
from bw.cli.progress import showing_progress
from bw.cli.refereeing import PLAYER_HELP, Referee, count_option, pass_mark_option, referee_options
from bw.referee.exam import Answer, Exam, require_examinable
from bw.referee.lineup import find_player
from bw.referee.reports import Verdict
from bw.referee.text import describe_exam
from tablegen.progress import Progress


@click.command(epilog=PLAYER_HELP)
@game_argument
@click.argument("name", metavar="PLAYER")
@count_option("--depth", 1, 40, default=7, text="The deepest positions to set, in plies.")
@count_option("--positions", 1, 100, default=10, text="How many at each depth.")
@pass_mark_option("Exit with status 1 below this percentage.")
@referee_options
def command(referee: Referee, name: str, depth: int, positions: int, pass_mark: int) -> int:
    """Put set positions to a player, and report how far ahead it sees."""
    game = referee.game
    table = cache(partial(open_or_build, game, referee.tables, whole=True))
    player = find_player(name, game, table)
    require_examinable(player)  # before any wait for a table
    exam, answered = Exam(table(), depth, positions, referee.seed, referee.clock), count(1)
    [player] = referee.admit([player])
    with showing_progress(game.name) as show:

        def watch(answer: Answer) -> None:
            if answer.forfeit:
                referee.tell_of(player.name, answer.forfeit)
            show(Progress("asking", next(answered) / len(exam.questions)))

        show(Progress("choosing positions", 0))
        report = exam.run(player, referee.concurrency, watch)
    passed = 100 * report["right"] >= pass_mark * report["asked"]
    verdict = Verdict(pass_mark=pass_mark / 100, passed=passed)
    referee.announce({**report, **verdict}, describe_exam(report, game, verdict))
    return 0 if passed else FAILURE
