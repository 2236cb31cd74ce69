"""The names that course sites give to the files and folders of a download.

Canvas's are those of its lib/content_zipper.rb, and Moodle's of mod/assign/classes/downloader.php.
Blackboard and Brightspace publish no source, so theirs follow what real downloads hold.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from bw.classroom.downloads.listing import Entry
from bw.classroom.downloads.loose import may_be_player


class Site(StrEnum):
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"


class Label(NamedTuple):
    """What a site's name for a file or folder says."""

    student: str
    id: str
    key: str  # the same for all that this student sends
    file: str  # the student's own name for it; nothing for a folder, or for the site's paperwork
    upload: str = ""  # the same for all that were sent together
    sent: str = ""  # sorts in order of time, if that can be told
    is_late: bool = False


Listing = Mapping[str, Entry]  # a download's files and folders, by name
Labels = dict[str, Label]

MOST_PLAYERS_OF_ONE = 2
_BLACKBOARDS_ZIP = "gradebook_"  # with a course's numbers after it, it would fit Canvas's scheme
_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<stem>.+?_.+?)_attempt_(?P<date>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))"
)
_RECEIPTS_USER = re.compile(r".*\((.+)\)\s*$", re.MULTILINE)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<date>((?!- ).)*\b20\d\d\b((?!- ).)*?)( ?- (?P<file>.+))?"
)
_BRIGHTSPACE_TIME = re.compile(r"(.+?) (\d\d?)[ :_]?(\d\d) ?(?:([ap])m)?")
_BRIGHTSPACE_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_CANVAS = re.compile(
    r"(?:(?P<name>.+?)[_-])??(?P<late>late_)?(?P<id>[1-9]\d*|anon_[a-z0-9]{5})_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.IGNORECASE,
)
# Canvas numbers a name that the student has used before, and after seven tries takes a UUID.
_CANVAS_REPEAT = re.compile(r"-(?:\d\d?|[0-9a-f]{8}-[-0-9a-f]{27})(?=(?:\.[a-zA-Z][\w+]*)*$)")


def read_names(tops: Listing, sites: Collection[Site]) -> tuple[Site | None, Labels]:
    """The one site whose scheme fits the most names, and the names that it fits."""
    readings = {site: read(tops) for site, read in _READERS.items() if site in sites}
    site = max(readings, key=lambda site: len(readings[site]), default=None)
    return (site, readings[site]) if site and readings[site] else (None, {})


def _matches(pattern: re.Pattern[str], tops: Listing) -> dict[str, re.Match[str]]:
    return {top: found for top in tops if (found := pattern.fullmatch(top))}


def _moodle(tops: Listing) -> Labels:
    return {
        top: Label(
            found["name"], found["id"] or "", found["id"] or found["name"], found["file"] or ""
        )
        for top, found in _matches(_MOODLE, tops).items()
    }


def _blackboard(tops: Listing) -> Labels:
    """A stem is the assignment's title, `_` and a user name, and either may hold `_` itself."""
    matches = _matches(_BLACKBOARD, tops)
    stems = {found["stem"] for found in matches.values()}
    titles = set()
    for top, found in matches.items():
        named = None if found["file"] else _RECEIPTS_USER.match(tops[top].text())
        if named and found["stem"].endswith(f"_{named[1]}"):
            titles.add(found["stem"].removesuffix(named[1]))
    if not titles and len(stems) > 1:
        shared = os.path.commonprefix(list(stems))  # noqa: RUF071 (they are not paths)
        titles = {shared[: shared.rfind("_") + 1]} - {""}

    def user(stem: str) -> str:
        title = max(filter(stem.startswith, titles), key=len, default="")
        return stem.removeprefix(title) if title else stem.partition("_")[2]

    return {
        top: Label(user(stem), user(stem), stem, file or "", date, date)
        for top, found in matches.items()
        for stem, file, date in [found.group("stem", "file", "date")]
    }


