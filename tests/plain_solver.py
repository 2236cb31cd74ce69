"""The obvious way to solve a game. It reads the rules as data and shares no code with the kernels.

A position is (mover, other), two bit masks. A value is (outcome, plies).
"""

from collections import defaultdict
from itertools import combinations


def positions(rules):
    squares = [1 << square for square in range(rules.width * rules.height)]
    for on_board in range(2 * rules.pieces + 1):
        any_split = rules.jumps and on_board == 2 * rules.pieces
        for taken in combinations(squares, on_board):
            for count in range(on_board + 1) if any_split else [on_board // 2]:
                for mine in combinations(taken, count):
                    yield sum(mine), sum(taken) - sum(mine)


def holds(rules, mine, theirs):
    return any(
        mine & filled == filled and not (mine | theirs) & empty for filled, empty in rules.shapes
    )


def children(rules, mover, other):
    cells = {
        (x, y): 1 << y * rules.width + x for x in range(rules.width) for y in range(rules.height)
    }
    free = {cell for cell, bit in cells.items() if not bit & (mover | other)}
    if len(cells) - len(free) < 2 * rules.pieces:
        forbidden = 0 if other else rules.forbidden_openings
        return [(other, mover | cells[cell]) for cell in free if not cells[cell] & forbidden]
    found = []
    for (x, y), bit in cells.items():
        for dx, dy in rules.steps if bit & mover else ():
            near, far = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
            if near in free:
                found.append((other, mover - bit + cells[near]))
            elif rules.jumps and far in free and cells[near] & other:
                found.append((other - cells[near], mover - bit + cells[near] + cells[far]))
    return found


def solve(rules):
    values, undecided, parents = {}, {}, defaultdict(list)
    for position in positions(rules):
        mover, other = position
        if holds(rules, other, mover):
            values[position] = ("loss", 0)
        elif holds(rules, mover, other):
            values[position] = ("win", 0)
        elif following := children(rules, mover, other):
            undecided[position] = len(following)
            for child in following:
                parents[child].append(position)
        else:
            values[position] = ("loss", 0)

    queue = list(values)  # grows as it is read, and stays in order of distance
    for child in queue:
        outcome = "win" if values[child][0] == "loss" else "loss"
        for parent in parents[child]:
            picked = (parent[0] | parent[1]).bit_count() // 2 + 1 in rules.opponent_picks
            suits_chooser = outcome == ("loss" if picked else "win")
            undecided[parent] -= 1
            if parent not in values and (suits_chooser or not undecided[parent]):
                values[parent] = (outcome, values[child][1] + 1)
                queue.append(parent)
    return dict.fromkeys(undecided, ("draw", None)) | values
