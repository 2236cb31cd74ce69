"""Cuts a text into headers and what stands under each, before any game is known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bw.core.position_input import may_be_title
from bw.records.entries import Entry, Fields, Kind, add_once
from bw.records.pgn import FIELD_OF_TAG, MoveText, is_harmless
from bw.records.titles import tells_of_an_ending
from bw.text.quoting import quoted
from bw.text.reading import MAX_LINE, split_lines, without_empty_cells
from tablegen.errors import InputError

FORMAT_VERSION = 1

_OPENING_KEYS = ("format", "game", "rules", "start", "first", "second", "ply-cap", "capture-cap")
_KEYS = (*_OPENING_KEYS, "winner", "reason", "result")
_FIELD = re.compile(r"([a-z-]+)\s*:\s*(.*)", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_LOOKS_LIKE_PGN = re.compile(r"^\W*[{(\[]|^;+\s|^;[^;]*$|\[\s*\w+\s*[\"\u201c]")
_PASS = re.compile(r"pass(?:$|[ ,]+(?:pass\b|[a-z]?[0-9]))", re.IGNORECASE)

# The table that `bw review` prints.
_REVIEW_HEADING = re.compile(r"(.+), ?from (.+)")
_REVIEW_COLUMNS = re.compile(r"\W*ply\W+side\W+played\b")
_SUMMARY_COLUMNS = re.compile(r"player\W+games\W+won\b")
_REVIEW_ROW = re.compile(
    r"([0-9]+)[ ,]+([A-Za-z]+)[ ,]+(\w[^?]{0,20}?)[ ,?!]+"
    r"(?:unknown|draw|likely (?:win|draw|loss)|(?:win|loss) (?:in|within) [0-9]+)\b.*"
)


@dataclass
class Transcript:
    """A header, which may be empty, and the entries under it. They may hold several games."""

    fields: Fields = field(default_factory=dict)
    tags: Fields = field(default_factory=dict)  # those whose meaning depends on the game
    entries: list[Entry] = field(default_factory=list)
    footer: Fields = field(default_factory=dict)  # an ending that is stated under the moves
    labels: Fields = field(default_factory=dict)  # the tags that say nothing about the moves
    has_tags: bool = False
    has_moves: bool = False  # or positions

    def is_from(self, site: str) -> bool:
        return "site" in self.labels and self.labels["site"].text.lower() == site.lower()


def transcripts_of(text: str) -> list[Transcript]:
    transcripts = [Transcript()]
    for entry in _entries(split_lines(_COLOUR_CODE.sub("", text))):
        if _starts_another(transcripts[-1], entry):
            transcripts.append(Transcript(entries=_take_last_titles(transcripts[-1])))
        _add(transcripts[-1], entry)
    last = transcripts[-1]
    if not (last.has_moves or last.has_tags or last.fields):
        raise InputError("there are no moves or positions in it")
    is_whole_header = last.has_tags or {"game", "start"} <= last.fields.keys()
    if len(transcripts) > 1 and not (last.has_moves or is_whole_header):
        # A few fields under the last moves are not another game, but the rest of that one's header.
        transcripts.pop()
        transcripts[-1].entries += last.entries
        for entry in last.fields.values():
            add_once(transcripts[-1].fields, entry.key, entry)
    return transcripts


def _entries(lines: list[str]) -> Iterator[Entry]:
    move_text = MoveText()
    is_review = is_under_review = is_in_summary = False
    for number, line in enumerate(lines, 1):
        content = line.partition("#")[0].strip()
        cells = without_empty_cells(content) if len(content) <= MAX_LINE else ""
        if move_text.is_open:
            yield from move_text.entries(number, line)
        elif not line.strip():
            is_under_review = is_in_summary = False
            yield Entry(number, Kind.GAP)
        elif is_in_summary or _SUMMARY_COLUMNS.match(cells):
            is_in_summary = True
        elif line.startswith("%") or _REVIEW_COLUMNS.match(cells):  # % is PGN's escape
            continue
        elif _heads_review(cells, lines[number : number + 2]):
            name, start = _REVIEW_HEADING.findall(cells)[0]
            is_review, is_under_review = True, False
            yield Entry(number, Kind.FIELD, name, "game")
            yield Entry(number, Kind.FIELD, start, "start")
        elif row := _REVIEW_ROW.fullmatch(cells):
            is_review = True
            yield Entry(number, Kind.TEXT, f"{row[1]}.")
            yield Entry(number, Kind.SIDE, row[2])
            yield Entry(number, Kind.TEXT, row[3])
        elif found := _FIELD.fullmatch(_without_padding(content)):
            key = found[1].lower()
            is_under_review, is_review = is_review and key == "result", False
            yield Entry(number, Kind.FIELD, found[2], key)
        elif may_be_title(cells) and not (_LOOKS_LIKE_PGN.search(content) or _PASS.match(cells)):
            if not is_under_review:  # where our own verdict on the game stands
                yield Entry(number, Kind.TITLE, cells)
        else:
            yield from move_text.entries(number, line)
    move_text.finish()


def _heads_review(cells: str, next_lines: list[str]) -> bool:
    return any(map(_REVIEW_COLUMNS.match, next_lines)) and bool(_REVIEW_HEADING.fullmatch(cells))


def _without_padding(content: str) -> str:
    """A header's line, out of the row that a spreadsheet has put it in."""
    content = content.strip(",; \t")
    return content[1:-1] if content[:1] == content[-1:] == '"' else content


