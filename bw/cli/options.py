"""Arguments and options that several commands share."""

import math
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bw.core.game import Game
from bw.core.games import load_game, without_centre_opening

if TYPE_CHECKING:
    from bw.records.reading import Reading

Command = Callable[..., Any]

tables_option = click.option(
    "--tables",
    metavar="DIR",
    help="Where tables live. [default: BW_TABLES, the checkout's tables/, or your data directory]",
)
no_centre_option = click.option(
    "--no-centre-opening", is_flag=True, help="Forbid the first drop on the centre square."
)
capture_cap_option = click.option(
    "--capture-cap",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Draw after N plies with no capture. Sanmill uses 100.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON.")
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="[default: every core]"
)


class Seconds(click.FloatRange):
    """A positive, finite time."""

    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if not math.isfinite(seconds):
            self.fail(f"{value} is not a number of seconds", param, ctx)
        return seconds


def find_game(name: str, no_centre_opening: bool) -> Game:
    game = load_game(name)
    return without_centre_opening(game) if no_centre_opening else game


def find_records(path: Path, name: str | None, no_centre_opening: bool) -> list["Reading"]:
    """With no name, each game is the one that the file shows it to be."""
    from bw.records.reading import read_records  # a probe starts sooner without it

    readings = read_records(path, find_game(name, no_centre_opening) if name else None)
    if no_centre_opening and not name:
        again = read_records(path, without_centre_opening(readings[0].record.game))
        return [old._replace(record=new.record) for old, new in zip(readings, again, strict=True)]
    return readings


def game_argument(command: Command) -> Command:
    """Adds GAME, `--no-centre-opening` and `--tables`; the command gets `game` and `tables`."""

    @wraps(command)
    def with_game(game: str, no_centre_opening: bool, **others: Any) -> Any:
        return command(game=find_game(game, no_centre_opening), **others)

    return click.argument("game")(tables_option(no_centre_option(with_game)))
