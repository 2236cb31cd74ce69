"""Finds the boards of a table that a filter accepts, and lists them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bw.batches.array_rules import States, count_pieces
from bw.batches.batch import Batch
from bw.tables.arrays import Values
from bw.tables.filters import SIGNS, Filter
from tablegen.index.sectors import Sector
from tablegen.query.census import Selection
from tablegen.query.table import Table

if TYPE_CHECKING:
    from bw.tables.tablebase import Tablebase


def select(table: Table, chosen: Filter) -> list[Selection]:
    """A selection has every mirror image, whatever the filter says."""
    values = _values_by_code(table)

    def wanted_in(sector: Sector) -> NDArray[np.bool_]:
        mine = np.array(sector.splits)[:, None]
        return chosen.accepts(sector.in_hand, mine, sector.on_board - mine, *values)

    return table.census.select(wanted_in)


def accepted(chosen: Filter, states: States, values: Values) -> NDArray[np.bool_]:
    mine, theirs = count_pieces(states.movers), count_pieces(states.others)
    return chosen.accepts(states.in_hand, mine, theirs, *values)


def scan(tablebase: "Tablebase", chosen: Filter, size: int) -> Iterator[tuple[Batch, Values]]:
    by_code = _values_by_code(tablebase.table)
    for selection in select(tablebase.table, chosen):
        for movers, others, outcome, plies in selection.scan(*by_code, chosen.mirrors, size):
            in_hand = np.full(len(movers), selection.sector.in_hand, np.uint8)
            batch = Batch.trusting(tablebase.game, States(movers, others, in_hand))
            yield batch, Values(outcome, plies)


def _values_by_code(table: Table) -> Values:
    values = table.encoding.values
    return Values(
        np.array([SIGNS[value.outcome] for value in values], np.int8),
        np.array([-1 if value.plies is None else value.plies for value in values], np.int16),
    )
