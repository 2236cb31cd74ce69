"""A table's distances as SVG."""

from collections import Counter
from collections.abc import Sequence
from math import log10

from bw.render.markup import element
from bw.render.svg import INK, OUTCOME_COLOURS, PAPER, Svg, picture, text, title
from tablegen.query.census import CensusRow
from tablegen.values import DRAW, Outcome, Value

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 110, 700, 64, 350
GRID = "#dedad0"
LEGEND = {  # where each outcome's count stands, and its words
    Outcome.WIN: (LEFT, "\u25a0 {:,} wins"),
    Outcome.DRAW: (LEFT + 370, "{:,} draws, not shown"),
    Outcome.LOSS: (LEFT + 180, "\u25a0 {:,} losses"),
}


def draw_histogram(name: str, rows: Sequence[CensusRow]) -> Svg:
    """The scale is logarithmic, since the longest lines are very rare."""
    boards: Counter[Value] = Counter()
    for row in rows:
        boards[row.value] += row.boards
    del boards[DRAW]
    distances = max((value.plies or 0 for value in boards), default=0) + 1
    decades = len(str(max(boards.values(), default=1)))
    step = (RIGHT - LEFT) / distances

    def height_of(count: int) -> float:
        """A single board still has a bar."""
        return (BOTTOM - TOP) * (log10(count) + 0.3) / (decades + 0.3)

    parts = [
        element("rect", width=WIDTH, height=HEIGHT, fill=PAPER),
        text(name, LEFT, 24, min(16, 1000 // max(len(name), 1)), INK),
    ]
    for outcome, (left, words) in LEGEND.items():
        count = sum(row.boards for row in rows if row.value.outcome is outcome)
        parts.append(text(words.format(count), left, 46, 13, OUTCOME_COLOURS[outcome]))
    for power in range(decades + 1):
        y = BOTTOM - height_of(10**power)
        parts.append(element("line", x1=LEFT, y1=y, x2=RIGHT, y2=y, stroke=GRID))
        parts.append(text(f"{10**power:,}", LEFT - 6, y + 4, 12, INK, text_anchor="end"))
    # Where a move can uncover a shape, one distance has both wins and losses.
    bars = 2 if len({value.plies for value in boards}) < len(boards) else 1
    for value, count in sorted(boards.items()):
        x = LEFT + step * ((value.plies or 0) + (bars - 1) * (value.outcome is Outcome.LOSS) / 2)
        size = {"width": 0.9 * step / bars, "height": height_of(count)}
        colour, tip = OUTCOME_COLOURS[value.outcome], title(f"{value}: {count:,}")
        parts.append(element("rect", tip, x=x, y=BOTTOM - height_of(count), **size, fill=colour))
    for plies in range(0, distances, next(n for n in (1, 2, 5, 10, 20) if distances <= 15 * n)):
        x = LEFT + step * (plies + 0.45)
        parts.append(text(plies, x, BOTTOM + 17, 12, INK, text_anchor="middle"))
    middle = (LEFT + RIGHT) / 2
    parts.append(text("plies to the end", middle, BOTTOM + 38, 13, INK, text_anchor="middle"))
    parts.append(text("boards", LEFT - 6, 46, 13, INK, text_anchor="end"))
    return picture(f"{name}: boards by plies to the end", WIDTH, HEIGHT, *parts)
