"""A game's rules in words, and its shapes as figures, for the terminal and the page alike."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from bw.core.game import Game
from bw.core.games.rules_file import STEPS
from tablegen.board.rules import FEWEST_MEN, Shape, squares_of

# Each cell's column and row, and whether it must be filled rather than empty.
Figure = tuple[tuple[int, int, bool], ...]

_DIRECTIONS = {
    "king": "in any direction",
    "orthogonal": "up, down, left or right",
    "diagonal": "diagonally",
}


def rule_sentences(game: Game, ply_cap: int, capture_cap: int | None = None) -> list[str]:
    """All of the rules. Where `shapes_go_anywhere`, show the `figures_of` the game below them."""
    return [
        *_opening(game),
        *_moving(game),
        *_capturing(game),
        *_ending(game, ply_cap, capture_cap),
    ]


def way_of_moving(game: Game) -> str:
    """What follows "a piece moves", as in "one square diagonally"."""
    rules, square = game.rules, game.notation.square_word
    if rules.anywhere:
        return f"to any empty {square}"
    left, ways = set(rules.steps), []
    if rules.paths:
        ways.append("along a line" if rules.slides else f"along a line to the next {square}")
    for name, direction in _DIRECTIONS.items():
        if left.issuperset(STEPS[name]):
            left.difference_update(STEPS[name])
            ways.append(direction if rules.slides else f"one {square} {direction}")
    if left:
        ways.append("by a chess knight's leaps" if rules.slides else "as a chess knight does")
    return ", or ".join(ways) + (", as far as it can go" if rules.slides else "")


def figures_of(game: Game) -> list[Figure]:
    """The shapes, each once wherever it lies, the smallest first."""
    figures = {_in_the_corner(cells_of(game, shape)) for shape in game.rules.shapes}
    return sorted(figures, key=lambda cells: (max(max(x, y) for x, y, _ in cells), cells))


def is_line(figure: Figure) -> bool:
    """Whether its cells are all filled, and evenly spaced along a row, column or diagonal."""
    steps = {(x - last_x, y - last_y) for (last_x, last_y, _), (x, y, _) in pairwise(figure)}
    is_solid = all(filled for *_, filled in figure)
    return is_solid and len(steps) == 1 and all(0 in (x, y) or abs(x) == y for x, y in steps)


def shapes_go_anywhere(game: Game) -> bool:
    """Whether each figure counts wherever it fits. On a board of lines none is said to."""
    fitting = sum(
        all((left + x, top + y) in game.rules.square_at for x, y, _ in figure)
        for figure in figures_of(game)
        for left in range(game.width)
        for top in range(game.height)
    )
    return not game.lines and fitting == len(game.rules.shapes)


def cells_of(game: Game, shape: Shape) -> Figure:
    """The shape where it lies on the board."""
    squares = squares_of(shape.filled | shape.empty)
    return tuple((*game.points[n], bool(shape.filled >> n & 1)) for n in squares)


def _in_the_corner(cells: Figure) -> Figure:
    left, top = (min(cell[axis] for cell in cells) for axis in (0, 1))
    return tuple((x - left, y - top, filled) for x, y, filled in cells)


def _opening(game: Game) -> Iterator[str]:
    rules, notation = game.rules, game.notation
    word, square = notation.piece_word, notation.square_word
    yield f"{game.players[0]} goes first."
    if rules.start:
        for player, pieces in zip(game.players, rules.start, strict=True):
            yield f"{player} starts on {_listed(_names(game, pieces))}."
        return
    first, second = rules.pieces_each
    have = f"{game.players[0]} has {first} {notation.pieces_word} and {game.players[1]} {second}"
    if rules.place_or_move:
        have = have if rules.handicap else f"Each side has {first} {notation.pieces_word}"
        yield f"{have} in hand."
        yield f"While you have any in hand, a turn may place one on an empty {square}."
    elif rules.handicap:
        yield f"{have}."
        yield f"A turn places a {word} on an empty {square}, until your own hand is empty."
    else:
        until = "the board is full" if rules.fills_board else f"each has placed {rules.pieces}"
        yield f"The players take turns to place a {word} on an empty {square}, until {until}."
    if rules.forbidden_openings:
        squares = _listed(_names(game, rules.forbidden_openings), "or")
        yield f"The first {word} may not go on {squares}."
    if rules.opponent_picks:
        rounds = "rounds" if len(rules.opponent_picks) > 1 else "round"
        numbers = _listed(map(str, rules.opponent_picks))
        yield f"In {rounds} {numbers}, your opponent picks the {square} for your {word}."


def _moving(game: Game) -> Iterator[str]:
    rules, word, square = game.rules, game.notation.piece_word, game.notation.square_word
    if rules.fills_board:
        return
    turn = "A turn" if rules.start else "After that, a turn"
    if rules.place_or_move:
        turn = f"Any other turn, with or without {game.notation.pieces_word} in hand,"
    yield f"{turn} moves one {word} {way_of_moving(game)}."
    if rules.slides:
        yield f"It stops only at the edge or before another {word}."
    elif not rules.anywhere:
        yield f"It must land on an empty {square}."
    if rules.jumps:
        fate = "changes colour" if rules.flips else "stays as it is"
        yield (
            f"A {word} may instead jump over one enemy {word} to the empty {square} behind it. "
            f"The jumped {word} {fate}."
        )
    if rules.holes and rules.steps and not rules.anywhere:
        passing = ", or slide or jump across one" if rules.slides or rules.jumps else ""
        yield f"No {word} may stop on a hole in the board{passing}."


def _capturing(game: Game) -> Iterator[str]:
    rules, notation = game.rules, game.notation
    word, words = notation.piece_word, notation.pieces_word
    if not rules.captures:
        return
    yield _mill(game)
    or_two = "" if rules.double_mills else " or two at once,"
    yield f"Whenever you close a mill,{or_two} you take one enemy {word} off the board."
    if rules.takes_from_mills:
        yield "It may be one that stands in a mill."
    elif rules.spares_mills:
        yield f"It may never be one in a mill: if all of the enemy's {words} are, you take nothing."
    else:
        yield f"It may not be one in a mill, unless all of the enemy's {words} are in mills."
    if rules.double_mills:
        yield f"If you close two mills at once, you take two {words}, one after the other."
    if rules.flying:
        few = f"{rules.flying} {words}{', counting its hand,' * rules.place_or_move}"
        yield f"A side that is down to {few} flies: it moves to any empty {notation.square_word}."


def _mill(game: Game) -> str:
    words, figures = game.notation.pieces_word, figures_of(game)
    below = "shown below" if shapes_go_anywhere(game) else "listed below"
    if all(is_line(figure) and len(figure) == len(figures[0]) for figure in figures):
        return f"A mill is {len(figures[0])} of your {words} in a straight line, as {below}."
    return f"A mill is one of the shapes {below}, made of your own {words}."


def _ending(game: Game, ply_cap: int, capture_cap: int | None) -> Iterator[str]:
    rules = game.rules
    shapes = "the shapes below" if shapes_go_anywhere(game) else "the shapes listed below"
    ways = []
    if rules.captures:
        ways.append(f"by leaving your opponent only {FEWEST_MEN - 1} {game.notation.pieces_word}")
    elif rules.shapes:
        ways.append(f"by making one of {shapes}")
    if not (rules.fills_board or rules.anywhere) and rules.blocked == "loses":
        ways.append("when your opponent cannot move")
    yield f"You win {', or '.join(ways)}." if ways else "Nobody can win."
    if rules.blocked == "passes":
        yield "If you cannot move, you pass."
    elif rules.blocked == "draws":
        yield "If the side to move cannot move, the game is drawn."
    if rules.captures and rules.can_fill_board:
        fate = "the game is drawn" if rules.full_board_draws else "the side to move loses"
        yield f"If the board is full, {fate}."
    if rules.can_uncover:
        yield "The gaps in a shape must be empty."
        if not rules.fills_board:
            yield "If your move only uncovers your opponent's shape, you lose."
    if rules.fills_board:
        yield "A full board with no winner is a draw."
    else:
        yield f"A game is drawn when a position occurs a third time, or after {ply_cap} plies."
    if capture_cap:
        yield f"It is also drawn after {capture_cap} plies in a row with no capture."
    if rules.shapes and not shapes_go_anywhere(game):
        these = "The mills" if rules.captures else "The winning shapes"
        yield f"{these} are: {', '.join(sorted(_named(game, shape) for shape in rules.shapes))}."
    elif rules.captures:
        yield "The mills are the shapes below."


def _named(game: Game, shape: Shape) -> str:
    gaps = f" (with {_listed(_names(game, shape.empty))} empty)" if shape.empty else ""
    return " ".join(_names(game, shape.filled)) + gaps


def _names(game: Game, mask: int) -> list[str]:
    names = map(game.notation.square_name, squares_of(mask))
    return sorted(names, key=lambda name: (len(name), name))


def _listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last
