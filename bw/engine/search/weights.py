"""The heuristic's weights, which `scripts/fit_weights.py` fits to the tables."""

import json
from functools import cache
from pathlib import Path
from typing import Final

from bw.core.game import Game
from bw.core.games import load_game
from bw.core.games.settings import named_files
from bw.engine.search._evaluate import Evaluator

POINTS_PER_LOG_ODDS = 100
PHASES: Final = ("placement", "movement")
SIDES = ("mover", "other")
_OF_SHAPES = "lacks_one", "lacks_two", "lacks_three", "threats"
FEATURES = (*_OF_SHAPES, "material", "mobility", "jumps", "centre", "mills")


def weights_file(name: str) -> Path:
    """A named game that has been fitted keeps its weights beside its rules."""
    return named_files()[name].with_suffix(".weights.json")


def most_like(game: Game) -> str:
    """A game with no weights of its own borrows those of one that wins pieces in the same way."""
    fitted = [name for name in sorted(named_files()) if weights_file(name).exists()]
    if game.table_name in fitted:
        return game.table_name

    def likeness(name: str) -> list[bool]:
        its, own = load_game(name).rules, game.rules
        return [its.captures == own.captures, its.flips == own.flips, its.flying == own.flying]

    return max(fitted, key=likeness)


def weights_of(game: Game) -> list[list[int]]:
    """For each phase, in the order of the counts."""
    fitted = json.loads(weights_file(most_like(game)).read_text())
    return [
        [fitted[phase][side][feature] for side in SIDES for feature in FEATURES] for phase in PHASES
    ]


@cache
def evaluator_for(game: Game) -> Evaluator:
    return Evaluator(game.rules, game.board, *weights_of(game))
