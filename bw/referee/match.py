"""Plays games between two players."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from bw.core.game import Game, Side
from bw.core.position import Move, Position, Result
from bw.engine.opponents import can_win
from bw.records.record import PLY_CAP, GameRecord
from bw.records.record_file import format_record
from bw.records.review import GradedMove, Review
from bw.referee.player import Clock, Forfeit, Player, Seat, seed_for
from bw.tables.tablebase import Tablebase
from bw.text.quoting import printable
from tablegen.values import Outcome

OPENING_PLIES = 2

Pair = tuple[int, int]  # two indexes into a match's players


class PlayedGame(NamedTuple):
    number: int  # from 1
    pair: Pair
    sides: tuple[Side, Side]  # of that pair
    record: GameRecord
    grades: list[GradedMove]  # after the opening
    forfeit: Forfeit | None
    seats: Sequence[Seat]  # in order of side
    opening: int  # the plies that the referee played

    @property
    def result(self) -> Result:
        result = self.record.result()
        assert result is not None
        return result

    def text(self) -> str:
        """The game's record, with what the loser did in place of a move."""
        text = format_record(self.record)
        if self.forfeit:
            loser = self.record.game.players[self.forfeit.position.chooser]
            text += printable(f"# Ply {len(self.record.moves) + 1}: {loser} {self.forfeit.cause}")
            text += "\n"
        return text


@dataclass(frozen=True)
class Match:
    """A game depends on these and its number alone, so games can be played in any order."""

    ground: Tablebase | Game  # with only a game, no move is graded
    players: Sequence[Player]  # two, or all those of a tournament
    clock: Clock
    seed: int = 0
    opening_plies: int = OPENING_PLIES
    ply_cap: int = PLY_CAP
    capture_cap: int | None = None

    def __post_init__(self) -> None:
        """Every game is on the terms that any of the players needs."""
        if not all(each.takes_set_positions for each in self.players):
            object.__setattr__(self, "opening_plies", 0)
        caps = filter(None, (self.capture_cap, *(each.capture_cap for each in self.players)))
        object.__setattr__(self, "capture_cap", next(caps, None))

    @property
    def tablebase(self) -> Tablebase | None:
        return self.ground if isinstance(self.ground, Tablebase) else None

    @property
    def game(self) -> Game:
        return self.ground.game if isinstance(self.ground, Tablebase) else self.ground

    def play(self, number: int, pair: Pair = (0, 1)) -> PlayedGame:
        """Games 1 and 2 share an opening, with the colours swapped; so do 3 and 4, and so on."""
        seats = seats_for(seed_for(self.seed, number), self.clock)
        played = self._play(number, pair, seats, self.opening_plies)
        if played.forfeit and played.forfeit.is_excused:
            return self._play(number, pair, [replace(seat, times=[]) for seat in seats], opening=0)
        return played

    def _play(self, number: int, pair: Pair, seats: Sequence[Seat], opening: int) -> PlayedGame:
        which_opening, swapped = divmod(number - 1, 2)
        first, second = (self.players[index] for index in (pair[::-1] if swapped else pair))
        names = first.name, second.name
        record = GameRecord(Position.start(self.game), names, self.ply_cap, self.capture_cap)
        self._open(record, opening, Random(seed_for(self.seed, "opening", which_opening)))
        opened, sides = len(record.moves), (Side(swapped), Side(swapped).opponent)
        forfeit = play_out(record, (first, second), seats)
        grades = Review(self.tablebase, record, since=opened).grades
        return PlayedGame(number, pair, sides, record, grades, forfeit, seats, opened)

    def _open(self, record: GameRecord, plies: int, random: Random) -> None:
        while len(record.moves) < plies and not record.result():
            if not (moves := self._fair_moves(record.position)):
                return
            record.push(random.choice(moves), "opening")

    def _fair_moves(self, position: Position) -> list[Move]:
        """Those that leave a draw, as far as can be told, so that luck decides no game."""
        if self.tablebase is None:
            return [
                move
                for move in position.legal_moves()
                if not any(can_win(side, position.play(move)) for side in Side)
            ]
        ranked = self.tablebase.moves(position)
        drawing = [move for move, value in ranked if value.outcome is Outcome.DRAW]
        return drawing or [move for move, value in ranked if value.plies != 1]


def seats_for(seed: int, clock: Clock) -> list[Seat]:
    return [Seat(side, seed_for(seed, side.value), clock) for side in Side]


def play_out(
    record: GameRecord,
    players: Sequence[Player],
    seats: Sequence[Seat],
    after_move: Callable[[], None] = lambda: None,
) -> Forfeit | None:
    """Finish the game. `players` and `seats` are in order of side."""
    with ExitStack() as stack:
        choosers = [stack.enter_context(players[seat.side].playing(seat)) for seat in seats]
        while not record.result():
            seat = seats[record.position.chooser]
            seat.clock.check()
            reply = seat.ask(choosers[seat.side], record)
            if isinstance(reply, Forfeit):
                record.forfeit(seat.side, reply.reason)
                return reply
            record.push(reply)
            after_move()
    return None
