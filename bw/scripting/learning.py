"""The way in to the environment, which is there even if PettingZoo is not."""

from typing import TYPE_CHECKING

from bw.core.games import GameLike
from bw.records.record import PLY_CAP

if TYPE_CHECKING:
    from bw.scripting.environment import Environment


def pettingzoo_env(
    game: GameLike,
    *,
    ply_cap: int = PLY_CAP,
    capture_cap: int | None = None,
    removal_steps: bool = False,
    render_mode: str | None = None,
) -> "Environment":
    """The game as a turn-based PettingZoo environment with action masks. It needs no table.

    With `removal_steps`, taking a man is an action of its own, as in OpenSpiel.
    """
    try:
        from bw.scripting.environment import Environment
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error}; the environment needs: pip install 'bw-tablebase[pettingzoo]'",
            name=error.name,
        ) from None
    return Environment(game, ply_cap, capture_cap, removal_steps, render_mode)
