"""Reads positions from lines of text: one to a line, or a pasted board of several."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bw.core.game import SIDES, Game, Side
from bw.core.position import Position
from bw.core.turn_headings import BoardRun, Item, PastedBoard, read_heading
from bw.notation.fen import is_fen
from bw.text.quoting import quoted
from bw.text.reading import content_of, plain_cells, without_empty_cells
from tablegen.errors import InputError, InvalidPositionError

DISCS = "●○"  # of a board drawn on a terminal
_WORD = re.compile(r"[\W_]*[^\W\d_]{2}")
_WORD_AND_SQUARES = re.compile(r"[A-Za-z]+:?([ ,/]+[0-9.]+){4,}[ ,]*")
_WORD_AND_POINTS = re.compile(r"[A-Za-z]+:?([ ,]+[a-z][0-9]+)*[ ,]*/([ ,/]+[a-z]?[0-9]+)*[ ,]*")
_DRAWN_CELL = re.compile(rf"[{DISCS}·]|\d+")
_STROKES = re.compile(r"[-─│|/\\\u2573x\s]+")  # of the lines between points, also in ASCII
_HANDS = re.compile(r"In hand:\W*[^\W\d]?\W*([0-9]{1,2})\W+[^\W\d]?\W*([0-9]{1,2})\W*")


def disc_of(game: Game, side: Side) -> str:
    """As in a printed diagram, White's is hollow and Black's is solid."""
    first, second = (player.lower() for player in game.players)
    return DISCS[side.opponent if first == "white" or second == "black" else side]


def hands_lines(position: Position, symbols: Sequence[str]) -> list[str]:
    """What goes under a board that does not show how many men are left to place."""
    if not (position.game.rules.captures and position.in_hand):
        return []
    hands = (f"{symbols[side]} {position.hands[side]}" for side in SIDES)
    return [f"In hand: {', '.join(hands)}"]


def starts_with_word(text: str) -> bool:
    """As a title does, and no position or move."""
    return bool(_WORD.match(text)) and not is_fen(text)


def may_be_title(text: str) -> bool:
    """Not so "Black 7 8 12 0 1 2 3 0", a faulty position that must not vanish."""
    is_faulty = _WORD_AND_SQUARES.fullmatch(text) or _WORD_AND_POINTS.fullmatch(text)
    return starts_with_word(text) and not is_faulty


def read_position(game: Game, text: str) -> Position:
    """`Position.parse`, for a line that may have been through a spreadsheet or an editor."""
    try:
        return Position.parse(game, text)
    except InputError:
        cells = without_empty_cells(text)
    if cells[:1].upper() in game.notation.letters and starts_with_word(cells):
        raise InvalidPositionError(
            f"a position starts with one letter, {' or '.join(game.notation.letters)}, for the "
            f"side to move; got {quoted(cells)} (start a title or comment with #)"
        )
    return Position.parse(game, cells)


class PositionReader:
    """Feed it lines as they arrive, then call `finish`.

    With `titles`, lines of words above the first position are passed over. A board is held back
    until its heading can no longer follow, so call `pause` if someone is waiting for it.
    """

    def __init__(self, game: Game, to_move: Side | None = None, titles: bool = True) -> None:
        self._game = game
        self._symbols = {disc_of(game, side): game.notation.cell(0, side) for side in SIDES}
        self._symbols["·"] = "."
        self._run = BoardRun(game, to_move)
        self._skips_titles = titles
        self._title: Item | None = None  # a fault after all, if no position follows
        self._line_number = 0
        self._rows: list[str] = []
        self._board_start = 0  # the line on which the board being read began, if there is one
        self._board_end = 0
        self._rows_are_numbered = False  # as on a terminal

    def feed(self, lines: Iterable[str]) -> Iterator[Item]:
        for line in lines:
            self._line_number += 1
            text = ""
            try:
                if not (text := content_of(line)):
                    if self._awaits_hands:
                        yield from self._end_board()
                    continue
                item: Position | InputError = Position.parse(self._game, text)
            except InputError as error:
                if text:
                    yield from self._untidy(text, plain_cells(line.partition("#")[0]).strip(" "))
                    continue
                item = error
            if self._board_start or self._run.parts:
                yield from self._end_board()
                yield from self._run.close()
            self._skips_titles = False
            yield self._line_number, item

    def pause(self) -> Iterator[Item]:
        """The boards that can be answered without more lines."""
        return self._run.answer_so_far()

    @property
    def awaits_turn(self) -> bool:
        """After `pause`: whether a board is still held back, for want of a heading."""
        return self._run.awaits_turn

    def finish(self) -> Iterator[Item]:
        yield from self._end_board()
        yield from self._run.close()
        if self._title and self._skips_titles:
            yield self._title

    @property
    def _awaits_hands(self) -> bool:
        return len(self._rows) == self._game.height

    def _untidy(self, text: str, cells: str) -> Iterator[Item]:
        """A line that is not a position just as it stands."""
        if self._awaits_hands:
            if hands := _HANDS.fullmatch(cells):
                self._board_end = self._line_number
                yield from self._end_board((int(hands[1]), int(hands[2])))
                return
            yield from self._end_board()
        if self._rows and self._game.lines and not _STROKES.sub("", cells).strip("."):
            return
        if cells.split() == self._game.notation.column_labels:
            yield from self._end_board()
            self._board_start, self._rows_are_numbered = self._line_number, True
            return
        if (row := self._as_row(cells)) is not None:
            yield from self._add_row(row)
            return
        if not without_empty_cells(cells):
            return
        try:
            item: Position | InputError = read_position(self._game, text)
        except InputError as error:
            item = self._too_wide(cells) or error
        yield from self._end_board()
        is_title = self._skips_titles and may_be_title(cells)
        if is_title:
            self._title = self._title or (self._line_number, item)
        if isinstance(item, InputError) and (
            heading := read_heading(self._game, self._line_number, cells, is_title)
        ):
            yield from self._run.add(heading)
            return
        yield from self._run.close()
        if not is_title:
            self._skips_titles = False
            yield self._line_number, item

    def _too_wide(self, cells: str) -> InputError | None:
        """A spare comma is not dropped, as it may be the first cell that is spare or the last."""
        notation, width = self._game.notation, self._game.width
        if any(map(notation.is_board_row, (cells.removesuffix(","), cells.removeprefix(",")))):
            return InvalidPositionError(f"a row of a board has {width} cells, not {width + 1}")
        return None

    def _as_row(self, cells: str) -> str | None:
        game = self._game
        labels = game.notation.row_labels if self._rows_are_numbered else ()
        row = cells.removeprefix(f"{labels[len(self._rows)]} " if labels else "")
        if game.notation.is_board_row(row):
            return row
        drawn = re.sub(r"[][()]", " ", row).split()
        if game.style == "points":
            return self._as_row_of_points(" ".join(drawn))
        if len(drawn) != game.width or not all(map(_DRAWN_CELL.fullmatch, drawn)):
            return None
        return ",".join(self._symbols.get(cell, cell) for cell in drawn)

    def _as_row_of_points(self, drawn: str) -> str | None:
        """Lines and holes leave only the order of the points to go by."""
        game = self._game
        marks = _STROKES.sub("", drawn).replace(".", "").lstrip("0123456789")
        columns = [x for x, y in game.points if y == len(self._rows)]
        if len(marks) != len(columns) or not set(marks) <= set(self._symbols):
            return None
        cells = dict(zip(columns, marks, strict=True))
        return ",".join(self._symbols[cells[x]] if x in cells else " " for x in range(game.width))

    def _end_board(self, hands: tuple[int, int] = (0, 0)) -> Iterator[Item]:
        """Deal with the rows gathered so far, whether or not they make a board."""
        start, rows = self._board_start, self._rows
        self._board_start, self._rows, self._rows_are_numbered = 0, [], False
        are_too_few = 0 < len(rows) < self._game.height
        if are_too_few and self._run.take_stray_rows(start, rows):
            return
        if start and not (are_too_few and not "".join(rows).strip(", ")):
            self._skips_titles = False
            yield from self._run.add(PastedBoard(start, self._board_end, rows, hands))

    def _add_row(self, text: str) -> Iterator[Item]:
        self._board_start = self._board_start or self._line_number
        self._board_end = self._line_number
        self._rows.append(text)
        if len(self._rows) == self._game.height and not self._game.rules.captures:
            yield from self._end_board()
