"""Writes the elements of HTML and SVG, so that users' text stays text."""

from html import escape


class Markup(str):
    """Goes into an element as it is. Any other child is escaped."""


def element(tag: str, *children: object, **attributes: object) -> Markup:
    """`stroke_width=2` is written as `stroke-width="2"`, and `class_` as `class`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(_plain(value))}"'
        for name, value in attributes.items()
    )
    inner = "".join(each if isinstance(each, Markup) else escape(str(each)) for each in children)
    return Markup(f"<{tag}{written}>{inner}</{tag}>" if children else f"<{tag}{written}/>")


def _plain(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)
