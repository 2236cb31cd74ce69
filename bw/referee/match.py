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
from bw.referee.player import Clock, Conduct, Forfeit, Player, Seat, seed_for
from bw.tables.tablebase import Tablebase
from bw.text.quoting import printable
from tablegen.values import Outcome

OPENING_PLIES = 2


class PlayedGame(NamedTuple):
    number: int  # from 1
    sides: tuple[Side, Side]  # of the match's two players
    record: GameRecord
    moves: list[tuple[GradedMove, float]]  # after the opening, with their seconds; if graded
    forfeit: Forfeit | None
    conduct: tuple[Conduct, Conduct]  # in order of side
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
    players: tuple[Player, Player]
    clock: Clock
    seed: int = 0
    opening_plies: int = OPENING_PLIES
    ply_cap: int = PLY_CAP

    @property
    def tablebase(self) -> Tablebase | None:
        return self.ground if isinstance(self.ground, Tablebase) else None

    @property
    def game(self) -> Game:
        return self.ground.game if isinstance(self.ground, Tablebase) else self.ground

    def play(self, number: int) -> PlayedGame:
        """Games 1 and 2 share an opening, with the colours swapped; so do 3 and 4, and so on."""
        played = self._play(number, self.opening_plies, (Conduct(), Conduct()))
        if played.forfeit and played.forfeit.is_excused:
            first, second = (Conduct(notes=each.notes) for each in played.conduct)
            return self._play(number, 0, (first, second))
        return played

    def _play(self, number: int, opening: int, conduct: tuple[Conduct, Conduct]) -> PlayedGame:
        pair, swapped = divmod(number - 1, 2)
        first, second = self.players[::-1] if swapped else self.players
        start = Position.start(self.game)
        record = GameRecord(start, (first.name, second.name), self.ply_cap)
        self._open(record, opening, Random(seed_for(self.seed, "opening", pair)))
        opened = len(record.moves)
        seconds: list[float] = []
        seed, sides = seed_for(self.seed, number), (Side(swapped), Side(swapped).opponent)
        forfeit = play_out(record, (first, second), self.clock, seed, seconds.append, conduct)
        grades = Review(self.tablebase, record, since=opened).grades
        moves = [(grade, seconds[grade.ply - opened - 1]) for grade in grades]
        return PlayedGame(number, sides, record, moves, forfeit, conduct, opened)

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


def play_out(
    record: GameRecord,
    players: Sequence[Player],
    clock: Clock,
    seed: int,
    after_move: Callable[[float], None],
    conduct: Sequence[Conduct] = (),
) -> Forfeit | None:
    """Finish the game. `players` are in order of side; `after_move` gets each move's seconds."""
    conduct = conduct or (Conduct(), Conduct())
    seats = [Seat(side, seed_for(seed, side.value), clock, conduct[side]) for side in Side]
    with ExitStack() as stack:
        choosers = [stack.enter_context(players[seat.side].playing(seat)) for seat in seats]
        while not record.result():
            clock.check()
            side = record.position.chooser
            try:
                move = conduct[side].timing(choosers[side], record.position, record.positions[:-1])
            except Forfeit as forfeit:
                record.forfeit(side, forfeit.reason)
                return replace(forfeit)  # a copy, so that no traceback is kept in memory
            record.push(move)
            after_move(conduct[side].times[-1].wall)
    return None
