"""Solves a sector of the placement phase. It has no cycles, so one sweep is enough."""

from array import array
from functools import cache

from tablegen.index.graph import after_drop
from tablegen.index.sectors import Sector
from tablegen.machine.memory import allocate
from tablegen.solver.sliced._placement import Dropper
from tablegen.solver.workshop import Read, Workshop
from tablegen.values import WIN_SCORE, Encoding, encoding_for, score

BLOCK = 2048
DID_NOT_FIT = 0x100


def solve_placement(workshop: Workshop, sector: Sector, read: Read) -> memoryview:
    rules, index, child = workshop.rules, workshop.index, after_drop(sector)
    workshop.report(0, f"{sector.on_board} on the board")
    encoding = encoding_for(rules.can_uncover)
    preferences = _preferences(encoding, rules.opponent_chooses(sector.hands))
    values, children = allocate(len(index.span(index.number_of(sector)))), read(child, slice(None))
    dropper = Dropper(workshop.board, index, sector, values, child, children, preferences)
    if not all(workshop.workers.run(dropper.solve, index.classes(sector.on_board), BLOCK)):
        raise encoding.overflow()
    return values


@cache
def _preferences(encoding: Encoding, opponent_chooses: bool) -> "array[int]":
    """`Dropper` says how these are laid out."""
    sign = -1 if opponent_chooses else 1
    return array(
        "I",
        (
            (WIN_SCORE + sign * score(value)) << 9 | encoding.codes.get(value, DID_NOT_FIT)
            for value in encoding.move_values
        ),
    )
