"""Draws different boards from a table: evenly, or as games meet them."""

import io
from collections.abc import Callable, Iterator
from math import comb, log1p, sqrt
from numbers import Integral, Real
from random import Random
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import NDArray

from bw.batches.array_rules import MoveList, States, list_moves, opponent_picks, reflect
from bw.tables.arrays import entries_of, valued_moves
from bw.tables.filters import Filter
from bw.tables.labels import Labelled
from bw.tables.spool import Spool
from tablegen.errors import InputError, whole_number
from tablegen.index.sectors import Sector
from tablegen.query.census import Selection
from tablegen.query.table import Table

Play = Literal["perfect", "random"] | float
RANDOM_SHARES = {"perfect": 0.0, "random": 1.0}
GAME_PLIES = 100  # a drawn game would go on for ever
FEWEST_GAMES, MOST_GAMES = 32, 1 << 14  # played at once
GAMES_FOR_A_POSITION = 2000  # play that needs more to find a new one is given up
PROBES_IN_A_BLOCK = 64  # as many scattered probes cost as much as searching one block
DEALT_AT_ONCE = 1 << 16
BOARDS_AT_ONCE = 1 << 17

Part = TypeVar("Part", States, Labelled)


def generator_for(seed: Any) -> Generator:
    """`Random` takes negative seeds and text, which NumPy does not."""
    try:
        random = Random(int(seed) if isinstance(seed, Integral) else seed)
        return default_rng(random.getrandbits(128))
    except TypeError:
        raise InputError(f"seed is a whole number, not {seed!r}") from None


def sample_states(
    table: Table, count: int, chosen: Filter, play: Play | None, generator: Generator
) -> States:
    spool = Spool[States](io.BytesIO())
    return States.joined(sample_parts(table, count, chosen, play, generator, lambda s: s, spool))


def sample_parts(
    table: Table,
    count: int,
    chosen: Filter,
    play: Play | None,
    generator: Generator,
    prepare: Callable[[States], Part],
    spool: Spool[Part],
) -> Iterator[Part]:
    """A sample in random order, a part at a time.

    `prepare` meets the boards in the table's order, in which their values are quick to read. They
    are then dealt at random into piles, each of which is small enough to shuffle in memory.
    """
    count = whole_number(count, "count", least=0)
    if play is None:
        draws, most = _by_chance(table, chosen, count, generator)
    else:
        met = _from_play(table, chosen, count, _random_share(play), generator)
        draws, most = iter([_in_parts(table, met)]), met.size
    piles = min(count, most) // BOARDS_AT_ONCE + 1
    for draw in draws:
        spool.clear()
        drawn = 0
        for part in map(prepare, draw):
            drawn += part.size
            order = generator.permutation(part.size) if piles > 1 else np.arange(part.size)
            cuts = np.cumsum(generator.multinomial(part.size, [1 / piles] * piles))
            for pile, rows in enumerate(np.split(order, cuts[:-1])):
                spool.add(part.take(rows), pile)
        if drawn >= count:
            break
    for pile in range(piles):
        if parts := list(spool.parts(pile)):
            whole = parts[0].joined(parts)
            yield whole.take(generator.permutation(whole.size)[:count])
            count = max(count - whole.size, 0)


def _by_chance(
    table: Table, chosen: Filter, count: int, generator: Generator
) -> tuple[Iterator[Iterator[States]], int]:
    """Ever larger draws, of which the first nearly always has `count` boards and the last has all.

    In a draw each board is taken with the same chance. Also gives how many there are to draw from.
    """
    selections = chosen.select()
    images = 1 if chosen.mirrors else len(table.index.symmetries)
    population = sum(selection.size for selection in selections)
    chances = [min((count + 3 * sqrt(count) + 1) * images / max(population, 1), 1)]
    while chances[-1] < 1:
        chances.append(min(2 * chances[-1], 1))

    def draw(chance: float) -> Iterator[States]:
        for selection in selections:
            for states in _each_with_chance(table, chosen, selection, chance, generator):
                yield states.take(chosen.unfinished_rows(states))

    return map(draw, chances), population


