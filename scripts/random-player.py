#!/usr/bin/env python3
"""A Teeko player that moves at random. Copy it and change `choose` to make your own.

The referee sends a line such as `R 3 8 13 24 2 4 5 10`: the side to move, Black's four squares and
Red's four, with 0 for a piece not yet dropped. The answer is `13 8` to slide, or `0 9` to drop.

     1  2  3  4  5
     6  7  8  9 10
    11 12 13 14 15
    16 17 18 19 20
    21 22 23 24 25
"""

import os
import random
import sys


def choose(mine: set[int], theirs: set[int]) -> tuple[int, int]:
    free = [square for square in range(1, 26) if square not in mine | theirs]
    if not theirs:
        free.remove(13)  # some referees forbid opening in the centre
    if len(mine) < 4:
        return 0, random.choice(free)
    return random.choice([(a, b) for a in sorted(mine) for b in free if are_adjacent(a, b)])


def are_adjacent(a: int, b: int) -> bool:
    return abs((a - 1) // 5 - (b - 1) // 5) <= 1 and abs((a - 1) % 5 - (b - 1) % 5) <= 1


if __name__ == "__main__":
    random.seed(os.environ.get("BW_SEED"))  # lets the referee repeat a match
    for line in filter(str.strip, sys.stdin):
        side, *squares = line.upper().split()
        black, red = ({int(square) for square in half} - {0} for half in (squares[:4], squares[4:]))
        move = choose(black, red) if side == "B" else choose(red, black)
        print(*move, flush=True)  # without the flush, the referee may never see it
