"""The board as a diagram: discs on paper, `(●)` for the last move and `[●]` for a winning shape."""

import os
import sys
from itertools import groupby
from math import gcd

import click

from bw.core.game import SIDES, Game, Side
from bw.core.position import Move, Position
from bw.core.position_input import DISCS, disc_of, hands_lines
from tablegen.board.rules import Point

# These number a terminal's 256 colours. The board has a background of its own, so that it looks the
# same on dark and light screens.
_PAPER, _INK, _FAINT = 187, 16, 242
_HIGHLIGHTS = {"()": 221, "[]": 120}
_DISC_COLOURS = {"red": 160, "blue": 20, "green": 22, "purple": 90, "orange": 166}
_CELL = 4  # columns of the screen to a square
_STROKES = {(1, 0): "─", (0, 1): "│", (2, 1): "\\", (-2, 1): "/"}
_IN_ASCII = str.maketrans(f"{DISCS}·─│\u2573", "XO.-|x")


def disc_symbol(game: Game, side: Side) -> str:
    return _encodable(disc_of(game, side))


def drawn_board(position: Position, last_move: Move | None = None) -> str:
    game, marks = position.game, _marks(position, last_move)
    spacing = 2 if game.lines else 1  # lines need a row between the points' rows
    canvas = [[" "] * _CELL * game.width for _ in range(spacing * (game.height - 1) + 1)]
    for ends in game.lines:
        _draw_line(canvas, *(game.points[square] for square in ends))
    inks = [[(_FAINT, "")] * len(row) for row in canvas]
    for square, (x, y) in enumerate(game.points):
        symbol, colour = _look_of(position, square)
        mark = marks.get(square, "")
        for column, letter in enumerate(symbol.join(mark) or symbol, _CELL * x + (not mark)):
            canvas[spacing * y][column], inks[spacing * y][column] = letter, (colour, mark)

    rows = list(map(_painted, canvas, inks))
    if columns := game.notation.column_labels:
        names = game.notation.row_labels
        heading = "   " + "".join(f" {label}".ljust(_CELL) for label in columns).rstrip()
        margins = ["" if n % spacing else names[n // spacing] for n in range(len(rows))]
        rows = [heading, *(f"{name:>2} {row}" for name, row in zip(margins, rows, strict=True))]
    rows += hands_lines(position, [disc_of(game, side) for side in SIDES])
    return _encodable("\n".join([*rows, *_flying_lines(position)]))


def _flying_lines(position: Position) -> list[str]:
    """Each is a comment, so that the board can still be pasted as a position."""
    game = position.game
    return [
        f"# {disc_of(game, side)} {game.players[side]} is flying"
        for side in SIDES
        if position.flies(side) and not position.result()
    ]


def _draw_line(canvas: list[list[str]], start: Point, end: Point) -> None:
    """A line that is neither straight nor diagonal is dotted."""
    (x, y), across, down = start, _CELL * (end[0] - start[0]), 2 * (end[1] - start[1])
    steps = gcd(across, down)
    stroke = _STROKES.get((across // steps, down // steps), ".")
    for step in range(1, steps):
        row, column = canvas[2 * y + down * step // steps], _CELL * x + 1 + across * step // steps
        row[column] = stroke if row[column] in (" ", stroke) else "\u2573"


def _marks(position: Position, last_move: Move | None) -> dict[int, str]:
    marks = {}
    if last_move:
        touched = (last_move.origin, last_move.jumped, last_move.target, *last_move.taken)
        marks = {square: "()" for square in touched if square is not None}
    return marks | dict.fromkeys(position.winning_squares(), "[]")


def _look_of(position: Position, square: int) -> tuple[str, int]:
    game = position.game
    for side in SIDES:
        if position.pieces(side) >> square & 1:
            return disc_of(game, side), _DISC_COLOURS.get(game.players[side].lower(), _INK)
    return "·" if game.notation.column_labels else game.notation.square_name(square), _FAINT


def _painted(letters: list[str], inks: list[tuple[int, str]]) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return "".join(letters).rstrip()
    runs = groupby(zip(letters, inks, strict=True), key=lambda pair: pair[1])
    return "".join(
        click.style("".join(letter for letter, _ in run), colour, _HIGHLIGHTS.get(mark, _PAPER))
        for (colour, mark), run in runs
    )


def _encodable(text: str) -> str:
    try:
        text.encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return text.translate(_IN_ASCII)
    return text
