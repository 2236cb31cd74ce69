"""Exact values and perfect play for Black & White, Teeko, Morris and their kin.

The names below are the public interface; everything in the submodules may change.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would delay the command's answer to Ctrl-C
if TYPE_CHECKING:
    from bw.batches.batch import Batch as Batch
    from bw.core.game import Game as Game
    from bw.core.game import Side as Side
    from bw.core.games import game_names as game_names
    from bw.core.games import load_game as load_game
    from bw.core.position import Move as Move
    from bw.core.position import Position as Position
    from bw.core.position import Reason as Reason
    from bw.core.position import Result as Result
    from bw.engine.analysis import Analysis as Analysis
    from bw.engine.analysis import Candidate as Candidate
    from bw.engine.analysis import Certainty as Certainty
    from bw.engine.engine import Engine as Engine
    from bw.engine.search import Limit as Limit
    from bw.scripting.grading import Grades as Grades
    from bw.scripting.grading import exam as exam
    from bw.scripting.grading import grade as grade
    from bw.scripting.grading import match as match
    from bw.scripting.learning import pettingzoo_env as pettingzoo_env
    from bw.scripting.playing import Computer as Computer
    from bw.scripting.playing import Playthrough as Playthrough
    from bw.tables.arrays import MoveValues as MoveValues
    from bw.tables.arrays import Values as Values
    from bw.tables.locations import build_table as build_table
    from bw.tables.tablebase import RankedMove as RankedMove
    from bw.tables.tablebase import Tablebase as Tablebase
    from bw.tables.tablebase import open_tablebase as open_tablebase
    from tablegen.errors import BuildError as BuildError
    from tablegen.errors import DamagedTableError as DamagedTableError
    from tablegen.errors import Error as Error
    from tablegen.errors import IllegalMoveError as IllegalMoveError
    from tablegen.errors import IncompatibleTableError as IncompatibleTableError
    from tablegen.errors import InputError as InputError
    from tablegen.errors import InvalidPositionError as InvalidPositionError
    from tablegen.errors import MissingTableError as MissingTableError
    from tablegen.errors import NotCoveredError as NotCoveredError
    from tablegen.errors import RulesError as RulesError
    from tablegen.errors import TableError as TableError
    from tablegen.errors import TooLargeError as TooLargeError
    from tablegen.values import NO_OUTCOME as NO_OUTCOME
    from tablegen.values import Outcome as Outcome
    from tablegen.values import Value as Value

# Each name is imported at its first use, because NumPy alone takes longer than a whole probe.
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


if not TYPE_CHECKING:  # or a type checker would accept any name
    __all__ = sorted(name for names in _HOMES.values() for name in names.split())

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(home), name))
        raise AttributeError(f"module 'bw' has no attribute {name!r}")
