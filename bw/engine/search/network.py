"""The games' networks, which `scripts/fit_network.py` fits to the tables."""

from functools import cache
from pathlib import Path

import numpy as np

from bw.core.game import Game
from bw.core.games.settings import named_files
from bw.engine.search._network import Inputs, Network


def network_file(name: str) -> Path:
    """A named game that has a network keeps it beside its rules."""
    return named_files()[name].with_suffix(".network.npz")


@cache
def network_for(game: Game) -> Network | None:
    """A network knows one game's outcomes, so no other game borrows it."""
    if game.table_name not in named_files() or not network_file(game.table_name).exists():
        return None
    with np.load(network_file(game.table_name)) as arrays:
        return Network(Inputs(game.rules, game.board), arrays)
