"""`bw play`: reads the options and starts a session."""

import sys
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from bw.cli import FAILURE
from bw.cli.computer import Computer, computer_options
from bw.cli.options import (
    capture_cap_option,
    find_game,
    find_records,
    no_centre_option,
    tables_option,
)
from bw.cli.output import tell
from bw.cli.playing.saving import Saver
from bw.cli.playing.session import Session
from bw.cli.playing.sitting import Sitting
from bw.cli.playing.terminal import TerminalSession
from bw.core.game import Side
from bw.core.position import Position
from bw.core.position_input import read_position
from bw.engine.agent import LEVELS
from bw.engine.history import UNCAPPED, History, checked_capture_cap
from bw.records.record import HUMAN, PLY_CAP, GameRecord
from tablegen.errors import InputError

FILE = click.Path(dir_okay=False, path_type=Path)
CAPS = click.IntRange(1, UNCAPPED)


@click.command()
@click.argument("name", metavar="[GAME]", required=False)
@click.option(
    "--human",
    "--as",
    metavar="SIDE",
    help="Who you play: a colour, first, second, both or none. [default: first, or as saved]",
)
@click.option("--from", "start", metavar="POSITION", help="Start from this position.")
@click.option("--load", type=FILE, help="Go on with a saved game.")
@click.option("--log", type=FILE, help="Keep a record of the game in this file.")
@click.option("--ply-cap", type=CAPS, metavar="N", help=f"Draw after N plies. [default: {PLY_CAP}]")
@capture_cap_option
@click.option("--coach", is_flag=True, help="Point out each mistake, and offer to take it back.")
@click.option("--plain", is_flag=True, help="Show the comma-separated board on a terminal too.")
@computer_options
@no_centre_option
@tables_option
def command(
    name: str | None,
    human: str | None,
    start: str | None,
    load: Path | None,
    log: Path | None,
    ply_cap: int | None,
    capture_cap: int | None,
    coach: bool,
    plain: bool,
    computer: Computer,
    no_centre_opening: bool,
    tables: str | None,
) -> int:
    """Play against the computer; Black & White unless GAME says otherwise.

    New to it? Try: bw play --level novice --coach
    """
    if load and start:
        raise click.UsageError("give --from or --load, not both")
    if load:
        readings = find_records(load, name, no_centre_opening)
        if len(readings) > 1:
            raise InputError(
                f"{load} holds {len(readings)} games: put the one you want in a file of its own"
            )
        record, remarks = readings[0]
        for remark in remarks:
            tell(remark)
        if ply_cap and ply_cap < len(record.moves):
            raise InputError(f"--ply-cap is {ply_cap}, but {load} has {len(record.moves)} plies")
        computer = _at_saved_level(computer, record)
    else:
        game = find_game(name or "black-white", no_centre_opening)
        record = GameRecord(Position.start(game) if start is None else read_position(game, start))
    saver = Saver(log)
    if load:
        saver.adopt(load, record)
    record.ply_cap, record.has_had_cap = ply_cap or record.ply_cap, True
    if capture_cap:
        _set_capture_cap(record, capture_cap)

    sitting = Sitting(record, _human_sides(record, human), computer, tables)
    if coach:
        sitting.build_table()
        sitting.tell_limits("The coach speaks")
    kind = TerminalSession if sys.stdin.isatty() and sys.stdout.isatty() else Session
    kind(sitting, saver, coaching=coach, plain=plain).run()
    return FAILURE if saver.log_is_behind else 0


def _set_capture_cap(record: GameRecord, cap: int) -> None:
    record.capture_cap = checked_capture_cap(record.game, cap)
    for plies in range(len(record.moves)):
        if History(record.positions[: plies + 1], capture_cap=cap).plies_to_capture() <= 0:
            raise InputError(f"--capture-cap {cap} would have ended that game at ply {plies}")


def _at_saved_level(computer: Computer, record: GameRecord) -> Computer:
    if click.get_current_context().get_parameter_source("level") is not ParameterSource.DEFAULT:
        return computer
    candidates = (replace(computer, level=level) for level in LEVELS)
    return next((each for each in candidates if each.name(True) in record.names), computer)


def _human_sides(record: GameRecord, human: str | None) -> set[Side]:
    if human is None:
        return {side for side in Side if record.names[side] == HUMAN} or {Side.FIRST}
    if human.lower() in ("both", "none"):
        return set(Side) if human.lower() == "both" else set()
    return {record.game.side_named(human)}
