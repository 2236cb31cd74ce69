"""The searches. Plain minimax and alpha-beta are for reading, and the selective one for play."""

from contextlib import suppress

from bw.core.game import Game
from bw.engine.search._tree import MAX_DEPTH
from bw.engine.search.searcher import Searcher
from bw.engine.search.terms import (
    ALGORITHMS,
    EVALUATIONS,
    MOST_THREADS,
    SELECTIVE,
    CaptureCap,
    Found,
    Limit,
    SearchOptions,
)
from bw.tables.tablebase import Tablebase

__all__ = [
    "ALGORITHMS",
    "EVALUATIONS",
    "MAX_DEPTH",
    "MOST_THREADS",
    "SELECTIVE",
    "CaptureCap",
    "Found",
    "Limit",
    "SearchOptions",
    "Searcher",
    "searcher_for",
]


def searcher_for(game: Game, options: SearchOptions, tablebase: Tablebase | None) -> Searcher:
    if options.algorithm == "selective":
        # `make play` starts a first game before this kernel is compiled, since a game with its
        # table does without. If that table cannot be built, plain alpha-beta stands in.
        with suppress(ModuleNotFoundError):
            from bw.engine.search.selective import SelectiveSearcher

            return SelectiveSearcher(game, options, tablebase)
        options = options._replace(algorithm="alpha-beta")
    return Searcher(game, options, tablebase)
