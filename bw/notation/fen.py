"""Sanmill's FEN, for games with captures on the 24 points of Nine Men's Morris.

    O*******/@*******/******** w p p 1 8 1 8 0 0 0 0 0 0 0 0 2

That is the three rings, the side to move, its phase and its action. Then come White's men on the
board and in hand, Black's, and the men that each has yet to remove. The rest is about earlier
moves, and has grown over the years: a FEN has 11, 12, 16 or 17 fields, and then perhaps tags such
as `ids:nodes`.
"""

import re
from collections.abc import Sequence

from bw.notation.base import Notation
from bw.text.quoting import quoted
from tablegen.board.rules import FEWEST_MEN, State
from tablegen.errors import InvalidPositionError

RINGS = ("d5 e5 e4 e3 d3 c3 c4 c5", "d6 f6 f4 f2 d2 b2 b4 b6", "d7 g7 g4 g1 d1 a1 a4 a7")
POINTS = " ".join(RINGS).split()
MEN = "O@"  # White's and Black's
COLOURS = "White", "Black"
OVER = "o"  # a phase
FIELDS_WITH_ONE_REMOVAL = 11  # the oldest form counts only those of the side to move

# It may come with the quotes or the PGN tag that it stood in. Few runs meet a FEN, so these are
# compiled only when they are used.
_FEN = r"""(?is)[\s"'\[,;]*(?:fen[\s"':]+)?([O@*X]+/[O@*X]+/[O@*X]+.*)"""
_FIELD = r"""[^\s,;"'\]]+"""


def is_fen(text: str) -> bool:
    """Whether the text is meant as one, even if it is faulty."""
    return bool(re.match(_FEN, text))


def has_sanmills_board(notation: Notation) -> bool:
    return notation.rules.captures and sorted(notation.square_names) == sorted(POINTS)


def from_fen(notation: Notation, text: str) -> str:
    """The same position in our notation, which is yet to be checked against the rules."""
    men, counts, turn, phase, removals = _read(notation, text)
    totals = sum(counts[:2]), sum(counts[2:])
    if phase == OVER and min(totals) < FEWEST_MEN:
        turn = totals.index(min(totals))  # the turn and the action may date from before the end
    elif removals:
        raise InvalidPositionError(
            "this FEN waits for a removal, which here is part of the move that closes the mill: "
            "give the position before that move, or after the man is taken"
        )
    order = _colours_in_order(notation)
    first, second = (" ".join(men[colour]) for colour in order)
    hands = " ".join(str(counts[1 + 2 * colour]) for colour in order)
    return f"{notation.letters[order.index(turn)]} {first} / {second} / {hands}"


def awaited_removals(notation: Notation, text: str) -> tuple[int, State, int] | None:
    """If it is a FEN that waits for a removal: the side that takes, its state, and how many men."""
    if not is_fen(text):
        return None
    men, counts, turn, phase, removals = _read(notation, text)
    if phase == OVER or not removals:
        return None
    masks = [sum(1 << notation.square_names.index(point) for point in points) for points in men]
    state = masks[turn], masks[1 - turn], counts[1 + 2 * turn], counts[3 - 2 * turn]
    return _colours_in_order(notation).index(turn), state, removals


def format_fen(notation: Notation, turn: int, masks: Sequence[int], hands: Sequence[int]) -> str:
    """In the form of 17 fields, which Sanmill's earlier versions read too."""
    _require_board(notation)
    sides = _colours_in_order(notation)  # swapping twice changes nothing, so these go by colour
    owners = {
        name: MEN[colour]
        for colour, side in enumerate(sides)
        for square, name in enumerate(notation.square_names)
        if masks[side] >> square & 1
    }
    rings = "/".join("".join(owners.get(name, "*") for name in ring.split()) for ring in RINGS)
    counts = " ".join(f"{masks[side].bit_count()} {hands[side]}" for side in sides)
    move_number = (notation.rules.most_in_hand - sum(hands)) // 2 + 1
    stage = "p p" if hands[turn] else "m s"
    return f"{rings} {'wb'[sides.index(turn)]} {stage} {counts} 0 0 0 0 0 0 0 0 {move_number}"


def require_turn(text: str) -> None:
    """For a sound FEN whose board does not show that the game has ended."""
    if _fields(text)[2] == OVER:
        raise InvalidPositionError(
            "this FEN's game is over, though its board is not, and then Sanmill may not have "
            "passed the turn: check the side to move, and change the phase from o to m"
        )


def _read(notation: Notation, text: str) -> tuple[list[list[str]], list[int], int, str, int]:
    """Each colour's points, the four counts, the colour to move, the phase, and the men to take."""
    _require_board(notation)
    fields = _fields(text)
    if len(fields) < 8 or not all(re.fullmatch("[0-9]{1,2}", each) for each in fields[4:8]):
        raise InvalidPositionError(
            "a FEN has the rings, the side to move, the phase, the action, and then four counts "
            f"of men, as in '{'/'.join(['*' * 8] * 3)} w p p 0 9 0 9'"
        )
    rings, side, phase, action = fields[:4]
    counts = [int(each) for each in fields[4:8]]
    men = _men_on(rings, counts[::2])
    _require_choice("side to move", side, "wb")
    _require_choice("phase", phase, "pmorn")
    _require_choice("action", action, "psr?")
    removals = fields[8 : 9 if len(fields) == FIELDS_WITH_ONE_REMOVAL else 10]
    due = 2 if "2" in removals else int(action == "r" or any(each != "0" for each in removals))
    return men, counts, "wb".index(side), phase, due


def _fields(text: str) -> list[str]:
    return re.findall(_FIELD, re.sub(_FEN, r"\1", text, count=1))


def _colours_in_order(notation: Notation) -> tuple[int, int]:
    """Of the first player and the second. A rules file may let Black begin."""
    return (1, 0) if notation.letters[0] == "B" or notation.letters[1] == "W" else (0, 1)


def _require_board(notation: Notation) -> None:
    if not has_sanmills_board(notation):
        raise InvalidPositionError(
            "Sanmill's FEN is only for games with captures on the board of nine-mens-morris"
        )


def _require_choice(what: str, given: str, letters: str) -> None:
    if given not in list(letters):
        choices = ", ".join(letters)
        raise InvalidPositionError(f"a FEN's {what} is one of {choices}; not {quoted(given)}")


def _men_on(rings: str, counts: list[int]) -> list[list[str]]:
    """White's points, and Black's."""
    if not re.fullmatch(r"[O@*X]{8}/[O@*X]{8}/[O@*X]{8}", rings):
        raise InvalidPositionError(f"a FEN has three rings of 8 of O, @ and *, not {quoted(rings)}")
    if "X" in rings:
        raise InvalidPositionError("this FEN has a marked point, X, which no game here has")
    marks = dict(zip(POINTS, rings.replace("/", ""), strict=True))
    men = [[point for point in POINTS if marks[point] == mark] for mark in MEN]
    for colour, points, count in zip(COLOURS, men, counts, strict=True):
        if len(points) != count:
            raise InvalidPositionError(
                f"this FEN's rings have {len(points)} of {colour}'s men, but it counts {count}"
            )
    return men
