"""How each level scores against the one below it."""

from collections import Counter
from functools import partial
from itertools import pairwise

import bw
from bw.engine.agent import LEVELS, Agent
from bw.referee.builtin import AgentPlayer
from bw.referee.match import Match
from bw.referee.player import Clock
from bw.referee.ratings import wilson_interval
from studies import Rows

TUNED_GAMES = ("black-white", "teeko", "six-mens-morris", "nine-mens-morris")
SEED = 4  # tune on other seeds, or these figures will flatter the tuning
MATCH = 200
SHORTER_MATCHES = {"hard": 60, "perfect": 40}  # a game of these can take many seconds
HEADING = "game", "level", "against", "games", "wins, draws, losses", "score", "95% interval"
*STEPS, TOP_STEP = pairwise(LEVELS)


def levels() -> Rows:
    yield HEADING
    for game in map(bw.load_game, TUNED_GAMES):
        for weaker, stronger in STEPS:
            yield _step(game, None, weaker, stronger)


def perfect() -> Rows:
    """Apart from the other steps, because it alone needs the tables."""
    yield HEADING
    for name in TUNED_GAMES:
        bw.build_table(name)
        with bw.open_tablebase(name) as tablebase:
            yield _step(tablebase.game, tablebase, *TOP_STEP)


def _step(
    game: bw.Game, tablebase: bw.Tablebase | None, weaker: str, stronger: str
) -> tuple[object, ...]:
    first, second = (
        AgentPlayer(level, partial(Agent, game, tablebase, level)) for level in (stronger, weaker)
    )
    match = Match(tablebase or game, (first, second), Clock(), SEED)
    games = SHORTER_MATCHES.get(stronger, MATCH)
    winners: Counter[str] = Counter()
    for played in map(match.play, range(1, games + 1)):
        result = played.record.result()
        if result and result.winner is not None:
            winners[played.record.names[result.winner]] += 1
    draws = games - winners.total()
    score = (winners[stronger] + draws / 2) / games
    low, high = wilson_interval(score, games)
    return (
        *(game.name, stronger, weaker, games, f"{winners[stronger]}, {draws}, {winners[weaker]}"),
        *(f"{score:.0%}", f"{100 * low:.0f} to {high:.0%}"),
    )
