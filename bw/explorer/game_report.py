"""What the page is told about a game: its board, its rules in words, and its table."""

import time

from bw.core.game import Game
from bw.core.position import Position
from bw.core.rules_words import cells_of, figures_of, rule_sentences, shapes_go_anywhere
from bw.engine.levels import ALL_LEVELS
from bw.explorer.builds import Build
from bw.explorer.library import Library
from bw.explorer.messages import Json
from bw.records.record import PLY_CAP
from bw.tables.locations import table_path
from tablegen.board.rules import FEWEST_MEN
from tablegen.errors import TableError
from tablegen.solver.footprint import estimate, format_duration
from tablegen.storage.locking import unfinished_path


def game_report(library: Library, game: Game) -> Json:
    rules, in_place = game.rules, not shapes_go_anywhere(game)
    hands = [(n // 2, (n + 1) // 2) for n in range(rules.most_in_hand + 1)]
    return {
        "name": game.name,
        "title": game.title,
        "family": game.family,
        "width": game.width,
        "height": game.height,
        "players": game.players,
        "squares": [game.notation.square_name(square) for square in range(rules.squares)],
        "points": game.points,
        "lines": game.lines,
        "flips": rules.flips,
        "captures": rules.captures,
        "fliesWith": list(range(FEWEST_MEN, rules.flying + 1)),  # numbers of men
        # Where the board cannot tell them, the two hands for each total.
        "hands": hands if rules.captures and not rules.start else [],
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
        "families": library.families,
    }


def table_report(library: Library, game: Game, build: Build | None) -> Json:
    """`partial` says that a table of the movement phase can be asked meanwhile."""
    try:
        tablebase = library.tablebase_if_built(game.name)
    except TableError as error:
        return {"state": "unusable", "failure": str(error)}
    report: Json = {"partial": tablebase is not None, "resumes": game.rules.needs_sectors}
    if build and build.thread.is_alive():
        left = _time_left(game, build)
        return report | {"state": "building", **build.progress._asdict(), "left": left}
    if tablebase and not tablebase.movement_only:
        return {"state": "built"}
    cost = estimate(game.rules, movement_only=False)
    return report | {
        "state": "movement only" if tablebase else "not built",
        "cost": str(cost),
        "quick": cost.seconds < 1,
        "begun": unfinished_path(table_path(game, library.tables)).exists(),
        "failure": build.failure if build else None,
    }


def _time_left(game: Game, build: Build) -> str | None:
    """By the estimate. The sector solver measures its own, and gives it in its detail."""
    started = build.started  # read once, since the build's thread clears it when it must wait
    if game.rules.needs_sectors or started is None:
        return None
    left = estimate(game.rules, movement_only=False).seconds - (time.monotonic() - started)
    return f"about {format_duration(left)} left" if left > 0 else None
