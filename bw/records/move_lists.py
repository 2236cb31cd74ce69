"""The text of a move list or a log, as people write it and spreadsheets save it.

It has been through `without_empty_cells`, so only commas stand between its cells.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from bw.core.game import Game
from bw.core.position import Position
from bw.core.position_input import read_position, starts_with_word
from bw.notation.base import MoveRequest
from bw.notation.fen import is_fen
from bw.records.entries import Entry, Kind, at_line
from bw.records.record import GameRecord
from bw.records.sanmill import with_removals_joined
from bw.text.reading import content_of
from tablegen.errors import InputError

# As in "1.", "1)", "1:", "1..." and "1. ...", but not in 1.0, which is a spreadsheet's 1.
MOVE_NUMBER = re.compile(r"(?<![^\s,])([0-9]{1,9}(?:[):]|\.(?!0+\b))[.):]*(?:[ ,]?\.{2,})?)")
_RESULT = re.compile(r"(?<![^\s,])(1-0|0-1|1[/\u2044]2-1[/\u2044]2|\*)(?![^\s,])")
_ROW_NUMBER = re.compile(r"([0-9]{1,9})(?:\.0+)?(?:[, ]+|$)(.*)")
_NUMBER_HEADINGS = ("ply", "no", "no.", "nr", "number", "index")
_LOOSER_HEADINGS = ("move", "turn", "row", "step", "round")  # these may head the moves themselves
_TWO_NUMBERS = re.compile(r"[0-9.]+,[0-9.]+")
_MOST_CELLS_IN_A_MOVE = 6


def sorted_out(game: Game, entries: list[Entry]) -> Iterator[Entry]:
    """The entries, with each text taken apart into numbers, moves, positions and results."""
    has_row_numbers = _heads_row_numbers(entries) or _has_counting_column(game, entries)
    for entry in with_removals_joined(entries) if game.rules.captures else entries:
        if entry.kind is not Kind.TEXT:
            yield entry
            continue
        row = _ROW_NUMBER.fullmatch(entry.text) if has_row_numbers else None
        for kind, part in _parts(game, f"{row[1]}. {row[2]}" if row else entry.text):
            with at_line(entry.line):
                part = content_of(part).strip(" ,")
            if part:
                yield Entry(entry.line, kind, part)


def _parts(game: Game, text: str) -> Iterator[tuple[Kind, str]]:
    number = MOVE_NUMBER.match(text)
    unnumbered = text[number.end() :].strip(" ,") if number else text
    if unnumbered and _is_position(game, unnumbered):
        yield Kind.POSITION, unnumbered
        return
    for place, part in enumerate(MOVE_NUMBER.split(text)):
        if place % 2:
            yield Kind.NUMBER, part
            continue
        for inner_place, each in enumerate(_RESULT.split(part)):
            if inner_place % 2:
                yield Kind.RESULT, each.replace("\u2044", "/")
            else:
                yield Kind.MOVES, each


def _is_position(game: Game, text: str) -> bool:
    """Whether the text is meant as a position, even if it is a faulty one."""
    if is_fen(text):
        return True
    if text[:1].upper() not in game.notation.letters or starts_with_word(text):
        return False
    if game.style == "points":  # b2 starts with Black's letter too
        return not text[1:2].isdigit()
    return not requests_in(game, text.partition(",")[0])


def _heads_row_numbers(entries: list[Entry]) -> bool:
    """Where squares are numbers too, a column that counts the moves must not pass for some."""
    has_two_numbers = any(e.kind is Kind.TEXT and _TWO_NUMBERS.fullmatch(e.text) for e in entries)
    counting = (*_NUMBER_HEADINGS, *(_LOOSER_HEADINGS if has_two_numbers else ()))
    for title in (entry for entry in entries if entry.kind is Kind.TITLE):
        first, *others = title.text.lower().split(",")
        misplaced = _NUMBER_HEADINGS if first in counting else counting
        if any(heading in misplaced for heading in others):
            raise title.fault("the column that numbers the moves must be the first")
        if others and first in counting:
            return True
    return False


def _has_counting_column(game: Game, entries: list[Entry]) -> bool:
    """Whether the first column numbers the lines of each game, where no heading says so."""
    lines = [e for e in entries if e.kind is Kind.TEXT and not _RESULT.fullmatch(e.text)]
    rows = [row for line in lines if (row := _ROW_NUMBER.fullmatch(line.text))]
    if len(rows) < max(len(lines), 2):
        return False
    numbers = [int(row[1]) for row in rows]
    first = numbers[0]
    if first > 1 or not all(b == a + 1 or b == first < a for a, b in pairwise(numbers)):
        return False
    if any(row[2] and not row[2].isdigit() for row in rows):
        return True
    if not any(row[2] for row in rows):
        return False
    # In "1, 6" over "2, 7", each number may as well be a square.
    headings = {e.text.lower().partition(",")[0] for e in entries if e.kind is Kind.TITLE}
    if game.style == "numbers" and not headings & {"from", *map(str.lower, game.players)}:
        raise lines[0].fault(
            "the first column may number the moves or be squares: "
            f"head it 'ply' or '{game.players[0]}'"
        )
    return False


def moves_in(record: GameRecord, text: str, spaces_part_drops: bool) -> Iterator[str]:
    """Each move of the text. How it divides depends on the phase, so play each before the next."""
    notation = record.game.notation
    if record.game.style == "points":
        yield from _moves_between_points(record, notation.split_moves(text))
        return
    if spaces_part_drops and record.game.style == "numbers":
        while record.position.is_placing and (drop := re.match(r"([1-9][0-9]*) +(?=[0-9])", text)):
            yield drop[1]
            text = text[drop.end() :]
    cells = [cell.strip() for cell in text.split(",") if cell.strip()]
    while cells:
        taken = _cells_in_next_move(record.position, cells)
        yield from notation.split_moves(",".join(cells[:taken]))
        del cells[:taken]


def _moves_between_points(record: GameRecord, texts: list[str]) -> Iterator[str]:
    """`a1 b2` is two drops while pieces are being placed, and one move if a1 can be lifted."""
    while texts:
        position, text = record.position, texts.pop(0)
        requests = requests_in(record.game, f"{text}-{texts[0]}") if texts else []
        if requests and (not position.is_placing or _lifts_a_man(position, requests[0])):
            text += f"-{texts.pop(0)}"
        yield text


def _lifts_a_man(position: Position, request: MoveRequest) -> bool:
    may_move = position.game.rules.place_or_move
    return may_move and request.origin is not None and bool(position.mover >> request.origin & 1)


def _cells_in_next_move(position: Position, cells: list[str]) -> int:
    """`13, 7` is two drops while pieces are being placed, and one slide afterwards."""
    readable = []
    for count in range(1, min(len(cells), _MOST_CELLS_IN_A_MOVE) + 1):
        if requests := requests_in(position.game, ",".join(cells[:count])):
            if (requests[0].origin is None) == position.is_placing:
                return count
            readable.append(count)
    # Nothing fits, so take whatever gives the truest error. A lone digit may begin `0,26`.
    return readable[0] if readable else 1 if len(cells[0]) > 1 else 2


def requests_in(game: Game, text: str) -> list[MoveRequest]:
    """The moves that the text names. The list is empty unless all of it reads as moves."""
    try:
        return [game.notation.parse_move(each) for each in game.notation.split_moves(text)]
    except InputError:
        return []


def position_in(game: Game, text: str) -> Position | None:
    """The position that the text gives, if it is a sound one."""
    try:
        return read_position(game, text)
    except InputError:
        return None
