#!/usr/bin/env python3
"""A Teeko player that takes a win, avoids an immediate loss, and otherwise moves at random.

It stands alone, so that you can copy it and improve `choose`. random-player.py shows the protocol.
"""

import os
import random
import sys

Move = tuple[int, int]  # from and to; a drop is from 0

# Each square's number, by its row and column.
SQUARES = {divmod(number, 5): number + 1 for number in range(25)}
STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
PATTERNS = [[(n * down, n * right) for n in range(4)] for down, right in STEPS]
PATTERNS.append([(0, 0), (0, 1), (1, 0), (1, 1)])


def on_board(row: int, column: int, offsets: list[tuple[int, int]]) -> frozenset[int]:
    points = [(row + down, column + right) for down, right in offsets]
    return frozenset(SQUARES[point] for point in points if point in SQUARES)


NEIGHBOURS = {square: on_board(*point, STEPS) for point, square in SQUARES.items()}
SHAPES = {on_board(*point, pattern) for point in SQUARES for pattern in PATTERNS}


def legal_moves(mine: set[int], theirs: set[int]) -> list[Move]:
    taken = mine | theirs or {13}  # some referees forbid opening in the centre
    if len(mine) < 4:
        return [(0, to) for to in NEIGHBOURS if to not in taken]
    return [(origin, to) for origin in sorted(mine) for to in sorted(NEIGHBOURS[origin] - taken)]


def after(pieces: set[int], move: Move) -> set[int]:
    return pieces - {move[0]} | {move[1]}


def has_won(pieces: set[int]) -> bool:
    return len(pieces) == 4 and pieces in SHAPES


def winning_moves(mine: set[int], theirs: set[int]) -> list[Move]:
    return [move for move in legal_moves(mine, theirs) if has_won(after(mine, move))]


def choose(mine: set[int], theirs: set[int]) -> Move:
    moves = legal_moves(mine, theirs)
    safe = [move for move in moves if not winning_moves(theirs, after(mine, move))]
    return random.choice(winning_moves(mine, theirs) or safe or moves)


def main() -> None:
    random.seed(os.environ.get("BW_SEED"))  # lets the referee repeat a match
    for line in sys.stdin:
        if fields := line.upper().split():
            black, red = set(map(int, fields[1:5])) - {0}, set(map(int, fields[5:9])) - {0}
            print(*(choose(black, red) if fields[0] == "B" else choose(red, black)), flush=True)


if __name__ == "__main__":
    main()
