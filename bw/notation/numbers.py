"""Teeko's notation: `R 3 8 13 24 2 4 5 10`, the drop `0 9`, the move `13 8`.

Where jumps change the number of pieces a side has, a `/` stands between the sides.
"""

import re

from bw.notation.base import MoveRequest, Notation
from bw.text.quoting import quoted
from tablegen.board.rules import Rules, squares_of
from tablegen.errors import IllegalMoveError, InvalidPositionError

_MOVE = re.compile(r"(?:([0-9]{1,4})(?:\s*(?:->|-|,|to)\s*|\s+))?([0-9]{1,4})", re.IGNORECASE)


def _whole_numbers(text: str) -> str:
    """Spreadsheets and data frames may write 7 as 7.0."""
    return re.sub(r"(?<=[0-9])\.0+(?![0-9.])", "", text)


class NumberNotation(Notation):
    example_drop = "2"
    example_move = "2 3"

    def __init__(self, rules: Rules, players: tuple[str, str]) -> None:
        super().__init__(rules, players)
        self.square_names = [str(square + 1) for square in range(rules.squares)]
        self._masks = {"0": 0} | {name: 1 << n for n, name in enumerate(self.square_names)}

    def cell(self, square: int, owner: int | None) -> str:
        return (self.square_name(square) if owner is None else self.letters[owner]).rjust(2)

    def format_position(self, turn: int, first: int, second: int) -> str:
        placing = (first | second).bit_count() < self.rules.full
        fields = [self.letters[turn]]
        for mask in (first, second):
            fields += [str(square + 1) for square in squares_of(mask)]
            if placing:
                fields += "0" * (self.rules.pieces - mask.bit_count())
            if self.rules.jumps and "/" not in fields:
                fields.append("/")
        return " ".join(fields)

    def _parse_pieces(self, text: str) -> tuple[int, int]:
        fields = text.replace(",", " ").replace(";", " ").replace("/", " ").split()
        if len(fields) != self.rules.full:
            raise InvalidPositionError(
                f"expected {self.rules.full} squares after the side to move "
                f"(0 for a piece not yet dropped), got {len(fields)}"
            )
        split = len(self._fields(text.partition("/")[0])) if "/" in text else self.rules.pieces
        masks, taken = [0, 0], 0
        for number, field in enumerate(fields):
            mask = self._masks.get(field)
            if mask is None:
                mask = self._masks.get(_whole_numbers(field).lstrip("0") or "0")
            if mask is None:
                raise InvalidPositionError(
                    f"{quoted(field)} is not a square: they are 1 to {self.rules.squares}"
                )
            if mask & taken:
                raise InvalidPositionError(f"two pieces are on square {mask.bit_length()}")
            taken |= mask
            masks[number >= split] |= mask
        return masks[0], masks[1]

    def format_move(self, origin: int | None, target: int, jumped: int | None) -> str:
        return f"{0 if origin is None else origin + 1} {target + 1}"

    def as_said(self, move: object) -> str:
        """A drop is only its square."""
        return str(move).removeprefix("0 ")

    def parse_move(self, text: str) -> MoveRequest:
        match = _MOVE.fullmatch(_whole_numbers(text).strip())
        if not match:
            drop = f"a square to drop on, as in {self.example_drop}"
            move = f"two squares to move, as in {self.example_move}"
            raise self._unreadable(text, f"{drop}, or {move}")
        origin, target = int(match[1] or 0), int(match[2])
        return MoveRequest(self._square(origin) if origin else None, self._square(target))

    def _square(self, number: int) -> int:
        last = self.rules.squares
        if not 1 <= number <= last:
            raise IllegalMoveError(f"{number} is off the board: the squares are 1 to {last}")
        return number - 1

    def split_moves(self, line: str) -> list[str]:
        if _MOVE.fullmatch(_whole_numbers(line).strip()):
            return [line]
        if "," in line or ";" in line:
            return [move for move in re.split("[,;]", line) if move.strip()]
        fields = line.split()
        if "-" in line:
            return fields
        return [" ".join(fields[start : start + 2]) for start in range(0, len(fields), 2)]
