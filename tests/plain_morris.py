"""Morris under house rules, straight from the keys of its rules file, and the obvious way.

A position is (turn, men, hands), and the last two have the first player's first. It takes only the
board from the compiled rules, and shares no code with the kernels.
"""

from collections import defaultdict
from itertools import combinations, product

import plain_solver


class Morris:
    def __init__(self, rules, keys):
        self.rules, self.keys = rules, keys
        self.points = list(plain_solver.cells(rules).values())
        pieces = keys["pieces"]
        self.pieces = tuple(pieces) if isinstance(pieces, list) else (pieces, pieces)
        self.flying = {True: 3, False: 0}.get(keys["flying"], keys["flying"])

    def hands_and_turns(self):
        if self.keys["place_or_move"]:
            return set(product(product(*(range(n + 1) for n in self.pieces)), (0, 1)))
        first, second = self.pieces
        hands = ((max(first - (n + 1) // 2, 0), max(second - n // 2, 0)) for n in range(30))
        return {(pair, n % 2) for n, pair in enumerate(hands)}

    def positions(self):
        for hands, turn in self.hands_and_turns():
            for counts in product(
                *(range(n - hand + 1) for n, hand in zip(self.pieces, hands, strict=True))
            ):
                has_moved = hands != self.pieces and not self.keys["place_or_move"]
                if counts[turn] + hands[turn] < 2 or counts[1 - turn] + hands[1 - turn] < 3:
                    continue
                if has_moved and not counts[1 - turn]:
                    continue
                for taken in combinations(self.points, sum(counts)):
                    for firsts in combinations(taken, counts[0]):
                        yield turn, (sum(firsts), sum(taken) - sum(firsts)), hands

    def mills(self, men):
        return [mill for mill, _ in self.rules.shapes if men & mill == mill]

    def takeable(self, men):
        every, rule = [man for man in self.points if man & men], self.keys["take_from_mills"]
        free = [man for man in every if not any(man & mill for mill in self.mills(men))]
        return every if rule is True else free if rule == "never" else free or every

    def takings(self, enemies, in_hand, count):
        """Each set of men that can be taken, one after another."""
        victims = self.takeable(enemies) if count and enemies.bit_count() + in_hand > 2 else []
        rests = {man: self.takings(enemies - man, in_hand, count - 1) for man in victims}
        return {man + rest for man in victims for rest in rests[man]} or {0}

    def ending(self, position):
        """For the side to move, as far as the men tell."""
        turn, men, hands = position
        if men[turn].bit_count() + hands[turn] < 3:
            return "loss"
        if sum(men) == sum(self.points):
            return "draw" if self.keys["full_board"] == "draw" else "loss"
        return None

    def children(self, position):
        turn, men, hands = position
        if self.ending(position):
            return []
        mine, theirs, hand = men[turn], men[1 - turn], hands[turn]
        empty = [point for point in self.points if not point & sum(men)]
        closed = 0 if sum(men) else self.rules.forbidden_openings
        moves = {(0, point) for point in empty if hand and not point & closed}
        if not hand or self.keys["place_or_move"]:
            flies = mine.bit_count() + hand <= self.flying or self.rules.anywhere
            for man in (point for point in self.points if point & mine):
                near = [each[0] for each in plain_solver.courses(self.rules)[man] if each]
                moves |= {(man, point) for point in empty if flies or point in near}
        found = []
        for origin, target in moves:
            moved, left = mine - origin + target, hand - (not origin)
            mills = sum(bool(mill & target) for mill in self.mills(moved))
            count = min(mills, 2 if self.keys["double_mills"] else 1)
            order = 1 - 2 * turn
            found += [
                (1 - turn, (moved, theirs - taken)[::order], (left, hands[1 - turn])[::order])
                for taken in self.takings(theirs, hands[1 - turn], count)
            ]
        return found or [(1 - turn, men, hands)] * (self.keys["blocked"] == "passes")

    def solve(self):
        values, left, parents = {}, {}, defaultdict(list)
        for position in self.positions():
            children = self.children(position)
            left[position] = len(children)
            for child in children:
                parents[child].append(position)
            blocked = "draw" if self.keys["blocked"] == "draws" else "loss"
            if not children and (self.ending(position) or blocked) == "loss":
                values[position] = "loss", 0
        queue = list(values)  # grows as it is read, and stays in order of distance
        for child in queue:
            outcome, plies = values[child]
            for parent in parents[child]:
                left[parent] -= 1
                if parent not in values and (outcome == "loss" or not left[parent]):
                    values[parent] = "win" if outcome == "loss" else "loss", plies + 1
                    queue.append(parent)
        assert parents.keys() <= left.keys()
        return dict.fromkeys(left, ("draw", None)) | values
