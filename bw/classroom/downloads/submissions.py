"""Works out whose files are whose, and which upload counts, in what a teacher downloads."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from bw.classroom.downloads import listing
from bw.classroom.downloads.layout import PAPERWORK, Layout, Tops, inside, loose_files, tops_of
from bw.classroom.downloads.listing import Entry, composed, stem_of
from bw.classroom.downloads.loose import helpers_of, may_be_player, packages_of, source_in
from bw.classroom.downloads.sites import Site, read_names
from bw.classroom.downloads.unpacking import MAX_FILES
from bw.referee.lineup import name_to_show
from bw.text.reports import some
from tablegen.errors import InputError

MOST_IN_A_DOWNLOAD = 100 * MAX_FILES


class Upload(NamedTuple):
    """Who sent it and when, as far as is known."""

    student: str
    found_in: str  # the path of a folder or an archive
    title: str  # its date, or its name there
    site: str = ""
    id: str = ""
    key: str = ""  # tells this student from all others on the site
    sent: str = ""  # sorts in order of time
    is_late: bool = False
    is_alone: bool = False  # it was given by itself, so its name (say, game.py) may be anyone's


class Submission(NamedTuple):
    upload: Upload
    entries: list[Entry]
    doubt: str = ""  # why it is not certain that this is the upload to grade
    digest: str = ""  # of its files, once they have been read


def find_submissions(
    paths: Sequence[Path], layout: Layout, avoid: Collection[Path], stack: ExitStack
) -> list[Submission]:
    """One for each student. Their entries can be read while `stack` is open."""
    paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    classes = layout.classes_among(paths, lambda path: _contents(path, avoid, stack))
    found: list[Submission] = []
    students: dict[Path, Tops] = defaultdict(dict)
    for path in paths:
        name = composed(path.name)
        if path in classes:
            found += _split(classes[path], layout, path, loose_files(classes[path]))
        elif os.path.isdir(path):
            entries = listing.folder_entries(path, avoid)
            held = (each._replace(parts=(name, *each.parts)) for each in entries)
            students[path.parent][name] = [Entry((name,)), *held]
        else:
            students[path.parent][name] = [listing.file_entry(path, name)]
    for folder, tops in students.items():
        group = _split(tops, layout, folder, listing.files_in(folder, avoid), is_download=False)
        for each in group:
            if not each.upload.site and each.upload.title in loose_files(tops):
                each.entries.extend(packages_of(each.entries, folder, avoid))
        found += (
            each._replace(upload=each.upload._replace(is_alone=len(group) == 1)) for each in group
        )
    by_student: dict[object, list[Submission]] = defaultdict(list)
    for number, each in enumerate(found):
        by_student[(each.upload.site, each.upload.key) if each.upload.key else number].append(each)
    return list(map(_latest, by_student.values()))


def _contents(path: Path, avoid: Collection[Path], stack: ExitStack) -> list[Entry]:
    if os.path.isdir(path):
        return list(listing.folder_entries(path, avoid))
    entry = listing.file_entry(path, path.name)
    if entry.is_archive and entry.opener:
        # A broken archive is a broken submission, and is told as that when it is unpacked.
        with suppress(InputError, OSError):
            file = stack.enter_context(entry.opener())
            return list(listing.archive_entries(file, path.name, MOST_IN_A_DOWNLOAD))
    return []


def _split(
    tops: Tops, layout: Layout, found_in: Path, beside: dict[str, Entry], is_download: bool = True
) -> list[Submission]:
    """One for each upload that a site's names show, and for each other name on top."""
    (site, labels), loose = layout.labels(tops), loose_files(tops)
    uploads: dict[tuple[str, str], Submission] = {}

    def add(key: tuple[str, str], upload: Upload, entries: Iterable[Entry]) -> None:
        uploads.setdefault(key, Submission(upload, [])).entries.extend(entries)

    for top, label in labels.items():
        student, title = name_to_show(label.student), label.upload or top
        known = label.id, label.key, label.sent, label.is_late
        upload = Upload(student, str(found_in), title, str(site), *known)
        own = [loose[top]._replace(parts=(label.file,))] if top in loose and label.file else []
        add((label.key, label.upload), upload, [*own, *inside(tops[top])])

    beside = {name: entry for name, entry in beside.items() if not layout.is_site_name(name)}
    helpers = {top: helpers_of(loose[top], beside, True) for top in loose.keys() - labels.keys()}
    shared = {each.name for used in helpers.values() for each in used}
    for top in (each for each in tops if each not in labels):
        if top in loose and (top in shared or (is_download and PAPERWORK.fullmatch(top))):
            continue
        student = stem_of(top) if top in loose else top
        upload = Upload(name_to_show(student), str(found_in), top)
        entries = [loose[top], *helpers[top]] if top in loose else inside(tops[top])
        add(("", student), upload, entries)
    return list(uploads.values())


