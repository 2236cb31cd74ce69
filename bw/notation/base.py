"""What the notations share. They only spell: `Position` judges what is legal."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bw.text.quoting import quoted
from tablegen.board.rules import Rules
from tablegen.errors import IllegalMoveError, InvalidPositionError

_FIELD = re.compile(r"[^\s,;/]+")

# What a move takes: nothing, the man on a square, or two men, with the lesser square first.
Captured = int | tuple[int, int] | None


def men_in(captured: Captured) -> tuple[int, ...]:
    return () if captured is None else captured if isinstance(captured, tuple) else (captured,)


class MoveRequest(NamedTuple):
    """A move as typed. A drop has no origin, and a pass has neither target nor direction."""

    origin: int | None
    target: int | None = None
    direction: tuple[int, int] | None = None
    captured: Captured = None


def column_width(moves: Iterable[object], least: int) -> int:
    return max([least, *(len(str(move)) for move in moves)])


class Notation(ABC):
    piece_word, pieces_word = "piece", "pieces"
    square_word = "square"
    square_names: list[str]
    example_drop: str
    example_move: str
    column_labels: Sequence[str] = ()  # above a board on a terminal, if its squares need any
    row_labels: Sequence[str] = ()  # from the top down

    def __init__(self, rules: Rules, players: tuple[str, str]) -> None:
        self.rules = rules
        self.letters = players[0][0].upper(), players[1][0].upper()

    def square_name(self, square: int) -> str:
        return self.square_names[square]

    def names_of(self, squares: Iterable[int]) -> list[str]:
        """In order of name."""
        return sorted(map(self.square_name, squares), key=lambda name: (name[0], len(name), name))

    @abstractmethod
    def format_position(self, turn: int, first: int, second: int) -> str: ...

    @abstractmethod
    def format_move(self, origin: int | None, target: int, jumped: int | None) -> str: ...

    @abstractmethod
    def parse_move(self, text: str) -> MoveRequest: ...

    @abstractmethod
    def split_moves(self, line: str) -> list[str]:
        """The moves on one line of a plain list."""

    @abstractmethod
    def cell(self, square: int, owner: int | None) -> str:
        """How the comma-separated board shows a square."""

    @abstractmethod
    def _parse_pieces(self, text: str) -> tuple[int, int]: ...

    def parse_position(self, text: str) -> tuple[int, int, int]:
        """The number of the side to move, and the first and second players' masks."""
        text = text.strip().strip("\"'").upper()
        if text[:1] not in self.letters:
            raise InvalidPositionError(
                f"a position starts with the side to move, {' or '.join(self.letters)}, "
                f"as in {self.format_position(0, 0, 0)!r}; got {quoted(text)}"
            )
        return self.letters.index(text[0]), *self._parse_pieces(text[1:])

    def as_said(self, move: object) -> str:
        """A move as a person would name it, which `parse_move` reads too."""
        return str(move)

    def parse_hands(self, text: str) -> tuple[int, int]:
        """The first and second players' hands, which only a game with captures spells out."""
        return 0, 0

    def board_cells(self, first: int, second: int) -> list[list[tuple[str, int | None]]]:
        """Rows of each square's text and owner. A hole is a space."""
        cells = {}
        for square, point in enumerate(self.rules.points):
            owner = 0 if first >> square & 1 else 1 if second >> square & 1 else None
            cells[point] = self.cell(square, owner), owner
        columns, rows = range(self.rules.width), range(self.rules.height)
        return [[cells.get((x, y), (" ", None)) for x in columns] for y in rows]

    def format_board(self, first: int, second: int) -> str:
        rows = self.board_cells(first, second)
        return "\n".join(",".join(text for text, _ in row) for row in rows)

    def is_board_row(self, line: str) -> bool:
        cells = line.split(",")
        return len(cells) == self.rules.width and all(len(cell.strip()) <= 2 for cell in cells)

    def parse_board(self, rows: Sequence[str]) -> tuple[int, int]:
        """Read `format_board`'s rows back, whatever has become of their spaces."""
        width, height = self.rules.width, self.rules.height
        if len(rows) != height or not all(map(self.is_board_row, rows)):
            raise InvalidPositionError(f"a board is {height} rows of {width} comma-separated cells")
        masks = [0, 0]
        for number, cell in enumerate(",".join(rows).split(",")):
            text, (y, x) = cell.strip().upper(), divmod(number, width)
            if (square := self.rules.square_at.get((x, y))) is None:
                if text:
                    raise InvalidPositionError(f"row {y + 1} has {quoted(text)} where no point is")
                continue
            symbols = [self.cell(square, owner).strip() for owner in (0, 1)]
            if text in symbols:
                masks[symbols.index(text)] |= 1 << square
            elif text not in ("", ".", self.cell(square, None).strip()):
                raise InvalidPositionError(
                    f"square {self.square_name(square)} holds {quoted(text)}; "
                    f"the pieces are {' and '.join(symbols)}"
                )
        return masks[0], masks[1]

    def _unreadable(self, text: str, advice: str) -> IllegalMoveError:
        return IllegalMoveError(f"cannot read {quoted(text.strip())} as a move: give {advice}")

    @staticmethod
    def _fields(text: str) -> list[str]:
        return _FIELD.findall(text)
