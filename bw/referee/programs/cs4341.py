"""A program that is written for the Lasker Morris referee of WPI's course CS 4341."""

from dataclasses import dataclass

from bw.core.position import Move, Position
from bw.engine.history import History
from bw.protocols import cs4341
from bw.referee.player import Seat
from bw.referee.programs.command import CommandPlayer, Conversation
from bw.referee.programs.process import Process


@dataclass(frozen=True)
class Cs4341Player(CommandPlayer):
    # It is told only its opponent's moves, so it must have chosen all of its own.
    takes_set_positions = False
    capture_cap = cs4341.CAPTURE_CAP

    def conversation(self, process: Process, seat: Seat) -> Conversation:
        return _Cs4341Conversation(self, process, seat)


class _Cs4341Conversation(Conversation):
    due = last_sent = "its colour or its opponent's move"
    farewell = cs4341.END

    def _request(self, history: History) -> str:
        lines = [] if self._seat.times else [cs4341.COLOURS[self._seat.side]]
        for before in history.positions[-2:-1]:
            lines.append(cs4341.spelt(before, before.move_to(history.position)))
        return "\n".join(lines)

    def _is_chatter(self, position: Position, text: str) -> bool:
        return not all(len(word) == 2 and word[1].isdigit() for word in text.split())

    def _example(self, position: Position) -> str:
        return cs4341.spelt(position, position.legal_moves()[0])

    def _parse(self, position: Position, text: str) -> Move:
        return cs4341.read_move(position, text)
