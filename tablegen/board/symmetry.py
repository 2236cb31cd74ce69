"""The symmetries of a game: permutations of the squares that keep its moves and its shapes.

Forbidden openings and a fixed start do not count: no other position's value depends on them.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import product

from tablegen.board.moves import move_table
from tablegen.board.rules import Rules, squares_of

MAX_SYMMETRIES = 16
SEARCH_STEPS = 3000  # a board with few constraints has more symmetries than anyone could list

Symmetry = tuple[int, ...]  # the image of each square


@lru_cache(maxsize=128)
def symmetries_of(rules: Rules) -> tuple[Symmetry, ...]:
    """A group of them, the identity first: the turns and mirrors, and what others fit in."""
    group = [each for each in dict.fromkeys(_turns_and_mirrors(rules)) if _keeps_rules(rules, each)]
    # Stored tables of games that set no optional rule are numbered by the turns and mirrors alone.
    if rules.sets_optional_fields:
        for candidate in _candidates(rules):
            if 2 * len(group) > MAX_SYMMETRIES:
                break
            larger = _generated(group, candidate)
            if len(group) < len(larger) <= MAX_SYMMETRIES and _keeps_rules(rules, candidate):
                group = larger
    return tuple(group)


def symmetries_keeping(rules: Rules, *masks: int) -> tuple[Symmetry, ...]:
    """Those of the game under which each of the masks is its own image."""
    return tuple(
        each for each in symmetries_of(rules) if all(image_of(mask, each) == mask for mask in masks)
    )


def image_of(mask: int, symmetry: Symmetry) -> int:
    return sum(1 << symmetry[square] for square in squares_of(mask))


def _turns_and_mirrors(rules: Rules) -> Iterator[Symmetry]:
    for transposed, y_sign, x_sign in product((False, True), (1, -1), (1, -1)):
        xs, ys = range(rules.width)[::x_sign], range(rules.height)[::y_sign]
        points = [(xs[x], ys[y])[:: -1 if transposed else 1] for x, y in rules.points]
        if set(points) == set(rules.points):
            yield tuple(rules.square_at[x, y] for x, y in points)


def _keeps_rules(rules: Rules, images: Symmetry) -> bool:
    shapes, ways = set(rules.shapes), set(move_table(rules))
    moved = cache(partial(image_of, symmetry=images))  # the same few masks come again and again
    jumps = {None: None} | dict(enumerate(images))
    return all(tuple(map(moved, shape)) in shapes for shape in shapes) and all(
        (images[origin], images[target], moved(empty), moved(taken), jumps[jumped]) in ways
        for origin, target, empty, taken, jumped in ways
    )


def _candidates(rules: Rules) -> Iterator[Symmetry]:
    """The permutations that keep, for each two squares, the ways and the shapes between them."""
    ways = Counter((way.origin, way.target) for way in move_table(rules))
    shared = Counter(
        pair for shape in rules.shapes for pair in product(squares_of(shape.filled), repeat=2)
    )
    squares = range(rules.squares)
    ties = [[(ways[a, b], shared[a, b]) for b in squares] for a in squares]
    kinds = [sorted(row) for row in ties]
    unfinished: list[Symmetry] = [()]
    for _ in range(SEARCH_STEPS):
        if not unfinished:
            return
        images = unfinished.pop()
        if (square := len(images)) == rules.squares:
            yield images
            continue
        unfinished += [
            (*images, image)
            for image in reversed(squares)
            if image not in images
            and kinds[image] == kinds[square]
            and [ties[image][each] for each in images] == ties[square][:square]
        ]


def _generated(group: list[Symmetry], extra: Symmetry) -> list[Symmetry]:
    """The group that both make up, or just enough of it to show that it is too large."""
    members, generators = list(group), (*group, extra)
    for member in members:  # it grows as it is read
        for generator in generators:
            composed = tuple(generator[square] for square in member)
            if composed not in members:
                members.append(composed)
        if len(members) > MAX_SYMMETRIES:
            break
    return members
