"""What each technique of the selective search is worth, and how far its opinions can be trusted."""

import time
from collections import Counter
from math import sqrt
from random import Random
from tempfile import TemporaryDirectory

import bw
from bw.engine.agent import Agent
from bw.engine.history import History
from bw.engine.search import SELECTIVE
from bw.engine.search.selective import TECHNIQUES
from bw.records.opinions import likely_outcome
from bw.records.record import GameRecord
from bw.records.review import Review
from studies import SEED, Rows

NINE = "nine-mens-morris"
GAMES, REVIEWED_GAMES = 400, 20
# A count of nodes makes the games the same on any machine, however busy.
NODES = bw.Limit(nodes=12_000, best_only=True)
THREAD_SECONDS = 0.008
# Two strong players would shuffle for hundreds of plies, so the table judges a game after these.
PLIES = 30
# From a match's openings nearly every game is drawn, so these are longer, and few moves hold them.
OPENING_PLIES, MOST_HOLDING = range(4, 13), 0.25


class Contestant:
    def __init__(
        self, table: bw.Tablebase | None, without: str | None = None, limit: bw.Limit = NODES
    ) -> None:
        self._agent = Agent(
            bw.load_game(NINE), table, search=SELECTIVE._replace(without=without), seed=SEED
        )
        self._limit = limit
        self.seconds = self.moves = 0.0

    def move(self, history: History) -> bw.Move:
        started = time.thread_time()
        move = self._agent.choose(history, self._limit).move
        self.seconds += time.thread_time() - started
        self.moves += 1
        return move


def techniques() -> Rows:
    yield "against the same without", "wins, draws, losses", "score", "its time, over the other's"
    with TemporaryDirectory() as directory:
        bw.build_table(NINE, directory, men=5)
        table = bw.open_tablebase(NINE, directory)
        rivals = {name.replace("_", " "): Contestant(table, name) for name in TECHNIQUES}
        for name, rival in (rivals | {"its endgame table": Contestant(None)}).items():
            result = _duel(ours := Contestant(table), rival)
            yield name, *result, f"{ours.seconds / ours.moves / (rival.seconds / rival.moves):.2f}"


def threads() -> Rows:
    yield "two threads' wins, draws, losses against one", "score"
    limits = (bw.Limit(THREAD_SECONDS, best_only=True, threads=count) for count in (2, 1))
    yield _duel(*(Contestant(None, limit=limit) for limit in limits))


def opinions() -> Rows:
    yield "game", "moves", "outcome right", "mistakes", "of them doubted", "sound moves doubted"
    for game in ("black-white", NINE):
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


def _duel(ours: Contestant, theirs: Contestant) -> tuple[str, str]:
    bw.build_table(NINE)
    whole, random, signs = bw.open_tablebase(NINE), Random(SEED), []
    for _ in range(GAMES // 2):
        opening = _sharp_opening(whole, random)
        signs += [_play(whole, opening, ours, theirs), -_play(whole, opening, theirs, ours)]
    wins, draws, losses = map(signs.count, (1, 0, -1))
    margin = 1.96 * sqrt(wins + losses) / 2 / GAMES
    return f"{wins}, {draws}, {losses}", f"{(wins + draws / 2) / GAMES:.1%} ± {margin:.1%}"


def _sharp_opening(whole: bw.Tablebase, random: Random) -> bw.Position:
    while True:
        position = bw.Position.start(whole.game)
        for _ in range(random.choice(OPENING_PLIES)):
            position = position.play(random.choice(position.legal_moves()))
        if whole.probe(position).outcome is bw.Outcome.DRAW:
            outcomes = [value.outcome for _, value in whole.moves(position)]
            if outcomes.count(bw.Outcome.DRAW) <= MOST_HOLDING * len(outcomes):
                return position


def _play(whole: bw.Tablebase, start: bw.Position, first: Contestant, second: Contestant) -> int:
    """1, 0 or -1, for the player who moves first."""
    history = History([start])
    while not history.result() and len(history.positions) <= PLIES:
        player = first if history.position.turn == start.turn else second
        history.advance(history.position.play(player.move(history)))
    if (result := history.result()) and result.winner is None:
        return 0
    sign = whole.probe(history.position).outcome.sign
    return sign if history.position.turn == start.turn else -sign
