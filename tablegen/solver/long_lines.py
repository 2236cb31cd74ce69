"""Finds the exact distances of the few positions whose bytes the sector kernel had to cap.

Their outcomes are right, and their bytes are lower bounds. So each takes its distance from its
children's, again and again. The distances only grow, and they stop once they are exact.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from tablegen.solver.workshop import SolvedSectors, Workshop
from tablegen.storage.packing import CHUNK_SIZE
from tablegen.values import (
    CAPPED_WIN_CODE,
    FIRST_LONG_PLIES,
    LAST_DISTANCE_CODE,
    MOST_PLIES,
    LongLines,
    too_long,
)

Place = tuple[int, int]  # a section, and an entry's place in it


def find_long_lines(
    workshop: Workshop, capped: list[Place], group: Mapping[int, memoryview], solved: SolvedSectors
) -> dict[int, LongLines]:
    """`group` has the bytes of each of its sections, and `capped` are all the capped ones."""
    index, numbers = workshop.index, {place: number for number, place in enumerate(capped)}
    children: list[int] = []  # by their numbers
    starts = []  # of each position's children
    for section, place in capped:
        moves = workshop.board.moves(*index.position(index.span(section)[place]))
        starts.append(len(children))
        # No move of a long line ends the game, so each child has a place.
        places = filter(None, (index.place_of(*each.state) for each in moves))
        children += [numbers.setdefault(each, len(numbers)) for each in places]

    plies = np.array(_stored_plies(workshop, list(numbers), group, solved))
    child_numbers, own = np.array(children), plies[: len(capped)]
    is_lost_child = (plies[child_numbers] % 2 == 0) & (plies[child_numbers] <= MOST_PLIES)
    while own.max() <= MOST_PLIES:
        after = plies[child_numbers]
        quickest = np.minimum.reduceat(np.where(is_lost_child, after, MOST_PLIES), starts)
        new = 1 + np.where(own % 2, quickest, np.maximum.reduceat(after, starts))
        if np.array_equal(new, own):
            break
        own[:] = new
    else:
        raise too_long(MOST_PLIES)

    found: dict[int, LongLines] = defaultdict(dict)
    for (section, place), length in zip(capped, own.tolist(), strict=True):
        if length >= FIRST_LONG_PLIES:
            found[section][place] = length
    return found


def _stored_plies(
    workshop: Workshop, places: list[Place], group: Mapping[int, memoryview], solved: SolvedSectors
) -> list[int]:
    """A draw, which no side of a long line would choose, counts as a win that is too slow."""
    plies, chunk, chunk_at = {}, memoryview(b""), (-1, 0)
    for section, place in sorted(places):
        [sector], start = workshop.index.sections[section].sectors, place - place % CHUNK_SIZE
        if chunk_at != (section, start):
            part, chunk_at = slice(start, start + CHUNK_SIZE), (section, start)
            chunk = memoryview(
                group[section][part] if section in group else solved.read(sector, part)
            )
        byte = chunk[place - start]
        plies[section, place] = byte - 1 if 0 < byte <= LAST_DISTANCE_CODE else MOST_PLIES + 1
        if byte >= CAPPED_WIN_CODE and section not in group:
            plies[section, place] = solved.long_lines(sector).get(place, plies[section, place])
    return [plies[each] for each in places]
