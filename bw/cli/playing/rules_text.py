"""A game's rules for a terminal: two lines to start with, and the whole with its shapes drawn."""

from collections.abc import Iterator
from itertools import accumulate, zip_longest

from bw.cli.wrapping import line_width, wrapped
from bw.core.game import Game
from bw.core.position import Position
from bw.core.rules_words import (
    Figure,
    figures_of,
    is_line,
    rule_sentences,
    shapes_go_anywhere,
    way_of_moving,
)

_GAP = " " * 4


def goal(game: Game) -> str:
    rules = game.rules
    names = dict.fromkeys(_name_of(figure) for figure in _figures(game))
    shapes = " or ".join(filter(None, names))
    if None in names:
        shapes = " or ".join([*filter(None, names), "a shape that rules shows"])
    elif shapes and game.style == "points" and not rules.captures:
        shapes += " (rules shows which)"
    if rules.captures:
        mill = f"A mill is {shapes}, and takes a {game.notation.piece_word}."
        return f"{mill} To win, leave only two{', or no move' * (rules.blocked == 'loses')}."
    ways = [f"get {shapes}"] if shapes else []
    if rules.flips or not ways:  # elsewhere it is too rare for a first screen
        ways.append("leave your opponent no move")
    return f"To win, {', or '.join(ways)}."


def how_to_move(game: Game) -> str:
    rules, notation = game.rules, game.notation
    count = "your" if rules.handicap else rules.pieces
    placing = f"Place {count} {notation.pieces_word} (type {notation.example_drop})"
    way = way_of_moving(game)
    if rules.jumps:
        step = "as far as you can" if rules.slides else "a step"
        way = f"{step}, or jump {'to flip' if rules.flips else 'over'} one"
    elif rules.paths and not (rules.steps or rules.slides or rules.anywhere):
        way = "along a line"
    moving = f"{way} (type {_example_move(game)})"
    if rules.fills_board:
        return f"Take turns to fill a {notation.square_word} (type {notation.example_drop})."
    if rules.place_or_move:
        return f"{placing}, or at any turn move {moving}."
    return f"Move {moving}." if rules.start else f"{placing}, then move {moving}."


def how_to_type(game: Game) -> str:
    rules, notation = game.rules, game.notation
    word, moving = notation.piece_word, f"as in {_example_move(game)}."
    if rules.start:
        return f"Move a {word} {moving}"
    placing = f"Place a {word} by naming its {notation.square_word}, as in {notation.example_drop}."
    whose = "yours" if rules.handicap else "all"
    when = "Or" if rules.place_or_move else f"Once {whose} are down,"
    return placing if rules.fills_board else f"{placing} {when} move one, {moving}"


def _example_move(game: Game) -> str:
    """Where a game starts with moves, one that can be made."""
    moves = Position.start(game).legal_moves() if game.rules.start else []
    return str(moves[0]) if moves else game.notation.example_move


def rules_lines(game: Game, ply_cap: int, capture_cap: int | None = None) -> list[str]:
    sentences = _sentences(game, ply_cap, capture_cap)
    lines = [line for sentence in sentences for line in wrapped(sentence)]
    figures = _figures(game) if shapes_go_anywhere(game) else []
    return [*lines, *_side_by_side([_picture(figure) for figure in figures])]


def _sentences(game: Game, ply_cap: int, capture_cap: int | None) -> Iterator[str]:
    notation = game.notation
    yield f"{game.title}."
    yield from rule_sentences(game, ply_cap, capture_cap)
    if notation.column_labels:
        yield f"A {notation.square_word} is its column and then its row."
    yield how_to_type(game)
    if game.rules.captures:
        yield f"To take a {notation.piece_word}, add x and its {notation.square_word} to your move."
    if game.rules.blocked == "passes":
        yield "To pass, type pass."
    if game.rules.can_uncover and shapes_go_anywhere(game):
        yield "In these shapes x is yours, and o must be empty:"


def _figures(game: Game) -> list[Figure]:
    return sorted(figures_of(game), key=lambda figure: not is_line(figure))


def _name_of(figure: Figure) -> str | None:
    if is_line(figure):
        return f"{len(figure)} in a line"
    side = figure[-1][0]
    if figure == tuple((x, y, True) for y in (0, side) for x in (0, side)):
        return "a 2x2 square" if side == 1 else "the corners of a bigger square"
    return None


def _picture(figure: Figure) -> list[str]:
    symbols = {(x, y): "x" if filled else "o" for x, y, filled in figure}
    width, height = (max(point[axis] for point in symbols) + 1 for axis in (0, 1))
    return [" ".join(symbols.get((x, y), ".") for x in range(width)) for y in range(height)]


def _side_by_side(pictures: list[list[str]]) -> Iterator[str]:
    while pictures:
        ends = accumulate(len(_GAP + picture[0]) for picture in pictures)
        fitting = max(sum(end <= line_width() for end in ends), 1)
        shelf, pictures = pictures[:fitting], pictures[fitting:]
        yield ""
        for rows in zip_longest(*shelf, fillvalue=""):
            padded = (row.ljust(len(each[0])) for row, each in zip(rows, shelf, strict=True))
            yield f"  {_GAP.join(padded)}".rstrip()
