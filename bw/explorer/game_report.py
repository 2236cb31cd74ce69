"""What the page is told about a game: its board, its rules in words, and its table."""

import time
from collections.abc import Sequence
from typing import TypedDict

from bw.core.game import Game, in_turn
from bw.core.position import Position
from bw.core.rules_words import Figure, cells_of, figures_of, rule_sentences, shapes_go_anywhere
from bw.engine.levels import ALL_LEVELS
from bw.explorer.builds import Build
from bw.explorer.library import Library
from bw.records.record import PLY_CAP
from bw.tables.extent import cost_to_finish, quick_endgames
from bw.tables.locations import table_path
from bw.tables.reports import GameEntry, game_entry
from tablegen.board.rules import Hands, Point
from tablegen.errors import TableError
from tablegen.solver.footprint import estimate, format_duration
from tablegen.storage.names import unfinished_path


class GameReport(TypedDict):
    name: str
    title: str
    width: int
    height: int
    players: Sequence[str]
    squares: list[str]
    points: Sequence[Point]
    lines: Sequence[tuple[int, int]]
    flips: bool
    captures: bool
    hands: list[Hands]  # each pair that the players can have, where the board cannot tell them
    freeHands: bool  # whether every pair up to the last is among them
    start: str
    rules: list[str]
    figures: list[Figure]
    figuresInPlace: bool
    levels: list[dict[str, str | bool]]
    families: dict[str, list[GameEntry]]  # every game, for the picker


class TableReport(TypedDict, total=False):
    state: str  # as `table_state` gives it, or "building"
    coverage: str | None  # "whole" or, for a part of the game, when it begins to have values
    resumes: bool
    failure: str | None
    # These describe a build that is under way.
    stage: str
    fraction: float
    detail: str
    left: str | None
    # These describe one that could be started.
    cost: str
    quick: bool
    begun: bool
    endgames: str | None  # what a build of the endgames alone would give, and take


def game_report(library: Library, game: Game) -> GameReport:
    rules, in_place = game.rules, not shapes_go_anywhere(game)
    pairs = {in_turn(turn, hands) for hands, turns in rules.turns.items() for turn in turns}
    return {
        "name": game.name,
        "title": game.title,
        "width": game.width,
        "height": game.height,
        "players": game.players,
        "squares": [game.notation.square_name(square) for square in range(rules.squares)],
        "points": game.points,
        "lines": game.lines,
        "flips": rules.flips,
        "captures": rules.captures,
        "hands": sorted(pairs) if rules.captures and not rules.start else [],
        "freeHands": rules.place_or_move,
        "start": str(Position.start(game)),
        "rules": rule_sentences(game, PLY_CAP),
        "figures": [cells_of(game, each) for each in rules.shapes]
        if in_place
        else figures_of(game),
        "figuresInPlace": in_place,
        "levels": [
            {"name": each.name, "description": each.description, "usesTable": each.uses_table}
            for each in ALL_LEVELS
        ],
        "families": {
            family: [game_entry(each, library.tables) for each in games]
            for family, games in library.families(game).items()
        },
    }


def table_report(library: Library, game: Game, build: Build | None) -> TableReport:
    # This is asked first, or a build that ended just after the table was sought would seem lost.
    is_building = build and build.thread.is_alive()
    try:
        tablebase = library.tablebase_if_built(game.name)
    except TableError as error:
        return {"state": "unusable", "failure": str(error)}
    report: TableReport = {"coverage": None, "resumes": game.rules.needs_sectors}
    if tablebase:
        report["coverage"] = "whole" if tablebase.is_whole else tablebase.extent.when
    if build and is_building:
        stage, fraction, detail = build.progress
        report |= {"stage": stage, "fraction": fraction, "detail": detail}
        return report | {"state": "building", "left": _time_left(game, build)}
    if tablebase and tablebase.is_whole:
        return {"state": "built", "coverage": "whole"}
    cost = cost_to_finish(game.rules, tablebase.table.file if tablebase else None)
    return report | {
        "state": tablebase.extent.label if tablebase else "not built",
        "cost": str(cost),
        "quick": cost.seconds < 1,
        "begun": unfinished_path(table_path(game, library.tables)).exists(),
        "failure": build.failure if build else None,
        "endgames": None if tablebase else _endgames_offer(game),
    }


def _endgames_offer(game: Game) -> str | None:
    if not (extent := quick_endgames(game.rules)):
        return None
    seconds = estimate(game.rules, extent.coverage(game.rules)).seconds
    return (
        f"The endgames alone take about {format_duration(seconds)}. They give values, puzzles and "
        f"perfect play once {extent.when}."
    )


def _time_left(game: Game, build: Build) -> str | None:
    """It goes by the estimate. The sector solver times itself, and says so in its `detail`."""
    started = build.started  # read once, since the build's thread clears it when it must wait
    if game.rules.needs_sectors or started is None:
        return None
    left = estimate(game.rules).seconds - (time.monotonic() - started)
    return f"about {format_duration(left)} left" if left > 0 else None
