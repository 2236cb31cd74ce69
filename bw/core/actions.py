"""Numbers every move that a game could ever have."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations

from bw.core.move import PASS, Action
from tablegen.board.moves import move_table
from tablegen.board.rules import Rules


@lru_cache(maxsize=32)
def action_numbers(rules: Rules) -> dict[Action, int]:
    """It holds the actions in order of their numbers.

    Programs store these numbers, in data sets and in the outputs of networks, so for the same rules
    they must never change: drops by square, then moves by origin and target, then all of those
    again with each man that they might take, then with each two men, and last the pass.
    """
    squares = range(rules.squares)
    plain = [Action(None, target) for target in squares if not rules.start]
    steps = {Action(way.origin, way.target, way.jumped) for way in move_table(rules)}
    if not rules.fills_board:
        flights = {Action(*ends) for ends in permutations(squares, 2) if rules.flying}
        plain += sorted(
            steps | flights, key=lambda move: (move[:2], move.jumped is not None, move.jumped)
        )
    actions = list(plain)
    if rules.captures:
        actions += [each._replace(captured=man) for each in plain for man in _others(rules, each)]
    if rules.double_mills:
        actions += [
            each._replace(captured=pair)
            for each in plain
            if _may_close_two(rules, each, is_flight=each.origin is not None and each not in steps)
            for pair in combinations(_others(rules, each), 2)
        ]
    if rules.blocked == "passes":
        actions.append(PASS)
    return {action: number for number, action in enumerate(actions)}


def _others(rules: Rules, action: Action) -> Iterator[int]:
    return (square for square in range(rules.squares) if square not in action[:2])


def _may_close_two(rules: Rules, action: Action, is_flight: bool) -> bool:
    """Few moves can, and the pairs of men are many, so the rest get no such actions."""
    origin, target = (0 if square is None else 1 << square for square in action[:2])
    mills = [mill for mill, _ in rules.shapes if mill & target and not mill & origin]
    men = rules.flying if is_flight else rules.pieces
    return any((one | another).bit_count() <= men for one, another in combinations(mills, 2))
