"""What Portable Game Notation puts around the moves: tags, comments, variations and marks."""

import re
from collections.abc import Iterator

from bw.core.game import SIDES, Game
from bw.records.entries import Entry, Fields, Kind, at_line
from bw.text.quoting import quoted
from bw.text.reading import without_empty_cells
from tablegen.errors import InputError

# The tags that say what a field of our own header says.
FIELD_OF_TAG = {
    "fen": "start",
    "variant": "game",
    "game": "game",
    "result": "result",
    "rules": "rules",
    "plycap": "ply-cap",
    "capturecap": "capture-cap",
}

# These say nothing about the moves. Any other tag might, so it is either used or refused.
_HARMLESS_TAG = re.compile(
    r"(event|source|utc|time|end|opening|sub|study|chapter)[a-z]*|site|date|round|section|stage"
    r"|board|mode|annotator|eco|nic|variation|link|gameid"
    r"|[a-z]+(elo|title|team|type|na|uscf|fideid|ratingdiff|clock|country)"
)
_SIGN = re.compile(
    r'\[\s*(?P<tag>\w+)\s*["\u201c](?P<value>(?:\\.|[^"\\\u201d])*)["\u201d]\s*\]|[{()#;]'
)
_MARK = re.compile(r"(?<=[\w)]) ?[?!]{1,2}|\$[0-9]{1,3}(?:\b|(?=x))")
_WORD_OF_PROSE = re.compile(
    r"\b(?!(?:to|pass|up|down|left|right|north|south|east|west|[nesw]{2,3})\b)[^\W\d_]{2,}\b",
    re.IGNORECASE,
)


class MoveText:
    """Takes lines apart in turn, because a comment or a variation may run over several."""

    def __init__(self) -> None:
        self.has_tags = False
        self._comment: list[str] | None = None  # the parts so far of one that is still open
        self._variations = 0  # that are open
        self._opened_on = 0

    @property
    def is_open(self) -> bool:
        return self._comment is not None or self._variations > 0

    def entries(self, number: int, line: str) -> Iterator[Entry]:
        """The tags, notes and text of the game itself. Of a variation, only where it starts."""
        done, text = 0, ""
        first_prose = 0 if self.has_tags else _start_of_prose(line)
        while done < len(line):
            if self._comment is not None:
                end = line.find("}", done)
                self._comment.append(line[done:] if end < 0 else line[done:end])
                if end < 0:
                    return
                note, self._comment, done = " ".join(self._comment), None, end + 1
                if not self._variations:
                    yield Entry(number, Kind.NOTE, " ".join(note.split()))
                continue
            if not (sign := _SIGN.search(line, done)):
                text += line[done:]
                break
            text, done = text + line[done : sign.start()], sign.end()
            is_between_cells = sign[0] == ";" and sign.start() < first_prose
            if is_between_cells or (sign[0] == ")" and not self._variations):  # as in "1) a1"
                text += sign[0]
                continue
            yield from self._text(number, text)
            text = ""
            if sign[0] in ("#", ";"):
                if not self._variations and line[: sign.start()].strip(' \t,;"'):
                    yield Entry(number, Kind.NOTE, line[done:].strip())
                return
            yield from self._heed(number, sign)
        yield from self._text(number, text)

    def finish(self) -> None:
        if self.is_open:
            opener = "(" if self._variations else "{"
            with at_line(self._opened_on):
                raise InputError(f"this {opener} is never closed")

    def _text(self, number: int, text: str) -> Iterator[Entry]:
        if not self._variations and (cells := without_empty_cells(_MARK.sub(",", text))):
            yield Entry(number, Kind.TEXT, cells)

    def _heed(self, number: int, sign: re.Match[str]) -> Iterator[Entry]:
        if not self.is_open:
            self._opened_on = number
        if sign["tag"]:
            self.finish()
            self.has_tags = True
            yield Entry(number, Kind.TAG, re.sub(r"\\(.)", r"\1", sign["value"]), sign["tag"])
        elif sign[0] == "{":
            self._comment = []
        elif sign[0] == ")":
            self._variations -= 1
        else:
            if not self._variations:
                yield Entry(number, Kind.VARIATION)
            self._variations += 1


def _start_of_prose(line: str) -> int:
    """Where the cells that hold words begin. A `;` before those only stands between two cells."""
    cells = line.partition("#")[0].split(";")
    while len(cells) > 1 and _is_prose(cells[-1], follows_space=not cells[-2][-1:].strip()):
        cells.pop()
    return len(";".join(cells))


def _is_prose(cell: str, follows_space: bool) -> bool:
    """Every move has a digit. "7 good" may be one, so it must be read or refused, not skipped."""
    may_be_move = re.match(r"\s*\S*[0-9]" if follows_space else r".*[0-9]", cell)
    return not cell.strip() or bool(_WORD_OF_PROSE.search(cell) and not may_be_move)


def is_harmless(tag: Entry) -> bool:
    return tag.text.strip() in ("", "?") or bool(_HARMLESS_TAG.fullmatch(tag.key.lower()))


def fields_from_tags(game: Game, fields: Fields, tags: Fields) -> Fields:
    """The fields, with what the remaining tags add to them in this game."""
    keys = {game.players[side].lower(): side.name.lower() for side in SIDES}
    keys |= {key: key for key in ("termination", "plycount", "setup")}
    for key, tag in tags.items():
        if key in ("white", "black") and key not in keys:
            advice = f"name its players in the tags {' and '.join(game.players)}"
            raise tag.fault(f"{game.name} has no {tag.key}: {advice}")
        if key not in keys:
            advice = "delete it if it changes nothing"
            raise tag.fault(f"cannot use the tag {quoted(tag.key)}: {advice}")
        if key == "setup" and tag.text != ("1" if "start" in fields else "0"):
            found = "a" if "start" in fields else "no"
            raise tag.fault(f"SetUp is {quoted(tag.text)}, but there is {found} FEN tag")
    return fields | {keys[key]: tag for key, tag in tags.items()}
