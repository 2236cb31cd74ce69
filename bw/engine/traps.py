"""Chooses among drawing moves: the one most likely to make the opponent go wrong.

The opponent is imagined to search a few plies with the heuristic. A best-first walk over our
drawing moves and its imagined replies looks for a line in which a reply loses. The walk tries
first, and failing that plays, the move that leaves the fewest and least obvious safe replies.
"""

import heapq
import time
from bisect import bisect
from itertools import count
from typing import NamedTuple

from bw.core.position import Move, Position
from bw.engine.history import History
from bw.engine.search import Searcher, SearchOptions
from bw.tables.tablebase import Tablebase
from tablegen.board._board import Child
from tablegen.values import Outcome

# The depths to which the opponent may be searching. The first is assumed, until another explains
# the last `TELLING_PLIES` of the game better.
SIGHTS = (4, 2, 3, 5, 6)
TELLING_PLIES = 12
OBVIOUS_LOSSES = (0, 2, 4, 6)  # how long a loss may be for the opponent to see it coming
# The effort grows while the opponent holds the draw, so little is spent on a careless one.
NODES_PER_PLY, MOST_NODES = 15_000, 900_000
NODES_PER_REPLY = 1500  # what the Python around one search costs
COST_PER_MOVE = 0.15  # each imagined reply may be wrong, so a nearer trap is a better one


class _Line(NamedTuple):
    cost: float
    order: int
    first_move: Move
    positions: list[Position]  # ending with the opponent to reply


class TrapSetter:
    def __init__(self, tablebase: Tablebase) -> None:
        self._tablebase = tablebase
        self._searcher = Searcher(tablebase.game, SearchOptions())

    def pick(self, game: History, moves: list[Move], deadline: float) -> tuple[Move, int, int]:
        """One of `moves`, all of which draw, and the depth and nodes that it took to find."""
        *earlier, position = game.positions
        history, order = [*earlier[-TELLING_PLIES:], position], count()
        lines: list[_Line] = []
        met = set(earlier)

        def add(first_move: Move, positions: list[Position]) -> None:
            can_err = positions[-1].chooser != position.chooser and not positions[-1].result()
            if can_err and time.monotonic() < deadline:
                cost = COST_PER_MOVE * (len(positions) // 2) - self._risk(positions[-1])
                heapq.heappush(lines, _Line(cost, next(order), first_move, positions))

        for move in moves:
            add(move, [position.play(move)])
        fallback = lines[0].first_move if lines else moves[0]
        if len(moves) == 1:
            return fallback, 0, 0

        sight = self._apparent_sight(history, deadline)
        plies = max(len(earlier), position.game.rules.full - sum(position.hands))
        effort, nodes = min(NODES_PER_PLY * plies, MOST_NODES), 0
        while lines and effort > 0 and time.monotonic() < deadline:
            *_, first_move, line = heapq.heappop(lines)
            reply, searched = self._imagined_reply([*history, *line], sight, deadline)
            nodes += searched
            effort -= searched + NODES_PER_REPLY
            if self._tablebase.probe(reply).outcome is not Outcome.DRAW:
                return first_move, len(line) + sight, nodes
            if reply.chooser == position.chooser:
                for child in self._drawn_children(reply):
                    if child not in met:
                        met.add(child)
                        add(first_move, [*line, reply, child])
        return fallback, sight if nodes else 0, nodes

    def _apparent_sight(self, history: list[Position], deadline: float) -> int:
        """The depth of search that explains most of the opponent's recent moves."""
        if len(history) <= TELLING_PLIES:
            return SIGHTS[0]
        theirs = [n for n in range(len(history) - 1) if history[n].chooser != history[-1].chooser]
        return max(
            SIGHTS,
            key=lambda sight: sum(
                self._imagined_reply(history[: n + 1], sight, deadline)[0] == history[n + 1]
                for n in theirs
            ),
        )

    def _imagined_reply(
        self, history: list[Position], sight: int, deadline: float
    ) -> tuple[Position, int]:
        *earlier, position = history
        seconds = max(deadline - time.monotonic(), 0)
        found = self._searcher.search(position, earlier, seconds=seconds, depth=sight)
        return position.play(found.move), found.nodes

    def _drawn_children(self, position: Position) -> list[Position]:
        children = position.children()
        valued = zip(children, self._distances(children), strict=True)
        return [position.after(child) for child, plies in valued if plies is None]

    def _distances(self, children: list[Child]) -> list[int | None]:
        """To the end of the game, or None for a draw."""
        table = self._tablebase.table
        code_of, values = table.prober.code, table.encoding.move_values
        return [values[code_of(*child.state) or 0].plies for child in children]

    def _risk(self, drawn: Position) -> float:
        """The chance of losing by a guess among the moves that do not obviously lose."""
        distances = self._distances(drawn.children())
        losses, safe = sorted(filter(None, distances)), distances.count(None)
        hidden = [len(losses) - bisect(losses, obvious) for obvious in OBVIOUS_LOSSES]
        return sum(each / (each + safe) for each in hidden) / len(hidden)
