"""Values in a game in progress, which a table alone cannot give. Only the `Engine` uses this.

A winner who hurries meets no position twice. So of the past, only the positions that have already
occurred twice matter, and each of them is simply a draw. The ply cap then turns any win that takes
too long into a draw, and `capture_cap.py` deals with the cap on plies with no capture.
"""

from math import inf

from bw.core.move import squares_in
from bw.core.position import Position
from bw.engine._amendments import AmendedTable
from bw.engine.analysis import Analysis, Candidate, Certainty
from bw.engine.capture_cap import CappedTable
from bw.engine.history import UNCAPPED, History, within
from bw.tables.tablebase import RankedMove, Tablebase
from tablegen.values import DRAW, Value

# The most positions through which repetitions are followed, which takes about a second. It is a
# count and not a clock, so that advice never varies.
MOST_POSITIONS = 250_000
POSITIONS_PER_SECOND = 100_000  # for a shorter time; any machine we know is faster than this
CAPPED_COST = 5  # a position followed for the capture cap takes as long as this many


class Outlook:
    """A table as it applies to one game."""

    def __init__(
        self, tablebase: Tablebase, history: History, seconds: float = inf, best_only: bool = False
    ) -> None:
        """With `best_only`, moves that cannot be as good as one that is proved may be left out."""
        self._best_only = best_only
        self._tablebase = tablebase
        self._history = history
        self._room = int(min(seconds * POSITIONS_PER_SECOND, MOST_POSITIONS))
        self._amended = self._unamended()
        cap, room = history.capture_cap or UNCAPPED, self._room // CAPPED_COST
        self._capped = CappedTable(self._amended, tablebase.game.board, cap, room)
        if history.has_repeated:
            for position in history.occurrences:
                self._note(position)

    def advance(self, position: Position) -> None:
        """The game goes on to this position. What is known of its repetitions is kept."""
        if self._amended and _counts(position) != _counts(self._history.position):
            self._amended = self._unamended()
            self._capped.start_afresh(self._amended)
        self._history.advance(position)
        self._capped.allow_more()
        self._note(position)

    def analysis(self) -> Analysis | None:
        """None if the table does not cover the present position, which must have a move."""
        position = self._history.position
        if not self._tablebase.covers(position):
            return None
        return Analysis(position, self._moves([]), "table", self._history, self._moves)

    def _note(self, position: Position) -> None:
        """A position from before a drop or a capture cannot come again, so it does not matter."""
        if self._history.repeats(position) and _counts(position) == _counts(self._history.position):
            self._amended.declare_draw(position.state, position.turn)
            self._capped.start_afresh(self._amended)

    def _unamended(self) -> AmendedTable:
        table = self._tablebase.table
        return AmendedTable(table.prober, table.encoding.scores, self._room)

    def _moves(self, path: list[Position]) -> list[Candidate]:
        """After the positions of the path. The best come first, and equals in the table's order."""
        history = self._history
        position = path[-1] if path else history.position
        plies_left = history.plies_left - len(path)
        ranked = self._tablebase.moves(position)
        if self._amended or history.capture_cap:
            return self._amend(position, ranked, plies_left, history.plies_to_capture(path))
        if position.chooser != position.turn:
            ranked = [RankedMove(move, -value) for move, value in ranked]
        exact = Certainty.EXACT
        return [Candidate(move, within(value, plies_left), exact, value) for move, value in ranked]

    def _amend(
        self, position: Position, ranked: list[RankedMove], plies_left: int, to_capture: int
    ) -> list[Candidate]:
        """The side to move is the chooser: only drops are picked, and in no game with captures."""
        states, candidates = {squares_in(each): each.state for each in position.children()}, []
        cap, turn = self._history.capture_cap or UNCAPPED, position.turn.opponent
        proved = DRAW  # the best so far, if that is a win
        for move, in_theory in ranked:
            if self._best_only and proved > max(in_theory, DRAW):
                break
            value, is_exact = within(in_theory, plies_left), True
            if value != DRAW:
                left = cap if move.taken else to_capture - 1
                state = states[squares_in(move)]
                plies, is_exact = self._capped.plies(state, turn, left, plies_left - 1)
                amended = DRAW if plies is None else Value(value.outcome, plies + 1)
                value = within(amended, plies_left)
            certainty = Certainty.EXACT if is_exact or value == DRAW else Certainty.AT_LEAST
            candidates.append(Candidate(move, value, certainty, in_theory))
            proved = max(proved, value) if is_exact else proved
        return sorted(candidates, key=lambda each: each.value, reverse=True)


def _counts(position: Position) -> tuple[int, ...]:
    return (position.mover | position.other).bit_count(), *position.hands
