import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from random_rules import random_house_rules

import bw


# Its advice is waived by name for PettingZoo's own board games, which have the same spaces.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize(
    "game",
    [
        "black-white",
        "teeko-diamond",
        "teeko-alternate",
        "tic-tac-toe",
        "shisima",
        "six-mens-morris",
    ],
)
def test_pettingzoo_s_own_checks(game):
    api_test(bw.pettingzoo_env(game), num_cycles=60)
    seed_test(lambda: bw.pettingzoo_env(game, ply_cap=10), num_cycles=10)


def finish(env, actions):
    actions, ends = iter(actions), {}
    for agent in env.agent_iter():
        observation, *ends[agent], _ = env.last()
        is_over = any(ends[agent][1:])
        assert observation["action_mask"].any() != is_over
        env.step(None if is_over else next(actions))
    return ends


def test_rewards_and_ends():
    env = bw.pettingzoo_env("tic-tac-toe")
    assert finish(env, [0, 3, 1, 4, 2]) == {
        "player_0": [1, True, False],
        "player_1": [-1, True, False],
    }
    env.reset()
    assert finish(env, [0, 1, 2, 4, 3, 5, 7, 6, 8])["player_0"] == [0, True, False]
    assert finish(bw.pettingzoo_env("teeko", ply_cap=2), [0, 1])["player_1"] == [0, False, True]


def test_the_side_that_picks_acts_and_sees_its_own_pieces_first():
    env = bw.pettingzoo_env("teeko-alternate", render_mode="ansi")
    assert env.agent_selection == "player_1"
    assert not env.observe("player_0")["action_mask"].any()
    env.step(6)
    with pytest.raises(bw.IllegalMoveError, match="taken"):
        env.step(6)
    assert env.observe("player_0")["observation"][1, 1].tolist() == [1, 0, 7, 1]
    assert env.observe("player_1")["observation"][1, 1].tolist() == [0, 1, 7, 1]
    env.reset(options={"position": "R 3 8 13 24 2 4 5 10"})
    assert (env.agent_selection, env.render().splitlines()[-1]) == ("player_1", str(env.position))


def test_without_pettingzoo_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "bw.scripting.environment", raising=False)
    with pytest.raises(ModuleNotFoundError, match=r"bw-tablebase\[pettingzoo\]"):
        bw.pettingzoo_env("teeko")


@pytest.mark.parametrize("seed", range(10))
def test_removal_steps_play_the_same_game(seed, tmp_path):
    game, _ = random_house_rules(seed, tmp_path)
    env, random = bw.pettingzoo_env(game, removal_steps=True, ply_cap=30), Random(seed)

    def ends_of(steps):
        """The positions that whole turns reach, from those that begin with these steps."""
        env.reset(options={"position": start})
        for step in steps:
            env.step(step)
        if env.playthrough.moves:
            return {env.position}
        observation = env.observe(env.agent_selection)
        assert env.observation_space("player_0").contains(observation)
        assert observation["observation"][..., -1].any() == bool(steps)
        legal = np.flatnonzero(observation["action_mask"])
        return set().union(*(ends_of([*steps, step]) for step in legal))

    played = bw.Playthrough(game, ply_cap=12)
    while not played.result():
        start = played.position
        assert ends_of([]) == set(map(start.play, start.legal_moves()))
        played.play(random.choice(start.legal_moves()))


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
def test_removal_steps_are_numbered_as_in_openspiel():
    env = bw.pettingzoo_env("nine-mens-morris", removal_steps=True)
    env.reset(options={"position": "W a7 b2 d7 g4 / a1 d1 d5 e3"})
    assert env.action_space("player_0").n == 600
    env.step(24 + 14 * 24 + 2)  # g4-g7
    with pytest.raises(bw.IllegalMoveError, match="these are: 7, 17, 21, 22"):
        env.step(0)
    assert env.agent_selection == "player_0"
    env.step(21)
    assert (str(env.playthrough.moves[0]), env.agent_selection) == ("g4-g7xa1", "player_1")
    api_test(bw.pettingzoo_env("lasker-morris", removal_steps=True, ply_cap=40), num_cycles=60)