def _latest(uploads: list[Submission]) -> Submission:
    *earlier, last = sorted(uploads, key=lambda each: each.upload.sent)
    titles = [each.upload.title for each in (*earlier, last)]
    if earlier and not earlier[0].upload.sent:
        return last._replace(doubt=f"the order of its uploads cannot be told: {some(titles)}")
    programs = [each.upload.title for each in earlier if any(map(may_be_player, each.entries))]
    if programs and not any(map(may_be_player, last.entries)):
        doubt = f"its latest upload ({titles[-1]}) has no player, but {programs[-1]} has"
        return last._replace(doubt=doubt)
    return last._replace(entries=_completed(last.entries, earlier)) if earlier else last


def _completed(entries: list[Entry], earlier: list[Submission]) -> list[Entry]:
    """A student who mends one file may not send again the others that it needs."""
    own = loose_files(tops_of(entries))
    sent = {
        name: file for each in earlier for name, file in loose_files(tops_of(each.entries)).items()
    }
    helpers = (each for entry in own.values() for each in helpers_of(entry, sent | own, False))
    return [*entries, *{each.name: each for each in helpers if each.name not in own}.values()]


def as_one_submission(
    paths: Sequence[Path], student: str, sites: Collection[Site], avoid: Collection[Path]
) -> Submission:
    """Where the teacher says that all is one student's. With no name, the first path gives one."""
    entries: list[Entry] = []
    withheld: set[str] = set()
    for path in paths:
        if os.path.isdir(path):
            entries += listing.folder_entries(path, avoid)
            continue
        entry, beside = _as_it_was_sent(path, sites, avoid)
        own = [entry, *helpers_of(entry, beside, among_classmates=True)]
        entries += [*own, *packages_of(own, path.parent, avoid)]
        imports = (name for each in map(source_in, own) if each for name in each.imports)
        withheld |= {f"{name}.py" for name in imports} & beside.keys()
    doubt = ""
    if withheld := withheld - {entry.name for entry in entries}:
        doubt = f"it imports {some(sorted(withheld))}, perhaps another's: if not, name it too"
    first = Path(os.path.abspath(paths[0]))
    name = name_to_show(student or stem_of(first.name))
    return Submission(Upload(name, str(first.parent), composed(first.name)), entries, doubt)


def _as_it_was_sent(
    path: Path, sites: Collection[Site], avoid: Collection[Path]
) -> tuple[Entry, dict[str, Entry]]:
    """A file and those beside it. If a site named it: the same student's, by their own names."""
    name = composed(path.name)
    entry, beside = listing.file_entry(path, name), listing.files_in(path.parent, avoid)
    _, labels = read_names(beside, sites)
    if name not in labels:
        return entry, {each: beside[each] for each in beside.keys() - labels.keys()}
    sent = sorted(labels.items(), key=lambda item: item[1].sent)
    return entry._replace(parts=(labels[name].file or name,)), {
        label.file: beside[top]._replace(parts=(label.file,))
        for top, label in sent
        if label.key == labels[name].key and label.file
    }
