"""Draws puzzles from a table. The same seed gives the same puzzle.

They come from the movement phase, and from placement only where that has none of the kind.

Most of the boards in a Morris table are crowded, and a short win on a crowded board is nearly
always a blockade. So Morris puzzles are first sought where both sides have few men.
"""

from collections.abc import Iterator
from random import Random

from bw.core.position import Position, Reason
from bw.explorer.messages import NotFoundError
from bw.tables.filters import Filters
from bw.tables.tablebase import Tablebase
from bw.text.reports import plies_text
from tablegen.board.rules import FEWEST_MEN, Rules, share_out
from tablegen.values import Outcome

# Each sample reads a block of the table, so take few, and look around each of them.
SAMPLES = 12
WALK_PLIES = 40
# Where men fly, any of them can usually block, so one round of samples may meet no only move.
SAVE_ROUNDS = 5
# A wrong move is instructive if its refutation is short enough to follow.
CLEAR_PLIES = 10
# Blocking is part of Morris too, so one puzzle in this many is drawn from the whole table.
UNSTEERED_ONE_IN = 8


def find_win(tablebase: Tablebase, plies: int, seed: int) -> Position:
    """A win in exactly `plies` for the side that picks the move.

    It has few right answers, even forces and many wrong answers.
    """

    def ease(position: Position) -> tuple[int, int, int]:
        values = [value for _, value in tablebase.moves(position)]
        lead = position.mover.bit_count() - position.other.bit_count()
        return values.count(values[0]), abs(lead), -len(values)

    def sample(filters: Filters) -> list[Position]:
        found = tablebase.sample(SAMPLES, seed=seed, **filters | {"plies": plies})
        return sorted(found, key=ease) if plies > 0 else []

    if _wants_mills(tablebase.game.rules, seed):
        for position in sample({"outcome": Outcome.WIN, **_few_men(plies)}):
            if _ends_by_a_mill(tablebase, position):
                return position
    for filters in _where_the_chooser_wins(tablebase):
        if found := sample(filters):
            return found[0]
    raise NotFoundError(f"this game has no win in {plies_text(plies)}{_extent(tablebase)}")


def find_only_save(tablebase: Tablebase, seed: int) -> Position:
    """A draw in which one move holds and every other loses."""
    random = Random(seed)
    slowest_loss: dict[Position, int] = {}
    has_draws = False
    for found in _draws(tablebase, seed):
        has_draws |= bool(found)
        for position in found:
            for _ in range(WALK_PLIES):
                ranked = tablebase.moves(position)
                draws = [move for move, value in ranked if value.outcome is Outcome.DRAW]
                if not draws:  # the board is full
                    break
                if len(draws) == 1 < len(ranked):
                    slowest_loss[position] = ranked[1].value.plies or 0
                    if len(ranked) > 3 and 2 < slowest_loss[position] <= CLEAR_PLIES:
                        return position
                position = position.play(random.choice(draws))
        if slowest_loss:
            return min(slowest_loss, key=slowest_loss.__getitem__)
    if not has_draws:
        raise NotFoundError(f"this game has no draw to save{_extent(tablebase)}")
    raise NotFoundError("no position with just one saving move turned up in this game")


def _extent(tablebase: Tablebase) -> str:
    return "" if tablebase.is_whole else f" once {tablebase.extent.when}"


def _wants_mills(rules: Rules, seed: int) -> bool:
    return rules.captures and Random(seed).randrange(UNSTEERED_ONE_IN) > 0


def _few_men(plies: int) -> Filters:
    """The loser has so few men that a mill on every turn wins in time, and no lead is huge."""
    most = FEWEST_MEN - 1 + (plies + 1) // 2
    return {"in_hand": 0, "mover_pieces": range(most + 4), "other_pieces": range(most + 1)}


def _ends_by_a_mill(tablebase: Tablebase, position: Position) -> bool:
    for move in tablebase.mainline(position):
        position = position.play(move)
    result = position.result()
    return result is not None and result.reason is Reason.TOO_FEW


def _where_the_chooser_wins(tablebase: Tablebase) -> Iterator[Filters]:
    """The table's values are for the side to move, even where its opponent picks the drop."""
    rules = tablebase.game.rules
    yield {"outcome": Outcome.WIN, "phase": "movement"}
    if not tablebase.is_whole:
        return
    if not rules.opponent_picks:
        yield {"outcome": Outcome.WIN, "phase": "placement"}
        return
    for in_hand in range(1, rules.most_in_hand + 1):
        outcome = Outcome.LOSS if rules.opponent_chooses(share_out(in_hand)) else Outcome.WIN
        yield {"outcome": outcome, "in_hand": in_hand}


def _draws(tablebase: Tablebase, seed: int) -> Iterator[list[Position]]:
    if _wants_mills(tablebase.game.rules, seed):
        sparse = _few_men(CLEAR_PLIES) | {"outcome": Outcome.DRAW}
        yield tablebase.sample(SAMPLES, seed=seed, **sparse)
    for each in range(seed, seed + SAVE_ROUNDS):
        yield tablebase.sample(SAMPLES, outcome=Outcome.DRAW, phase="movement", seed=each)
        if tablebase.is_whole:
            yield tablebase.sample(SAMPLES, outcome=Outcome.DRAW, phase="placement", seed=each)
