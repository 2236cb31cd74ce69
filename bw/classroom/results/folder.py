"""The folder that a grading fills."""

import hashlib
import json
import os
import re
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from bw.classroom.faults import find_faults
from bw.classroom.marks import mark_parts
from bw.classroom.measures import Measures
from bw.classroom.results.gradescope import write_results
from bw.classroom.results.pages import PAGE, class_page, student_page
from bw.classroom.results.register import Place, Register, Row
from bw.classroom.results.spreadsheet import as_text, grades_csv, names_in
from bw.classroom.rubric import Rubric
from bw.core.game import Game
from bw.referee.text import Dialect
from bw.text.reading import read_text
from bw.text.replacing import FileKind, start_of
from bw.text.reports import some
from bw.text.writing import write_whole
from tablegen.errors import Error, InputError
from tablegen.machine.locks import locked

GRADES, CLASS_PAGE, IMPORT, REGISTER = "grades.csv", "class.html", "import.csv", "register.json"
PAGES, MEASURES = "students", "measures"
_KEPT_MEASURES = FileKind(
    "a file of measures by bw grade",
    lambda path: bool(re.match(r'\{"[0-9a-f]{64}": ', start_of(path))),
)


def sole_use(path: Path) -> AbstractContextManager[None]:
    """Of two gradings at once, the later to end would drop the other's rows."""

    def refuse() -> None:
        raise Error(f"another bw grade is writing to {path}")

    return locked(path / ".bw-grade.lock", refuse)


class GradesFolder:
    def __init__(
        self, path: Path, game: Game, rubric: Rubric, seed: int, register: Register
    ) -> None:
        self.path, self._register = path, register
        self._game, self._rubric = game, rubric
        self._drafts: dict[Path, Path] = {}
        self._scale = repr((game.rules.fingerprint, rubric.scale, seed))

    def check(self, names: Collection[str]) -> None:
        """Raises `InputError` if grading those students would lose a row, or somebody's file."""
        others = [name for name in self._register.rows if name not in names]
        if others and self._register.scale != self._scale:
            raise InputError(
                f"{self.path} has grades for {some(others)} by another game, rubric or seed: "
                "give the same as then, or grade them again too, or name another --out"
            )
        if not self._register.scale and (self.path / GRADES).is_file():
            listed = names_in(read_text(self.path / GRADES)) - {*names, *map(as_text, names)}
            if listed:
                raise InputError(
                    f"{self.path / GRADES} has rows for {some(sorted(listed))}, but no "
                    f"{REGISTER} to keep them by: grade them again too, or name another --out"
                )
        PAGE.check(self.path / CLASS_PAGE)
        for name in names:
            for folder in (PAGES, MEASURES):
                PAGE.check(self.path / folder / f"{_file_stem(name)}.html")
            if name not in self._register.rows:  # otherwise it is ours, even if it is damaged
                _KEPT_MEASURES.check(self._measures_file(name))

    def recall(self, name: str) -> dict[str, Any]:
        """The reports that were kept for that student. A damaged file has none."""
        with suppress(OSError, ValueError):
            reports = json.loads(self._measures_file(name).read_text(encoding="utf-8"))
            return reports if isinstance(reports, dict) else {}
        return {}

    def keep(self, name: str, reports: dict[str, Any]) -> None:
        write_whole(self._measures_file(name), json.dumps(reports))

    def _measures_file(self, name: str) -> Path:
        return self.path / MEASURES / f"{_file_stem(name)}.json"

    def add(self, place: Place, measures: Measures, for_gradescope: bool = False) -> Row:
        """Mark a submission, and write its page."""
        faults = find_faults(measures, self._rubric)
        row = self._register.rows[place.name] = Row(
            place,
            measures.file,
            f"{PAGES}/{_file_stem(place.name)}.html",
            mark_parts(measures, self._rubric),
            measures.is_graded,
            measures.value_kept,
            [fault.title for fault in faults],
            faults[0].summary if faults else "",
        )
        # `finish` moves the page into place, so an interrupted run changes no student's page.
        draft = self.path / MEASURES / f"{_file_stem(place.name)}.html"
        write_whole(draft, student_page(self._game, measures, row, faults))
        self._drafts[draft] = self.path / row.page
        if for_gradescope:
            write_results(self.path, row, faults, Dialect(self._game, measures.is_course_class))
        return row

    def set_aside_edits(self) -> str | None:
        """Moves away a spreadsheet that is not as we wrote it, and gives a remark that says so."""
        path = self.path / GRADES
        if not path.is_file() or _digest(path.read_bytes()) == self._register.spreadsheet:
            return None
        places = (self.path / f"grades-edited-{number}.csv" for number in count(1))
        edited = path.rename(next(each for each in places if not os.path.lexists(each)))
        return f"{GRADES} had been changed, so that is now {edited}"

    def finish(self) -> int:
        """Gives the number of rows."""
        rows = self._register.in_order()
        spreadsheet = grades_csv(rows).encode(errors="replace")
        self._register.scale, self._register.spreadsheet = self._scale, _digest(spreadsheet)
        write_whole(self.path / REGISTER, self._register.text())
        write_whole(self.path / GRADES, spreadsheet)
        for draft, page in self._drafts.items():
            draft.replace(page)
        write_whole(self.path / CLASS_PAGE, class_page(self._game, rows))
        return len(rows)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _file_stem(name: str) -> str:
    """Safe on any system. A name that had to be altered gets a digest, to keep it its own."""
    stem = re.sub(r"[^\w ,()-]+", "_", name)[:50].strip()
    return stem if stem == name else f"{stem}-{_digest(name.encode())[:8]}"
