"""Exact values and perfect play for Black & White, Teeko, Morris and their kin.

The names below are the public interface; everything in the submodules may change.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would delay the command's answer to Ctrl-C
if TYPE_CHECKING:
    from bw.batches.batch import Batch
    from bw.core.game import Game, Side
    from bw.core.games import game_names, load_game
    from bw.core.position import Move, Position, Reason, Result
    from bw.engine.analysis import Analysis, Candidate, Certainty
    from bw.engine.engine import Engine
    from bw.engine.search import Limit
    from bw.scripting.grading import Grades, exam, grade, match
    from bw.scripting.learning import pettingzoo_env
    from bw.scripting.playing import Computer, Playthrough
    from bw.tables.arrays import MoveValues, Values
    from bw.tables.locations import build_table
    from bw.tables.tablebase import RankedMove, Tablebase, open_tablebase
    from tablegen.errors import (
        BuildError,
        DamagedTableError,
        Error,
        IllegalMoveError,
        IncompatibleTableError,
        InputError,
        InvalidPositionError,
        MissingTableError,
        NotCoveredError,
        RulesError,
        TableError,
        TooLargeError,
    )
    from tablegen.values import NO_OUTCOME, Outcome, Value

__all__ = [
    "NO_OUTCOME",
    "Analysis",
    "Batch",
    "BuildError",
    "Candidate",
    "Certainty",
    "Computer",
    "DamagedTableError",
    "Engine",
    "Error",
    "Game",
    "Grades",
    "IllegalMoveError",
    "IncompatibleTableError",
    "InputError",
    "InvalidPositionError",
    "Limit",
    "MissingTableError",
    "Move",
    "MoveValues",
    "NotCoveredError",
    "Outcome",
    "Playthrough",
    "Position",
    "RankedMove",
    "Reason",
    "Result",
    "RulesError",
    "Side",
    "TableError",
    "Tablebase",
    "TooLargeError",
    "Value",
    "Values",
    "build_table",
    "exam",
    "game_names",
    "grade",
    "load_game",
    "match",
    "open_tablebase",
    "pettingzoo_env",
]

# Each is imported at its first use: numpy alone takes longer than a whole probe.
_HOMES = {
    "bw.core.game": "Game Side",
    "bw.core.games": "game_names load_game",
    "bw.core.position": "Move Position Reason Result",
    "bw.engine.analysis": "Analysis Candidate Certainty",
    "bw.engine.engine": "Engine",
    "bw.engine.search": "Limit",
    "bw.tables.locations": "build_table",
    "bw.tables.tablebase": "RankedMove Tablebase open_tablebase",
    "tablegen.errors": (
        "BuildError DamagedTableError Error IllegalMoveError IncompatibleTableError InputError "
        "InvalidPositionError MissingTableError NotCoveredError RulesError TableError "
        "TooLargeError"
    ),
    "tablegen.values": "NO_OUTCOME Outcome Value",
    "bw.batches.batch": "Batch",
    "bw.scripting.grading": "Grades exam grade match",
    "bw.scripting.learning": "pettingzoo_env",
    "bw.scripting.playing": "Computer Playthrough",
    "bw.tables.arrays": "MoveValues Values",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(home), name))
        raise AttributeError(f"module 'bw' has no attribute {name!r}")
