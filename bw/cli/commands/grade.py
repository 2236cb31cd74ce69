"""`bw grade`."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click

from bw.classroom.confinement.premises import Premises
from bw.classroom.confinement.prison import Prison
from bw.classroom.downloads.sites import Site
from bw.classroom.intake import Intake, Request, take_in
from bw.classroom.measuring import Grader
from bw.classroom.results.folder import IMPORT, MEASURES, PAGES, REGISTER, GradesFolder, sole_use
from bw.classroom.results.gradescope import leaving_results
from bw.classroom.results.register import Register, Row
from bw.classroom.results.site_gradebook import read_gradebook
from bw.classroom.results.site_import import Roster, import_csv, import_kind
from bw.classroom.rubric import Rubric, read_rubric
from bw.cli import refereeing
from bw.cli.building import DeclinedBuildError, open_or_build
from bw.cli.grading_report import file_chosen, match_aloud, show_plan, show_scores
from bw.cli.options import game_argument
from bw.cli.progress import showing_progress
from bw.cli.refereeing import make_directory, tell
from bw.core.game import Game
from bw.protocols import cs4341
from bw.referee.programs.process import ConfinementError
from bw.text.replacing import refuse_emptying
from bw.text.reports import counted
from bw.text.writing import write_whole
from tablegen.errors import Error, InputError
from tablegen.machine.parallel import available_cores

AnyPath = click.Path(path_type=Path, readable=False)


@click.command(epilog="Each submission is confined to its own files, with no network.")
@game_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=AnyPath)
@click.option("--out", type=AnyPath, metavar="DIR", help="Where the results go.")
@click.option("--dry-run", is_flag=True, help="Show each student's upload and file; play nothing.")
@click.option(
    "--rubric",
    "rubric_file",
    type=AnyPath,
    metavar="FILE",
    help="Points and limits, in TOML. [default: legal, timely play that beats random players]",
)
@click.option(
    "--starter",
    "starters",
    type=AnyPath,
    multiple=True,
    metavar="PATH",
    help="Code that you handed out, which is never graded. May be repeated.",
)
@click.option(
    "--site",
    type=click.Choice([*(site.lower() for site in Site), "none"], case_sensitive=False),
    help="Whose scheme the names follow. [default: the one that fits most]",
)
@click.option("--student", metavar="NAME", help="Take the PATHs as this student's one submission.")
@click.option(
    "--gradebook",
    "gradebook_file",
    type=AnyPath,
    metavar="FILE",
    help=f"Your course site's export, for which to write {IMPORT}.",
)
@click.option("--column", metavar="TITLE", help="The one to fill, if the gradebook has several.")
@click.option("--gradescope", is_flag=True, help="Grade one submission, and write results.json.")
@click.option("--regrade", is_flag=True, help="Play again even what has not changed.")
@click.option("--unconfined", is_flag=True, help="Run submissions with all your own rights.")
@refereeing.seed_option
@click.option(
    "--concurrency",
    type=click.IntRange(1, refereeing.MOST_AT_ONCE),
    metavar="N",
    help="How many games to play at once. [default: one for each core]",
)
def command(
    game: Game,
    paths: tuple[Path, ...],
    out: Path | None,
    dry_run: bool,
    rubric_file: Path | None,
    starters: tuple[Path, ...],
    site: str | None,
    student: str | None,
    gradebook_file: Path | None,
    column: str | None,
    gradescope: bool,
    regrade: bool,
    unconfined: bool,
    seed: int,
    concurrency: int | None,
    tables: str | None,
) -> None:
    """Grade a class, to a spreadsheet and a page for each student.

    PATH is a course site's download, a student's file, or a folder or archive with a file, folder
    or archive for each student.
    """
    if not out and not dry_run:
        raise click.UsageError("Missing option '--out'.")
    if column and not gradebook_file:
        raise click.UsageError("--column is for use with --gradebook.")
    if out and os.path.realpath(out) in map(os.path.realpath, paths):
        raise InputError(f"{out} holds the submissions: give --out a folder of its own")
    with ExitStack() as stack:
        if gradescope and out and not dry_run:
            make_directory(out)
            stack.enter_context(leaving_results(out))
        rubric = read_rubric(rubric_file)
        gradebook = read_gradebook(gradebook_file, column, game.title) if gradebook_file else None
        roster = Roster(gradebook) if gradebook else None
        if not any(map(os.path.lexists, paths)):
            raise InputError(f"there is no file or folder {paths[0]}")
        if out and not dry_run:
            make_directory(out)
            stack.enter_context(sole_use(out))
        register = Register.read(out / REGISTER) if out else Register()
        opponents = [path for each in rubric.opponents for path in each.files]
        own = [*filter(None, (out, rubric_file, gradebook_file)), *opponents]
        own += refereeing.table_places(game, tables)
        sites = [each for each in Site if site in (None, each.lower())]
        name = (student or "") if gradescope else student
        request = Request(paths, starters, own, sites, name, roster)
        intake = take_in(request, rubric, register, stack)
        for remark in intake.remarks:
            tell(remark)
        if dry_run or not out:
            show_plan(intake, rubric, register, roster)
            return

        folder = GradesFolder(out, game, rubric, seed, register)
        folder.check([place.name for place, _ in intake.due])
        if gradebook and gradebook_file:
            import_kind(gradebook, gradebook_file).check(out / IMPORT)
        if rubric.protocol == "cs4341":
            cs4341.require_suitable(game)
        try:
            tablebase = open_or_build(game, tables, whole=True) if rubric.table else None
        except DeclinedBuildError as error:
            raise DeclinedBuildError(f"{error}; or put table = false in the rubric") from None
        premises = Premises() if unconfined else _prison(rubric, [*paths, *own])
        stack.enter_context(premises)
        grader = Grader(game, tablebase, rubric, seed, premises, intake.starters, folder, regrade)
        at_once = refereeing.within_limits(concurrency or available_cores())
        lacking = _grade(intake, grader, at_once, gradescope)
        if roster:
            _write_import(roster, register.in_order(), out / IMPORT)
        elif (out / IMPORT).exists():
            tell(f"{out / IMPORT} is from an earlier run: give --gradebook to write it again")
        if lacking:
            raise Error(
                f"some submissions need {', '.join(lacking)}: install that, and run this again"
            )


def _prison(rubric: Rubric, secret: Sequence[Path]) -> Prison:
    commands = re.findall(r"(?<![\w./-])\w[\w.+-]*", f"{rubric.build} {rubric.run}")
    try:
        return Prison(rubric.limits, secret, rubric.readable, commands)
    except ConfinementError as error:
        raise Error(
            f"cannot confine submissions on this machine: {error}. "
            "With --unconfined they run with all your rights"
        ) from None


def _grade(intake: Intake, grader: Grader, at_once: int, gradescope: bool) -> list[str]:
    """Gives the programs that this machine lacked."""
    game, folder = grader.game, grader.folder
    for name in (PAGES, MEASURES):
        make_directory(folder.path / name)
    rows, unchanged, lacking = [], 0, set()
    with (
        showing_progress(game.name) as show,
        closing(grader.measure(intake.due, at_once, show)) as done,
    ):
        for (place, _), measures in zip(intake.due, done, strict=True):
            rows.append(folder.add(place, measures, gradescope))
            unchanged += not measures.is_fresh
            lacking.add(measures.lacks)
            if others := measures.passed_over:
                tell(f"{place.name} is graded on {file_chosen(measures.file, others)}")
    if remark := folder.set_aside_edits():
        tell(remark)
    total = folder.finish()
    show_scores(folder.path, rows, unchanged, total - len(rows))
    return sorted(filter(None, lacking))


def _write_import(roster: Roster, rows: Sequence[Row], path: Path) -> None:
    gradebook, matching = roster.gradebook, match_aloud(roster, [row.place for row in rows])
    scores = sum(row.is_graded and row.name in matching.students for row in rows)
    content = import_csv(gradebook, rows, matching).encode(errors="replace")
    if not scores:
        refuse_emptying(path, content, "no student in the gradebook has a score")
    write_whole(path, content)
    tell(f"{path} has {counted(scores, 'score')}, for {gradebook.layout.site} to import")
