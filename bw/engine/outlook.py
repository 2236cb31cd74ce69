"""Values in a game in progress, which a table alone cannot give.

A game is drawn at a position's third occurrence, and at its ply cap. A winner who hurries meets no
position twice, so of the past only the positions that have occurred twice matter, and each of them
is simply a draw. The cap then turns any longer win into a draw.
"""

from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from bw.core.move import move_of
from bw.core.position import REPETITIONS, Move, Position, seen_by
from bw.engine._amendments import AmendedTable
from bw.tables.tablebase import RankedMove, Tablebase
from tablegen.values import DRAW, Value

MOST_POSITIONS = 250_000  # about a second; a count and not a clock, so that advice never varies
TOO_MANY_LINES = "the repetitions so far bear on too many lines to follow"


class Prospect(NamedTuple):
    """A move, and its value to the side that chooses it, counting the move itself."""

    move: Move
    value: Value
    by_table: Value  # as if the game had no past and no cap
    is_exact: bool  # if not, it takes at least that long, or ends in a draw


def within(value: Value, plies_left: float) -> Value:
    """A win on the last ply outranks the cap."""
    return DRAW if (value.plies or 0) > plies_left else value


def obstacle_to(by_table: Value, plies_left: float) -> str:
    """Why a win or a loss in the table is a draw in this game, in words that follow it."""
    is_late = within(by_table, plies_left) == DRAW
    return "comes after the ply cap" if is_late else "runs into a repetition"


def are_exact(prospects: Iterable[Prospect]) -> bool:
    return all(each.is_exact for each in prospects)


class Outlook:
    """Whatever plays, advises or grades a game by the table asks this. It is for one thread.

    `positions` are the game's so far, from its start. Repetitions are followed through no more of
    the table's positions than `effort`, or `MOST_POSITIONS`.
    """

    position: Position

    def __init__(
        self,
        tablebase: Tablebase,
        positions: Iterable[Position],
        ply_cap: float = inf,
        effort: float = inf,
    ) -> None:
        self.tablebase = tablebase
        self.ply_cap = ply_cap
        self.plies_played = -1
        self._occurrences: Counter[Position] = Counter()
        self._men = 0
        self._room = int(min(effort, MOST_POSITIONS))
        self._forget_repetitions()
        for position in positions:
            self.advance(position)

    @property
    def plies_left(self) -> float:
        return self.ply_cap - self.plies_played

    @property
    def is_covered(self) -> bool:
        return not (self.position.is_placing and self.tablebase.movement_only)

    def advance(self, position: Position) -> None:
        """The game has gone on to this position."""
        self.position = position
        self.plies_played += 1
        self._occurrences[position] += 1
        men, self._men = self._men, (position.mover | position.other).bit_count()
        if self._amended and men != self._men:  # no earlier position can come again
            self._forget_repetitions()
        if self._occurrences[position] == REPETITIONS - 1:
            self._amended.declare_draw(position.mover, position.other, position.turn)

    def repeats(self, position: Position) -> bool:
        """Whether reaching it again would draw the game."""
        return self._occurrences[position] >= REPETITIONS - 1

    def moves(self, position: Position | None = None, ahead: int = 0) -> list[Prospect]:
        """Every legal move, the best first; of equal ones, first the best by the table.

        Given a `position`, they are its moves if the game gets there `ahead` plies on.
        """
        position = position or self.position
        chooser, plies_left = position.chooser, self.plies_left - ahead
        ranked = self.tablebase.moves(position)
        if self._amended:
            return self._amend(position, ranked, plies_left)
        values = ((move, seen_by(chooser, position, value)) for move, value in ranked)
        return [Prospect(move, within(value, plies_left), value, True) for move, value in values]

    def exact_moves(self) -> list[Prospect] | None:
        """`moves`, unless the table lacks the position or some value is not exact."""
        prospects = self.moves() if self.is_covered else None
        return prospects if prospects and are_exact(prospects) else None

    def _forget_repetitions(self) -> None:
        table = self.tablebase.table
        self._amended = AmendedTable(table.prober, table.encoding.scores, self._room)

    def _amend(
        self, position: Position, ranked: list[RankedMove], plies_left: float
    ) -> list[Prospect]:
        """Positions repeat only once all is placed, so the side to move is the chooser."""
        game, prospects = position.game, []
        states = {
            move_of(ply, game.notation): ply.state for ply in game.board.moves(*position.state)
        }
        for move, by_table in ranked:
            value, is_exact = within(by_table, plies_left), True
            if value != DRAW:
                plies, is_exact = self._amended.plies(*states[move][:2], position.turn.opponent)
                value = (
                    DRAW if plies is None else within(Value(value.outcome, plies + 1), plies_left)
                )
            prospects.append(Prospect(move, value, by_table, is_exact or value == DRAW))
        return sorted(prospects, key=lambda each: each.value, reverse=True)
