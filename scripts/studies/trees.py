"""What pruning, cycle detection and the transposition table do to the size of a search."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import bw
from bw.engine.search import Searcher, SearchOptions
from studies import SEED, Rows, tablebases

PRUNING_POSITIONS, PRUNING_DEPTH = 10, 6
SAVINGS_POSITIONS, SAVINGS_DEPTH = 50, 9
AMPLE_SECONDS = 3600  # with any clock, the search deepens one ply at a time, as it does in play


class Effort(NamedTuple):
    scores: list[int]
    nodes: int
    seconds: float


def pruning() -> Rows:
    yield "game", "depth", "equal values", "minimax nodes", "s", "alpha-beta nodes", "s"
    for tablebase in tablebases():
        positions = _drawn_positions(tablebase, PRUNING_POSITIONS)
        for depth in range(1, PRUNING_DEPTH + 1):
            plain = _effort(positions, SearchOptions("minimax", depth=depth))
            pruned = _effort(positions, SearchOptions("alpha-beta", depth=depth))
            equal = sum(a == b for a, b in zip(plain.scores, pruned.scores, strict=True))
            yield (
                *(tablebase.game.name, depth, f"{equal} of {len(positions)}"),
                *(plain.nodes, f"{plain.seconds:.4f}", pruned.nodes, f"{pruned.seconds:.4f}"),
            )


def savings() -> Rows:
    yield "game", "search", "with", "nodes", "saved"
    for tablebase in tablebases():
        for count, fullest in (
            (PRUNING_POSITIONS, SearchOptions("minimax", depth=PRUNING_DEPTH)),
            (SAVINGS_POSITIONS, SearchOptions("alpha-beta", depth=SAVINGS_DEPTH)),
        ):
            positions = _drawn_positions(tablebase, count)
            bare = fullest._replace(cycles=False, transpositions=False)
            setups = {"neither": bare, "cycles": bare._replace(cycles=True)}
            if fullest.algorithm == "alpha-beta":
                setups |= {"transpositions": bare._replace(transpositions=True), "both": fullest}
            nodes = {}
            for name, options in setups.items():
                nodes[name] = _effort(positions, options, AMPLE_SECONDS).nodes
                search = f"{options.algorithm} to depth {options.depth}"
                saved = 1 - nodes[name] / nodes["neither"]
                yield tablebase.game.name, search, name, nodes[name], f"{saved:.1%}"


def _drawn_positions(tablebase: bw.Tablebase, count: int) -> list[bw.Position]:
    """No forced win cuts a search of these short."""
    return tablebase.sample(count, outcome="draw", phase="movement", seed=SEED)


def _effort(
    positions: Sequence[bw.Position], options: SearchOptions, seconds: float = math.inf
) -> Effort:
    searcher = Searcher(positions[0].game, options)
    started = time.perf_counter()
    results = [searcher.search(position, seconds=seconds) for position in positions]
    elapsed = time.perf_counter() - started
    return Effort([each.score for each in results], sum(each.nodes for each in results), elapsed)
