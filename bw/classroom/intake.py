"""Settles what is to be graded, and under whose name, before anything is run."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads.layout import Layout, second_thoughts
from bw.classroom.downloads.listing import is_archive
from bw.classroom.downloads.loose import may_be_player
from bw.classroom.downloads.sites import Site
from bw.classroom.downloads.submissions import (
    Submission,
    Upload,
    as_one_submission,
    find_submissions,
)
from bw.classroom.downloads.unpacking import digest_of, read_files
from bw.classroom.marks import points_text
from bw.classroom.players.choosing import Starters, sources_in
from bw.classroom.players.starters import find_copies, read_starters
from bw.classroom.results.placing import Placing, place
from bw.classroom.results.register import Place, Register
from bw.classroom.results.site_gradebook import SiteGradebook
from bw.classroom.results.site_import import Roster
from bw.classroom.rubric import Rubric
from bw.text.reports import some
from tablegen.errors import InputError


class Request(NamedTuple):
    """What the teacher gave."""

    paths: Sequence[Path]
    starters: Sequence[Path] = ()
    own_files: Collection[Path] = ()  # no student's, wherever they lie
    sites: Collection[Site] = tuple(Site)
    student: str | None = None  # if all is one student's: the name, or nothing to go by the path
    gradebook: SiteGradebook | None = None


class Intake(NamedTuple):
    due: list[tuple[Place, Submission]]  # in order of name
    starters: Starters
    remarks: list[str]  # what was inferred, for the teacher to check


def take_in(request: Request, rubric: Rubric, register: Register, stack: ExitStack) -> Intake:
    """Keep `stack` open to read the files. The register learns the starters and drops strays."""
    if request.starters:
        given = read_starters(request.starters)
        register.given_starters = {each.digest: each.path.name for each in given}
    submissions = _submissions(request, rubric, register, stack)
    digests, players = zip(*map(_survey, submissions), strict=True)
    roster = Roster(request.gradebook) if request.gradebook else None
    placing = place(register, submissions, digests, roster, is_named=bool(request.student))
    for name in placing.strays:
        del register.rows[name]

    names = {digest: name for each in players for digest, name in each.items()}
    copies = find_copies(list(map(set, players)))
    inferred = {
        digest: names[digest] for digest in sorted(copies.starters - register.given_starters.keys())
    }
    # A late file by itself cannot show what the class had in common.
    is_whole_class = register.rows.keys() <= {each.name for each, _ in placing.due}
    register.inferred_starters = ({} if is_whole_class else register.inferred_starters) | inferred

    remarks = [
        *_remarks_on_students(request, submissions, len(players[0].keys() - register.starters)),
        *(
            f"{name} is taken for starter code: most submissions have it"
            for name in inferred.values()
        ),
        *(
            f"most submissions have the same {names[digest]}; if it is starter code, use --starter"
            for digest in sorted(copies.in_most - register.starters.keys())
        ),
        *_remarks_on_rows(placing, register),
    ]
    return Intake(placing.due, Starters(register.starters, copies.in_several), remarks)


def _submissions(
    request: Request, rubric: Rubric, register: Register, stack: ExitStack
) -> list[Submission]:
    avoid = {Path(os.path.realpath(path)) for path in (*request.own_files, *request.starters)}
    if request.student is not None:
        return [as_one_submission(request.paths, request.student, request.sites, avoid)]
    uploads = [row.place.upload for row in register.rows.values() if not row.place.upload.is_alone]
    usual_files = [*rubric.file, *register.starters.values()]
    layout = Layout(usual_files, _sites(request, uploads), {each.student for each in uploads})
    if found := find_submissions(request.paths, layout, avoid, stack):
        return found
    raise InputError(f"there are no submissions in {request.paths[0]}")


def _sites(request: Request, earlier: list[Upload]) -> set[Site]:
    """A late file's name can fit Canvas's scheme by chance, where the whole class's did not."""
    sites = set(request.sites)
    are_files = all(each.suffix and not is_archive(each.name) for each in request.paths)
    was_canvas = any(each.site == Site.CANVAS for each in earlier)
    if earlier and not was_canvas and are_files and len(sites) > 1:
        sites.remove(Site.CANVAS)
    return sites


def _survey(submission: Submission) -> tuple[str, dict[str, str]]:
    """Its digest, and the names of its players by theirs. Nothing if it cannot be read."""
    with suppress(InputError):
        files = read_files(submission.entries)
        players = {each.digest: each.path.name for each in sources_in(files) if each.plays}
        return digest_of(files), players
    return "", {}


def _remarks_on_students(
    request: Request, submissions: list[Submission], players: int
) -> Iterator[str]:
    """`players` is how many the first submission has once its archives are unpacked."""
    for site in sorted({each.upload.site for each in submissions} - {""}):
        yield f"names are read as {site}'s; --site chooses another scheme, or none"
    first = submissions[0].upload
    if request.student is None and not first.site:
        counts = [sum(map(may_be_player, each.entries)) for each in submissions]
        yield from second_thoughts(
            request.paths, first.title, [max(counts[0], players), *counts[1:]]
        )


def _remarks_on_rows(placing: Placing, register: Register) -> Iterator[str]:
    if placing.outdated:
        yield f"a later upload is already graded, and is kept, for {some(placing.outdated)}"
    if placing.strays:
        yield f"dropping what the same files were taken for before: {some(placing.strays)}"
    for new, _ in placing.due:
        old = register.rows.get(new.name)
        if not old or not old.is_graded or old.place.digest == new.digest:
            continue
        if new.upload.is_alone or old.place.digest in new.replaced:
            origin = old.place.upload.found_in
            yield f"{new.name} had {points_text(old.score)}, from {origin}, which this replaces"
