"""grades.csv, in which a student's words stay text."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress

from bw.classroom.marks import points_text
from bw.classroom.results.register import Row

_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t(ember)?)?|"
    "oct(ober)?|nov(ember)?|dec(ember)?"
)
_FORMULA = re.compile(r"\s*[-=+@]")
# What a spreadsheet would take for an error, a number, a date, a time or a truth value.
_CONVERTED = re.compile(
    rf"\s*(#.*|true|false|(?=.*\d)([\d\s.,:/%$()+-]|(?<=[\d.])e(?=[-+]?\d)"
    rf"|(?<![a-z])([ap]m|{_MONTH})(?![a-z]))+)",
    re.IGNORECASE | re.DOTALL,
)
_PLAIN_NUMBER = re.compile(r"[1-9][0-9]{0,10}")  # a longer one is shown rounded


def as_text(cell: str) -> str:
    return f"'{cell}" if _CONVERTED.fullmatch(cell) else without_formula(cell)


def without_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def grades_csv(rows: Sequence[Row]) -> str:
    """The byte order mark is what tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    parts = [part.key for part in rows[0].parts]
    writer.writerow(["name", "score", *parts, "id", "file", "late", "problem"])
    for row in rows:
        upload, points = row.place.upload, [row.score, *(part.points for part in row.parts)]
        writer.writerow(
            [
                as_text(row.name),
                *(points_text(each) if row.is_graded else "" for each in points),
                upload.id if _PLAIN_NUMBER.fullmatch(upload.id) else as_text(upload.id),
                as_text(row.file),
                "yes" if upload.is_late else "",
                as_text(row.problem),
            ]
        )
    return "\ufeff" + text.getvalue()


def names_in(spreadsheet: str) -> set[str]:
    """As they stand in its first column; none if it is not CSV."""
    with suppress(csv.Error):
        return set([cells[0] for cells in csv.reader(io.StringIO(spreadsheet)) if cells][1:])
    return set()
