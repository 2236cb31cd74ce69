"""Our own players. They run inside the referee, and never lose on time."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from random import Random

from bw.core.position import Move, Position
from bw.engine.agent import Agent
from bw.engine.history import History
from bw.referee.player import Chooser, Player, Seat


@dataclass(frozen=True)
class AgentPlayer(Player):
    new_agent: Callable[..., Agent]  # takes `seconds` and `seed`

    def playing(self, seat: Seat) -> AbstractContextManager[Chooser]:
        agent = self.new_agent(seconds=seat.clock.move, seed=seat.seed)

        def choose(history: History) -> Move:
            with seat.clock.searching(agent.stop):
                return agent.choose(history).move

        return nullcontext(choose)


@dataclass(frozen=True)
class FunctionPlayer(Player):
    pick: Callable[[Position, Random], Move]

    def playing(self, seat: Seat) -> AbstractContextManager[Chooser]:
        random = Random(seat.seed)
        return nullcontext(lambda history: self.pick(history.position, random))
