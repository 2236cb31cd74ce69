"""Finds the boards of a table that a filter accepts, and lists them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bw.batches.array_rules import States, count_pieces
from bw.batches.batch import Batch
from bw.core.game import Game
from bw.tables.arrays import Values
from bw.tables.filters import Filter
from tablegen.index.sectors import Section
from tablegen.query.census import Selection
from tablegen.query.table import Table


def select(table: Table, chosen: Filter) -> list[Selection]:
    """A selection has every mirror image, whatever the filter says."""
    by_code = np.array(table.encoding.signs), np.array(table.encoding.plies)

    def wanted_in(section: Section) -> NDArray[np.bool_]:
        mine, theirs, mover_hand, other_hand = np.array(section.sectors).T[..., None]
        return chosen.accepts(mover_hand + other_hand, mine, theirs, *by_code)

    return table.census.select(wanted_in)


def accepted(chosen: Filter, states: States, values: Values) -> NDArray[np.bool_]:
    mine, theirs = count_pieces(states.movers), count_pieces(states.others)
    return chosen.accepts(states.in_hand, mine, theirs, *values)


def scan(game: Game, table: Table, chosen: Filter, size: int) -> Iterator[tuple[Batch, Values]]:
    for selection in select(table, chosen):
        hands = selection.section.sectors[0].hands
        for movers, others, outcome, plies in selection.scan(table.encoding, chosen.mirrors, size):
            states = States.with_hands(movers, others, hands)
            yield Batch.trusting(game, states), Values(outcome, plies)
