"""Which sectors lead to which, and so the order in which they can be solved.

Only this module knows how a ply changes the counts. In Morris, writing a sector as the
mover's and the other side's men on the board:

    (5, 4) <--step--> (4, 5)     each leads to the other, so they are solved together
       |                 |
     mill              mill
       v                 v
    (3, 5)            (4, 4)     these have fewer men, and are solved first
"""

from collections.abc import Iterable, Iterator
from itertools import count

from tablegen.board.rules import Rules
from tablegen.index.sectors import PLAIN, Coverage, Sector, all_sectors, sections_of

# Sectors that can all reach one another. A cycle of positions never leaves its group.
Group = tuple[Sector, ...]


def after_step(sector: Sector) -> Sector:
    """The same men, with the other side to move."""
    return Sector(sector.other_men, sector.mover_men, sector.other_hand, sector.mover_hand)


def after_drop(sector: Sector) -> Sector:
    return Sector(sector.other_men, sector.mover_men + 1, sector.other_hand, sector.mover_hand - 1)


def after_flip(sector: Sector) -> Sector:
    return Sector(sector.other_men - 1, sector.mover_men + 1, sector.other_hand, sector.mover_hand)


def after_removal(child: Sector) -> Sector:
    """Where a move into `child` ends if it closes a mill: the side then to move has a man less."""
    return child._replace(mover_men=child.mover_men - 1)


def can_step(rules: Rules, sector: Sector) -> bool:
    """Whether the mover may move a man, or pass. A full board ends the game."""
    return (rules.place_or_move or not sector.is_placing) and sector.on_board < rules.squares


def successors(rules: Rules, sector: Sector) -> list[Sector]:
    """The sectors that one ply can reach. A side that is down to two men is in none."""
    reached = [after_drop(sector)] if sector.is_placing else []
    if can_step(rules, sector):
        reached += [after_step(sector), *[after_flip(sector)] * rules.flips]
    fewer = reached
    for _ in range(rules.captures + rules.double_mills):
        fewer = [after_removal(child) for child in fewer]
        reached = reached + fewer
    sectors = all_sectors(rules) if sector.on_board < rules.squares else ()
    return [each for each in reached if each in sectors]


def successors_of_any(rules: Rules, sectors: Iterable[Sector]) -> set[Sector]:
    return {child for sector in sectors for child in successors(rules, sector)}


def closed_part(rules: Rules, sectors: Coverage) -> Coverage:
    """Those from which no line of play leads to a sector that is not among them."""
    while open_ended := {one for one in sectors if not sectors.issuperset(successors(rules, one))}:
        sectors -= open_ended
    return sectors


def groups(rules: Rules, coverage: Coverage) -> list[Group]:
    """The groups of these sectors, each after all that it leads to.

    Sectors that share a section are one group too. So are two that a step joins, even where a
    handicap lets only one of the sides step, since the kernels take steps back in pairs.

    Where men are taken, the endgames come first, so that a build that is stopped has some whole.
    Otherwise the order is the table's, in which neighbours often need the same solved sector.
    """
    sections = sections_of(rules, PLAIN)
    sharing = {sector: section.sectors for section in sections for sector in section.sectors}
    ordered = [sector for sector in sharing if sector in coverage]
    if rules.captures:
        ordered.sort(key=lambda sector: sector.most_men)
    edges = {sector: [*sharing[sector], *successors(rules, sector)] for sector in ordered}
    for sector in ordered:
        if can_step(rules, sector) and not can_step(rules, after_step(sector)):
            edges[after_step(sector)].append(sector)
    return list(_strongly_connected(edges))


def _strongly_connected(edges: dict[Sector, list[Sector]]) -> Iterator[Group]:
    """Tarjan's algorithm: a depth-first search which ends a group on leaving its first node."""
    clock, finished = count(), len(edges)
    # For each node, the time of the earliest visit that it can reach among unfinished nodes.
    earliest: dict[Sector, int] = {}
    open_nodes: list[Sector] = []

    def visit(node: Sector) -> Iterator[Group]:
        visited = earliest[node] = next(clock)
        depth = len(open_nodes)
        open_nodes.append(node)
        for child in edges[node]:
            if child not in earliest:
                yield from visit(child)
            earliest[node] = min(earliest[node], earliest[child])
        if earliest[node] == visited:
            group, open_nodes[depth:] = open_nodes[depth:], []
            earliest.update(dict.fromkeys(group, finished))
            yield tuple(sorted(group))

    for node in edges:
        if node not in earliest:
            yield from visit(node)
