"""Elo ratings from the points that players took, and how sure a rating or a score is."""

import math
from collections.abc import Sequence
from statistics import NormalDist

ELO_SCALE = 400 / math.log(10)
# A heavier prior pulls the strongest and weakest further in than their intervals allow for, and a
# lighter one only widens the interval of a clean sweep.
PRIOR_GAMES = 0.25
_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(score: float, games: int) -> list[float]:
    """95%. Unlike the normal approximation, it does not claim certainty after a clean sweep."""
    weight = _Z**2 / games
    centre = (score + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * score * (1 - score) + weight**2 / 4) / (1 + weight)
    return [round(abs(centre + sign * spread), 6) for sign in (-1, 1)]


def elo_ratings(points: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
    """Each player's likeliest rating, with a mean of 0, and the half-width of its 95% interval.

    `points[i][j]` is what i scored against j. Each player is credited with part of a drawn game
    against one imaginary player. That keeps the rating of a player that won everything finite, and
    weighs the same in a field of any size.
    """
    import numpy as np  # a match needs only the interval, and should not wait for NumPy to load

    count = len(points)
    scored = np.pad(np.array(points, float), (0, 1), constant_values=PRIOR_GAMES / 2)
    games = scored + scored.T
    ratings = np.zeros(count + 1)  # the last is the imaginary player's, and stays at 0
    for _ in range(1000):  # Newton's method, in steps short enough not to overshoot
        expected = 1 / (1 + np.exp(ratings[None, :] - ratings[:, None]))
        weights = games * expected * expected.T
        covariance = np.linalg.inv((np.diag(weights.sum(1)) - weights)[:count, :count])
        step = covariance @ (scored - games * expected).sum(1)[:count]
        ratings[:count] += step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    from_mean = ELO_SCALE * (np.eye(count) - 1 / count)
    errors = _Z * np.sqrt(np.diag(from_mean @ covariance @ from_mean))
    return list(zip((from_mean @ ratings[:count]).tolist(), errors.tolist(), strict=True))
