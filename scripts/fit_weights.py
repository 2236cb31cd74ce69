"""Fits the heuristic's weights to the tables, and reports accuracy on positions left out.

For each game and phase, logistic regression predicts the score of the side to move (win 1, draw
1/2, loss 0) from the counts in `_evaluate.pxd`. It rewrites the `.weights.json` beside the rules of
the games that it is given, or of all that have one.
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray

import bw
from bw.engine.search.weights import (
    FEATURES,
    PHASES,
    POINTS_PER_LOG_ODDS,
    SIDES,
    evaluator_for,
    weights_file,
)
from tablegen.index.sectors import Phase

GAMES = ("black-white", "teeko", "six-mens-morris", "nine-mens-morris")
POSITIONS = 2_000_000  # half for fitting and half for judging
FEWER_POSITIONS = 100_000  # from a huge table, where each costs a chunk
SEED = 1
RIDGE = 1e-5  # some counts are constant or sum to one, which would leave their weights undefined
NEWTON_STEPS = 12

Floats = NDArray[np.float64]


def labelled_sample(tablebase: bw.Tablebase, phase: Phase) -> tuple[Floats, Floats]:
    """The counts and outcomes of unfinished positions, no two of them mirror images."""
    count = FEWER_POSITIONS if tablebase.path.stat().st_size > 10**9 else POSITIONS
    batch = bw.Batch(tablebase.game, *tablebase.sample_masks(count, phase=phase, seed=SEED))
    outcome, plies = tablebase.probe_many(batch)
    keys = batch.canonical().states.first_twins()
    _, kept = np.unique(keys, return_index=True)
    kept = np.sort(kept[plies[kept] != 0])  # back in the sample's random order
    counts = np.zeros((len(kept), len(SIDES) * len(FEATURES)), np.int64)
    evaluator_for(tablebase.game).features(batch.states.take(kept), counts)
    return counts.astype(np.float64), outcome[kept].astype(np.float64)


def fit(counts: Floats, outcomes: Floats) -> Floats:
    weights, targets = np.zeros(counts.shape[1]), (outcomes + 1) / 2
    for _ in range(NEWTON_STEPS):
        predicted = (1 + np.tanh(counts @ weights / 2)) / 2
        gradient = counts.T @ (predicted - targets) / len(counts) + RIDGE * weights
        curvature = (counts.T * (predicted * (1 - predicted))) @ counts / len(counts)
        weights -= np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), gradient)
    return np.round(weights * POINTS_PER_LOG_ODDS)


def accuracies(scores: Floats, outcomes: Floats) -> list[float]:
    """Of the predicted outcome, of always naming the commonest, and the same without draws."""
    # The nearest of the scores 0, 1/2 and 1 changes at 1/4 and 3/4, which are odds of 1 to 3.
    predicted = np.sign(scores) * (np.abs(scores) > np.log(3) * POINTS_PER_LOG_ODDS)
    decided = outcomes != 0
    shares = [np.mean(outcomes == outcome) for outcome in (-1, 0, 1)]
    return [
        np.mean(predicted == outcomes),
        max(shares),
        np.mean(np.sign(scores[decided]) == outcomes[decided]),
        max(shares[0], shares[2]) / (1 - shares[1]),
    ]


def main() -> None:
    print("| game | phase | left out | outcome right | commonest | winner right | commoner |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for game in sys.argv[1:] or GAMES:
        fitted = {}
        bw.build_table(game)
        with bw.open_tablebase(game) as tablebase:
            for phase in PHASES:
                counts, outcomes = labelled_sample(tablebase, phase)
                half = len(counts) // 2
                weights = fit(counts[:half], outcomes[:half])
                fitted[phase] = {
                    side: dict(zip(FEATURES, map(int, row), strict=True))
                    for side, row in zip(SIDES, weights.reshape(len(SIDES), -1), strict=True)
                }
                shares = accuracies(counts[half:] @ weights, outcomes[half:])
                cells = [game, phase, f"{len(counts) - half:,}", *(f"{x:.1%}" for x in shares)]
                print("|", " | ".join(cells), "|", flush=True)
        weights_file(game).write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
