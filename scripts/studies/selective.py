"""What each technique of the selective search is worth, and how far its opinions can be trusted."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from math import sqrt
from random import Random
from tempfile import TemporaryDirectory

import bw
from bw.core.position import Result
from bw.engine.agent import Agent
from bw.engine.history import History
from bw.engine.search import SELECTIVE
from bw.engine.search.selective import TECHNIQUES
from bw.records.opinions import likely_outcome
from bw.records.record import GameRecord
from bw.records.review import Review
from studies import SEED, Rows

NINE = "nine-mens-morris"
GAMES, SYMMETRY_GAMES, REVIEWED_GAMES = 1200, 4000, 20
# A count of nodes makes the games the same on any machine, however busy.
NODES = bw.Limit(nodes=12_000, best_only=True)
# Probes cost time, and threads buy it, so those two need a clock and an idle machine.
CLOCK = bw.Limit(seconds=0.015, best_only=True)
# Two strong players would shuffle for hundreds of plies, so the table judges a game after these.
PLIES = 30
# From a match's openings nearly every game is drawn, so these are longer, and few moves hold them.
OPENING_PLIES, MOST_HOLDING = range(4, 13), 0.25
FIRST_DROPS = range(2, 6)  # of the ten in Black & White, so that eight more plies end the placing
ENDGAME_MEN = 5
KIN_GAMES, KIN_OPENING_PLIES, KIN_PLY_CAP = 200, 4, 150
LATE_MEN = (5, 6), (6, 5), (6, 6), (6, 7), (7, 6)  # a capture or three short of those endgames

Opener = Callable[[bw.Tablebase, Random], bw.Position]


class Contestant:
    def __init__(
        self,
        limit: bw.Limit,
        without: str | None = None,
        table: bw.Tablebase | None = None,
        seed: int = SEED,
        game: str = NINE,
    ) -> None:
        search = SELECTIVE._replace(without=without)
        self.game = table.game if table else bw.load_game(game)
        self._agent = Agent(self.game, table, search=search, seed=seed)
        self._limit = limit

    def move(self, history: History) -> bw.Move:
        return self._agent.choose(history, self._limit).move


def techniques() -> Rows:
    yield "against the same without", "wins, draws, losses", "score"
    for name in TECHNIQUES:
        if name not in ("symmetry", "probing"):
            yield name.replace("_", " "), *_duel(Contestant(NODES), Contestant(NODES, name), _early)


def symmetry() -> Rows:
    """Only the first moves have mirror images, so each game is the placing, from the start."""
    yield "wins, draws, losses against a search of every image", "score"
    bw.build_table(NINE)
    whole, start, signs = bw.open_tablebase(NINE), bw.Position.start(NINE), []
    for seed in range(0, SYMMETRY_GAMES, 2):
        for sign in (1, -1):
            sides = Contestant(NODES, seed=seed), Contestant(NODES, "symmetry", seed=seed + 1)
            first, second = sides[::sign]
            signs.append(sign * _play(whole, start, first, second, start.in_hand))
    yield _score(signs)


def probing() -> Rows:
    """Both sides play from the table once it has the position, but one does not probe it before."""
    yield "game", "table", "wins, draws, losses", "score"
    with TemporaryDirectory() as directory:
        bw.build_table("black-white", directory, movement_only=True)
        bw.build_table(NINE, directory, men=ENDGAME_MEN)
        for game, opener, plies in (("black-white", _first_drops, 8), (NINE, _late, PLIES)):
            table = bw.open_tablebase(game, directory)
            ours, theirs = (Contestant(CLOCK, each, table) for each in (None, "probing"))
            yield game, table.extent, *_duel(ours, theirs, opener, plies)


def threads() -> Rows:
    yield "two threads' wins, draws, losses against one", "score"
    yield _duel(Contestant(replace(CLOCK, threads=2)), Contestant(CLOCK), _early)


def kin() -> Rows:
    """These tables are too large to keep at hand, so the games are played out."""
    yield "game", "wins, draws, losses against the same with no network", "score"
    for game in ("lasker-morris", "morabaraba"):
        sides = Contestant(NODES, game=game), Contestant(NODES, "network", game=game)
        random, signs = Random(SEED), []
        for _ in range(KIN_GAMES // 2):
            opening = bw.Position.start(game)
            for _ in range(KIN_OPENING_PLIES):
                opening = opening.play(random.choice(opening.legal_moves()))
            signs += [sign * _play_out(opening, *sides[::sign]) for sign in (1, -1)]
        yield game, *_score(signs)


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


def _duel(
    ours: Contestant, theirs: Contestant, opener: Opener, plies: int = PLIES
) -> tuple[str, str]:
    bw.build_table(ours.game)
    whole, random, signs = bw.open_tablebase(ours.game), Random(SEED), []
    for _ in range(GAMES // 2):
        while not _is_sharp(whole, opening := opener(whole, random)):
            pass
        signs.append(_play(whole, opening, ours, theirs, plies))
        signs.append(-_play(whole, opening, theirs, ours, plies))
    return _score(signs)


def _score(signs: list[int]) -> tuple[str, str]:
    wins, draws, losses = map(signs.count, (1, 0, -1))
    margin = 1.96 * sqrt(wins + losses) / 2 / len(signs)
    return f"{wins}, {draws}, {losses}", f"{(wins + draws / 2) / len(signs):.1%} ± {margin:.1%}"


def _first_drops(whole: bw.Tablebase, random: Random) -> bw.Position:
    return _early(whole, random, FIRST_DROPS)


def _early(whole: bw.Tablebase, random: Random, lengths: range = OPENING_PLIES) -> bw.Position:
    position = bw.Position.start(whole.game)
    for _ in range(random.choice(lengths)):
        position = position.play(random.choice(position.legal_moves()))
    return position


def _late(whole: bw.Tablebase, random: Random) -> bw.Position:
    ours, theirs = random.choice(LATE_MEN)
    seed = random.getrandbits(32)
    return whole.sample(1, in_hand=0, mover_pieces=ours, other_pieces=theirs, seed=seed)[0]


def _is_sharp(whole: bw.Tablebase, position: bw.Position) -> bool:
    if whole.probe(position).outcome is not bw.Outcome.DRAW:
        return False
    outcomes = [value.outcome for _, value in whole.moves(position)]
    return outcomes.count(bw.Outcome.DRAW) <= MOST_HOLDING * len(outcomes)


def _play(
    whole: bw.Tablebase, start: bw.Position, first: Contestant, second: Contestant, plies: int
) -> int:
    """1, 0 or -1, for the player who moves first."""
    history = History([start])
    if (result := _go_on(history, first, second, plies)) and result.winner is None:
        return 0
    sign = whole.probe(history.position).outcome.sign
    return sign if history.position.turn == start.turn else -sign


def _play_out(start: bw.Position, first: Contestant, second: Contestant) -> int:
    result = _go_on(History([start], KIN_PLY_CAP), first, second, KIN_PLY_CAP)
    winner = result.winner if result else None
    return 0 if winner is None else 1 if winner == start.turn else -1


def _go_on(history: History, first: Contestant, second: Contestant, plies: int) -> Result | None:
    while not history.result() and len(history.positions) <= plies:
        player = first if history.position.turn == history.positions[0].turn else second
        history.advance(history.position.play(player.move(history)))
    return history.result()
