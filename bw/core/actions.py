"""Numbers every move that a game could ever have.

Programs store these numbers, in data sets and in the outputs of networks, so for the same rules
they must never change: drops by square, then moves by origin and target, then all of those again
with each man that they might take.
"""

from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from tablegen.board.moves import move_table
from tablegen.board.rules import Rules


class Action(NamedTuple):
    origin: int | None
    target: int
    jumped: int | None = None
    captured: int | None = None


@lru_cache(maxsize=32)
def action_numbers(rules: Rules) -> dict[Action, int]:
    """In order of number."""
    squares = range(rules.squares)
    actions = [Action(None, target) for target in squares if not rules.start]
    if not rules.fills_board:
        moves = {Action(way.origin, way.target, way.jumped) for way in move_table(rules)}
        if rules.flying:
            moves |= {Action(origin, target) for origin, target in permutations(squares, 2)}
        actions += sorted(moves, key=lambda move: (move[:2], move.jumped is not None, move.jumped))
    if rules.captures:
        actions += [
            Action(origin, target, None, victim)
            for origin, target, _, _ in actions
            for victim in squares
            if victim not in (origin, target)
        ]
    return {action: number for number, action in enumerate(actions)}
