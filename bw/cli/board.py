"""The comma-separated board: the bare matrix when piped, and dressed up on a terminal."""

import os
import sys

import click

from bw.core.game import Side
from bw.core.position import Move, Position
from bw.core.position_input import hands_lines
from tablegen.board.rules import Point

_COLOURS = ("bright_cyan", "bright_red")


def comma_board(position: Position, last_move: Move | None = None) -> str:
    board = _dressed(position, last_move) if sys.stdout.isatty() else position.board()
    return "\n".join([board, *hands_lines(position, position.game.notation.letters)])


def _dressed(position: Position, last_move: Move | None) -> str:
    game = position.game
    marked = set(position.winning_squares())
    if last_move and not marked:
        marked = {square for square in (last_move.target, last_move.jumped) if square is not None}
    points = {game.points[square] for square in marked}

    def painted(point: Point, text: str, owner: int | None) -> str:
        if os.environ.get("NO_COLOR"):
            return text
        if owner is None:
            return click.style(text, dim=True)
        return click.style(text, fg=_COLOURS[owner], bold=True, reverse=point in points)

    rows = game.notation.board_cells(position.pieces(Side.FIRST), position.pieces(Side.SECOND))
    lines = [
        ",".join(painted((x, y), *cell) for x, cell in enumerate(row)) for y, row in enumerate(rows)
    ]
    if not game.notation.column_labels:
        return "\n".join(lines)
    named = zip(game.notation.row_labels, lines, strict=True)
    columns = " ".join(game.notation.column_labels)
    return "\n".join([f"    {columns}", *(f"{name:>2}  {line}" for name, line in named)])
