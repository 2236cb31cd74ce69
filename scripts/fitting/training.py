"""Fits one phase of a network by gradient descent. `_network.pyx` describes the network."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import bw
from bw.batches.array_rules import mirrored
from bw.engine.search._network import ROW_SCALE, SIZES, WEIGHT_SCALE, Inputs, add_rows
from fitting.positions import Examples
from tablegen.board.symmetry import symmetries_of

BATCH = 2048
RATE = 0.015  # at the start; it falls evenly to nothing
MOMENTUM, MEMORY = 0.9, 0.999  # how slowly Adam's two averages forget
DECAY = 0.02  # draws the rows of rare patterns towards 0
TINY = 1e-16  # keeps the averages off 0, and off the numbers near it, which are slow to work with
GREATEST = 127 / ROW_SCALE  # so that a row's entry fits in a byte
# A long win counts for less than a short one, so that the score rises as a win comes nearer.
LEAST_WORTH, WORTH_PLIES = 0.7, 40

Floats = NDArray[np.float32]


def train(
    game: bw.Game, examples: Examples, steps: int, random: Generator
) -> dict[str, NDArray[Any]]:
    """Gives the arrays as they are stored. Each batch is seen in a mirror image, at random."""
    inputs, (wide, narrow) = Inputs(game.rules, game.board), SIZES
    spreads = {
        "rows": ((inputs.rows, wide), 0.1),
        "middle": ((narrow, wide), wide**-0.5),
        "middle_bias": ((narrow,), 0.01),
        "last": ((narrow,), narrow**-0.5),
        "last_bias": ((), 0.01),
    }
    weights = {
        name: np.array(random.normal(0, spread, shape), np.float32)
        for name, (shape, spread) in spreads.items()
    }
    means = {name: np.zeros_like(each) for name, each in weights.items()}
    squares = {name: np.zeros_like(each) for name, each in weights.items()}
    symmetries = len(symmetries_of(game.rules))
    for step in range(steps):
        first = step * BATCH % len(examples.outcome)
        batch = examples.take(slice(first, first + BATCH))
        chosen = np.empty((batch.states.size, inputs.count), np.int32)
        inputs.choose(mirrored(game.rules, batch.states, int(random.integers(symmetries))), chosen)
        rate = RATE * (1 - step / steps) * (1 - MEMORY ** (step + 1)) ** 0.5
        for name, slope in _slopes(weights, chosen, _targets(batch)).items():
            means[name] += (1 - MOMENTUM) * (slope - means[name] + TINY)
            squares[name] += (1 - MEMORY) * (slope * slope - squares[name] + TINY)
            weights[name] -= rate * (means[name] / np.sqrt(squares[name]) + DECAY * weights[name])
            np.clip(weights[name], -GREATEST, GREATEST, out=weights[name])
    return _rounded(weights)


def _targets(batch: Examples) -> Floats:
    """From 0 for a loss at once, by 1/2 for a draw, to 1."""
    worth = LEAST_WORTH + (1 - LEAST_WORTH) * np.exp(-batch.plies / WORTH_PLIES)
    return np.asarray((1 + batch.outcome * worth) / 2, np.float32)


def _slopes(
    weights: dict[str, Floats], chosen: NDArray[np.int32], targets: Floats
) -> dict[str, Floats]:
    """The gradient of the cross-entropy, by each array of weights."""
    wide = np.zeros((len(chosen), weights["rows"].shape[1]), np.float32)
    add_rows(weights["rows"], chosen, wide, backwards=False)
    np.maximum(wide, 0, out=wide)
    narrow = np.maximum(wide @ weights["middle"].T + weights["middle_bias"], 0)
    odds = narrow @ weights["last"] + weights["last_bias"]

    by_odds = ((1 + np.tanh(odds / 2)) / 2 - targets) / len(chosen)
    by_narrow = np.outer(by_odds, weights["last"]) * (narrow > 0)
    by_wide = by_narrow @ weights["middle"]
    by_wide *= wide > 0
    by_rows = np.zeros_like(weights["rows"])
    add_rows(by_rows, chosen, by_wide, backwards=True)
    return {
        "rows": by_rows,
        "middle": by_narrow.T @ wide,
        "middle_bias": by_narrow.sum(axis=0),
        "last": by_odds @ narrow,
        "last_bias": by_odds.sum(),
    }


def _rounded(weights: dict[str, Floats]) -> dict[str, NDArray[Any]]:
    bias = ROW_SCALE * WEIGHT_SCALE, np.int32
    forms = {
        "rows": (ROW_SCALE, np.int8),
        "middle": (WEIGHT_SCALE, np.int16),
        "middle_bias": bias,
        "last": (WEIGHT_SCALE, np.int16),
        "last_bias": bias,
    }
    return {
        name: np.round(weights[name] * scale).astype(kind) for name, (scale, kind) in forms.items()
    }
