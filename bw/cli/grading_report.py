"""What `bw grade` tells the teacher."""

from collections.abc import Iterator, Sequence

from bw.classroom.downloads.submissions import Submission
from bw.classroom.intake import Intake
from bw.classroom.marks import points_text
from bw.classroom.players.recipes import prepare
from bw.classroom.results.register import Row
from bw.classroom.results.site_gradebook import SiteGradebook
from bw.classroom.results.site_import import Matching
from bw.classroom.rubric import Rubric
from bw.text.reports import some, table
from tablegen.errors import InputError


def dry_run_table(intake: Intake, rubric: Rubric) -> list[str]:
    def file_of(submission: Submission) -> str:
        try:
            _, recipe = prepare(submission, rubric, intake.starters)
            return file_chosen(recipe.file, recipe.passed_over)
        except InputError as error:
            return f"none: {error}"

    rows = [
        (name, upload.id, upload.title + ", late" * upload.is_late, file_of(submission))
        for (name, upload, *_), submission in intake.due
    ]
    return table([("student", "id", "upload", "file"), *rows])


def file_chosen(file: str, passed_over: Sequence[str]) -> str:
    return f"{file}, not {some(passed_over)}" if passed_over else file


def scores_table(rows: Sequence[Row]) -> list[str]:
    heading = ("name", f"score of {points_text(rows[0].out_of)}", "to fix first")
    cells = [
        (row.name, points_text(row.score), *row.faults[:1])
        if row.is_graded
        else (row.name, "", row.problem)
        for row in rows
    ]
    return table([heading, *cells])


def gradebook_remarks(gradebook: SiteGradebook, matching: Matching) -> Iterator[str]:
    """Names are parted by semicolons, since one may hold a comma."""
    column = gradebook.column
    scale = f"scaled to its {points_text(gradebook.most)} points" if gradebook.most else "unscaled"
    kind = "new column" if column.is_new else "column"
    yield f"scores go to {gradebook.layout.site}'s {kind} {column.title!r}, {scale}"
    for label, names in (
        ("students with no submission", matching.absent),
        ("submissions with no student", matching.unknown),
        ("left out, until --student says whose work is whose", matching.ambiguous),
        ("excused on the site, and left so", matching.excused),
        ("the site already has a grade, which importing replaces, for", matching.already_graded),
    ):
        if names:
            yield f"{label}: {'; '.join(names)}"
