"""Positions like those that a search meets, each with its exact value.

Boards drawn evenly from a table are mostly lopsided, and no game comes near them. So many games
are played side by side, by players who keep the outcome and otherwise follow the heuristic, more or
less closely. A search looks at bad moves as well as good ones. So side lines branch off the games
by a random move, and what is kept is a sample of all the positions that are one move away.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import bw
from bw.batches.array_rules import States, list_moves
from bw.engine.search.weights import FEATURES, SIDES, evaluator_for, weights_of
from bw.tables.arrays import look_up

MOST_PLIES = 70
LOST_WEIGHT = 4  # few moves leave the opponent lost, so more of those positions are kept
BRANCHING = 0.2  # the chance, at each ply, that a side line begins
FADING = 0.1  # and that a line which is won or lost is dropped
NOISE = 10, 300  # the least and the most points by which a game's players stray from the heuristic
NEARLY_OVER = 4  # plies; a search sees the end from there, so the line is dropped
KEEPS_OUTCOME = 1e6  # points, which outweigh any heuristic


class Examples(NamedTuple):
    """The values are for the side to move, as `probe_many` has them."""

    states: States
    outcome: NDArray[np.int8]
    plies: NDArray[np.int16]

    def take(self, rows: NDArray[np.int64] | slice) -> "Examples":
        return Examples(self.states.take(rows), self.outcome[rows], self.plies[rows])


def examples_from_play(
    tablebase: bw.Tablebase, games: int, per_ply: int, random: Generator
) -> Examples:
    """In a random order. Of a game's next positions it keeps `per_ply`, on average."""
    states, outcome, plies = zip(*_play(tablebase, games, per_ply, random), strict=True)
    joined = Examples(States.joined(states), np.concatenate(outcome), np.concatenate(plies))
    return joined.take(random.permutation(len(joined.outcome)))


def heuristic_scores(game: bw.Game, states: States) -> NDArray[np.int64]:
    counts = np.zeros((states.size, len(SIDES) * len(FEATURES)), np.int64)
    evaluator_for(game).features(states, counts)
    placing, moving = map(counts.dot, weights_of(game))
    return np.asarray(np.where(states.mover_hands > 0, placing, moving))


def _play(
    tablebase: bw.Tablebase, games: int, per_ply: int, random: Generator
) -> Iterator[Examples]:
    game = tablebase.game
    states = States.from_rows([bw.Position.start(game).state] * games)
    noise = np.exp(random.uniform(np.log(NOISE[0]), np.log(NOISE[1]), games))
    for _ in range(MOST_PLIES):
        lists = list(list_moves(game.rules, states))
        parents = np.concatenate([each.parents for each in lists])
        children = States.joined(each.children for each in lists)
        # One look-up for all the games, since that unpacks each chunk of the table only once.
        valued = Examples(children, *look_up(tablebase.table, children))
        choices = np.bincount(parents)
        kept = per_ply * np.where(valued.outcome < 0, LOST_WEIGHT, 1) / choices[parents]
        yield valued.take(np.flatnonzero((random.random(len(kept)) < kept) & (valued.plies != 0)))

        appeal = random.gumbel(size=children.size) * noise[parents]
        appeal -= heuristic_scores(game, children) + KEEPS_OUTCOME * valued.outcome
        is_best = appeal == np.maximum.reduceat(appeal, np.cumsum(choices) - choices)[parents]
        branches = random.random(children.size) < BRANCHING / choices[parents]
        lasts = (valued.plies > NEARLY_OVER) & (random.random(children.size) > FADING)
        played = np.flatnonzero((is_best | branches) & ((valued.outcome == 0) | lasts))
        played = random.permutation(played)[:games]
        states, noise = children.take(played), noise[parents[played]]
        if not states.size:
            return
