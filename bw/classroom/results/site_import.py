"""Matches rows with the students in a site's gradebook, and writes what the site imports."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads.sites import Site
from bw.classroom.downloads.submissions import Upload
from bw.classroom.marks import points_text
from bw.classroom.results.register import Place, Row
from bw.classroom.results.site_gradebook import NAME_HEADINGS, SiteGradebook, Student, key_of
from bw.classroom.results.spreadsheet import without_formula
from bw.text.replacing import FileKind, start_of

_UNGRADED = ("", "-", "needs grading", "needs marking", "in progress")
_EXCUSED = ("ex", "exempt", "excused")


class Matching(NamedTuple):
    students: dict[str, Student]  # those who get a score, by the name of a row
    absent: list[str]  # the students with no submission
    unknown: list[str]  # the rows with no student
    ambiguous: list[str]  # in words: a row that fits several students, or several that fit one
    excused: list[str]  # the students whom the site has excused, and who stay so
    already_graded: list[str]  # those of `students` for whom the site has a grade


class Roster:
    """The students of a gradebook."""

    def __init__(self, gradebook: SiteGradebook) -> None:
        self.gradebook = gradebook
        # Each maps a key to the places in the gradebook of the students who have it.
        self._by_number, self._by_login, self._by_name = (
            _index(gradebook.students, keys_of)
            for keys_of in (lambda student: [student.number.casefold()], _logins, _spellings)
        )

    def is_one_student(self, one: Upload, other: Upload) -> bool:
        return len(self._fitting(one)) == 1 and self._fitting(one) == self._fitting(other)

    def match(self, places: Iterable[Place]) -> Matching:
        students, column = self.gradebook.students, self.gradebook.column.key
        fits = {place.name: self._fitting(place.upload) for place in places}
        claims = defaultdict(list)
        for name, numbers in fits.items():
            for number in numbers:
                claims[number].append(name)
        matched = {
            name: students[numbers[0]]
            for name, numbers in fits.items()
            if len(numbers) == 1 and claims[numbers[0]] == [name]
        }
        ambiguous = [f"{name} fits {len(each)} students" for name, each in fits.items() if each[1:]]
        for number, names in claims.items():
            if len(names) > 1:
                ambiguous.append(f"{' and '.join(names)} fit {students[number].name}")
        grades = {name: each.cells.get(column, "").lower() for name, each in matched.items()}
        return Matching(
            {name: each for name, each in matched.items() if grades[name] not in _EXCUSED},
            [each.name for number, each in enumerate(students) if number not in claims],
            [name for name, numbers in fits.items() if not numbers],
            ambiguous,
            [name for name, grade in grades.items() if grade in _EXCUSED],
            [name for name, grade in grades.items() if grade not in _EXCUSED + _UNGRADED],
        )

    def _fitting(self, upload: Upload) -> list[int]:
        layout, name = self.gradebook.layout, upload.student.casefold()
        if upload.id and layout.number and upload.site == layout.site:
            # A namesake with another number is somebody else.
            return self._by_number.get(upload.id.casefold(), [])
        return self._by_login.get(name) or self._by_name.get(_letters(name), [])


def _index(
    students: Sequence[Student], keys_of: Callable[[Student], Iterable[str]]
) -> dict[str, list[int]]:
    index = defaultdict(list)
    for number, student in enumerate(students):
        for key in set(keys_of(student)):
            index[key].append(number)
    return dict(index)


def _logins(student: Student) -> set[str]:
    return {each.casefold() for login in student.logins for each in (login, login.split("@")[0])}


def _spellings(student: Student) -> Iterator[str]:
    """Its names in any rotation, as a site may put either first, and may add a login."""
    words = re.split(r"[,\s]+", student.name)
    for start in range(len(words)):
        name = _letters("".join(words[start:] + words[:start]))
        logins = ("", *map(_letters, student.logins))
        yield from (each for login in logins for each in (login + name, name + login) if name)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def import_kind(gradebook: SiteGradebook, exported: Path) -> FileKind:
    """It has the headings that `import_csv` gives it, with any one column of grades."""

    def recognises(path: Path) -> bool:
        layout, kept, last = gradebook.layout, gradebook.headings, gradebook.last_heading
        for delimiter in ",;":
            cells = next(csv.reader(io.StringIO(start_of(path)), delimiter=delimiter), [])
            heading = "".join(cells[len(kept) : len(kept) + 1])
            is_grade = heading == gradebook.column.heading or layout.grade_column(heading)
            if is_grade and cells == [*kept, heading, *last]:
                return not path.samefile(exported)
        return False

    return FileKind(f"a file that bw grade wrote for {gradebook.layout.site} to import", recognises)


def import_csv(gradebook: SiteGradebook, rows: Sequence[Row], matching: Matching) -> str:
    """Only the one column and the graded students, since a blank would erase what the site has."""
    text, column = io.StringIO(), gradebook.column
    # Blackboard asks for every cell in quotes, which is all that this dialect adds.
    dialect = csv.unix_dialect if gradebook.layout.site is Site.BLACKBOARD else csv.excel
    writer = csv.writer(text, dialect, delimiter=gradebook.delimiter, lineterminator="\r\n")
    writer.writerow([*gradebook.headings, column.heading, *gradebook.last_heading])

    def shown(points: float) -> str:
        return points_text(points).replace(".", "," if gradebook.has_decimal_comma else ".")

    if gradebook.layout.site is Site.CANVAS:
        blanks = [""] * (len(gradebook.headings) - 1)
        most = rows[0].out_of if column.is_new else gradebook.most
        writer.writerow(["Points Possible", *blanks, shown(most) if most else ""])
    for row in rows:
        if row.is_graded and (student := matching.students.get(row.name)):
            cells = [
                without_formula(student.cells[key]) if key in NAME_HEADINGS else student.cells[key]
                for key in map(key_of, gradebook.headings)
            ]
            points = row.score * (gradebook.most / row.out_of or 1)
            writer.writerow([*cells, shown(points), *("#" for _ in gradebook.last_heading)])
    return text.getvalue()
