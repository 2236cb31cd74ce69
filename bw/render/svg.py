"""The pieces that drawings are made of. Styles are attributes, so that none leaks into a page."""

import re

from bw.render.markup import Markup, element
from bw.text.quoting import printable

INK, PAPER = "#22252a", "#fff"
OUTCOME_COLOURS = {"win": "#17703f", "draw": "#5d616a", "loss": "#a85400"}
_OPENING = re.compile(r'<svg xmlns="[^"]*" viewBox="[^"]*" role="img" font-family="system-ui, ')


class Svg(Markup):
    """The text of a drawing. A notebook shows the drawing."""

    def _repr_svg_(self) -> str:
        return str(self)


def text(words: object, x: float, y: float, size: int, fill: str, **attributes: object) -> Markup:
    return element("text", printable(str(words)), x=x, y=y, font_size=size, fill=fill, **attributes)


def title(words: str) -> Markup:
    return element("title", printable(words))


def picture(description: str, width: int, height: int, *parts: Markup, **attributes: object) -> Svg:
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}"}
    look = {"role": "img", "font_family": "system-ui, sans-serif", "width": width, "height": height}
    return Svg(element("svg", title(description), *parts, **(frame | look | attributes)))


def is_picture(markup: str) -> bool:
    """Whether it begins as `picture` begins one, and so is not somebody's own artwork."""
    return bool(_OPENING.match(markup))
