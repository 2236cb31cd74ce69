"""Reads the gradebook that a course site exports, and knows what that site needs to import one.

Canvas's needs are those of its lib/gradebook_importer.rb, and Moodle's of its importgradeslib.php
for a grading worksheet and of grade/import/csv for a gradebook.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads.sites import Site
from bw.text.quoting import quoted
from bw.text.reading import read_text
from bw.text.reports import some
from tablegen.errors import InputError

COLUMNS_SHOWN = 20
TITLE_ROWS = 10  # the headings must be among this many
# A comma before three digits and no more could be a decimal mark or not, so it is not taken.
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:[.,]\d{3})+(?=[.,]\d\d$))(?:\.(\d+)|,(\d\d?))?")


class Column(NamedTuple):
    title: str
    heading: str  # as the site must get it
    key: str = ""  # of the heading that the export has
    stated_most: str = ""  # the points that the site has it out of, if the heading says
    is_new: bool = False


class Layout(NamedTuple):
    """One kind of export. Headings are as `key_of` gives them, with `|` between them."""

    site: Site
    needs: str  # those that tell it from the layouts after it
    kept: str  # the columns that go back with the grade, in the site's order
    number: str  # the one that has the `id` of the site's downloads
    logins: str
    grade: str  # a pattern for the heading of a column of grades, with its `title` and `most`
    new_heading: str = "{}"
    last: str = ""  # the column that must end each row

    def grade_column(self, heading: str) -> Column | None:
        """None unless it heads grades. Its spelling is kept, since the site knows it by that."""
        if not (found := re.fullmatch(self.grade, _plain(heading), re.IGNORECASE)):
            return None
        spelt = {name: heading[found.start(name) : found.end(name)] for name in found.groupdict()}
        return Column(
            spelt["title"], spelt.get("heading", heading), key_of(heading), spelt.get("most", "")
        )


_NAMES = (
    ("student",),
    ("full name",),
    ("lastname", "firstname"),
    ("last name", "first name"),
    ("surname", "first name"),
)
NAME_HEADINGS = {heading for headings in _NAMES for heading in headings}
_CANVAS_KEPT = "id|sis user id|sis login id|integration id|root account|section"
_LAYOUTS = (
    Layout(
        Site.CANVAS,
        "id|section",
        kept=f"student|lastname|firstname|{_CANVAS_KEPT}",
        number="id",
        logins="sis user id|sis login id",
        grade=r"(?P<title>.+) \(\d+\)",
    ),
    Layout(
        Site.MOODLE,
        "identifier|grade|last modified (grade)",
        kept="identifier|full name|email address|maximum grade|last modified (grade)",
        number="identifier",
        logins="email address|id number|username",
        grade="(?P<title>grade)",
    ),
    Layout(
        Site.BRIGHTSPACE,
        "end-of-line indicator",
        kept="orgdefinedid|username",
        number="",
        logins="orgdefinedid|username|email",
        grade=r"(?P<heading>(?P<title>.+?) points grade)( <(.*maxpoints:(?P<most>[^ >]+))?.*>)?",
        new_heading="{} Points Grade",
        last="end-of-line indicator",
    ),
    Layout(
        Site.MOODLE,
        "first name|email address",
        kept="first name|surname|last name|id number|username|email address",
        number="",
        logins="id number|username|email address",
        grade=r"(?!.* total \(real\))(?:[^:]+: )?(?P<title>.+) \(real\)",
    ),
    Layout(
        Site.BLACKBOARD,
        "last name|first name|username",
        kept="last name|first name|username",
        number="username",
        logins="username|student id",
        grade=r"(?!.*pts: up to)(?P<title>.+?)( \[total pts: (?P<most>[^ \]]+).*\])? ?\|\d+",
    ),
)


class Student(NamedTuple):
    name: str
    number: str
    logins: list[str]
    cells: dict[str, str]  # by the key of each heading


class SiteGradebook(NamedTuple):
    layout: Layout
    headings: list[str]  # the `kept` ones, as they were spelt
    last_heading: list[str]
    column: Column
    most: float  # of the column, or 0 if that is not known
    students: list[Student]
    delimiter: str
    has_decimal_comma: bool


def read_gradebook(path: Path, column: str | None, new_title: str) -> SiteGradebook:
    """`column` is the title of the one to fill. With no column of grades, one is added."""
    text = read_text(path)
    try:
        if "\ufffd" in text:
            raise InputError(
                "it is not Unicode text: export it again as CSV, or save it as CSV UTF-8"
            )
        return _parse(text, column, new_title)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def key_of(heading: str) -> str:
    return _plain(heading).casefold()


def _plain(text: str) -> str:
    """With ordinary spaces, brackets and digits for odd ones. Each character keeps its place."""
    forms = (unicodedata.normalize("NFKC", each) for each in text)
    return "".join(form if len(form) == 1 else own for own, form in zip(text, forms, strict=True))


def _parse(text: str, wanted: str | None, new_title: str) -> SiteGradebook:
    layout, delimiter, (headings, *lines) = _recognise(text)
    keys = list(map(key_of, headings))
    if any(any(cells[len(keys) :]) for cells in lines):
        raise InputError("a row has more cells than there are headings")
    rows = [dict.fromkeys(keys, "") | dict(zip(keys, cells, strict=False)) for cells in lines]
    points = next((row for row in rows if "Points Possible" in map(_plain, row.values())), {})
    students = list(_students(layout, rows))
    if not students:
        raise InputError("it lists no students")
    if columns := [found for each in headings if (found := layout.grade_column(each))]:
        column = _chosen(columns, wanted)
        in_rows = points.get(column.key) or students[0].cells.get("maximum grade", "")
        most = _plain(column.stated_most or in_rows)
    else:
        title, most = wanted or new_title, ""
        column = Column(title, layout.new_heading.format(title), is_new=True)
    spelt = dict(zip(keys, headings, strict=True))
    is_canvas = layout.site is Site.CANVAS  # which expects the separators that it wrote
    return SiteGradebook(
        layout,
        [spelt[key] for key in layout.kept.split("|") if key in spelt],
        [spelt[layout.last]] if layout.last else [],
        column,
        _points(column, most or "0"),
        students,
        ";" if is_canvas and delimiter == ";" else ",",
        is_canvas and bool(re.fullmatch(r".*,\d\d", most)),
    )


def _recognise(text: str) -> tuple[Layout, str, list[list[str]]]:
    """A teacher's settings, or a spreadsheet, may have changed the delimiter or added a title."""
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
        for start, row in enumerate(rows[:TITLE_ROWS]):
            for layout in _LAYOUTS:
                if set(layout.needs.split("|")) <= set(map(key_of, row)):
                    return layout, delimiter, rows[start:]
    raise InputError(
        "its headings are not those of a gradebook from Canvas, Moodle, Brightspace or Blackboard; "
        "export it again, in English"
    )


