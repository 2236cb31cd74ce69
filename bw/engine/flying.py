"""Who flies, for the front ends that show it."""

from bw.core.game import Side
from bw.core.position import Position


def flies(position: Position, side: Side) -> bool:
    """Whether the side has so few men left that they may move to any empty point."""
    men = position.pieces(side).bit_count()
    return men <= position.game.rules.flying and not position.hands[side]
