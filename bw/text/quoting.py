"""Users' text, made safe to show."""

import re

# Controls, line separators, overrides of the writing direction, and a file name's stray bytes.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def quoted(text: str) -> str:
    """User text, made short and printable for a one-line message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def printable(text: str, keep: str = "") -> str:
    r"""The text with whatever a terminal would obey spelt out, as in `\x1b`.

    That includes tabs and line breaks, unless they are in `keep`.
    """
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else repr(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """Users' text, fit for a name or a note in a file that is read line by line."""
    return printable(" ".join(text.split()))[:1000]
