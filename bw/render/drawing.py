"""A position as SVG."""

from collections.abc import Iterable, Iterator, Sequence
from math import dist, hypot, inf

from bw.core.game import Side
from bw.core.move import Move
from bw.core.position import Position, seen_by
from bw.render.svg import INK, OUTCOME_COLOURS, PAPER, Svg, element, picture, text, title
from tablegen.board.rules import squares_of
from tablegen.errors import InputError
from tablegen.values import Value

CELL = 80
CAPTION = 28
BOARD, FAINT = "#e9dfc8", "#5d5442"
PIECE_COLOURS = {"black": INK, "red": "#c8372d", "white": PAPER}


class Drawing:
    """The board and its pieces, to which marks can be added."""

    def __init__(self, position: Position, labels: Sequence[str] = ()) -> None:
        """The squares have their names, unless they are given `labels`."""
        self._position, game = position, position.game
        self._centres = [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in game.points]
        names = labels or [game.notation.square_name(n) for n in range(len(game.points))]
        self._parts = [*self._board(), *self._pieces()]
        for name, (x, y) in zip(names, self._centres, strict=True):
            self._parts.append(text(name, x - 36, y - 25, 14, FAINT))

    def mark(self, move: Move, colour: str, hollow: bool = False) -> None:
        x, y = self._centres[move.target]
        pen = {"stroke": colour, "stroke_width": 7, "stroke_linecap": "round"}
        if move.origin is not None:
            self._parts.append(self._line(move.origin, move.target, **pen))
        self._parts.append(
            element("circle", cx=x, cy=y, r=11, fill=PAPER if hollow else colour, **pen)
        )
        if move.captured is not None:
            x, y = self._centres[move.captured]
            self._parts.append(
                element("path", d=f"M{x - 16:g} {y - 16:g}l32 32m0-32l-32 32", **pen)
            )

    def add_values(self, valued: Iterable[tuple[Move, Value]]) -> None:
        """A badge on each move's target. Of moves that differ only in a capture, the best shows."""
        position, legal = self._position, self._position.legal_moves()
        groups: dict[tuple[int | None, int], list[tuple[Move, Value]]] = {}
        for pair in valued:
            if not (isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Value)):
                raise InputError(f"values are pairs as Tablebase.moves gives them, not {pair!r}")
            if pair[0] not in legal:
                raise InputError(f"{pair[0]} is not a move of {position}")
            groups.setdefault(pair[0][:2], []).append(pair)
        badges: list[str] = []
        taken: list[tuple[float, float]] = []
        for (origin, target), group in groups.items():
            group.sort(key=lambda each: seen_by(position.chooser, position, each[1]), reverse=True)
            (move, value), (x, y), radius = group[0], self._centres[target], 20
            colour = OUTCOME_COLOURS[value.outcome]
            if origin is not None:  # each badge lies towards its own piece, and clear of the others
                left, top = self._centres[origin]
                length, radius = hypot(left - x, top - y), 10
                dx, dy = (left - x) / length, (top - y) / length
                spots = [(x + away * dx, y + away * dy) for away in (26, 4, 48, -18, 70)]
                x, y = max(
                    spots,
                    key=lambda spot: min(2 * radius, *(dist(spot, each) for each in taken), inf),
                )
                taken.append((x, y))
                ends = {"x1": left - 16 * dx, "y1": top - 16 * dy, "x2": x, "y2": y}
                self._parts.append(element("line", **ends, stroke=colour, stroke_width=2))
            label = "=" if value.plies is None else f"{value.outcome[0].upper()}{value.plies}"
            size = radius * (8 if len(label) < 4 else 6) // 10 + 1
            badge = [
                title("; ".join(f"{each}: {its}" for each, its in group)),
                element(
                    "rect",
                    x=x - radius - 1,
                    y=y - 0.7 * radius,
                    width=2 * radius + 2,
                    height=1.4 * radius,
                    rx=4,
                    fill=colour,
                ),
                text(label, x, y + 0.35 * size, size, PAPER, text_anchor="middle"),
            ]
            if move.captured is not None:
                victim = f"x{position.game.notation.square_name(move.captured)}"
                badge.append(text(victim, x + radius + 2, y - radius, 12, colour))
            badges.append(element("g", *badge))
        self._parts += badges

    def svg(self, caption: str = "", **attributes: object) -> Svg:
        game = self._position.game
        width, height, parts = game.width * CELL, game.height * CELL, self._parts
        if caption:
            size = min(15, 9 * width // (5 * len(caption)))
            parts = [*parts, text(caption, width / 2, height + 19, size, INK, text_anchor="middle")]
            height += CAPTION
        paper = element("rect", width=width, height=height, fill=PAPER)
        return picture(str(self._position), width, height, paper, *parts, **attributes)

    def _line(self, one: int, other: int, **pen: object) -> str:
        (x1, y1), (x2, y2) = self._centres[one], self._centres[other]
        return element("line", x1=x1, y1=y1, x2=x2, y2=y2, **pen)

    def _board(self) -> Iterator[str]:
        game = self._position.game
        if not game.lines:
            for x, y in self._centres:
                yield element("rect", x=x - 39, y=y - 39, width=78, height=78, rx=6, fill=BOARD)
            return
        yield element("rect", width=game.width * CELL, height=game.height * CELL, rx=6, fill=BOARD)
        yield from (self._line(*ends, stroke=FAINT, stroke_width=2) for ends in game.lines)
        yield from (element("circle", cx=x, cy=y, r=5, fill=FAINT) for x, y in self._centres)

    def _pieces(self) -> Iterator[str]:
        position, winning = self._position, self._position.winning_squares()
        colours = [PIECE_COLOURS.get(player.lower()) for player in position.game.players]
        for side in Side:
            colours[side] = colours[side] or (INK if colours[side.opponent] == PAPER else PAPER)
            for square in squares_of(position.pieces(side)):
                (x, y), won = self._centres[square], square in winning
                edge = {"stroke": "#d9a400" if won else INK, "stroke_width": 6 if won else 2}
                yield element("circle", cx=x, cy=y, r=23, fill=colours[side], **edge)


def draw_position(position: Position, values: Iterable[tuple[Move, Value]]) -> Svg:
    if not isinstance(values, Iterable):
        raise InputError(f"values are a list as Tablebase.moves gives it, not {values!r}")
    drawing = Drawing(position)
    drawing.add_values(values)
    return drawing.svg(_caption(position))


def _caption(position: Position) -> str:
    players = position.game.players
    if result := position.result():
        return "Draw" if result.winner is None else f"{players[result.winner]} has won"
    caption = f"{players[position.turn]} to {'place' if position.is_placing else 'move'}"
    if position.chooser != position.turn:
        caption += f", where {players[position.chooser]} picks"
    if position.is_placing and position.game.rules.captures:
        caption += "; in hand: {0} {2}, {1} {3}".format(*players, *position.hands)
    return caption
