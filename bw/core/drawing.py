"""Describes a position to `bw.render`, which knows no game."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from bw.core.game import SIDES, Game, Side
from bw.core.move import Move
from bw.render.drawing import Diagram, Drawing
from bw.render.svg import Svg
from tablegen.errors import InputError
from tablegen.values import Value


class Drawable(Protocol):
    """A `Position`. That class calls this module, which therefore cannot import it."""

    @property
    def game(self) -> Game: ...
    @property
    def turn(self) -> Side: ...
    @property
    def chooser(self) -> Side: ...
    @property
    def hands(self) -> tuple[int, int]: ...
    def pieces(self, side: Side) -> int: ...
    def legal_moves(self) -> list[Move]: ...
    def winning_squares(self) -> list[int]: ...
    def result(self) -> tuple[Side | None, object] | None: ...


def drawing_of(position: Drawable, labels: Sequence[str] = ()) -> Drawing:
    """The squares have their names, unless they are given `labels`."""
    game = position.game
    names = labels or [game.notation.square_name(n) for n in range(len(game.points))]
    men, winning = [position.pieces(side) for side in SIDES], position.winning_squares()
    board = game.width, game.height, game.points, game.lines
    return Drawing(Diagram(str(position), *board, names, game.players, men, winning))


def draw_position(position: Drawable, values: Iterable[tuple[Move, Value]]) -> Svg:
    """Of moves that differ only in the man that they take, the badge shows the best."""
    if not isinstance(values, Iterable):
        raise InputError(f"values are a list as Tablebase.moves gives it, not {values!r}")
    drawing, legal = drawing_of(position), position.legal_moves()
    groups: dict[tuple[int | None, int], list[tuple[Move, Value]]] = {}
    for pair in values:
        if not (isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Value)):
            raise InputError(f"values are pairs as Tablebase.moves gives them, not {pair!r}")
        if pair[0] not in legal:
            raise InputError(f"{pair[0]} is not a move of {position}")
        groups.setdefault(pair[0][:2], []).append(pair)
    for (origin, target), group in groups.items():
        # An opponent who picks the move wants the worst value for the side to move.
        group.sort(key=lambda each: each[1], reverse=position.chooser == position.turn)
        (best, value), tip = group[0], "; ".join(f"{move}: {its}" for move, its in group)
        drawing.add_badge(origin, target, best.captured, value, tip)
    return drawing.svg(_caption(position))


def _caption(position: Drawable) -> str:
    players, is_placing = position.game.players, any(position.hands)
    if result := position.result():
        winner, _ = result
        return f"{players[winner]} has won" if winner else "Draw"
    caption = f"{players[position.turn]} to {'place' if is_placing else 'move'}"
    if position.chooser != position.turn:
        caption += f", where {players[position.chooser]} picks"
    if is_placing and position.game.rules.captures:
        caption += "; in hand: {0} {2}, {1} {3}".format(*players, *position.hands)
    return caption
