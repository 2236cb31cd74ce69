"""What each technique of the selective search is worth, and how far its opinions can be trusted."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random
from tempfile import TemporaryDirectory

import bw
from bw.engine.agent import THINKING_SHARE, Agent
from bw.engine.history import History
from bw.engine.search import SELECTIVE
from bw.engine.search.selective import TECHNIQUES
from bw.records.opinions import likely_outcome
from bw.records.record import GameRecord
from bw.records.review import Review
from studies import SEED, Rows

GAMES, SECONDS = 300, 0.004
REVIEWED_GAMES = 20
# Two strong players would shuffle for hundreds of plies, so the table judges the game after these.
PLIES = 50
# Longer openings than a match's, since from the usual ones nearly every game is drawn.
NINE = "nine-mens-morris"
OPENING_PLIES = {NINE: range(4, 13), "black-white": range(7, 13)}


@dataclass(frozen=True)
class Setup:
    without: str | None = None
    threads: int = 1
    has_endgames: bool = True


def techniques() -> Rows:
    yield "against the same without", "wins, draws, losses", "score"
    for name in TECHNIQUES:
        yield name.replace("_", " "), *duel(NINE, Setup(), Setup(name))
    yield "its endgame table", *duel(NINE, Setup(), Setup(has_endgames=False))


def threads() -> Rows:
    """Starting a thread takes a while, so these games have longer moves."""
    yield "game", "two threads' wins, draws, losses against one", "score"
    for game in OPENING_PLIES:
        yield game, *duel(game, Setup(threads=2), Setup(), GAMES, 2 * SECONDS)


def opinions() -> Rows:
    """On games between two middling levels, reviewed with no table and then with the whole one."""
    yield "game", "moves", "outcome right", "mistakes", "of them doubted", "sound moves doubted"
    for game in OPENING_PLIES:
        bw.build_table(game)
        whole, counts = bw.open_tablebase(game), Counter[str]()
        for seed in range(REVIEWED_GAMES):
            record = GameRecord(bw.Position.start(game))
            agent = Agent(whole.game, level="easy", seed=seed)
            while not record.result() and len(record.moves) < PLIES:
                record.push(agent.choose(record).move)
            grades = {grade.ply: grade for grade in Review(whole, record).grades}
            for opinion in Review(None, record).consult_search().opinions:
                if grade := grades.get(opinion.ply):
                    counts["moves"] += 1
                    counts["right"] += likely_outcome(opinion.played) is grade.after.outcome
                    counts["mistakes"] += grade.is_mistake
                    counts["found" if grade.is_mistake else "wronged"] += opinion.is_doubtful
        right = f"{counts['right'] / counts['moves']:.1%}"
        yield game, counts["moves"], right, counts["mistakes"], counts["found"], counts["wronged"]


def duel(
    game: str, ours: Setup, theirs: Setup, games: int = GAMES, seconds: float = SECONDS
) -> tuple[str, str]:
    bw.build_table(game)
    whole, random, signs = bw.open_tablebase(game), Random(SEED), []
    with TemporaryDirectory() as directory:
        endgames = None
        if whole.game.rules.captures:
            bw.build_table(game, directory, men=5)
            endgames = bw.open_tablebase(game, directory)

        def agent(setup: Setup, seed: int) -> Agent:
            return Agent(
                whole.game,
                endgames if setup.has_endgames else None,
                search=SELECTIVE._replace(without=setup.without),
                seconds=seconds / THINKING_SHARE,
                seed=seed,
                threads=setup.threads,
            )

        for seed in range(games // 2):
            play = partial(_play, whole, _drawn_opening(whole, random))
            signs.append(play(agent(ours, seed), agent(theirs, seed)))
            signs.append(-play(agent(theirs, seed), agent(ours, seed)))
    wins, draws, losses = map(signs.count, (1, 0, -1))
    margin = 1.96 * sqrt(wins + losses) / 2 / games
    return f"{wins}, {draws}, {losses}", f"{(wins + draws / 2) / games:.1%} ± {margin:.1%}"


def _drawn_opening(whole: bw.Tablebase, random: Random) -> bw.Position:
    while True:
        position = bw.Position.start(whole.game)
        for _ in range(random.choice(OPENING_PLIES[whole.game.name])):
            if moves := position.legal_moves():
                position = position.play(random.choice(moves))
        if whole.probe(position).outcome is bw.Outcome.DRAW:
            return position


def _play(whole: bw.Tablebase, start: bw.Position, first: Agent, second: Agent) -> int:
    """1, 0 or -1, for the player who moves first."""
    history = History([start])
    while not history.result() and len(history.positions) <= PLIES:
        agent = first if history.position.turn == start.turn else second
        history.advance(history.position.play(agent.choose(history).move))
    if (result := history.result()) and result.winner is None:
        return 0
    sign = whole.probe(history.position).outcome.sign
    return sign if history.position.turn == start.turn else -sign