def _starts_another(transcript: Transcript, entry: Entry) -> bool:
    if entry.kind is Kind.TEXT:
        return bool(transcript.footer)
    if not (entry.kind is Kind.TAG or (entry.kind is Kind.FIELD and entry.key in _OPENING_KEYS)):
        return False
    # A record or a review may have no moves, and then the next one repeats its first field.
    repeats_first = entry.key == next(iter(transcript.fields), None)
    return transcript.has_moves or (repeats_first and entry.key in ("format", "game"))


def _take_last_titles(transcript: Transcript) -> list[Entry]:
    """Titles at the end stand above the next header, and belong to that game."""
    entries, taken = transcript.entries, []
    while entries and entries[-1].kind in (Kind.TITLE, Kind.GAP):
        if tells_of_an_ending(entries[-1]):
            break
        taken.append(entries.pop())
    return taken[::-1]


def _add(transcript: Transcript, entry: Entry) -> None:
    if entry.kind is Kind.FIELD:
        _add_field(transcript, entry)
    elif entry.kind is Kind.TAG:
        transcript.has_tags, key = True, entry.key.lower()
        if is_harmless(entry):
            transcript.labels[key] = entry
        elif key in FIELD_OF_TAG:
            add_once(transcript.fields, FIELD_OF_TAG[key], entry)
        else:
            add_once(transcript.tags, key, entry)
    elif entry.kind is Kind.VARIATION:
        if not transcript.has_moves:
            raise entry.fault("a variation in ( ) comes after the move that it replaces")
    elif entry.kind is Kind.TEXT and entry.text.startswith("["):
        raise entry.fault(f'cannot read {quoted(entry.text)}: a tag is written [Name "value"]')
    else:
        transcript.entries.append(entry)
        transcript.has_moves |= entry.kind is Kind.TEXT


def _add_field(transcript: Transcript, entry: Entry) -> None:
    if entry.key == "format" and entry.text != str(FORMAT_VERSION):
        raise entry.fault(f"this release reads format {FORMAT_VERSION}, not {quoted(entry.text)}")
    is_in_our_header = "format" in transcript.fields and not transcript.has_moves
    if entry.key in _KEYS:
        add_once(transcript.footer if transcript.has_moves else transcript.fields, entry.key, entry)
    elif is_in_our_header and entry.key not in FIELD_OF_TAG:
        # A later release may add to the header. Like a title, that must not hide a move.
        transcript.entries.append(Entry(entry.line, Kind.TITLE, f"{entry.key} {entry.text}"))
    else:
        raise entry.fault(
            f"unknown field {quoted(entry.key)}: write moves bare, and start a comment with #"
        )
