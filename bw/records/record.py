"""A game being played, with the draws that a position alone cannot show."""

from collections import Counter
from math import inf
from typing import NamedTuple

from bw.core.game import Side
from bw.core.position import REPETITIONS, Move, Position, Reason, Result
from bw.engine.outlook import Outlook
from bw.tables.tablebase import Tablebase
from tablegen.errors import IllegalMoveError

PLY_CAP = 500
HUMAN = "human"

_HOW_LOST = {
    Reason.BLOCKED: "has no legal move",
    Reason.TOO_FEW: "is down to two men",
    Reason.RESIGNATION: "resigns",
    Reason.ILLEGAL_MOVE: "made an illegal move",
    Reason.TIME: "ran out of time",
    Reason.CRASH: "crashed",
}


class Ending(NamedTuple):
    """As in "Red wins" and "with the shape on 1 2 3 4", or "Red wins" and "Black resigns"."""

    headline: str
    detail: str


class Spell(NamedTuple):
    """A player makes one side's moves from this ply on."""

    player: str
    first_ply: int


def computer_name(description: str) -> str:
    """`bw play --load` reads the sides and the level back from this and `HUMAN`."""
    return f"computer ({description})"


class GameRecord:
    """`positions[n]` is the position before `moves[n]`, and `notes[n]` is a remark on that move.

    `names` are those who now play each side, and `spells[side]` all who have made its moves.
    """

    def __init__(
        self, start: Position, names: tuple[str, str] = ("?", "?"), ply_cap: int = PLY_CAP
    ) -> None:
        self.game = start.game
        self.names = names
        self.ply_cap = ply_cap
        self.has_had_cap = True  # False for a list of moves, which gets a cap only to play on
        self.positions = [start]
        self.moves: list[Move] = []
        self.notes: list[str] = []
        self.spells: tuple[list[Spell], list[Spell]] = [], []
        self._occurrences = Counter(self.positions)
        self._forfeit: Result | None = None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def plies_left(self) -> int:
        return self.ply_cap - len(self.moves)

    @property
    def last_maker(self) -> str:
        return self.spells[self.positions[-2].chooser][-1].player

    def repeated_positions(self) -> set[Position]:
        """Those that would draw the game if they came again."""
        return {each for each, count in self._occurrences.items() if count >= REPETITIONS - 1}

    def outlook(self, tablebase: Tablebase, plies: int | None = None) -> Outlook:
        """As things stand, or stood after so many plies."""
        positions = self.positions if plies is None else self.positions[: plies + 1]
        return Outlook(tablebase, positions, self.ply_cap if self.has_had_cap else inf)

    def push(self, move: Move, note: str = "", maker: str = "") -> None:
        if self.result():
            raise IllegalMoveError(f"the game is over: {self.describe_result()}")
        side = self.position.chooser
        self.positions.append(self.position.play(move))
        self.moves.append(move)
        spells, maker = self.spells[side], maker or self.names[side]
        if not spells or spells[-1].player != maker:
            spells.append(Spell(maker, len(self.moves)))
        self.notes.append(note)
        self._occurrences[self.position] += 1

    def pop(self) -> Move:
        self._forfeit = None
        self._occurrences[self.positions.pop()] -= 1
        self.notes.pop()
        for spells in self.spells:
            if spells and spells[-1].first_ply == len(self.moves):
                spells.pop()
        return self.moves.pop()

    def forfeit(self, loser: Side, reason: Reason) -> None:
        self._forfeit = Result(loser.opponent, reason)

    def withdraw_forfeit(self) -> bool:
        """Whether there was one."""
        forfeit, self._forfeit = self._forfeit, None
        return forfeit is not None

    def result(self) -> Result | None:
        if decided := self.position.result() or self._forfeit:
            return decided
        if self._occurrences[self.position] >= REPETITIONS:
            return Result(None, Reason.REPETITION)
        return Result(None, Reason.PLY_CAP) if self.plies_left <= 0 else None

    def ending(self) -> Ending | None:
        """The result in words, or None while the game goes on."""
        result, players = self.result(), self.game.players
        if result is None:
            return None
        if result.winner is None:
            if result.reason is Reason.REPETITION:
                return Ending("Draw", "by repetition: the position has occurred three times")
            if result.reason is Reason.PLY_CAP:
                return Ending("Draw", f"by the ply cap of {self.ply_cap}")
            return Ending("Draw", "with the board full")
        headline, loser = f"{players[result.winner]} wins", players[result.winner.opponent]
        if result.reason is Reason.SHAPE:
            squares = map(self.game.notation.square_name, self.position.winning_squares())
            return Ending(headline, f"with the shape on {' '.join(squares)}")
        return Ending(headline, f"{loser} {_HOW_LOST[result.reason]}")

    def describe_result(self) -> str:
        """The ending as one clause, as in "Red wins: Black resigns"."""
        result, ending = self.result(), self.ending()
        if not (result and ending):
            return "unfinished"
        if result.winner is None:
            return f"draw {ending.detail}"
        return (" " if result.reason is Reason.SHAPE else ": ").join(ending)
