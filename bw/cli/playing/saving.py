"""Writes a terminal game to files, without losing anything else that they held."""

import os
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from bw.cli.output import complain, tell
from bw.records.record import GameRecord
from bw.records.record_file import RECORD, SavedRecord, format_record
from bw.text.reading import read_text
from bw.text.writing import is_stream, write_whole
from tablegen.errors import Error

_COMPUTERS_NOTE = re.compile(r"|opening|(table|search|plan): .* [0-9.]+ s")


class Saver:
    """It replaces only a game record, which it backs up unless that is an earlier save."""

    def __init__(self, log: Path | None) -> None:
        if log:
            RECORD.check(log)
        self.log_is_behind = False
        self._log = log
        self._saves: dict[str, SavedRecord] = {}  # this game's last save to each real path
        self._backed_up: dict[str, str] = {}  # the text last copied from each

    def adopt(self, path: Path, loaded: GameRecord) -> None:
        """A loaded file counts as an earlier save, unless somebody has written notes in it."""
        if all(map(_COMPUTERS_NOTE.fullmatch, loaded.notes)):
            self._saves[os.path.realpath(path)] = SavedRecord(loaded)

    def start_another_game(self) -> None:
        self._saves.clear()
        self._backed_up.clear()

    def update_log(self, record: GameRecord) -> None:
        """The game goes on if this fails, and the next move tries again."""
        if not self._log:
            return
        try:
            self.save(record, self._log)
        except Error as error:
            if not self.log_is_behind:
                complain(f"{error}; the game goes on, but is not being logged")
            self.log_is_behind = True
        else:
            if self.log_is_behind:
                tell(f"{self._log} is up to date again.")
            self.log_is_behind = False

    def close_log(self, record: GameRecord) -> None:
        self.update_log(record)
        if self.log_is_behind:
            complain(f"the game was not saved to {self._log}")

    def save(self, record: GameRecord, path: Path) -> None:
        if is_stream(path):
            write_whole(path, format_record(record))
            return
        real_path = os.path.realpath(path)
        earlier = self._saves.get(real_path)
        if earlier and earlier.extend(record, path):
            return
        RECORD.check(path)
        held = None
        with suppress(Error):
            held = read_text(path)
        if held is None or held not in (earlier and earlier.text, self._backed_up.get(real_path)):
            _back_up(path)
            if held:  # once is enough, even if the write fails
                self._backed_up[real_path] = held
        saved = SavedRecord(record)
        saved.write(path)
        self._saves[real_path] = saved


def _back_up(path: Path) -> None:
    backup = None
    try:
        if path.is_file() and path.stat().st_size:
            names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            backup = next(name for name in names if not os.path.lexists(name))
            shutil.copy2(path, backup)
            tell(f"The earlier {path} is kept as {backup}.")
    except OSError as error:
        if backup:
            with suppress(OSError):
                backup.unlink()
        raise Error(f"cannot write {path}: {error.strerror}") from None
