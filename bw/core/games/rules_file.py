"""Turns a rules file's settings into `Rules`. Every refusal names the key and the cause."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from bw.core.games import shapes
from bw.core.games.grid import Grid
from bw.core.games.house_rules import NEEDS_CAPTURES, house_rules
from bw.core.games.settings import choose, require
from bw.notation import NOTATIONS
from bw.notation.fen import from_fen, is_fen
from bw.notation.points import COLUMNS
from bw.text.quoting import quoted
from bw.text.reading import blaming
from bw.text.settings import Settings
from tablegen.board._board import board_of
from tablegen.board.moves import ambiguous_way, move_table
from tablegen.board.rules import (
    FEWEST_MEN,
    MAX_PIECES,
    MAX_SECTOR_SQUARES,
    MAX_SLICED_PIECES,
    Rules,
    Shape,
)
from tablegen.errors import RulesError

_OFFSETS = list(product(range(-2, 3), repeat=2))
STEPS = {
    "orthogonal": [(x, y) for x, y in _OFFSETS if abs(x) + abs(y) == 1],
    "diagonal": [(x, y) for x, y in _OFFSETS if abs(x) == abs(y) == 1],
    "king": [(x, y) for x, y in _OFFSETS if max(abs(x), abs(y)) == 1],
    "knight": [(x, y) for x, y in _OFFSETS if abs(x * y) == 2],
    "anywhere": [],
}
MOST_PIECES = 9  # without captures
NO_LINES = "none"
# The other notations can name neither these boards' points nor these moves.
_NEED_POINTS = ("points", "holes", "paths", "slides", "captures")


def compile_rules(settings: Settings) -> tuple[Rules, str]:
    """The rules, and the name of their notation."""
    grid = Grid.of(settings)
    _check_pieces(settings, grid)
    steps = _step_names(settings)
    style = _notation(settings, grid, steps)
    morris = house_rules(settings, len(grid.points))
    _check_contradictions(settings, steps)
    paths = tuple(_path(grid, text) for text in settings["paths"])
    winning = tuple(_shapes(settings, grid, () if steps else paths))
    _check_solvable(settings, grid, winning)
    rules = Rules(
        grid.width,
        grid.height,
        max(settings["pieces"]),
        tuple(step for name in steps for step in STEPS[name]),
        settings["jumps"],
        winning,
        _forbidden_openings(settings, grid),
        tuple(settings["opponent-picks"]),
        holes=tuple(grid.holes),
        paths=paths,
        anywhere="anywhere" in steps,
        slides=settings["slides"],
        jumps_flip=settings["flips"],
        **morris,
    )
    _check_moves(rules, grid)
    if settings["start"]:
        rules = _with_start(rules, style, settings)
    return rules, style


def squares_named(settings: Settings, key: str, grid: Grid) -> int:
    """The mask of a list of squares, each a number from 1 or a point's name."""
    mask, count = 0, len(grid.points)
    for item in settings[key]:
        if isinstance(item, str):
            mask |= sum(1 << square for square in set(grid.squares(key, item)))
        else:
            cause = f"there is no square {item}: they are 1 to {count}, row by row"
            require(key, 1 <= item <= count, cause)
            mask |= 1 << (item - 1)
    return mask


