"""Writes our own game record, as text or to a file."""

import os
import re
from contextlib import suppress
from pathlib import Path

from bw.core.game import Side
from bw.notation.base import column_width
from bw.records.record import GameRecord
from bw.records.transcripts import FORMAT_VERSION
from bw.text.quoting import one_line, printable
from bw.text.reading import split_lines, without_empty_cells
from bw.text.replacing import FileKind, start_of
from bw.text.writing import write_whole

# Once its comments are left out, each of our records begins so, perhaps under one line of title.
_OUR_HEADER = re.compile(r"([^=\n]*\n)?format: ?[0-9]+\ngame:.*\nrules:", re.IGNORECASE)
_BYTES_THAT_SHOW_THE_KIND = 1 << 16


def _is_record_or_blank(path: Path) -> bool:
    start = start_of(path, _BYTES_THAT_SHOW_THE_KIND)
    lines = (without_empty_cells(line.partition("#")[0]) for line in split_lines(start))
    return not start.strip() or bool(_OUR_HEADER.match("\n".join(filter(None, lines))))


RECORD = FileKind("a game record", _is_record_or_blank)


def format_record(record: GameRecord) -> str:
    return SavedRecord(record).text


class SavedRecord:
    """The text of a record as it was at some moment.

    A file that holds it is kept up to date at a cost that does not grow with the game.
    """

    def __init__(self, record: GameRecord) -> None:
        self._header = _header_text(record)
        self._width = column_width(record.moves, 7)
        self._lines: list[str] = []
        self._lines += self._new_lines(record)
        self._footer = _footer_text(record)
        self._position = record.position
        self._file: tuple[int, ...] | None = None  # as we left it

    @property
    def text(self) -> str:
        return "".join([self._header, *self._lines, self._footer])

    def write(self, path: Path) -> None:
        write_whole(path, self.text)
        with suppress(OSError):
            self._file = _identity(path.stat())

    def extend(self, record: GameRecord, path: Path) -> bool:
        """Writes only the new moves and the board under them, if nothing else has changed.

        Otherwise, or if that fails, it returns False and the file is as it was.
        """
        if not self._is_start_of(record):
            return False
        lines, footer = self._new_lines(record), _footer_text(record)
        try:
            with path.open("r+b", buffering=0) as file:
                if _identity(os.fstat(file.fileno())) != self._file:
                    return False
                _replace_end(file.fileno(), self._footer, "".join([*lines, footer]))
                self._file = _identity(os.fstat(file.fileno()))
        except OSError:
            return False
        self._lines += lines
        self._footer, self._position = footer, record.position
        return True

    def _is_start_of(self, record: GameRecord) -> bool:
        plies = len(self._lines)
        # A move that is taken back and made again gives a new `Position` object. So if the very
        # object that was saved is still in place, no move before it has changed.
        return (
            plies < len(record.moves)
            and record.positions[plies] is self._position
            and _header_text(record) == self._header
            and column_width(record.moves[plies:], 0) <= self._width
        )

    def _new_lines(self, record: GameRecord) -> list[str]:
        lines = []
        for ply in range(len(self._lines) + 1, len(record.moves) + 1):
            remark = f"{record.positions[ply]}  {one_line(record.notes[ply - 1])}".rstrip()
            lines.append(f"{ply:3}. {record.moves[ply - 1]!s:{self._width}} # {remark}\n")
        return lines


def _header_text(record: GameRecord) -> str:
    game, result = record.game, record.result()
    fields = {
        "format": FORMAT_VERSION,
        "game": printable(game.name),
        "rules": game.rules.fingerprint,
        "start": record.positions[0],
        "first": one_line(record.credit(Side.FIRST)),
        "second": one_line(record.credit(Side.SECOND)),
        "ply-cap": record.ply_cap,
    }
    if record.capture_cap:
        fields["capture-cap"] = record.capture_cap
    if result:
        fields["winner"] = "none" if result.winner is None else game.players[result.winner]
        fields["reason"] = result.reason
    return "".join(f"{key}: {value}\n" for key, value in fields.items()) + "\n"


def _footer_text(record: GameRecord) -> str:
    rows = [*record.position.board().splitlines(), record.describe_result()]
    return "\n" + "".join(f"# {row}\n" for row in rows)


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _replace_end(descriptor: int, old: str, new: str) -> None:
    """It makes a single write, so a program that is stopped cannot leave half of the text."""
    size, before, after = os.fstat(descriptor).st_size, old.encode(), new.encode()
    offset = size - len(before)
    if os.pwrite(descriptor, after, offset) < len(after):  # the disk is full
        os.ftruncate(descriptor, size)
        os.pwrite(descriptor, before, offset)
        raise OSError("there is no room for the move")
    os.fsync(descriptor)
