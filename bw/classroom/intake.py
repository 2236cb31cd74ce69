"""Settles what is to be graded, and under whose name, before anything is run."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads.layout import Layout
from bw.classroom.downloads.listing import file_entry, folder_entries, is_archive
from bw.classroom.downloads.loose import may_be_player
from bw.classroom.downloads.sites import Site
from bw.classroom.downloads.submissions import Submission, as_one_submission, find_submissions
from bw.classroom.downloads.unpacking import digest_of, read_files
from bw.classroom.players.project import Starters
from bw.classroom.results.placing import place
from bw.classroom.results.register import Place, Register
from bw.classroom.results.site_import import Roster
from bw.classroom.rubric import Rubric
from bw.classroom.sources import sources_in
from tablegen.errors import InputError

Players = dict[str, str]  # the names of one submission's, by their digests


class Request(NamedTuple):
    """What the teacher gave."""

    paths: Sequence[Path]
    starters: Sequence[Path] = ()
    own_files: Collection[Path] = ()  # no student's, wherever they lie
    sites: Collection[Site] = tuple(Site)
    student: str | None = None  # if all is one student's: the name, or nothing to go by the path
    roster: Roster | None = None


class Intake(NamedTuple):
    due: list[tuple[Place, Submission]]  # in order of name
    starters: Starters
    remarks: list[str]  # what was inferred, for the teacher to check


def take_in(request: Request, rubric: Rubric, register: Register, stack: ExitStack) -> Intake:
    """Keep `stack` open to read the files. The register learns the starters and drops strays."""
    if request.starters:
        register.given_starters = dict(_read_starters(request.starters))
    found = _submissions(request, rubric, register, stack)
    submissions, players = zip(*map(_survey, found), strict=True)
    due, on_rows = place(register, submissions, request.roster, is_named=bool(request.student))
    # A late file by itself cannot show what the class had in common.
    if register.rows.keys() <= {each.name for each, _ in due}:
        register.inferred_starters = {}
    starters, on_starters = _infer_starters(register, players)
    on_students = _remarks_on_students(request, found, len(players[0].keys() - register.starters))
    return Intake(due, starters, [*on_students, *on_starters, *on_rows])


def _read_starters(paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """The digest and name of all the code in those files, folders and archives."""
    for path in paths:
        entries = folder_entries(path, ()) if path.is_dir() else [file_entry(path, path.name)]
        try:
            if not (sources := sources_in(read_files(entries))):
                raise InputError("it holds no code")
        except InputError as error:
            raise InputError(f"--starter {path}: {error}") from None
        yield from ((each.digest, each.path.name) for each in sources)


def _infer_starters(register: Register, players: Sequence[Players]) -> tuple[Starters, list[str]]:
    """The register learns which players seem to have been handed out. Also gives the remarks."""
    handed_in = list(filter(None, players))
    names = {digest: name for each in handed_in for digest, name in each.items()}
    counts = Counter(digest for each in handed_in for digest in each)
    in_several = {digest for digest, count in counts.items() if count > 1}
    in_most = {digest for digest in in_several if 2 * counts[digest] > len(handed_in)}
    # Someone must have handed it in beside a player of their own. If a file is always the only
    # player, the students may have copied it from each other, so it is still graded.
    beside_own = {digest for each in handed_in if each.keys() - in_most for digest in each}
    remarks = []
    for digest in sorted((in_most & beside_own) - register.given_starters.keys()):
        register.inferred_starters[digest] = names[digest]
        remarks.append(f"{names[digest]} is taken for starter code: most submissions have it")
    remarks += (
        f"most submissions have the same {names[digest]}; if it is starter code, use --starter"
        for digest in sorted(in_most - register.starters.keys())
    )
    return Starters(register.starters, in_several), remarks


def _submissions(
    request: Request, rubric: Rubric, register: Register, stack: ExitStack
) -> list[Submission]:
    avoid = {Path(os.path.realpath(path)) for path in (*request.own_files, *request.starters)}
    if request.student is not None:
        return [as_one_submission(request.paths, request.student, request.sites, avoid)]
    uploads = [row.place.upload for row in register.rows.values() if not row.place.upload.is_alone]
    usual_files = [*rubric.file, *register.starters.values()]
    sites = _sites(request, {each.site for each in uploads})
    layout = Layout(usual_files, sites, {each.student for each in uploads})
    if found := find_submissions(request.paths, layout, avoid, stack):
        return found
    raise InputError(f"there are no submissions in {request.paths[0]}")


def _sites(request: Request, earlier: set[str]) -> set[Site]:
    """A late file's name can fit Canvas's scheme by chance, where the whole class's did not."""
    sites = set(request.sites)
    are_files = all(each.suffix and not is_archive(each.name) for each in request.paths)
    if earlier and Site.CANVAS not in earlier and are_files and len(sites) > 1:
        sites.remove(Site.CANVAS)
    return sites


def _survey(submission: Submission) -> tuple[Submission, Players]:
    """It gets its digest. If it cannot be read it has none, and no players."""
    with suppress(InputError):
        files = read_files(submission.entries)
        players = {each.digest: each.path.name for each in sources_in(files) if each.plays}
        return submission._replace(digest=digest_of(files)), players
    return submission, {}


def _remarks_on_students(
    request: Request, submissions: list[Submission], players: int
) -> Iterator[str]:
    """`players` is how many the first submission has once its archives are unpacked."""
    for site in sorted({each.upload.site for each in submissions} - {""}):
        yield f"names are read as {site}'s; --site chooses another scheme, or none"
    first = submissions[0].upload
    if request.student is not None or first.site:
        return
    # The rules of `layout` may have erred.
    paths, counts = request.paths, [sum(map(may_be_player, each.entries)) for each in submissions]
    counts[0] = max(counts[0], players)
    if len(counts) == 1 and counts[0] > 1:
        yield f"{first.title} is taken for one student's work; for a class, name each file in it"
    if len(paths) == 1 < len(counts) and sum(map(bool, counts)) == 1:
        yield f"{paths[0]} is taken for a class's work; for one student's, give --student"
