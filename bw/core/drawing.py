"""A board as SVG. `Position` makes these drawings, so this module cannot import it."""

from collections.abc import Iterator, Sequence
from math import dist, hypot

from bw.core.game import Game
from bw.core.move import Move
from bw.render.markup import Markup, element
from bw.render.svg import INK, OUTCOME_COLOURS, PAPER, Svg, picture, text, title
from tablegen.board.rules import squares_of
from tablegen.values import Value

CELL = 80
CAPTION = 28
BOARD, FAINT = "#e9dfc8", "#5d5442"
PIECE_COLOURS = {"black": INK, "red": "#c8372d", "white": PAPER}


class Drawing:
    """The board and each player's mask of `men`, to which moves can be added.

    The `winning` squares are highlighted. Squares have their names, unless they are given `labels`.
    """

    def __init__(
        self, game: Game, men: Sequence[int], winning: Sequence[int], labels: Sequence[str]
    ) -> None:
        self._game, self._labels = game, labels or game.notation.square_names
        self._centres = [((x + 0.5) * CELL, (y + 0.5) * CELL) for x, y in game.points]
        self._parts = [*self._board(), *self._pieces(men, winning)]
        self._badges: list[Markup] = []  # these go on top of all the parts
        self._taken: list[tuple[float, float]] = []  # by badges
        for name, (x, y) in zip(self._labels, self._centres, strict=True):
            self._parts.append(text(name, x - 36, y - 25, 14, FAINT))

    def mark(self, move: Move, colour: str, hollow: bool) -> None:
        if move.target is None:  # a pass leaves nothing to mark
            return
        x, y = self._centres[move.target]
        pen = {"stroke": colour, "stroke_width": 7, "stroke_linecap": "round"}
        if move.origin is not None:
            self._parts.append(self._line(move.origin, move.target, **pen))
        fill = PAPER if hollow else colour
        self._parts.append(element("circle", cx=x, cy=y, r=11, fill=fill, **pen))
        for square in move.taken:
            x, y = self._centres[square]
            cross = f"M{x - 16:g} {y - 16:g}l32 32m0-32l-32 32"
            self._parts.append(element("path", d=cross, **pen))

    def add_values(self, values: Sequence[tuple[Move, Value]], highest_first: bool) -> None:
        """Moves that differ only in the man that they take share a badge, which shows the best."""
        groups: dict[tuple[int | None, int], list[tuple[Move, Value]]] = {}
        for move, value in values:
            if move.target is not None:
                groups.setdefault((move.origin, move.target), []).append((move, value))
        # The drops come first, so that the badges of any slides keep clear of them.
        for (_, target), group in sorted(groups.items(), key=lambda each: each[0][0] is not None):
            group.sort(key=lambda each: each[1], reverse=highest_first)
            self._add_badge(
                target, *group[0], "; ".join(f"{move}: {value}" for move, value in group)
            )

    def _add_badge(self, target: int, move: Move, value: Value, tip: str) -> None:
        """Shows a move's value on its target."""
        (x, y), radius, colour = self._centres[target], 20, OUTCOME_COLOURS[value.outcome]
        if move.origin is not None:  # each badge lies towards its piece, and clear of the others
            left, top = self._centres[move.origin]
            length, radius = hypot(left - x, top - y), 10
            dx, dy = (left - x) / length, (top - y) / length
            x, y = max(
                ((x + away * dx, y + away * dy) for away in (26, 4, 48, -18, 70)),
                key=lambda spot: min([2 * radius, *(dist(spot, each) for each in self._taken)]),
            )
            ends = {"x1": left - 16 * dx, "y1": top - 16 * dy, "x2": x, "y2": y}
            self._parts.append(element("line", **ends, stroke=colour, stroke_width=2))
        self._taken.append((x, y))
        label = "=" if value.plies is None else f"{value.outcome[0].upper()}{value.plies}"
        size = radius * (8 if len(label) < 4 else 6) // 10 + 1
        extent = {"width": 2 * radius + 2, "height": 1.4 * radius}
        badge = [
            title(tip),
            element("rect", x=x - radius - 1, y=y - 0.7 * radius, **extent, rx=4, fill=colour),
            text(label, x, y + 0.35 * size, size, PAPER, text_anchor="middle"),
        ]
        if move.taken:
            victim = "".join(f"x{self._labels[square]}" for square in move.taken)
            badge.append(text(victim, x + radius + 2, y - radius, 12, colour))
        self._badges.append(element("g", *badge))

    def svg(self, description: str, caption: str = "", **attributes: object) -> Svg:
        width, height = self._game.width * CELL, self._game.height * CELL
        parts = [*self._parts, *self._badges]
        if caption:
            size = min(15, 9 * width // (5 * len(caption)))
            parts.append(text(caption, width / 2, height + 19, size, INK, text_anchor="middle"))
            height += CAPTION
        paper = element("rect", width=width, height=height, fill=PAPER)
        return picture(description, width, height, paper, *parts, **attributes)

    def _line(self, one: int, other: int, **pen: object) -> Markup:
        (x1, y1), (x2, y2) = self._centres[one], self._centres[other]
        return element("line", x1=x1, y1=y1, x2=x2, y2=y2, **pen)

    def _board(self) -> Iterator[Markup]:
        game = self._game
        if not game.lines:
            for x, y in self._centres:
                yield element("rect", x=x - 39, y=y - 39, width=78, height=78, rx=6, fill=BOARD)
            return
        yield element("rect", width=game.width * CELL, height=game.height * CELL, rx=6, fill=BOARD)
        yield from (self._line(*ends, stroke=FAINT, stroke_width=2) for ends in game.lines)
        yield from (element("circle", cx=x, cy=y, r=5, fill=FAINT) for x, y in self._centres)

    def _pieces(self, men: Sequence[int], winning: Sequence[int]) -> Iterator[Markup]:
        colours = [PIECE_COLOURS.get(player.lower()) for player in self._game.players]
        for side, mask in enumerate(men):
            colours[side] = colours[side] or (INK if colours[1 - side] == PAPER else PAPER)
            for square in squares_of(mask):
                (x, y), won = self._centres[square], square in winning
                edge = {"stroke": "#d9a400" if won else INK, "stroke_width": 6 if won else 2}
                yield element("circle", cx=x, cy=y, r=23, fill=colours[side], **edge)
