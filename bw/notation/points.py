"""Points named as on a chess board: `W a3 b3 / a1 c1`, the drop `b2`, the move `a1-b2`.

Where men are captured, a move ends with those that it takes, as in `f6-f4xa1`, and a position
with the two hands while there are any: `B d2 d7 / g1 / 5 6`.
"""

import re
from string import ascii_lowercase

from bw.notation.base import MoveRequest, Notation
from bw.text.quoting import quoted
from tablegen.board.moves import move_table
from tablegen.board.rules import Point, Rules
from tablegen.errors import IllegalMoveError, InvalidPositionError

COLUMNS = ascii_lowercase
_POINT = r"([a-z][0-9]{1,2})"
_DASH, _CROSS = r"->|[-\u2013]", r"[x\u00d7]"
_TAKING = rf"(?:\s*{_CROSS}\s*{_POINT})?"
_MOVE = re.compile(rf"(?:{_POINT}\s*(?:{_DASH}|,|to)?\s*)??{_POINT}{_TAKING}{_TAKING}")
_JOINER = re.compile(rf"\s*({_DASH}|{_CROSS}(?![0-9]))\s*", re.IGNORECASE)
_FIELD = re.compile(r"[^\s,;\"']+")


def point_name(point: Point, height: int) -> str:
    return f"{COLUMNS[point[0]]}{height - point[1]}"


class PointNotation(Notation):
    square_word = "point"

    def __init__(self, rules: Rules, players: tuple[str, str]) -> None:
        super().__init__(rules, players)
        if rules.captures:
            self.piece_word, self.pieces_word = "man", "men"
        self.square_names = [point_name(point, rules.height) for point in rules.points]
        self._squares = {name: square for square, name in enumerate(self.square_names)}
        by_column = sorted(range(rules.squares), key=lambda n: (rules.points[n][0], -n))
        self._in_written_order = [(self.square_names[n], 1 << n) for n in by_column]
        self.column_labels = list(COLUMNS[: rules.width])
        self.row_labels = [str(y) for y in range(rules.height, 0, -1)]
        self.example_drop = self.square_names[rules.squares // 2]
        ways = move_table(rules)
        self.example_move = self.format_move(*ways[0][:2], None) if ways else self.example_drop

    def cell(self, square: int, owner: int | None) -> str:
        return "." if owner is None else self.letters[owner]

    def format_position(self, turn: int, first: int, second: int) -> str:
        firsts = [name for name, bit in self._in_written_order if first & bit]
        seconds = [name for name, bit in self._in_written_order if second & bit]
        return " ".join([self.letters[turn], *firsts, "/", *seconds])

    def _parse_pieces(self, text: str) -> tuple[int, int]:
        parts = text.split("/")
        if not 2 <= len(parts) <= 2 + self.rules.captures:
            hands = ", then '/' and both hands while there are any" if self.rules.captures else ""
            raise InvalidPositionError(
                f"after the side to move come {self.letters[0]}'s points, '/' and "
                f"{self.letters[1]}'s points{hands}; got {len(parts) - 1} of '/'"
            )
        masks = [0, 0]
        for side in (0, 1):
            for name in _FIELD.findall(parts[side].lower()):
                if name not in self._squares:
                    raise InvalidPositionError(f"{quoted(name)} is not a point of this board")
                if (masks[0] | masks[1]) >> self._squares[name] & 1:
                    raise InvalidPositionError(f"two {self.pieces_word} are on {name}")
                masks[side] |= 1 << self._squares[name]
        return masks[0], masks[1]

    def parse_hands(self, text: str) -> tuple[int, int]:
        fields = _FIELD.findall("".join(text.split("/")[2:])) or ["0", "0"]
        if len(fields) != 2 or not all(re.fullmatch("[0-9]{1,2}", field) for field in fields):
            raise InvalidPositionError(
                f"the hands are two numbers, as in '/ 5 6', not {quoted(' '.join(fields))}"
            )
        return int(fields[0]), int(fields[1])

    def format_move(self, origin: int | None, target: int, jumped: int | None) -> str:
        names = self.square_names
        return names[target] if origin is None else f"{names[origin]}-{names[target]}"

    def parse_move(self, text: str) -> MoveRequest:
        if self.rules.captures and text.strip().lower() == "pass":
            return MoveRequest(None)
        match = _MOVE.fullmatch(text.strip().lower())
        if not match:
            drop = f"a point, as in {self.example_drop}"
            move = f"two to move, as in {self.example_move}"
            raise self._unreadable(text, drop if self.rules.fills_board else f"{drop}, or {move}")
        for name in filter(None, match.groups()):
            if name not in self._squares:
                raise IllegalMoveError(f"{name} is not a point of this board")
        origin, target, first, second = (self._squares.get(name) for name in match.groups())
        if first is None or second is None:
            return MoveRequest(origin, target, captured=first)
        return MoveRequest(origin, target, captured=(min(first, second), max(first, second)))

    def split_moves(self, line: str) -> list[str]:
        """Points with only a space between them are two drops."""
        return _FIELD.findall(_JOINER.sub(r"\1", line))