def _check_pieces(settings: Settings, grid: Grid) -> None:
    counts, squares, captures = settings["pieces"], len(grid.points), settings["captures"]
    require("pieces", counts is not None, "is missing; set it, or start from a base game")
    require("pieces", len(counts) in (1, 2), "expected one number, or one for each player")
    require("pieces", len(counts) == 1 or captures, f"for a handicap, {NEEDS_CAPTURES}")
    least, most = (FEWEST_MEN, MAX_PIECES) if captures else (1, MOST_PIECES)
    for count in counts:
        require("pieces", 1 <= count <= most, f"must be {least} to {most}, not {count}")
    if settings["full-board"]:
        choose("full-board", settings["full-board"], ["draw", *["loses"] * captures])
    pieces = max(counts)
    if _fills_board(settings):
        cause = f"filling {squares} squares takes {(squares + 1) // 2} pieces a side, not {pieces}"
        require("full-board", pieces == (squares + 1) // 2, cause)
    elif not captures:
        cause = f'{pieces} a side leave no empty square on {grid}, which needs full-board = "draw"'
        require("pieces", 2 * pieces < squares, cause)
    for number in settings["opponent-picks"]:
        cause = f"there is no round {number}: with {pieces} pieces a side they are 1 to {pieces}"
        require("opponent-picks", 1 <= number <= pieces, cause)


def _fills_board(settings: Settings) -> bool:
    """With captures the board may be full one day, but need not be."""
    return bool(settings["full-board"]) and not settings["captures"]


def _step_names(settings: Settings) -> list[str]:
    if _fills_board(settings):
        for key in ("steps", "slides", "jumps"):
            is_set = settings[key] and (key != "steps" or key in settings["own"])
            require(key, not is_set, "no piece ever moves, since placing fills the board")
        return []
    steps: list[str] | None = settings["steps"]
    if steps is None:
        return [] if settings["paths"] else ["king"]
    require("steps", steps or settings["paths"], "the list is empty, and there are no paths")
    for name in steps:
        choose("steps", name, list(STEPS))
    return steps


def _notation(settings: Settings, grid: Grid, steps: list[str]) -> str:
    players = settings["players"]
    initials = {name[:1].upper() for name in players}
    are_words = all(name.isascii() and name.isalpha() for name in players)
    cause = "expected two one-word names that start with different letters"
    require("players", len(players) == len(initials) == 2 and are_words, cause)
    style: str = settings["notation"] or "grid"
    choose("notation", style, list(NOTATIONS))
    needy = [key for key in _NEED_POINTS if settings[key]]
    if style == "grid" and ("anywhere" in steps or settings["full-board"]):
        needy.append("such moves" if steps else "full-board")
    if needy and style != "points":
        cause = f'with {needy[0]} it must be "points"'
        require("notation", "notation" not in settings["own"], cause)
        style = "points"
    cause = f'"points" has letters for {len(COLUMNS)} columns, not {grid.width}'
    require("notation", style != "points" or grid.width <= len(COLUMNS), cause)
    return style


def _check_contradictions(settings: Settings, steps: list[str]) -> None:
    require("flips", settings["flips"] or settings["jumps"], "only a jump flips: set jumps = true")
    if "anywhere" in steps:
        for key in ("slides", "jumps"):
            require(key, not settings[key], "a piece that moves anywhere has no need of them")
    if settings["start"]:
        cause = "no piece is placed, since the game has a start"
        for key in ("no-centre-opening", "forbidden-openings", "opponent-picks"):
            require(key, not settings[key], cause)
        require("full-board", not _fills_board(settings), cause)
    if settings["captures"]:
        require("captures", settings["lines"] != [NO_LINES], "there is no line to close")


def _check_solvable(settings: Settings, grid: Grid, winning: tuple[Shape, ...]) -> None:
    """The solver for captures and many pieces knows fewer rules than the other."""
    if settings["captures"] or max(settings["pieces"]) > MAX_SLICED_PIECES:
        key = "captures" if settings["captures"] else "pieces"
        these = "captures" if settings["captures"] else f"over {MAX_SLICED_PIECES} pieces a side"
        cause = f"a game with {these} has at most {MAX_SECTOR_SQUARES} squares"
        require(key, len(grid.points) <= MAX_SECTOR_SQUARES, cause)
        for other in ("jumps", "slides", "opponent-picks"):
            require(key, not settings[other], f"a game with {these} cannot have {other}")
        require(key, not _fills_board(settings), f"a game with {these} cannot have full-board")
        cause = f"a game with {these} cannot have a pattern with an o"
        require(key, not any(shape.empty for shape in winning), cause)


def _path(grid: Grid, text: str) -> tuple[int, ...]:
    path = grid.squares("paths", text)
    require("paths", len(set(path)) > 1, f"{quoted(text)} joins fewer than two points")
    visited = path[1:] if path[0] == path[-1] else path
    cause = f"{quoted(text)} passes a point twice; only a ring may end where it began"
    require("paths", len(set(visited)) == len(visited), cause)
    return tuple(path)


def _check_moves(rules: Rules, grid: Grid) -> None:
    ways = move_table(rules)
    require("steps", ways or rules.fills_board, f"no such step fits on {grid}")
    if way := ambiguous_way(rules):
        ends = f"from {grid.name(way.origin)} to {grid.name(way.target)}"
        raise RulesError(f"paths: two different moves lead {ends}, and nothing tells them apart")


def _shapes(settings: Settings, grid: Grid, paths: tuple[tuple[int, ...], ...]) -> Iterator[Shape]:
    """Given `paths`, they are all that joins the points, and a line of some length follows one."""
    if NO_LINES in settings["lines"]:
        others = [*settings["lines"], *settings["squares"], *settings["patterns"]]
        require("lines", len(others) == 1, '"none" leaves no room for another winning shape')
        return
    cause = f'one must be set, or lines = "{NO_LINES}" if blocking alone wins'
    keys = ("lines", "squares", "patterns")
    require("lines, squares or patterns", any(map(settings.get, keys)), cause)
    most = max(settings["pieces"]) * (2 if settings["jumps"] and settings["flips"] else 1)
    for key in keys:
        for item in dict.fromkeys(settings[key]):
            placed = _placed(key, item, settings["rotate-patterns"], grid, paths)
            shown = repr(item)[:60]
            require(key, placed, f"{shown} cannot fit on {grid}")
            needed = placed[0].filled.bit_count()
            cause = f"{shown} takes {needed} pieces, but a side never has more than {most}"
            require(key, needed <= most, cause)
            yield from placed


def _placed(
    key: str, item: Any, rotate: bool, grid: Grid, paths: tuple[tuple[int, ...], ...]
) -> list[Shape]:
    longest = max(grid.width, grid.height)
    if key == "patterns":
        figure = shapes.drawn(item)
        figures = shapes.orientations(figure) if rotate else [figure]
    elif isinstance(item, str):
        line = grid.squares(key, item)
        require(key, len(set(line)) == len(line) > 1, f"{quoted(item)} is not two or more points")
        return [Shape(sum(1 << square for square in line))]
    elif not 2 <= item <= longest:
        raise RulesError(f"{key}: must be 2 to {longest} on this board, not {item}")
    elif key == "lines" and paths:
        return [each for path in paths for each in shapes.straight_runs(path, item, grid)]
    else:
        figures = shapes.lines(item) if key == "lines" else [shapes.square(item)]
    return [each for figure in figures for each in shapes.placements(figure, grid)]


def _forbidden_openings(settings: Settings, grid: Grid) -> int:
    mask = squares_named(settings, "forbidden-openings", grid)
    if settings["no-centre-opening"]:
        mask |= shapes.centre_of(grid)
    require("forbidden-openings", mask.bit_count() < len(grid.points), "no opening is left")
    return mask


def _with_start(rules: Rules, style: str, settings: Settings) -> Rules:
    players = settings["players"]
    notation, text = NOTATIONS[style](rules, players), settings["start"]
    with blaming("start"):
        if is_fen(text):
            text = from_fen(notation, text)
            if any(notation.parse_hands(text)):
                raise RulesError("it must have every piece down, and this FEN has men in hand")
        turn, *sides = notation.parse_position(text)
    require("start", turn == 0, f"{players[0]} moves first; to change that, reorder the players")
    for player, pieces, count in zip(players, sides, rules.pieces_each, strict=True):
        cause = f"{player} has {pieces.bit_count()} on the board, but pieces is {count}"
        require("start", pieces.bit_count() == count, cause)
    board, (first, second) = board_of(rules), sides
    for player, pieces in zip(players, sides, strict=True):
        cause = f"the game is already over: {player} holds a winning shape"
        require("start", not board.holds_shape(pieces, first | second), cause)
    cause = f"the game is already over: {players[0]} has no move"
    require("start", board.moves(first, second, 0, 0), cause)
    return replace(rules, start=(first, second))