def _each_with_chance(
    table: Table, chosen: Filter, selection: Selection, chance: float, generator: Generator
) -> Iterator[States]:
    """Searches the blocks that the boards lie in, unless it is cheaper to deal boards and probe."""

    def without_mirrors(states: States) -> States:
        return states if chosen.mirrors else states.take(reflect(table.rules, states).symmetry == 0)

    section = selection.section
    boards = comb(table.rules.squares, section.on_board) * section.slots
    blocks = np.minimum(selection.block_sizes * chance, 1).sum()
    images = 1 if chosen.mirrors else len(table.index.symmetries)
    probes = 0 if selection.size == boards else boards * chance / images
    is_few = chance < 0.5 and boards * chance / images < BOARDS_AT_ONCE
    if table.file.is_packed and is_few and probes < blocks * PROBES_IN_A_BLOCK:
        deals = generator.poisson(-boards * log1p(-chance))  # some boards come up twice
        parts = _deal(table, section.sectors[0], deals, generator)
        dealt = States.joined(map(without_mirrors, parts))
        dealt = dealt.take(dealt.distinct_rows())
        yield chosen.sift(dealt) if probes else dealt
        return
    stretch = int(BOARDS_AT_ONCE / chance)
    for first in range(0, selection.size, stretch):
        size = min(stretch, selection.size - first)
        drawn = generator.choice(size, generator.binomial(size, chance), False, shuffle=False)
        yield without_mirrors(States.from_rows(selection.boards_at(first + np.sort(drawn))))


def _in_parts(table: Table, states: States) -> Iterator[States]:
    order = np.argsort(entries_of(table, states))
    for first in range(0, states.size, BOARDS_AT_ONCE):
        yield states.take(order[first : first + BOARDS_AT_ONCE])


def _deal(table: Table, sector: Sector, count: int, generator: Generator) -> Iterator[States]:
    """Random boards of a sector."""
    bits = (1 << np.arange(table.rules.squares)).astype(np.uint64)
    for done in range(0, count, DEALT_AT_ONCE):
        size = min(DEALT_AT_ONCE, count - done)
        squares = generator.permuted(np.tile(bits, (size, 1)), axis=1)[:, : sector.on_board]
        mine, theirs = np.split(squares, [sector.mover_men], axis=1)
        yield States.with_hands(mine.sum(axis=1), theirs.sum(axis=1), sector.hands)


def _random_share(play: object) -> float:
    share = RANDOM_SHARES.get(play) if isinstance(play, str) else play
    if not isinstance(share, Real) or isinstance(share, bool) or not 0 <= float(share) <= 1:
        raise InputError(
            f"play is 'perfect', 'random' or the share of random moves, 0 to 1, not {play!r}"
        )
    return float(share)


def _from_play(
    table: Table, chosen: Filter, count: int, random_share: float, generator: Generator
) -> States:
    found, games = States.empty(), min(max(2 * count // GAME_PLIES, FEWEST_GAMES), MOST_GAMES)
    while found.size < count:
        met = [States.from_rows([table.rules.first_state] * games)]
        while len(met) <= GAME_PLIES and met[-1].size:
            met.append(_after_a_ply(table, met[-1], random_share, generator))
        states = chosen.sift(States.joined(met))
        both = States.joined([found, states if chosen.mirrors else reflect(table.rules, states)[0]])
        known, found = found.size, both.take(both.distinct_rows())
        if games > GAMES_FOR_A_POSITION * (found.size - known + 1):
            break
        games = min(2 * games, MOST_GAMES)
    return found


def _after_a_ply(table: Table, states: States, random_share: float, generator: Generator) -> States:
    """A move is any legal one, or else any that keeps the outcome. Finished games drop out."""

    def pick(moves: MoveList, merit: NDArray[Any] | int) -> States:
        keys = merit + generator.random(len(moves.parents))
        firsts = np.flatnonzero(np.diff(moves.parents, prepend=-1))
        best = np.repeat(np.maximum.reduceat(keys, firsts), np.diff(firsts, append=len(keys)))
        return moves.children.take(keys == best)

    is_random = generator.random(states.size) < random_share
    careful = states.take(~is_random)
    signs = np.where(opponent_picks(table.rules, careful), -1, 1)
    children = [pick(moves, 0) for moves in list_moves(table.rules, states.take(is_random))]
    for moves, values in valued_moves(table, careful):
        children.append(pick(moves, values.outcome * signs[moves.parents]))
    return States.joined(children)
