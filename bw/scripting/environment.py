"""A game as a PettingZoo environment."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from bw.batches.array_rules import States
from bw.batches.batch import Batch
from bw.core.games import GameLike, load_game
from bw.core.position import Position, Reason
from bw.scripting.playing import MoveLike, Playthrough
from bw.scripting.steps import Turn, count_steps
from tablegen.errors import IllegalMoveError, InputError

AGENTS = ("player_0", "player_1")  # in order of side
RENDER_MODES = ("ansi", "human")
Observation = dict[str, NDArray[np.int8]]


class Environment(AECEnv):  # type: ignore[misc]
    """The agent to act is the side that picks the move, which can be the same one twice running.

    The winner gets 1 and the loser -1. The ply cap truncates a game; any other end terminates it.
    """

    def __init__(
        self,
        game: GameLike,
        ply_cap: int,
        capture_cap: int | None,
        removal_steps: bool,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        self.game, self.render_mode = load_game(game), render_mode
        self._begin = partial(Playthrough, ply_cap=ply_cap, capture_cap=capture_cap)
        self._has_removal_steps = removal_steps
        if removal_steps and not self.game.rules.captures:
            raise InputError(f"{self.game.name} has no captures, so it has no removal steps")
        self.metadata = {
            "name": self.game.name,
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(AGENTS)
        rules = self.game.rules
        actions = count_steps(self.game) if removal_steps else len(self.game.actions)
        most = [1, 1, max(rules.most_in_hand, 1), 1]  # in each plane
        if not rules.shares_hands:
            most.append(rules.pieces)
        if removal_steps:
            most.append(2 if rules.double_mills else 1)
        highest = np.tile(most, (self.game.height, self.game.width, 1))
        self._squares = np.zeros((self.game.height, self.game.width), np.int8)
        self._squares[tuple(np.transpose(self.game.points)[::-1])] = 1
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest.astype(np.int8), dtype=np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in AGENTS
        }
        self.reset()

    @property
    def position(self) -> Position:
        return self.playthrough.position

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts from `options["position"]`, if that is given. The game has no chance to seed."""
        given = (options or {}).get("position")
        start = Position.start(self.game) if given is None else Position.of(self.game, given)
        if start.result():
            raise InputError(f"the game is already over in {start}")
        self.playthrough = self._begin(start)
        self._turn = Turn(start)
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[start.chooser]
        self.rewards, self._cumulative_rewards = dict.fromkeys(AGENTS, 0), dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> Observation:
        """`Batch.planes` with the planes last, and the agent's own pieces first."""
        position, side = self.position, AGENTS.index(agent)
        batch = Batch.trusting(self.game, States.from_rows([self._turn.state()]))
        planes = batch.planes()[0]
        if side != position.turn:
            planes[[0, 1]] = planes[[1, 0]]
            planes[4:] = planes[2] - planes[4:]  # both hands less the mover's is the agent's own
        if self._has_removal_steps:
            planes = np.concatenate([planes, [self._turn.removals_owed * self._squares]])
            legal = np.zeros(count_steps(self.game), np.bool_)
            legal[self._turn.legal_steps()] = True
        else:
            legal = batch.legal()[0]
        may_act = side == position.chooser and not self.playthrough.result()
        return {
            "observation": np.ascontiguousarray(planes.transpose(1, 2, 0), np.int8),
            "action_mask": (legal & may_act).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        """An illegal action raises `IllegalMoveError`, and changes nothing."""
        if not self.agents:
            raise IllegalMoveError("the game is over: call reset")
        if self.playthrough.result():
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMoveError("the game goes on, so an action is needed")
        move: MoveLike | None = action
        if self._has_removal_steps:
            self._turn = self._turn.after(action)
            move = self._turn.finished_move
        if move is None:  # the same agent has a man to take
            return
        position = self.playthrough.play(move)
        self._turn = Turn(position)
        self.agent_selection = AGENTS[position.chooser]
        if result := self.playthrough.result():
            ends = self.truncations if result.reason is Reason.PLY_CAP else self.terminations
            for side, agent in enumerate(AGENTS):
                ends[agent], self.infos[agent] = True, {"reason": result.reason.value}
                if result.winner is not None:
                    self.rewards[agent] = 1 if side == result.winner else -1
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = f"{self.position.board()}\n{self.position}\n"
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
