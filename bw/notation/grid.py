"""Black & White's notation: `W .1.../11.../1.10./11.../.00..`, the drop `33`, the move `33E`."""

import re

from bw.notation._rows import format_rows, parse_rows
from bw.notation.base import MoveRequest, Notation
from tablegen.board.rules import Rules
from tablegen.errors import IllegalMoveError, InvalidPositionError

# fmt: off
DIRECTIONS = {
    "N": (0, -1), "NE": (1, -1), "E": (1, 0), "SE": (1, 1),
    "S": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (-1, -1),
    "NNE": (1, -2), "ENE": (2, -1), "ESE": (2, 1), "SSE": (1, 2),
    "SSW": (-1, 2), "WSW": (-2, 1), "WNW": (-2, -1), "NNW": (-1, -2),
}
# fmt: on
DIRECTION_NAMES = {step: name for name, step in DIRECTIONS.items()}
_DIRECTION_WORDS = {"NORTH": "N", "EAST": "E", "SOUTH": "S", "WEST": "W"}
_DIRECTION_WORDS |= {"UP": "N", "RIGHT": "E", "DOWN": "S", "LEFT": "W"}

_MOVE = re.compile(r"([0-9\s,<>()-]{1,24})([A-Z\s]*)")


class GridNotation(Notation):
    piece_word, pieces_word = "disc", "discs"

    def __init__(self, rules: Rules, players: tuple[str, str]) -> None:
        super().__init__(rules, players)
        self._joiner = "," if max(rules.width, rules.height) > 9 else ""
        self._size = rules.width, rules.squares
        self.square_names = [f"{x + 1}{self._joiner}{y + 1}" for x, y in rules.points]
        self.column_labels = [str(x % 10) for x in range(1, rules.width + 1)]
        self.row_labels = [str(y) for y in range(1, rules.height + 1)]
        self.example_drop = self.square_name(rules.squares // 2)
        self.example_move = self.example_drop + DIRECTION_NAMES[rules.steps[-1]]

    def cell(self, square: int, owner: int | None) -> str:
        return " " if owner is None else "10"[owner]

    def format_position(self, turn: int, first: int, second: int) -> str:
        return f"{self.letters[turn]} {format_rows(first, second, *self._size)}"

    def _parse_pieces(self, text: str) -> tuple[int, int]:
        masks = parse_rows(text.lstrip(), *self._size) or parse_rows(
            "/".join(self._checked_rows(text)), *self._size
        )
        assert masks
        return masks

    def _checked_rows(self, text: str) -> list[str]:
        rows, width, height = self._fields(text), self.rules.width, self.rules.height
        if len(rows) != height:
            raise InvalidPositionError(f"expected {height} rows separated by '/', got {len(rows)}")
        for number, row in enumerate(rows, 1):
            if strange := row.strip(".01"):
                raise InvalidPositionError(
                    f"row {number} holds {strange[0]!r}; a square is '1', '0' or '.'"
                )
            if len(row) != width:
                raise InvalidPositionError(f"row {number} has {len(row)} squares, not {width}")
        return rows

    def format_move(self, origin: int | None, target: int, jumped: int | None) -> str:
        if origin is None:
            return self.square_names[target]
        y, x = divmod(origin, self.rules.width)
        next_y, next_x = divmod(target if jumped is None else jumped, self.rules.width)
        return self.square_names[origin] + DIRECTION_NAMES[next_x - x, next_y - y]

    def parse_move(self, text: str) -> MoveRequest:
        match = _MOVE.fullmatch(" ".join(text.upper().split()))
        numerals, letters = (match[1], match[2]) if match else ("", "")
        numbers = [int(n) for n in re.findall(r"\d+" if self._joiner else r"\d", numerals)]
        letters = letters.replace(" ", "")
        for word, initial in _DIRECTION_WORDS.items():
            letters = letters.replace(word, initial)

        if len(numbers) == 2 and not letters:
            return MoveRequest(None, self._square(*numbers))
        if len(numbers) == 2 and letters in DIRECTIONS:
            return MoveRequest(self._square(*numbers), direction=DIRECTIONS[letters])
        if len(numbers) == 4 and not letters:
            return MoveRequest(self._square(*numbers[:2]), self._square(*numbers[2:]))
        drop = f"the column and row, as in {self.example_drop}"
        raise self._unreadable(text, f"{drop}, and a direction to move, as in {self.example_move}")

    def _square(self, x: int, y: int) -> int:
        if not (1 <= x <= self.rules.width and 1 <= y <= self.rules.height):
            raise IllegalMoveError(f"{x}{self._joiner}{y} is off the board")
        return (y - 1) * self.rules.width + x - 1

    def split_moves(self, line: str) -> list[str]:
        moves = line.split() if self._joiner else self._fields(line)
        whole = re.compile(rf"\d+{self._joiner}\d+[NESW]*", re.IGNORECASE)
        return moves if all(map(whole.fullmatch, moves)) else [line]
