import re
from functools import partial
from itertools import pairwise
from math import ceil
from random import Random

import pytest

import bw
from bw import Position
from bw.core.games.settings import named_files
from bw.engine.agent import Agent
from bw.engine.history import History
from bw.engine.levels import ALL_LEVELS, MOST_NODES, level_named, skill_of
from bw.engine.opponents import is_won_by, semi_random_move
from bw.engine.search import SearchOptions
from bw.referee.builtin import AgentPlayer
from bw.referee.match import Match
from bw.referee.player import Clock

TUNED = ["black-white", "teeko", "six-mens-morris", "nine-mens-morris"]
NAMES = [level.name for level in ALL_LEVELS if not level.uses_table]


def skills(game):
    return [skill_of(level_named(name), bw.load_game(game)) for name in NAMES]


def check_step(game, weaker, stronger):
    """The stronger must score 60 to 90% in 60 games, so play stops once nothing else can happen.

    The levels are tuned to 65 to 85%, which is widened here by what chance does in so few games.
    """
    players = [AgentPlayer(name, partial(Agent, game, None, name)) for name in (stronger, weaker)]
    match, won, lost = Match(game, players, Clock(), seed=3), 0, 0
    for played in map(match.play, range(1, 61)):
        winner = played.record.result().winner
        points = 0.5 if winner is None else winner == played.sides[0]
        won, lost = won + points, lost + 1 - points
        if won >= 36 and lost >= 6:
            return
    pytest.fail(f"{stronger} scores {won} to {lost} against {weaker}")


@pytest.mark.parametrize("name", TUNED)
def test_the_steps_are_even(name):
    for step in pairwise(NAMES[:5]):
        check_step(bw.load_game(name), *step)


@pytest.mark.full
@pytest.mark.parametrize("name", TUNED)
def test_the_slower_steps_are_even(name):
    for step in pairwise(NAMES[4:7]):
        check_step(bw.load_game(name), *step)


@pytest.mark.parametrize("name", sorted(named_files()))
def test_each_level_sees_further_than_the_last_and_as_its_description_says(name):
    sights = [skill.sight for skill in skills(name)]
    assert sights == sorted(set(sights))
    never, sometimes, usually, always, *_ = sights
    assert never == 0 < sometimes < 0.75 < usually <= 2
    assert always >= 1
    for level, sight in zip(NAMES[3:], sights[3:], strict=True):
        [claimed] = re.findall(r"(\d+) plies", level_named(level).description)
        assert ceil(sight) <= int(claimed)


@pytest.mark.parametrize("base", TUNED)
def test_a_rules_file_borrows_the_levels_of_the_game_most_like_it(base, tmp_path):
    rules = tmp_path / "mine.toml"
    rules.write_text(f'base = "{base}"\npieces = {4 if base == "teeko" else 5}\ntitle = "Mine"')
    assert skills(rules) == skills(base)


@pytest.mark.parametrize(
    "name", [*TUNED, "teeko-alternate", "tic-tac-toe", "pong-hau-ki", "neutreeko"]
)
def test_every_level_takes_a_win_in_1(name):
    random, chances = Random(0), []
    while len(chances) < 4:
        position = Position.start(name)
        while not position.result():
            last, position = position, position.play(random.choice(position.legal_moves()))
        if is_won_by(last.chooser, position):
            chances.append(last)
    for level in NAMES:
        agent = Agent(position.game, None, level, seed=0)
        for chance in chances * 3:
            assert is_won_by(chance.chooser, chance.play(agent.choose(History([chance])).move))


@pytest.mark.parametrize("level", NAMES)
def test_a_seed_repeats_a_game_at_every_level(level):
    def positions():
        played, random = [Position.start("six-mens-morris")], Random(0)
        agent = Agent(played[0].game, None, level, seed=5)
        while len(played) < 40 and not (position := played[-1]).result():
            mine = position.turn is bw.Side.FIRST
            move = agent.choose(History(played)).move if mine else None
            played.append(position.play(move or semi_random_move(position, random)))
        return played

    assert positions() == positions()


def test_a_sight_between_two_depths_mixes_them():
    start = Position.start("teeko")
    agent = Agent(start.game, None, "easy", seed=0)
    depths = [agent.choose(History([start])).depth for _ in range(200)]
    sight = skill_of(level_named("easy"), start.game).sight
    assert set(depths) == {int(sight), int(sight) + 1}
    assert sum(depths) / 200 == pytest.approx(sight, abs=0.1)


def test_a_depth_that_the_user_gives_replaces_the_levels():
    start = Position.start("teeko")
    agent = Agent(start.game, None, "easy", search=SearchOptions(depth=2), seed=0)
    assert {agent.choose(History([start])).depth for _ in range(20)} == {2}


def test_hard_looks_less_far_where_there_are_very_many_moves(tmp_path):
    rules = tmp_path / "wide.toml"
    rules.write_text('base = "black-white"\nwidth = 6\nheight = 6')
    start = Position.start(rules)
    choice = Agent(start.game, None, "hard", seed=0).choose(History([start]))
    assert MOST_NODES <= choice.nodes < 1.01 * MOST_NODES
    assert choice.depth < skill_of(level_named("hard"), start.game).sight
