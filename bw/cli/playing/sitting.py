"""The state of `bw play`: the game, who plays it, and the moves that were taken back."""

from dataclasses import replace

from bw.cli.building import open_best_at_hand, tell_what_it_lacks
from bw.cli.computer import Computer
from bw.core.game import Side
from bw.core.position import Move, Reason
from bw.records.record import HUMAN, GameRecord
from bw.tables.locations import build_command
from bw.tables.tablebase import Tablebase
from tablegen.errors import InputError


class Sitting:
    def __init__(
        self, record: GameRecord, humans: set[Side], computer: Computer, tables: str | None
    ) -> None:
        self.record = record
        self.game = record.game
        self.humans = humans
        self.computer = computer
        self._tables = tables
        self._undone: list[list[tuple[Move, str, str]]] = []  # each undo's moves, notes and makers
        self._tablebase = computer.open_table(self.game, tables, self.has_computer)
        self._seat_computer()

    @property
    def has_computer(self) -> bool:
        return len(self.humans) < len(Side)

    @property
    def tablebase(self) -> Tablebase | None:
        """Looks again for a missing table, which may have been built in another window."""
        if not (self._tablebase and self._tablebase.is_whole):
            found = self.computer.open_table(self.game, self._tables, needed=False)
            self._tablebase = found or self._tablebase
        return self._tablebase

    @property
    def has_whole_table(self) -> bool:
        return self.tablebase is not None and self.tablebase.is_whole

    @property
    def way_to_table(self) -> str:
        """What the user can do to get exact values."""
        if self.computer.no_table:
            return "leave out --no-table"
        return f"run: {build_command(self.game, self._tables)}"

    def build_table(self) -> None:
        if self.computer.no_table:
            raise InputError(f"the coach and the review need the table: {self.way_to_table}")
        self._tablebase = open_best_at_hand(self.game, self._tables, whole=True)
        if self.lacks_table:
            self._seat_computer()

    def tell_limits(self, exact: str) -> None:
        """Says if the table has only a part of the game. `exact` begins that sentence."""
        if tablebase := self.tablebase:
            tell_what_it_lacks(tablebase, self._tables, exact, "For the whole game")

    def push(self, move: Move, note: str = "") -> None:
        self.record.push(move, note)
        self._undone.clear()

    def resign(self) -> None:
        if self.record.result():
            raise InputError("the game is already over")
        self.record.forfeit(self.record.position.chooser, Reason.RESIGNATION)

    def undo(self) -> None:
        """Takes back a resignation, or else a human's last move and the replies to it."""
        record = self.record
        if record.withdraw_forfeit():
            self._name_players()
            return
        if not any(position.chooser in self.humans for position in record.positions[:-1]):
            raise InputError("there is no move of yours to take back")
        undone: list[tuple[Move, str, str]] = []
        while not undone or record.position.chooser not in self.humans:
            note, maker = record.notes[-1], record.last_maker
            undone.insert(0, (record.pop(), note, maker))
        self._undone.append(undone)
        self._name_players()

    def redo(self) -> None:
        if not self._undone or self.record.result():
            raise InputError("there is no move to redo")
        for move, note, maker in self._undone.pop():
            self.record.push(move, note, maker)

    def set_level(self, level: str) -> None:
        computer = replace(self.computer, level=level)
        self._tablebase = computer.open_table(self.game, self._tables) or self._tablebase
        self.computer = computer
        self._seat_computer()

    def rematch(self, side: Side | None) -> None:
        """Begins again from the same start. With a `side`, the human plays that side alone."""
        if side is not None and not self.has_computer:
            self.set_level(self.computer.level)
        self.humans = self.humans if side is None else {side}
        last = self.record
        self.record = GameRecord(last.positions[0], last.names, last.ply_cap, last.capture_cap)
        self._undone.clear()
        self._name_players()

    def _seat_computer(self) -> None:
        self.agent = self.computer.agent(self.game, self._tablebase)
        is_whole = self._tablebase is not None and self._tablebase.is_whole
        self.lacks_table = self.computer.uses_table and not is_whole
        self._name_players()

    def _name_players(self) -> None:
        """A finished game keeps the names of those who played it."""
        if self.record.moves and self.record.result():
            return
        name = self.computer.name(not self.lacks_table)
        first, second = (HUMAN if side in self.humans else name for side in Side)
        self.record.names = first, second
