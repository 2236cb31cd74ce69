"""The computer player, which picks one of the moves that the `Engine` finds best."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from bw.core.game import Game
from bw.core.position import Move
from bw.engine.analysis import Analysis
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.engine.levels import ALL_LEVELS, MOST_NODES, level_named, skill_of
from bw.engine.novice import ALERTNESS, single_minded_move
from bw.engine.preferences import draw_claims, favourites, least_repeated, playable_moves
from bw.engine.search import SELECTIVE, Limit, SearchOptions
from bw.engine.traps import TrapSetter
from bw.tables.tablebase import Tablebase
from tablegen.errors import IllegalMoveError
from tablegen.values import DRAW, Value

TIME_LIMIT = 7.0  # by default, and at most in Black & White, whose rules say so
# The rest of the limit is kept for a busy machine, a cold disk and a slow pipe.
THINKING_SHARE = 0.5
# Any machine we know is faster than these, in the plain search and in the selective one. So a count
# of nodes ends a search before the clock does, and a seed repeats a game.
NODES_PER_SECOND, SELECTIVE_NODES_PER_SECOND = 4_000_000, 1_000_000

LEVELS = tuple(level.name for level in ALL_LEVELS)


class Choice(NamedTuple):
    """A move and where it came from. `value`, if known, is for the player who chose it."""

    move: Move
    source: str  # "table", "search" or "plan"
    value: Value | None
    seconds: float
    score: int = 0
    depth: int = 0
    nodes: int = 0

    def describe(self) -> str:
        if self.source == "plan":
            return f"plan: no search, {self.seconds:.3f} s"
        verdict = self.value or (f"score {self.score:+}" if self.source == "search" else "unsure")
        effort = f"depth {self.depth}, {self.nodes:,} nodes, {self.seconds:.3f} s"
        return f"{self.source}: {verdict}, {effort}"


class Agent:
    """Every front end's computer player. It is for one thread at a time.

    The top level is perfect with a full table, and otherwise has the selective search. If it is
    given `search` options, no count of nodes stops it before its thinking time is up. The other
    levels use no table, and play with their `Skill` by plain alpha-beta; a depth in `search` is
    then used wherever they search.
    """

    def __init__(
        self,
        game: Game,
        tablebase: Tablebase | None = None,
        level: str = "perfect",
        *,
        search: SearchOptions | None = None,
        seconds: float = TIME_LIMIT,
        seed: int | None = None,
        threads: int = 1,
    ) -> None:
        chosen = level_named(level)
        self._skill = None if chosen.uses_table else skill_of(chosen, game)
        tablebase = tablebase if chosen.uses_table else None
        usual = SearchOptions() if self._skill else SELECTIVE
        self._options = (search or usual)._replace(shuns_returns=True)
        self._engine = Engine(game, tablebase, search=self._options)
        seconds = min(seconds, most_seconds(game))
        nodes = sys.maxsize if search else _most_nodes(seconds, bool(self._skill), seed is not None)
        self._limit = Limit(seconds * THINKING_SHARE, nodes, best_only=True, threads=threads)
        if not (self._skill or (tablebase and tablebase.is_whole)):
            self._engine.searcher_for(self._limit)  # so that the first move need not wait for it
        self._random = Random(seed)
        self._traps = TrapSetter(tablebase) if tablebase else None

    def choose(
        self,
        history: History,
        limit: Limit | None = None,
        among: list[Move] | None = None,
        on_depth: Callable[[Analysis], object] | None = None,
    ) -> Choice:
        """A move for the side that picks it in the game's last position.

        A protocol may give a `limit` in place of the usual one, and may have narrowed the choice.
        """
        started, limit = time.monotonic(), limit or self._limit
        moves = list(among or playable_moves(history.position))
        if not moves:
            raise IllegalMoveError("the game is over")
        self._random.shuffle(moves)
        if self._skill:
            depth = int(self._skill.sight + self._random.random())
            if depth == 0:
                move = single_minded_move(history, moves, ALERTNESS, self._random)
                return Choice(move, "plan", None, time.monotonic() - started)
            if not self._options.depth:
                return self._short_sighted(history, moves, replace(limit, depth=depth), started)
        if among:  # the table would otherwise leave out all but the best moves
            limit = replace(limit, best_only=not self._engine.covers(history.position))
        analysis = self._engine.analyse(history, limit=limit, among=moves, on_depth=on_depth)
        if analysis.source == "table":
            if among:
                kept = [each for each in analysis.moves if each.move in among]
                analysis = replace(analysis, moves=kept)
            return self._from_table(analysis, favourites(analysis, moves), started, limit.seconds)
        choice = _searched(analysis, started)
        # The search scores any return as a draw, though only a third occurrence is sure to be one.
        if choice.score == 0 and self._options.evaluation == "heuristic":
            return choice._replace(move=next(iter(draw_claims(history, moves)), choice.move))
        return choice

    def stop(self) -> None:
        """Makes a search that is under way answer at once. Any thread may call it."""
        self._engine.stop()

    def _from_table(
        self, analysis: Analysis, moves: list[Move], started: float, seconds: float
    ) -> Choice:
        best, move, depth, nodes = analysis.best, moves[0], 0, 0
        if best.in_theory == DRAW and self._traps:
            move, depth, nodes = self._traps.pick(analysis.history, moves, started + seconds)
        value = best.value if best.is_exact else None
        return Choice(move, "table", value, time.monotonic() - started, 0, depth, nodes)

    def _short_sighted(
        self, history: History, moves: list[Move], limit: Limit, started: float
    ) -> Choice:
        def look(among: list[Move]) -> Choice:
            seconds = max(started + limit.seconds - time.monotonic(), 0)
            left = replace(limit, seconds=seconds, nodes=min(limit.nodes, MOST_NODES))
            return _searched(self._engine.analyse(history, limit=left, among=among), started)

        found, contempt = look(moves), self._skill.contempt if self._skill else 0
        if contempt and history.position.play(found.move) in history.positions:
            fresh = look(least_repeated(history, moves))
            if fresh.score > found.score - contempt:
                return fresh
        return found


def most_seconds(game: Game) -> float:
    """The longest that the computer can be asked to take over a move."""
    return TIME_LIMIT if game.table_name == "black-white" else math.inf


def _most_nodes(seconds: float, is_plain: bool, is_seeded: bool) -> int:
    if not (is_plain or is_seeded):
        # Nothing has to repeat. The count only spares a player the whole of the default wait.
        seconds = TIME_LIMIT if seconds <= TIME_LIMIT else math.inf
    speed = NODES_PER_SECOND if is_plain else SELECTIVE_NODES_PER_SECOND
    return int(min(seconds * THINKING_SHARE * speed, sys.maxsize))


def _searched(analysis: Analysis, started: float) -> Choice:
    best, seconds = analysis.best, time.monotonic() - started
    value = None if best.in_theory == DRAW else best.value
    effort = analysis.depth, analysis.nodes
    return Choice(best.move, "search", value, seconds, best.score or 0, *effort)
