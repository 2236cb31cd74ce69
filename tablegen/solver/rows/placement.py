"""Finds the best drop in each position. A drop cannot be undone, so one sweep is enough."""

from functools import cache

from tablegen.index.graph import after_drop
from tablegen.index.sectors import Sector
from tablegen.solver.rows._rows import Placer
from tablegen.solver.rows.sweeps import Sweeps
from tablegen.values import MOVER_HOLDS_CODE, Encoding, encoding_for, score


def solve_placement(sweeps: Sweeps, sector: Sector, values: memoryview) -> bool:
    """For a sector whose only moves are drops. Returns whether every distance fitted a byte."""
    rules = sweeps.rules
    opponent_chooses = rules.opponent_chooses(sector.hands)
    if rules.can_uncover or opponent_chooses:
        tables = _tabulate_merits(encoding_for(rules.can_uncover), opponent_chooses)
        return _place(sweeps, sector, values, *tables)
    return _place(sweeps, sector, values)


def find_best_drops(sweeps: Sweeps, sector: Sector, merits: memoryview) -> None:
    """For a sector in which the best drop must yet be compared with other moves."""
    _place(sweeps, sector, merits, keeps_merits=True)


def _place(
    sweeps: Sweeps,
    sector: Sector,
    into: memoryview,
    merit_of: bytes | None = None,
    code_for: bytes | None = None,
    keeps_merits: bool = False,
) -> bool:
    rows, child = sweeps.rows(sector), after_drop(sector)
    removals = sweeps.removals(child, is_solved=True)
    merits = sweeps.merits(child, merit_of=merit_of)
    placer = Placer(rows, sweeps.rows(child), merits, removals, into, code_for, keeps_merits)
    return all(sweeps.run(placer.solve, rows.classes, rows))


@cache
def _tabulate_merits(encoding: Encoding, opponent_chooses: bool) -> tuple[bytes, bytes]:
    """Where the usual merits will not do: one for each child's code, and each one's parent code.

    A merit is then a drop's place in the order of what suits its chooser.
    """
    ranked = sorted(encoding.move_values, key=score, reverse=opponent_chooses)
    places = {value: place for place, value in enumerate(ranked)}
    too_long = MOVER_HOLDS_CODE  # like any code that is no distance, it tells the placer so
    return (
        bytes(places[value] for value in encoding.move_values),
        bytes(encoding.codes.get(value, too_long) for value in ranked),
    )
