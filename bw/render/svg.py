"""The pieces that drawings are made of. Styles are attributes, so that none leaks into a page."""

import re
from html import escape

from bw.text.quoting import printable

INK, PAPER = "#22252a", "#fff"
OUTCOME_COLOURS = {"win": "#17703f", "draw": "#5d616a", "loss": "#a85400"}
_OPENING = re.compile(r'<svg xmlns="[^"]*" viewBox="[^"]*" role="img" font-family="system-ui, ')


class Svg(str):
    """The text of a drawing. A notebook shows the drawing."""

    def _repr_svg_(self) -> str:
        return str(self)


def element(tag: str, *children: str, **attributes: object) -> str:
    """`stroke_width=2` is written as `stroke-width="2"`. The children are markup."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(_plain(value))}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def text(words: object, x: float, y: float, size: int, fill: str, **attributes: object) -> str:
    return element("text", _safe(str(words)), x=x, y=y, font_size=size, fill=fill, **attributes)


def title(words: str) -> str:
    return element("title", _safe(words))


def picture(description: str, width: int, height: int, *parts: str, **attributes: object) -> Svg:
    return Svg(
        element(
            "svg",
            title(description),
            *parts,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            role="img",
            font_family="system-ui, sans-serif",
            **{"width": width, "height": height, **attributes},
        )
    )


def is_picture(markup: str) -> bool:
    """Whether it begins as `picture` begins one, and so is not somebody's own artwork."""
    return bool(_OPENING.match(markup))


def _plain(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)


def _safe(words: str) -> str:
    return escape(printable(words))
