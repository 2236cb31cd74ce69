"""How well the evaluations and the agent's set-ups play, with every move graded by the table."""

from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import bw
from bw.engine.agent import TIME_LIMIT, Agent
from bw.engine.opponents import semi_random_move
from bw.engine.search import SearchOptions
from bw.records.record import GameRecord
from bw.records.record_file import RECORD, format_record
from bw.referee.builtin import AgentPlayer, FunctionPlayer
from bw.referee.lineup import find_player
from bw.referee.match import Match
from bw.referee.player import Clock, Player
from bw.referee.reports import MatchPlayer
from bw.referee.schedule import running
from bw.referee.scorecard import Scorecard
from studies import SEED, Rows, tablebases
from tablegen.machine.parallel import available_cores

SHORT_MATCH, LONG_MATCH = 200, 1000
DEPTH = 4
EQUAL_SECONDS = 0.02
SEARCHING_SECONDS = 0.05  # a handicap: the default time would take hours for so many games
SAMPLE_GAMES = Path(__file__).parents[2] / "docs" / "games"


def evaluations() -> Rows:
    yield "game", "limit", "heuristic's wins, draws, losses", "its mistakes", "simple's mistakes"
    for tablebase in tablebases():
        for limit, option, seconds in (
            (f"depth {DEPTH}", f",depth={DEPTH}", TIME_LIMIT),
            (f"{EQUAL_SECONDS} s a move", "", EQUAL_SECONDS),
        ):
            ours, theirs = (f"search:eval={name}{option}" for name in ("heuristic", "simple"))
            first, second = _play(tablebase, ours, theirs, SHORT_MATCH, seconds)
            yield tablebase.game.name, limit, _tally(first), _mistakes(first), _mistakes(second)


def strength() -> Rows:
    yield "game", "set-up", "opponent", "wins, draws, losses", "mistakes"
    for tablebase in tablebases():
        game = tablebase.game
        with TemporaryDirectory() as directory:
            bw.build_table(game, directory, movement_only=True)
            for name, table, seconds in (
                ("full table", tablebase, TIME_LIMIT),
                ("movement only", bw.open_tablebase(game, directory), SEARCHING_SECONDS),
                ("no table", None, SEARCHING_SECONDS),
            ):
                agent = AgentPlayer(name, partial(Agent, game, table, search=SearchOptions()))
                for opponent in ("random", "semi-random"):
                    ours, _ = _play(tablebase, agent, opponent, LONG_MATCH, seconds)
                    yield game.name, name, opponent, _tally(ours), _mistakes(ours)


def traps() -> Rows:
    yield "game", "opponent", "setting traps", "its mistakes", "drawing at random"
    for tablebase in tablebases():
        careless = FunctionPlayer("careless", partial(_any_best_move, tablebase))
        for opponent in (f"search:depth={DEPTH}", f"search:depth={DEPTH},eval=simple"):
            ours, _ = _play(tablebase, "perfect", opponent, SHORT_MATCH)
            baseline, _ = _play(tablebase, careless, opponent, SHORT_MATCH)
            yield tablebase.game.name, opponent, _tally(ours), _mistakes(ours), _tally(baseline)


def samples() -> Rows:
    yield "record", "plies", "result"
    for search in (SearchOptions(depth=DEPTH), SearchOptions(evaluation="simple", depth=DEPTH)):
        names = f"search:depth={DEPTH},eval={search.evaluation}", "semi-random"
        record = GameRecord(bw.Position.start("black-white"), names)
        agent, random = Agent(record.game, search=search, seed=SEED), Random(SEED)
        while not record.result():
            if record.position.turn is bw.Side.FIRST:
                choice = agent.choose(record)
                record.push(choice.move, choice.describe())
            else:
                record.push(semi_random_move(record.position, random))
        path = SAMPLE_GAMES / f"{search.evaluation}.txt"
        RECORD.write(path, format_record(record))
        yield path.name, len(record.moves), record.describe_result()


def _any_best_move(tablebase: bw.Tablebase, position: bw.Position, random: Random) -> bw.Move:
    ranked = tablebase.moves(position)
    return random.choice([move for move, value in ranked if value == ranked[0].value])


def _play(
    tablebase: bw.Tablebase,
    one: Player | str,
    other: Player | str,
    games: int,
    seconds: float = TIME_LIMIT,
) -> list[MatchPlayer]:
    first, second = (
        find_player(each, tablebase.game, lambda: tablebase) if isinstance(each, str) else each
        for each in (one, other)
    )
    match = Match(tablebase, (first, second), Clock(seconds), SEED)
    scorecard = Scorecard(match)
    with running(match.play, range(1, games + 1), available_cores(), match.clock) as played:
        for game in played:
            scorecard.add(game)
    return scorecard.report()["players"]


def _tally(report: MatchPlayer) -> str:
    return f"{report['wins']}, {report['draws']}, {report['losses']}"


def _mistakes(report: MatchPlayer) -> str:
    mistakes = report["decisions"] - report["kept"]
    return f"{mistakes:,} of {report['decisions']:,} ({mistakes / report['decisions']:.1%})"