def _brightspace(tops: Listing) -> Labels:
    return {
        top: Label(name, user, user, file or "", date, _brightspace_time(date))
        for top, found in _matches(_BRIGHTSPACE, tops).items()
        for name, user, file, date in [found.group("name", "id", "file", "date")]
    }


def _brightspace_time(text: str) -> str:
    """It follows the teacher's locale, less the colon: `112 PM` is twelve minutes past one."""
    plain = re.sub("[,.]", "", unicodedata.normalize("NFKC", text).lower())
    if found := _BRIGHTSPACE_TIME.fullmatch(re.sub(r"\bsept\b", "sep", plain)):
        day, hour, minute, half = found.groups()
        hour = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        for form in _BRIGHTSPACE_DAYS:
            with suppress(ValueError):
                return (
                    datetime.strptime(day, form).replace(hour=hour, minute=int(minute)).isoformat()
                )
    return ""


def _canvas(tops: Listing) -> Labels:
    """Its scheme is so plain that other names fit it by chance, so it takes more evidence."""
    matches = _matches(
        _CANVAS, {top: tops[top] for top in tops if not top.startswith(_BLACKBOARDS_ZIP)}
    )
    if 2 * len(matches) < len(tops) or not _are_canvas_numbers(list(matches.values())):
        return {}
    if len({found["id"] for found in matches.values()}) == 1:
        players = [found for top, found in matches.items() if may_be_player(tops[top])]
        if len({_CANVAS_REPEAT.sub("", found["file"]) for found in players}) > MOST_PLAYERS_OF_ONE:
            return {}  # as in hw9_2026_1001_ann.py, hw9_2026_1002_bob.py and so on
    uploads: dict[tuple[str, bool], dict[str, re.Match[str]]] = defaultdict(dict)
    for top, found in sorted(matches.items(), key=lambda item: int(item[1]["attachment"] or 0)):
        uploads[found["id"], bool(found["late"])][top] = found
    labels = {}
    for (user, is_late), upload in uploads.items():
        names = {top: found["file"] or found["typed"] for top, found in upload.items()}
        *_, last = upload.values()
        attachment = last["attachment"] or ""  # they are numbered as they arrive
        shared = f"attachment {attachment or 'none'}", attachment and attachment.zfill(20), is_late
        for top, file in _unnumbered(names, tops).items():
            labels[top] = Label(last["name"] or user, user, user, file, *shared)
    return labels


def _are_canvas_numbers(matches: list[re.Match[str]]) -> bool:
    """On Canvas each user number has one name, and students share no attachment numbers."""
    names, attached = defaultdict(set), defaultdict(list)
    for found in matches:
        names[found["id"]].add(found["name"])
        attached[found["attachment"]].append(found)
    for files in (each for number, each in attached.items() if number):
        is_one_of_a_class = len({found["id"] for found in files}) == 1 < len(names)
        if len({found["file"] for found in files}) > 1 and not is_one_of_a_class:
            return False
    return all(len(each) == 1 for each in names.values())


def _unnumbered(names: dict[str, str], tops: Listing) -> dict[str, str]:
    """Gives one upload's files, which are in order of arrival, the names that they were sent by."""
    plain = {top: _CANVAS_REPEAT.sub("", name, count=1) for top, name in names.items()}
    own = dict(names)
    for top, name in names.items():
        if name == plain[top] or any(name in tops[other].text() for other in names):
            continue
        versions = [other for other in names if plain[other] == plain[top]]
        if len(versions) == 1 or names[versions[0]] == plain[top]:
            own |= dict.fromkeys(versions, "") | {versions[-1]: plain[top]}
    return own


# A tie goes to the earlier, whose names are less likely to fit by chance.
_READERS: dict[Site, Callable[[Listing], Labels]] = {
    Site.MOODLE: _moodle,
    Site.BLACKBOARD: _blackboard,
    Site.BRIGHTSPACE: _brightspace,
    Site.CANVAS: _canvas,
}
