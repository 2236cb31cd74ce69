"""Whose turn it is on a pasted board: by its counts, or by a heading such as "White to move".

People write the heading above the board, and `bw play` prints it below. So a heading between two
boards could be for either, and only the whole run of boards and headings can tell.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bw.core.game import SIDES, Game, Side, in_turn
from bw.core.position import Position
from bw.text.quoting import quoted
from tablegen.board.rules import Hands
from tablegen.errors import InputError, InvalidPositionError

# The number of the line that it starts on, and the position or what is wrong with it.
Item = tuple[int, Position | InputError]

PARTS_KEPT = 8  # of a run that has been answered, which in a pipe may have no end

# As they are once `plain_cells` has taken the apostrophes out.
_PHRASES = (
    r"\b{side} (?:is )?to (?:place or move|move|play|go|place|drop|pass)",
    r"(?:^|[^\w ] ?|\bit ?i?s ){side}s (?:turn|move)",  # but not "after White's move"
    r"\b(?:to move|to play|turn) ?[:=] ?{side}",
    r"\bpicks the \w+ for {side}s \w+",
)
_PLACING = re.compile(r"\bto (?:place|drop)\b", re.IGNORECASE)
_REPLY = re.compile(r": (?!.*\b(?:win|los|draw))\S", re.IGNORECASE)
_AMONG_BOARDS = "could be for more than one board: give each board one heading"
_WITHOUT_BOARD = "has no board next to it (start a title or comment with #)"


class UnknownTurnError(InvalidPositionError):
    """The board would be a position, if only it were known whose turn it is."""


@dataclass
class Heading:
    first_line: int
    last_line: int
    text: str
    side: Side
    is_answered_prompt: bool  # as "White to move: 33E" is, which is about the board before it
    may_be_title: bool  # so it is no fault if it turns out to have no board


@dataclass
class PastedBoard:
    first_line: int
    last_line: int
    rows: list[str]
    hands: tuple[int, int]
    answer: Position | InputError | None = None  # if it has been given already


Part = Heading | PastedBoard


def read_heading(game: Game, line: int, cells: str, may_be_title: bool) -> Heading | None:
    """None unless the words give the turn to just one side."""
    text, found = " ".join(cells.replace(",", " ").split()), []
    for side, player in zip(SIDES, game.players, strict=True):
        name = f"(?:{re.escape(player)}|{re.escape(player[0])})"
        phrases = "|".join(phrase.format(side=name) for phrase in _PHRASES)
        if match := re.search(rf"(?:{phrases})\b", text, re.IGNORECASE):
            is_answered = bool(_REPLY.match(text, match.end()))
            found.append(Heading(line, line, text, side, is_answered, may_be_title))
    return found[0] if len(found) == 1 else None


class BoardRun:
    """Boards and headings that come by turns, with nothing but empty lines between them."""

    def __init__(self, game: Game, to_move: Side | None) -> None:
        self._game, self._to_move = game, to_move
        self.parts: list[Part] = []

    @property
    def awaits_turn(self) -> bool:
        return any(isinstance(part, PastedBoard) and part.answer is None for part in self.parts)

    def add(self, part: Part) -> Iterator[Item]:
        if self.parts and type(self.parts[-1]) is type(part):
            yield from self.close()
        self.parts.append(part)
        if isinstance(part, Heading) and part.is_answered_prompt:
            yield from self.close()

    def take_stray_rows(self, line: int, rows: list[str]) -> bool:
        """Rows left over below a board that began with an empty one put all its rows in doubt.

        That empty row may have been a spreadsheet's blank line. The board is refused as too long.
        """
        board = self.parts[-1] if self.parts else None
        if not isinstance(board, PastedBoard) or board.last_line != line - 1:
            return False
        if board.rows[0].strip(", "):
            return False
        board.rows += rows
        return True

    def close(self) -> Iterator[Item]:
        parts, self.parts = self.parts, []
        for group in _groups(parts):
            boards, headings = _sorted_out(group)
            if len(boards) == 1:
                yield from self._answer(boards[0], self._read(boards[0], headings))
                continue
            for part in group:
                if isinstance(part, PastedBoard):
                    yield from self._answer(part, self._read(part, []))
                elif len(parts) > 1 or not part.may_be_title:
                    fault = _AMONG_BOARDS if len(parts) > 1 else _WITHOUT_BOARD
                    error = InvalidPositionError(f"the heading {quoted(part.text)} {fault}")
                    yield part.first_line, error

    def answer_so_far(self) -> Iterator[Item]:
        """For someone who waits. If later lines change an answer, `close` reports that."""
        for pair in _pairs(self.parts):
            boards, headings = _sorted_out(pair)
            for board in boards:
                if board.answer is None:
                    if isinstance(found := self._read(board, headings), UnknownTurnError):
                        return
                    yield from self._answer(board, found)
        # Whole pairs can go without changing how the rest are paired.
        while len(self.parts) > PARTS_KEPT:
            (board,), headings = _sorted_out(self.parts[:2])
            del self.parts[:2]
            yield from self._answer(board, self._read(board, headings))

    def _answer(self, board: PastedBoard, found: Position | InputError) -> Iterator[Item]:
        if board.answer is None:
            board.answer = found
            yield board.first_line, found
        elif isinstance(board.answer, Position) and found != board.answer:
            doubt = InvalidPositionError("the headings after this board give it another turn")
            board.answer = found if isinstance(found, InputError) else doubt
            yield board.first_line, board.answer

    def _read(self, board: PastedBoard, headings: list[Heading]) -> Position | InputError:
        game, rules, hands = self._game, self._game.rules, board.hands
        try:
            masks = game.notation.parse_board(board.rows)
            counted = hands if rules.captures else rules.implied_hands(sum(masks))
            turn = self._turn(headings, turn_told_by(game, masks, hands), any(counted))
            return Position.from_sides(game, turn, masks, hands)
        except InputError as error:
            return error

    def _turn(self, headings: list[Heading], implied: Side | None, has_hands: bool) -> Side:
        game, turn, source = self._game, self._to_move, "--to-move"
        for heading in headings:
            says = f"the heading {quoted(heading.text)}"
            if turn not in (None, heading.side):
                raise InvalidPositionError(f"{says} contradicts {source}")
            if implied not in (None, heading.side):
                counts = f"the counts, which give {game.players[heading.side.opponent]} the turn"
                raise InvalidPositionError(f"{says} contradicts {counts}")
            if not has_hands and _PLACING.search(heading.text):
                lack = "no line 'In hand:'" if game.rules.captures else "all the pieces down"
                raise InvalidPositionError(f"{says} contradicts the board, which has {lack}")
            turn, source = heading.side, says
        if turn is not None:
            return turn
        if implied is None:
            raise UnknownTurnError(
                "the board does not say whose turn it is: add --to-move, "
                f"or a heading such as '{game.players[0]} to move'"
            )
        return implied


def turn_told_by(game: Game, masks: tuple[int, int], hands: Hands) -> Side | None:
    """From pairs in which the first player comes first. It is None if either side may be to move.

    Where the hands suit neither turn, their total decides, so that the fault can be put in words.
    """
    rules, implied = game.rules, game.rules.implied_hands(sum(masks))
    seen = [in_turn(turn, hands) if rules.captures else implied for turn in SIDES]
    turns = [turn for turn in SIDES if turn in rules.turns.get(seen[turn], ())]
    return None if len(turns) > 1 else turns[0] if turns else SIDES[sum(hands) % 2]


def _groups(parts: Sequence[Part]) -> list[Sequence[Part]]:
    """Each board with its headings, as far as their number or the empty lines can tell."""
    if len(parts) % 2 == 0:
        return _pairs(parts)
    if len(_sorted_out(parts)[0]) <= 1:
        return [parts]
    gaps = [n for n in range(1, len(parts)) if parts[n].first_line > parts[n - 1].last_line + 1]
    if not gaps:
        return [parts]
    return [each for a, z in pairwise([0, *gaps, len(parts)]) for each in _groups(parts[a:z])]


def _pairs(parts: Sequence[Part]) -> list[Sequence[Part]]:
    return [parts[n : n + 2] for n in range(0, len(parts), 2)]


def _sorted_out(parts: Sequence[Part]) -> tuple[list[PastedBoard], list[Heading]]:
    boards = [part for part in parts if isinstance(part, PastedBoard)]
    return boards, [part for part in parts if isinstance(part, Heading)]
