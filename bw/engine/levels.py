"""The computer's levels, from the weakest up. An `Agent` plays at one of them.

A ply of search is worth far more in one game than in another, so a game keeps its own `Skill` for
each level beside its rules, in `GAME.levels.json`. `scripts/search_study.py levels` measures them.
"""

import json
from functools import cache
from typing import NamedTuple

from bw.core.game import Game
from bw.core.games.settings import named_files
from bw.engine.search.weights import most_like
from bw.text.quoting import quoted
from tablegen.errors import InputError

# A level answers at once. Where there are very many moves, it looks less far than its sight.
MOST_NODES = 3_000_000


class Level(NamedTuple):
    name: str
    description: str  # it is shown in every game, so it must be true in every game
    uses_table: bool = False


class Skill(NamedTuple):
    """How a level with no table plays one game."""

    # The plies that it looks ahead, on average: at 2.3, three moves in ten get 3 and the rest 2.
    # A move that gets none is chosen as the novice would choose it.
    sight: float
    # The points of the heuristic that it will give up rather than repeat a position. Without
    # them, two levels that differ may still draw most of their games.
    contempt: int = 0


ALL_LEVELS = (
    Level("novice", "follows a plan of its own, and overlooks most threats"),
    Level("novice-2", "thinks about some of its moves, and overlooks many threats"),
    Level("novice-3", "usually thinks, but sees no further than your reply"),
    Level("novice-4", "always thinks, but looks 3 plies ahead at most"),
    Level("beginner", "looks up to 4 plies ahead, depending on the game"),
    Level("easy", "looks up to 5 plies ahead, depending on the game"),
    Level("medium", "looks up to 7 plies ahead, depending on the game"),
    Level("hard", "looks up to 9 plies ahead, depending on the game"),
    Level("perfect", "never errs, and sets traps", uses_table=True),
)
_BY_NAME = {level.name: level for level in ALL_LEVELS}


def level_named(name: str) -> Level:
    """The name may be in any case. Raises `InputError`, which lists the levels."""
    if level := _BY_NAME.get(name.strip().lower()):
        return level
    raise InputError(f"{quoted(name)} is not a level; the levels are: {', '.join(_BY_NAME)}")


@cache
def skill_of(level: Level, game: Game) -> Skill:
    """A game that borrows another's weights borrows its levels too."""
    path = named_files()[most_like(game)].with_suffix(".levels.json")
    return Skill(**json.loads(path.read_text())[level.name])
