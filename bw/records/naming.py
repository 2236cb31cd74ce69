"""How sentences name a move.

A `Namer` is `str`, for text that programs read, or a notation's `as_said`, for people.
"""

from collections.abc import Callable

from bw.core.move import Move

Namer = Callable[[Move], str]


def move_phrase(name: Namer, move: Move, article: str = "") -> str:
    """A bare number would read as a count, so it becomes "drop on 17", after the `article`."""
    said = name(move)
    return said if said == str(move) else f"{article} drop on {said}".lstrip()
