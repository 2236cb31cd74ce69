"""How long jobs say what they are doing."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """The stage under way, the share of it that is done (0 to 1), and a few words of detail."""

    stage: str
    fraction: float
    detail: str = ""


Reporter = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The reporter for callers who do not care."""
