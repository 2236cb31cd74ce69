"""Fits a game's network to its whole table, and reports its accuracy on positions left out.

It rewrites the `.network.npz` beside the rules of each game that it is given.
"""

from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import ArrayLike, NDArray

import bw
from bw.engine.search._network import Inputs, Network
from bw.engine.search.network import network_file
from bw.engine.search.weights import PHASES
from bw.records.opinions import WINNING_SCORE
from fitting.positions import Examples, examples_from_play, heuristic_scores
from fitting.training import train

SEED = 1
JUDGED_ONE_IN = 50


@click.command()
@click.argument("names", metavar="GAME...", nargs=-1, required=True)
@click.option("--games", default=200_000, show_default=True, help="To play side by side.")
@click.option("--kept", default=4, show_default=True, help="Positions from each ply of a game.")
@click.option("--steps", default=40_000, show_default=True, help="Of descent, for each phase.")
@click.option("--out", type=click.Path(path_type=Path), help="Write this file instead.")
def main(names: tuple[str, ...], games: int, kept: int, steps: int, out: Path | None) -> None:
    """Fit the network of each named game."""
    click.echo("| game | phase | fitted to | judged on | network right | heuristic right |")
    click.echo("|---|---|--:|--:|--:|--:|")
    for name in names:
        random = np.random.default_rng(SEED)
        bw.build_table(name)
        with bw.open_tablebase(name) as tablebase:
            game, examples = tablebase.game, examples_from_play(tablebase, games, kept, random)
        is_placing = examples.states.in_hand > 0
        phases = [_split(examples, np.flatnonzero(each)) for each in (is_placing, ~is_placing)]
        del examples
        placing, moving = (train(game, fitted, steps, random) for fitted, _ in phases)
        arrays: dict[str, Any] = {key: np.stack([placing[key], moving[key]]) for key in placing}
        with (out or network_file(name)).open("wb") as file:
            np.savez_compressed(file, **arrays)

        network = Network(Inputs(game.rules, game.board), arrays)
        for phase, (fitted, judged) in zip(PHASES, phases, strict=True):
            scores = np.empty(judged.states.size, np.int16)
            network.score(judged.states, scores)
            shares = (
                _right(each, judged) for each in (scores, heuristic_scores(game, judged.states))
            )
            cells = [name, phase, f"{fitted.states.size:,}", f"{judged.states.size:,}", *shares]
            click.echo(f"| {' | '.join(cells)} |")


def _split(examples: Examples, rows: NDArray[np.int64]) -> tuple[Examples, Examples]:
    judged = len(rows) // JUDGED_ONE_IN
    return examples.take(rows[judged:]), examples.take(rows[:judged])


def _right(scores: ArrayLike, judged: Examples) -> str:
    named = np.sign(scores) * (np.abs(scores) >= WINNING_SCORE)
    return f"{np.mean(named == judged.outcome):.1%}"


if __name__ == "__main__":
    main()
