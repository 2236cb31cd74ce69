"""The computer player: the table where it covers the position, and search where it does not."""

import time
from collections.abc import Sequence
from math import inf
from random import Random
from typing import NamedTuple

from bw.core.game import Game
from bw.core.position import Move, Position
from bw.engine.levels import ALL_LEVELS, MOST_NODES, Skill, level_named, skill_of
from bw.engine.novice import ALERTNESS, single_minded_move
from bw.engine.outlook import Outlook, within
from bw.engine.preferences import draw_claim, least_repeated, playable_moves
from bw.engine.search import Found, Searcher, SearchOptions
from bw.engine.traps import TrapSetter
from bw.tables.tablebase import Tablebase
from tablegen.errors import IllegalMoveError
from tablegen.values import DRAW, Value

TIME_LIMIT = 7.0
# The rest of the limit is kept for a busy machine, a cold disk and a slow pipe.
THINKING_SHARE = 0.5
# Slower than any machine we know, so that the count ends a search, and a seed repeats a game.
NODES_PER_SECOND = 4_000_000
POSITIONS_PER_SECOND = 100_000  # the same, for following a repetition through the table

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
    """For one thread at a time. With a full table it is perfect; without one it only searches.

    Giving `search` options makes it use them, and all of its thinking time, wherever it searches.
    """

    def __init__(
        self,
        game: Game,
        tablebase: Tablebase | None = None,
        *,
        search: SearchOptions | None = None,
        seconds: float = TIME_LIMIT,
        seed: int | None = None,
    ) -> None:
        self._tablebase = tablebase
        self._thinking_time = min(seconds, TIME_LIMIT) * THINKING_SHARE
        self._node_limit = int(self._thinking_time * NODES_PER_SECOND * (1000 if search else 1))
        self._random = Random(seed)
        self._searcher = Searcher(game, search or SearchOptions(), tablebase)
        self._traps = TrapSetter(tablebase) if tablebase else None

    @classmethod
    def at_level(
        cls,
        level: str,
        game: Game,
        tablebase: Tablebase | None,
        *,
        seconds: float = TIME_LIMIT,
        seed: int | None = None,
        search: SearchOptions | None = None,
    ) -> "Agent":
        """Every front end's computer player. Only a level that `uses_table` looks at one."""
        chosen = level_named(level)
        if chosen.uses_table:
            return cls(game, tablebase, search=search, seconds=seconds, seed=seed)
        return _ShortSightedAgent(skill_of(chosen, game), game, search, seconds, seed)

    def choose(
        self, position: Position, earlier: Sequence[Position] = (), ply_cap: float = inf
    ) -> Choice:
        """A move for `position.chooser`. `earlier` is the game's positions before this one."""
        started = time.monotonic()
        moves, tablebase = self._shuffled_moves(position), self._tablebase
        if tablebase and not (position.is_placing and tablebase.movement_only):
            return self._by_table(tablebase, moves, [*earlier, position], ply_cap)
        found = self._searcher.search(
            position, moves, earlier, self._thinking_time, self._node_limit
        )
        # The search scores any return as a draw, though only a third occurrence is one.
        if found.score == 0 and self._searcher.options.evaluation == "heuristic":
            found = found._replace(move=draw_claim(position, moves, earlier) or found.move)
        return _searched(found, started, ply_cap - len(earlier))

    def _by_table(
        self, tablebase: Tablebase, moves: list[Move], game: list[Position], ply_cap: float
    ) -> Choice:
        started, (*earlier, position) = time.monotonic(), game
        # Neither a repetition nor the cap can change a draw, so then the past need not be read.
        past = [position] if tablebase.probe(position) == DRAW else game
        effort = int(self._thinking_time * POSITIONS_PER_SECOND)
        best, *others = Outlook(tablebase, past, ply_cap, effort).moves()
        equals = [each for each in (best, *others) if each.value == best.value]
        likeliest = [each.move for each in equals if each.by_table == best.by_table]
        moves = [move for move in moves if move in likeliest] or likeliest
        move, depth, nodes = moves[0], 0, 0
        if best.by_table == DRAW and self._traps:
            moves = least_repeated(position, moves, earlier)
            deadline = started + self._thinking_time
            move, depth, nodes = self._traps.pick(position, moves, earlier, deadline)
        elif best.value == DRAW:
            drawing = [each.move for each in equals]
            if best.by_table > DRAW:  # the opponent may yet go wrong
                move = least_repeated(position, drawing, earlier)[0]
            else:
                move = draw_claim(position, drawing, earlier) or move
        value = best.value if best.is_exact else None
        return Choice(move, "table", value, time.monotonic() - started, 0, depth, nodes)

    def _shuffled_moves(self, position: Position) -> list[Move]:
        moves = playable_moves(position)
        if not moves:
            raise IllegalMoveError("the game is over")
        self._random.shuffle(moves)
        return moves


class _ShortSightedAgent(Agent):
    """Plays with a level's `Skill`. A depth in `search` is used for every move that it searches."""

    def __init__(
        self,
        skill: Skill,
        game: Game,
        search: SearchOptions | None,
        seconds: float,
        seed: int | None,
    ) -> None:
        super().__init__(game, search=search, seconds=seconds, seed=seed)
        self._skill = skill

    def choose(
        self, position: Position, earlier: Sequence[Position] = (), ply_cap: float = inf
    ) -> Choice:
        started = time.monotonic()
        moves = self._shuffled_moves(position)
        depth = int(self._skill.sight + self._random.random())
        if depth == 0:
            move = single_minded_move(position, moves, earlier, ALERTNESS, self._random)
            return Choice(move, "plan", None, time.monotonic() - started)
        if self._searcher.options.depth:
            return super().choose(position, earlier, ply_cap)

        seconds, nodes = self._thinking_time, min(self._node_limit, MOST_NODES)
        found = self._searcher.search(position, moves, earlier, seconds, nodes, depth)
        if self._skill.contempt and position.play(found.move) in earlier:
            moves = least_repeated(position, moves, earlier)
            seconds -= time.monotonic() - started
            fresh = self._searcher.search(position, moves, earlier, seconds, nodes, depth)
            if fresh.score > found.score - self._skill.contempt:
                found = fresh
        return _searched(found, started, ply_cap - len(earlier))


def _searched(found: Found, started: float, plies_left: float) -> Choice:
    value = within(found.forced, plies_left) if found.forced else None
    return Choice(found.move, "search", value, time.monotonic() - started, *found[1:])