def _students(layout: Layout, rows: list[dict[str, str]]) -> Iterator[Student]:
    for row in rows:
        named = next((each for each in _NAMES if row.keys() >= set(each)), ())
        name = ", ".join(filter(None, (row[key] for key in named)))
        number = row.get(layout.number, "") if layout.number else ""
        logins = [row[key].removeprefix("#") for key in layout.logins.split("|") if row.get(key)]
        if layout.number == "identifier":  # as in "Participant 123"
            number = number.rpartition(" ")[2]
        is_canvas_filler = layout.site is Site.CANVAS and (not number or name == "Student, Test")
        if (number or logins) and not is_canvas_filler:
            yield Student(name or number or logins[0], number, logins, row)


def _points(column: Column, text: str) -> float:
    if not (found := _NUMBER.fullmatch(text)):
        raise InputError(f"{column.title} is out of {quoted(text)}, which is not plainly a number")
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or found[3] or 0}")


def _chosen(columns: list[Column], wanted: str | None) -> Column:
    """Filling the wrong column would replace another assignment's grades, so none is guessed."""
    titles = some([repr(each.title) for each in columns], COLUMNS_SHOWN)
    if wanted is None:
        if len(columns) > 1:
            raise InputError(f"say which of its columns to fill, with --column: {titles}")
        return columns[0]
    key = key_of(wanted.strip())
    found = [each for each in columns if key in (key_of(each.title), key_of(each.heading))]
    if not found:
        raise InputError(f"it has no column {quoted(wanted)}, only {titles}")
    if len(found) > 1:
        headings = some([repr(each.heading) for each in found], COLUMNS_SHOWN)
        raise InputError(f"give --column the whole heading of one: {headings}")
    return found[0]
