"""Finds which shapes a class takes for wins, by asking its own `game_value`."""

from collections import Counter
from functools import cache

from bw.core.game import Game
from bw.core.games import load_game
from bw.referee.course.host import SIZE
from bw.referee.player import Habit, Notes
from bw.referee.shapes import shape_name
from tablegen.board.rules import Shape, squares_of

COURSE_GAMES = ("teeko", "teeko-corners", "teeko-diamond", "teeko-advanced")
_NO_SHAPE = Shape(sum(1 << square for square in (0, 7, 14, 16)))


@cache
def _trial_shapes() -> list[Shape]:
    shapes = {shape for name in COURSE_GAMES for shape in load_game(name).rules.shapes}
    widest = {shape.filled: shape for shape in sorted(shapes)}  # keeps the gap, if any game has one
    return [_NO_SHAPE, *widest.values()]


def trial_boards() -> list[tuple[list[int], list[int]]]:
    """Black's squares and Red's: Black holds each shape in turn, and Red has three others."""
    boards = []
    for filled, gap in _trial_shapes():
        free = [square for square in range(SIZE**2) if not (filled | gap) >> square & 1]
        boards.append((list(squares_of(filled)), free[::7][:3]))
    return boards


def variant_notes(game: Game, name: str, wins: list[bool]) -> Notes:
    """`wins` is the class's verdict on each trial board; with no `game_value`, none is a win."""
    if wins[0] or not any(wins):
        if name == "Teeko2Player" and _wins_of(game) == _wins_of(load_game("teeko")):
            text = f"is a {name}, so may be built for teeko-corners or teeko-diamond"
            return {Habit.OTHER_VARIANT: f"{text}, not for {game.name}"}
        return {}
    seen = {shape.filled for shape, is_win in zip(_trial_shapes(), wins, strict=True) if is_win}
    real = _wins_of(game)
    nearest = min(map(load_game, COURSE_GAMES), key=lambda each: len(_wins_of(each) ^ seen))
    if seen - real and len(_wins_of(nearest) ^ seen) < len(real ^ seen):
        names = " and ".join(_count_names(game, seen & _wins_of(nearest) - real))
        return {
            Habit.OTHER_VARIANT: f"seems built for {nearest.name}, not for {game.name}: "
            f"its game_value takes the {names} shape for a win"
        }
    if unseen := _count_names(game, real - seen):
        totals = _count_names(game, real)
        counts = ", ".join(f"{shape} ({n} of {totals[shape]})" for shape, n in unseen.items())
        return {Habit.UNSEEN_SHAPES: f"has a game_value that misses wins: {counts}"}
    return {}


def _wins_of(game: Game) -> set[int]:
    return {each.filled for each in game.rules.shapes} & {each.filled for each in _trial_shapes()}


def _count_names(game: Game, shapes: set[int]) -> Counter[str]:
    return Counter(shape_name(game, list(squares_of(filled))) for filled in sorted(shapes))
