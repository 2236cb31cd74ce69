"""Gives each submission its student's row of the register, or else a new one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from bw.classroom.downloads.submissions import Submission, Upload
from bw.classroom.marks import points_text
from bw.classroom.results.register import Place, Register
from bw.classroom.results.site_import import Roster
from bw.referee.lineup import name_to_show
from bw.text.reports import some

Test = Callable[[Place, Upload], bool]  # whether an old row is that of a new upload's student


def place(
    register: Register, submissions: Sequence[Submission], roster: Roster | None, is_named: bool
) -> tuple[list[tuple[Place, Submission]], list[str]]:
    """Those that are due to be graded, in order of name, and remarks for the teacher.

    With `is_named`, the teacher has said who the student is, and which upload counts. Any rows that
    the same files made before are then dropped.
    """
    tests: list[Test] = [_has_same_id, _has_same_path, _holds_the_file, _has_same_name]
    if is_named:
        tests = [_is_called, _has_same_name]
    if roster:
        tests.append(partial(_is_same_in_gradebook, roster))
    free = {name: row.place for name, row in register.rows.items()}
    waiting = dict(enumerate(submissions))
    due, outdated, remarks = [], [], []
    for number, new in enumerate([] if is_named else submissions):
        later = (old for old in free.values() if _is_later(old, new.upload, new.digest))
        if kept := [old for old in later if any(test(old, new.upload) for test in tests)]:
            outdated.append(kept[0].name)
            del waiting[number]
    if outdated:
        remarks.append(f"a later upload is already graded, and is kept, for {some(outdated)}")
    for test in tests:
        claims = {
            number: [name for name, old in free.items() if test(old, new.upload)]
            for number, new in waiting.items()
        }
        claimed = Counter(name for names in claims.values() for name in names)
        for number, names in claims.items():
            if len(names) == 1 == claimed[names[0]]:
                new = waiting.pop(number)
                due.append((_replacing(free.pop(names[0]), new.upload, new.digest, is_named), new))
    due += _new_places(register, list(waiting.values()))
    due.sort(key=lambda each: each[0].name.casefold())
    if is_named and (strays := _strays(register, free, submissions[0].upload)):
        remarks.append(f"dropping what the same files were taken for before: {some(strays)}")
        register.rows = {name: row for name, row in register.rows.items() if name not in strays}
    return due, [*remarks, *_scores_replaced(register, [each for each, _ in due])]


def _has_same_id(old: Place, new: Upload) -> bool:
    return bool(new.key) and (old.upload.site, old.upload.key) == (new.site, new.key)


def _has_same_path(old: Place, new: Upload) -> bool:
    is_alike = old.upload.title == new.title or old.upload.student == new.student
    return not new.key and old.upload.found_in == new.found_in and is_alike


def _holds_the_file(old: Place, new: Upload) -> bool:
    """As when a teacher picks one of two programs out of a student's folder."""
    folder = Path(old.upload.found_in, old.upload.title)
    return new.is_alone and not new.key and Path(new.found_in).is_relative_to(folder)


def _has_same_name(old: Place, new: Upload) -> bool:
    """Two files that each came alone may share a name, such as game.py, and no more than that."""
    is_namesake = (old.upload.key and new.key) or (old.upload.is_alone and new.is_alone)
    return not is_namesake and old.upload.student.casefold() == new.student.casefold()


def _is_same_in_gradebook(roster: Roster, old: Place, new: Upload) -> bool:
    return not (old.upload.key and new.key) and roster.is_one_student(old.upload, new)


def _is_called(old: Place, new: Upload) -> bool:
    return new.student.casefold() in (old.name.casefold(), old.upload.id.casefold())


def _strays(register: Register, free: dict[str, Place], new: Upload) -> list[str]:
    """The row that this file made alone, or those that this folder made when taken for a class."""
    folder = str(Path(new.found_in, new.title))
    inside = [
        name for name, old in free.items() if old.upload.found_in == folder and not old.upload.key
    ]
    is_a_class = sum(register.rows[name].score > 0 for name in inside) > 1
    alone = [name for name, old in free.items() if old.upload.is_alone and _has_same_path(old, new)]
    return alone if is_a_class else alone + inside


def _is_later(old: Place, new: Upload, digest: str) -> bool:
    """Whether the row has a later upload than `new`, whose digest is empty if it is unreadable."""
    if _has_same_id(old, new) and new.sent and old.upload.sent not in ("", new.sent):
        return new.sent < old.upload.sent
    is_elsewhere = (old.upload.found_in, old.upload.title) != (new.found_in, new.title)
    return is_elsewhere and (digest in old.replaced or not digest)


def _replacing(old: Place, upload: Upload, digest: str, is_named: bool) -> Place:
    """The row keeps its student's name and id, since a late file often has neither."""
    known = old.upload
    if not upload.key:
        upload = upload._replace(sent=known.sent, is_late=known.is_late)
    upload = upload._replace(student=known.student, is_alone=upload.is_alone and known.is_alone)
    if known.key:
        upload = upload._replace(site=known.site, id=known.id, key=known.key)
    is_replaced = (is_named or known.found_in != upload.found_in) and digest != old.digest
    return Place(old.name, upload, digest, old.replaced + [old.digest] * is_replaced)


def _new_places(register: Register, new: list[Submission]) -> Iterator[tuple[Place, Submission]]:
    taken = {name.casefold() for name in register.rows}
    counts = Counter([*taken, *(each.upload.student.casefold() for each in new)])
    for submission in new:
        upload = submission.upload
        wanted, origin = upload.student, upload.id or name_to_show(Path(upload.found_in).name)
        if counts[wanted.casefold()] > 1 and origin:
            wanted = f"{wanted} ({origin})"
        name, number = wanted, 1
        while name.casefold() in taken:
            number += 1
            name = f"{wanted} ({number})"
        taken.add(name.casefold())
        yield Place(name, upload, submission.digest, []), submission


def _scores_replaced(register: Register, places: list[Place]) -> Iterator[str]:
    for new in places:
        old = register.rows.get(new.name)
        if not old or not old.is_graded or old.place.digest == new.digest:
            continue
        if new.upload.is_alone or old.place.digest in new.replaced:
            origin = old.place.upload.found_in
            yield f"{new.name} had {points_text(old.score)}, from {origin}, which this replaces"
