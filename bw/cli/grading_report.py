"""What `bw grade` tells the teacher."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from bw.classroom.intake import Intake
from bw.classroom.marks import points_text
from bw.classroom.players.recipes import prepare
from bw.classroom.results.folder import CLASS_PAGE, GRADES
from bw.classroom.results.register import Place, Register, Row
from bw.classroom.results.site_import import Matching, Roster
from bw.classroom.rubric import Rubric
from bw.cli.refereeing import tell
from bw.text.reports import counted, some, table
from tablegen.errors import InputError


def show_plan(intake: Intake, rubric: Rubric, register: Register, roster: Roster | None) -> None:
    rows = [("student", "id", "upload", "file")]
    for (name, upload, *_), submission in intake.due:
        try:
            _, recipe = prepare(submission, rubric, intake.starters)
            file = file_chosen(recipe.file, recipe.passed_over)
        except InputError as error:
            file = f"none: {error}"
        rows.append((name, upload.id, upload.title + ", late" * upload.is_late, file))
    click.echo("\n".join(table(rows)))
    if roster:
        places = [*(row.place for row in register.in_order()), *(place for place, _ in intake.due)]
        match_aloud(roster, {each.name: each for each in places}.values())


def file_chosen(file: str, passed_over: Sequence[str]) -> str:
    return f"{file}, not {some(passed_over)}" if passed_over else file


def show_scores(out: Path, rows: Sequence[Row], unchanged: int, others: int) -> None:
    """`rows` are those of this run, and `others` is how many more the spreadsheet has."""
    if rows:
        heading = ("name", f"score of {points_text(rows[0].out_of)}", "to fix first")
        cells = [
            (row.name, points_text(row.score), *row.faults[:1])
            if row.is_graded
            else (row.name, "", row.problem)
            for row in rows
        ]
        click.echo("\n".join(table([heading, *cells])))
    counts = {
        "unchanged": unchanged,
        "left with no score": sum(not row.is_graded for row in rows),
        f"other {'row' if others == 1 else 'rows'} kept": others,
    }
    details = ", ".join(f"{count} {label}" for label, count in counts.items() if count)
    graded = counted(len(rows), "submission") + (f" ({details})" if details else "")
    tell(f"graded {graded}: see {out / GRADES} and {out / CLASS_PAGE}")


def match_aloud(roster: Roster, places: Iterable[Place]) -> Matching:
    """Tells whatever the teacher should check before importing the scores."""
    gradebook, column, matching = roster.gradebook, roster.gradebook.column, roster.match(places)
    scale = f"scaled to its {points_text(gradebook.most)} points" if gradebook.most else "unscaled"
    kind = "new column" if column.is_new else "column"
    tell(f"scores go to {gradebook.layout.site}'s {kind} {column.title!r}, {scale}")
    for label, names in (
        ("students with no submission", matching.absent),
        ("submissions with no student", matching.unknown),
        ("left out, until --student says whose work is whose", matching.ambiguous),
        ("excused on the site, and left so", matching.excused),
        ("the site already has a grade, which importing replaces, for", matching.already_graded),
    ):
        if names:
            tell(f"{label}: {'; '.join(names)}")  # a name may hold a comma
    return matching
