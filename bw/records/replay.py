"""Plays one written game, entry by entry, and refuses whatever does not agree with its moves."""

import re

from bw.core.game import Game, Side
from bw.core.position import Move, Position
from bw.core.position_input import read_position
from bw.engine.history import UNCAPPED, checked_capture_cap
from bw.records.endings import apply_ending
from bw.records.entries import Entry, Fields, Kind, at_line
from bw.records.move_lists import moves_in
from bw.records.record import PLY_CAP, GameRecord
from bw.text.quoting import quoted
from tablegen.errors import IllegalMoveError, InputError

_GIVE_THE_START = "put the first position on a line above the moves"


class Replay:
    """`start` is the entry that gives the first position, unless that is the game's own."""

    def __init__(self, game: Game, fields: Fields, start: Entry | None, is_pgn: bool) -> None:
        self.fields = fields
        self.start = start
        self.record = _start_record(game, fields, start)
        self.written: list[Entry] = []  # each ply, as the move or position that the text has
        self.remarks: list[str] = []  # what the user should hear of how the text was read
        self.has_result = False  # under its moves
        self.starts_as_usual = self.record.position == Position.start(game)
        self._is_pgn = is_pgn
        self._announced: Entry | None = None
        self._cut_short: InputError | None = None  # by a last move that lacks its removal
        self.first_number = 1
        # The ways in which the text may be numbering its moves. Each is the plies to a number, one
        # or two, and how many plies the first number lacks because the second player began.
        self._countings = {(1, 0), (2, 0), (2, int(self.record.position.turn is Side.SECOND))}

    def take(self, entry: Entry) -> None:
        if self._cut_short and entry.kind not in (Kind.NOTE, Kind.RESULT):
            raise self._cut_short
        if entry.kind is Kind.MOVES:
            for text in moves_in(self.record, entry.text, self._is_pgn):
                self._play(entry._replace(text=text))
        elif entry.kind is Kind.POSITION:
            self._play(entry)
        elif entry.kind is Kind.SIDE:
            self._announced = entry
        elif entry.kind is Kind.NOTE:
            self._note(entry.text.removeprefix(str(self.record.position)).strip())
        else:
            with at_line(entry.line):
                (self._count if entry.kind is Kind.NUMBER else self._state_result)(entry)

    def finish(self) -> None:
        self.record.share_credit()
        if "ply-cap" not in self.fields and "format" not in self.fields:
            self.record.ply_cap = PLY_CAP * (len(self.record.moves) // PLY_CAP + 1)
            self.record.has_had_cap = False
        if self._cut_short:
            self.remarks.append(
                "The last move closes a mill but takes no man yet, so it is left out."
            )
            self.fields.pop("plycount", None)
        if remark := apply_ending(self.record, self.fields):
            self.remarks.append(remark)
            self._note(remark)  # so that it is still there if the game is saved

    def countings_with(self, number: int) -> set[tuple[int, int]]:
        """The ways of counting under which the next ply has this number."""
        plies = len(self.record.moves)
        return {
            (size, lacking)
            for size, lacking in self._countings
            if self.first_number + (plies + lacking) // size == number
        }

    def move_to(self, after: Position) -> Move | None:
        before = self.record.position
        return next((move for move in before.legal_moves() if before.play(move) == after), None)

    def _play(self, entry: Entry) -> None:
        if self._cut_short:
            raise self._cut_short
        self._check_side()
        record = self.record
        try:
            if record.result():
                raise IllegalMoveError(f"the game is over: {record.describe_result()}")
            if entry.kind is Kind.MOVES:
                record.push(record.position.parse_move(entry.text))
            elif move := self.move_to(after := read_position(record.game, entry.text)):
                record.push(move)
            else:
                raise IllegalMoveError(f"no legal move leads from {record.position} to {after}")
        except InputError as error:
            move_text = f", {quoted(entry.text)}," if entry.kind is Kind.MOVES else ""
            place = f"ply {len(record.moves) + 1}{move_text} on line {entry.line}"
            fault = type(error)(f"{place}: {error}")
            # Sanmill can save a game between a mill and its removal.
            moves = record.position.legal_moves() if self._is_pgn and not record.result() else []
            if not any(move.text.startswith(f"{entry.text}x") for move in moves):
                raise fault from None
            self._cut_short = fault
        else:
            self.written.append(entry)

    def _check_side(self) -> None:
        announced, self._announced = self._announced, None
        position, players = self.record.position, self.record.game.players
        movers = (players[position.turn].lower(), players[position.chooser].lower())
        if announced and announced.text.lower() not in movers:
            raise announced.fault(
                f"this gives the move to {announced.text}, but it is "
                f"{players[position.turn]}'s in {position}: {_GIVE_THE_START}"
            )

    def _note(self, text: str) -> None:
        if self.record.notes:
            self.record.notes[-1] = f"{self.record.notes[-1]} {text}".strip()

    def _count(self, entry: Entry) -> None:
        number, plies = number_of(entry), len(self.record.moves)
        if not plies and self.starts_as_usual and (number > 1 or ".." in entry.text):
            raise InputError(f"the moves begin at {quoted(entry.text)}: {_GIVE_THE_START}")
        if not plies:
            self.first_number = number
        self._countings = self.countings_with(number)
        if not self._countings:
            raise InputError(
                f"the number {number} stands at ply {plies + 1}: "
                "a move before it is missing or extra, or the number is wrong"
            )

    def _state_result(self, entry: Entry) -> None:
        stated = self.fields.setdefault("result", entry)
        if stated.text.replace("½", "1/2") != entry.text:
            raise InputError(
                f"the result is {entry.text} here, but {quoted(stated.text)} on line {stated.line}"
            )
        self.has_result = True


def number_of(entry: Entry) -> int:
    return int(entry.text.rstrip(".):, "))


def _start_record(game: Game, fields: Fields, first: Entry | None) -> GameRecord:
    start = Position.start(game)
    if first:
        with at_line(first.line):
            start = read_position(game, first.text)
    # Another referee may have had no cap, or a higher one.
    ply_cap = _cap(fields, "ply-cap", PLY_CAP if "format" in fields else UNCAPPED)
    names = [fields[key].text if key in fields else "?" for key in ("first", "second")]
    record = GameRecord(start, (names[0], names[1]), ply_cap)
    if given := fields.get("capture-cap"):
        cap = _cap(fields, "capture-cap", 0)
        with at_line(given.line):
            record.capture_cap = checked_capture_cap(game, cap)
    return record


def _cap(fields: Fields, key: str, otherwise: int) -> int:
    if not (given := fields.get(key)):
        return otherwise
    if not re.fullmatch(r"[0-9]{1,10}", given.text):
        name = key.replace("-", " ")
        raise given.fault(f"the {name} is a whole number, not {quoted(given.text)}")
    return int(given.text)
