"""A record in a file, which is kept up to date at a cost that does not grow with the game."""

import os
from contextlib import suppress
from pathlib import Path

from bw.records.record import GameRecord
from bw.records.record_file import footer_text, header_text, move_line, move_width
from bw.text.writing import write_whole


class SavedRecord:
    """The text of a record as it was at some moment."""

    def __init__(self, record: GameRecord) -> None:
        self._header = header_text(record)
        self._width = move_width(record)
        self._lines: list[str] = []
        self._lines += self._new_lines(record)
        self._footer = footer_text(record)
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
        lines, footer = self._new_lines(record), footer_text(record)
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
            and header_text(record) == self._header
            and move_width(record, plies) <= self._width
        )

    def _new_lines(self, record: GameRecord) -> list[str]:
        plies = range(len(self._lines) + 1, len(record.moves) + 1)
        return [move_line(record, ply, self._width) for ply in plies]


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
