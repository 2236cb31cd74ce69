"""A game being played: its moves, who made them, and how it ended."""

import re
from typing import NamedTuple

from bw.core.game import Side
from bw.core.position import Move, Position, Reason, Result
from bw.engine.history import UNCAPPED, History, checked_capture_cap
from bw.engine.levels import level_named
from tablegen.errors import IllegalMoveError

PLY_CAP = 500
HUMAN = "human"

_HANDOVER = re.compile(r", then (.+?) from ply ([0-9]{1,10})(?=, then |$)")
_HOW_LOST = {
    Reason.BLOCKED: "has no legal move",
    Reason.FULL_BOARD: "is to move on a full board",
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


def computer_name(level: str, has_table: bool, search: str = "search") -> str:
    """A search is never called perfect, so without its table that level is named as a `search`.

    `bw play --load` reads the sides and the level back from this and `HUMAN`.
    """
    chosen = level_named(level)
    return f"computer ({search if chosen.uses_table and not has_table else chosen.name})"


class GameRecord(History):
    """`positions[n]` is the position before `moves[n]`, and `notes[n]` is a remark on that move.

    `names` are those who now play each side, and `spells[side]` all who have made its moves.
    """

    def __init__(
        self,
        start: Position,
        names: tuple[str, str] = ("?", "?"),
        ply_cap: int = PLY_CAP,
        capture_cap: int | None = None,
    ) -> None:
        super().__init__([start], ply_cap, checked_capture_cap(start.game, capture_cap))
        self.game = start.game
        self.names = names
        # A bare list of moves was played under no known cap. It gets one only so that it can go on.
        self.has_had_cap = True
        # The first player's score, 1, 0.5 or 0, where a file gives one that the moves do not show.
        self.reported_score: float | None = None
        self.tags: dict[str, str] = {}  # of its PGN, such as the event and the date
        self.moves: list[Move] = []
        self.notes: list[str] = []
        self.spells: tuple[list[Spell], list[Spell]] = [], []
        self._forfeit: Result | None = None

    @property
    def last_maker(self) -> str:
        return self.spells[self.positions[-2].chooser][-1].player

    def history(self, plies: int | None = None) -> History:
        """A copy for the `Engine` of the game as it stands, or as it stood after so many plies."""
        positions = self.positions if plies is None else self.positions[: plies + 1]
        return History(positions, self.ply_cap if self.has_had_cap else UNCAPPED, self.capture_cap)

    def push(self, move: Move, note: str = "", maker: str = "") -> None:
        if self.result():
            raise IllegalMoveError(f"the game is over: {self.describe_result()}")
        side = self.position.chooser
        self.advance(self.position.play(move))
        self.reported_score = None
        self.moves.append(move)
        spells, maker = self.spells[side], maker or self.names[side]
        if not spells or spells[-1].player != maker:
            spells.append(Spell(maker, len(self.moves)))
        self.notes.append(note)

    def pop(self) -> Move:
        self._forfeit = self.reported_score = None
        self.retreat()
        self.notes.pop()
        for spells in self.spells:
            if spells and spells[-1].first_ply == len(self.moves):
                spells.pop()
        return self.moves.pop()

    def credit(self, side: Side) -> str:
        """Who played the side, as in "human" or "human, then computer (easy) from ply 7"."""
        spells, result = self.spells[side], self.result()
        has_a_part = not result or result.reason is Reason.RESIGNATION
        if not spells or (has_a_part and spells[-1].player != self.names[side]):
            spells = [*spells, Spell(self.names[side], len(self.moves) + 1)]
        return spells[0].player + "".join(f", then {who} from ply {ply}" for who, ply in spells[1:])

    def share_credit(self) -> None:
        """Reads names that `credit` wrote, once the moves have been replayed under them."""
        names = list(self.names)
        for side in Side:
            later = [Spell(who, int(ply)) for who, ply in _HANDOVER.findall(names[side])]
            if later and self.spells[side]:
                first = self.spells[side][0]._replace(player=_HANDOVER.sub("", names[side]))
                played = [spell for spell in later if spell.first_ply <= len(self.moves)]
                self.spells[side][:], names[side] = [first, *played], later[-1].player
        self.names = names[0], names[1]

    def forfeit(self, loser: Side, reason: Reason) -> None:
        self._forfeit = Result(loser.opponent, reason)

    def withdraw_forfeit(self) -> bool:
        """Returns whether there was a forfeit to withdraw."""
        forfeit, self._forfeit = self._forfeit, None
        return forfeit is not None

    def result(self) -> Result | None:
        if self._forfeit:
            return self.position.result() or self._forfeit
        return super().result()

    def score(self, side: Side) -> float | None:
        """1, 0.5 or 0, by the moves or else as it was reported. None while the game goes on."""
        if result := self.result():
            return 0.5 if result.winner is None else float(result.winner == side)
        first = self.reported_score
        return first if first is None or side is Side.FIRST else 1 - first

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
            if result.reason is Reason.CAPTURE_CAP:
                return Ending("Draw", f"by the capture cap of {self.capture_cap}")
            if result.reason is Reason.BLOCKED:
                return Ending("Draw", f"with {players[self.position.turn]} unable to move")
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
