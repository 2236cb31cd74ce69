"""What the commands that referee share: their options, and their way of lining players up."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

import click

from bw.cli.building import DeclinedBuildError, open_or_build
from bw.cli.options import Command, Seconds, capture_cap_option, json_option
from bw.cli.progress import showing_progress
from bw.core.game import Game
from bw.engine.agent import TIME_LIMIT
from bw.engine.history import checked_capture_cap
from bw.records.record import PLY_CAP
from bw.referee.lineup import BUILT_IN, find_player
from bw.referee.match import OPENING_PLIES, Match, PlayedGame
from bw.referee.player import CLOCKS, STARTUP_LIMIT, Clock, Forfeit, Habit, Player
from bw.referee.programs.process import ConfinementError
from bw.referee.schedule import affordable, running
from bw.tables.locations import table_path, tables_directory
from bw.tables.tablebase import Tablebase
from bw.text.quoting import printable
from tablegen.errors import Error, InputError
from tablegen.progress import Progress

PLAYER_HELP = (
    f"A PLAYER is built in ({', '.join(BUILT_IN)}, or as in search:depth=4,eval=simple), a file or "
    "quoted command that speaks the engine protocol, or a Python file with a TeekoPlayer class. "
    "Put uci: or cs4341: before a program that speaks one of those. "
    "Programs run with your own rights unless you give --confined."
)
MOST_AT_ONCE = 256
_UNGRADED = "Without it perfect cannot play, and no move is graded."

seed_option = click.option("--seed", type=int, default=0, help="Varies what is played.")


def count_option(
    flag: str, least: int, most: int, default: int, text: str
) -> Callable[[Command], Command]:
    counts = click.IntRange(least, most)
    return click.option(flag, type=counts, default=default, metavar="N", help=text)


pass_mark_option = partial(count_option, "--pass-mark", 0, 100, 0)


def length_options(command: Command) -> Command:
    """The command hands these on to `Referee.match`."""
    opening = count_option("--opening-plies", 0, 100, OPENING_PLIES, "Random moves to begin with.")
    ply_cap = count_option("--ply-cap", 1, 10_000, PLY_CAP, "A game this long is drawn.")
    return opening(ply_cap(capture_cap_option(command)))


def referee_options(command: Command) -> Command:
    """Follows `game_argument`. The command gets what both of them read as one `referee`."""

    @seed_option
    @click.option("--time", type=Seconds(), default=TIME_LIMIT, help="For each move.")
    @click.option(
        "--startup-time", type=Seconds(), default=STARTUP_LIMIT, help="For a program to start."
    )
    @click.option(
        "--clock",
        type=click.Choice(CLOCKS, case_sensitive=False),
        default="wall",
        help="With cpu, waiting for a busy machine costs a program no time.",
    )
    @count_option("--concurrency", 1, MOST_AT_ONCE, default=1, text="How many to play at once.")
    @click.option(
        "--confined", is_flag=True, help="Shut programs in, as bw grade does with submissions."
    )
    @json_option
    @wraps(command)
    def with_referee(time: float, startup_time: float, clock: str, **given: Any) -> Any:
        given["concurrency"] = within_limits(given["concurrency"])
        names = "game", "tables", "seed", "concurrency", "confined", "as_json"
        limits = Clock(time, startup_time, on_cpu=clock == "cpu")
        referee = Referee(limits, **{name: given.pop(name) for name in names})
        return command(referee, **given)

    return with_referee


def within_limits(concurrency: int) -> int:
    allowed = affordable(concurrency)
    if allowed < concurrency:
        tell(f"playing {allowed} at once, not {concurrency}: ulimit -n allows too few open files")
    return allowed


def tell(message: str) -> None:
    # Unlike click.echo, print goes through the progress bar, which makes room for it.
    print(f"bw: {printable(message)}", file=sys.stderr)


def make_directory(directory: Path) -> None:
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the directory {directory}: {error.strerror}") from None


def table_places(game: Game, tables: str | None) -> list[Path]:
    """Where a confined program must not look."""
    return [tables_directory(), tables_directory(tables), table_path(game, tables)]


@dataclass(frozen=True)
class Referee:
    clock: Clock
    game: Game
    tables: str | None
    seed: int
    concurrency: int
    confined: bool
    as_json: bool
    _told: set[tuple[str, str]] = field(default_factory=set)

    def match(
        self, names: Sequence[str], opening_plies: int, ply_cap: int, capture_cap: int | None
    ) -> Match:
        """Rather than wait for a long build that nobody has agreed to, it grades no moves."""
        game = self.game
        caps = ply_cap, checked_capture_cap(game, capture_cap)
        table = cache(partial(open_or_build, game, self.tables, whole=True, otherwise=_UNGRADED))
        try:
            players = [find_player(name, game, table) for name in names]
        except DeclinedBuildError as error:
            cause = f"perfect needs a table, and search does not: {error}"
            raise DeclinedBuildError(cause) from None
        try:
            ground: Tablebase | Game = table()
        except DeclinedBuildError as error:
            tell(f"the moves will not be graded: {error}")
            ground = game
        match = Match(ground, self.admit(players), self.clock, self.seed, opening_plies, *caps)
        if match.opening_plies != opening_plies:
            tell("a cs4341 player cannot be given an opening, so every game begins at the start")
        if match.capture_cap and not capture_cap:
            tell(f"as in its course, {match.capture_cap} plies with no capture draw a game")
        return match

    def admit(self, players: list[Player]) -> list[Player]:
        """Confines them if that was asked for, and warns of any that is built for another game."""
        players = self._shut_in(players) if self.confined else players
        players = [replace(each, notes=each.inspect(self.game, self.clock)) for each in players]
        for player in players:
            if Habit.OTHER_VARIANT in player.notes:
                tell(f"{player.name} {player.notes[Habit.OTHER_VARIANT]}")
        return players

    def _shut_in(self, players: list[Player]) -> list[Player]:
        from bw.classroom.confinement.prison import Prison
        from bw.classroom.players.named import commands_of, confined
        from bw.classroom.rubric import read_rubric

        commands = [command for player in players for command in commands_of(player)]
        secret = table_places(self.game, self.tables)
        try:
            prison = Prison(read_rubric().limits, secret, tools=commands)
        except ConfinementError as error:
            raise Error(f"cannot confine programs on this machine: {error}") from None
        click.get_current_context().with_resource(prison)
        return [confined(player, prison) for player in players]

    def play(
        self, total: int, play: Callable[[int], PlayedGame], add: Callable[[PlayedGame], None]
    ) -> None:
        """Plays the games numbered from 1 to `total`, and adds them in that order."""
        with (
            showing_progress(self.game.name) as show,
            running(play, range(1, total + 1), self.concurrency, self.clock) as games,
        ):
            show(Progress("playing", 0))
            for number, played in enumerate(games, 1):
                if forfeit := played.forfeit:
                    self.tell_of(played.record.names[forfeit.position.chooser], forfeit)
                add(played)
                show(Progress("playing", number / total, f"{number} of {total} games"))

    def tell_of(self, name: str, forfeit: Forfeit) -> None:
        """Once for each kind, so that nobody waits out a long run to learn of a missing flush."""
        if (name, forfeit.reason) not in self._told:
            self._told.add((name, forfeit.reason))
            tell(f"{name} {forfeit.cause}")

    def announce(self, report: Mapping[str, object], lines: list[str]) -> None:
        click.echo(json.dumps(report) if self.as_json else "\n".join(lines))
