"""Values in a game in progress, worked out the slow way, and games that wander into repetitions."""

from collections import Counter, defaultdict
from functools import cache

import plain_solver
from random_rules import write_rules

import bw
from bw import Outcome, Position, Value
from bw.engine.history import History
from bw.records.record import GameRecord
from bw.records.review import grade_move

DRAW = Value(Outcome.DRAW)

# One of each kind, small enough to solve again after every repetition.
SMALL_RULES = {
    "flips": {"pieces": 3, "lines": 3, "steps": "orthogonal", "jumps": True, "notation": "grid"},
    "picks": {"pieces": 3, "lines": 3, "steps": "king", "opponent_picks": [1, 2]},
    "uncovers": {"pieces": 2, "steps": "orthogonal", "patterns": ["xox"], "rotate_patterns": True},
    "slides": {"pieces": 2, "steps": "king", "slides": True, "patterns": ["x../..x"]},
    "flies": {
        "pieces": 4,
        "steps": "orthogonal",
        "lines": ["a1 b1 c1", "a3 b3 c3"],
        "captures": True,
        "flying": True,
    },
}
SMALL_GAMES = [*SMALL_RULES, "tic-tac-toe", "three-mens-morris", "achi", "pong-hau-ki"]


def table_of(game, directory):
    if game in SMALL_RULES:
        game = write_rules(directory / f"small-{game}.toml", width=3, height=3, **SMALL_RULES[game])
    bw.build_table(game)
    return bw.open_tablebase(game)


def seen_by(side, position, value):
    return value if side == position.turn else -value


def one_ply_earlier(value):
    return value if value == DRAW else Value(value.outcome, value.plies + 1)


def can_solve_again(rules):
    """A larger game would take all of the machine's memory in plain Python."""
    return len(plain_solver.cells(rules)) <= 9


@cache
def parents_in(rules):
    """Of each unfinished position with everything placed, and the number of its moves."""
    assert can_solve_again(rules)
    parents, counts, finished = defaultdict(list), {}, []
    for state, (outcome, plies) in plain_solver.solve(rules).items():
        for node in () if state[2] else ((state, 0), (state, 1)):
            if plies == 0:
                finished.append((node, (outcome, 0)))
                continue
            children = plain_solver.children(rules, *state)
            counts[node] = len(children)
            for child in children:
                parents[child, 1 - node[1]].append(node)
    return parents, counts, finished


@cache
def solved_with_draws(rules, drawn):
    """Solves the movement phase again, with the `drawn` positions ending the game."""
    parents, counts, finished = parents_in(rules)
    values, left, queue = dict(finished), dict(counts), [node for node, _ in finished]
    for child in queue:
        outcome, plies = values[child]
        for parent in parents[child]:
            left[parent] -= 1
            is_settled = outcome == "loss" or not left[parent]
            if is_settled and parent not in values and parent not in drawn:
                values[parent] = "win" if outcome == "loss" else "loss", plies + 1
                queue.append(parent)
    return values


def move_values(tablebase, positions, ply_cap):
    """For the side that chooses. It solves the game again if a decided position has repeated."""
    position, plies_left = positions[-1], ply_cap - len(positions) + 1
    repeated = [each for each, count in Counter(positions).items() if count > 1]
    decided = [each for each in repeated if tablebase.probe(each) != DRAW]
    if not can_solve_again(position.game.rules):
        # No win that comes before the cap passes a position whose own comes after it.
        decided = [each for each in decided if tablebase.probe(each).plies <= plies_left]
    drawn = frozenset(((each.mover, each.other, each.in_hand), each.turn) for each in decided)
    values = {}
    for move, value in tablebase.moves(position):
        if drawn:
            after = position.play(move)
            solved = solved_with_draws(position.game.rules, drawn)
            node = (after.mover, after.other, after.in_hand), after.turn
            value = one_ply_earlier(-Value(*solved.get(node, ["draw"])))
        is_in_time = (value.plies or 0) <= plies_left
        values[move] = seen_by(position.chooser, position, value) if is_in_time else DRAW
    return values


def wandering_game(tablebase, random, repeats=True):
    """Random moves, many of them taken back and few final, under a cap that may be near."""
    game = tablebase.game
    start = Position.start(game)
    if random.random() < 0.7:
        start = next(iter(tablebase.sample(1, seed=random.getrandbits(30), finished=False)), start)
    record = GameRecord(start, ply_cap=random.choice([3, 8, 20, 30]))
    while not record.result():
        position = record.position
        moves = position.legal_moves()
        if not repeats:
            moves = [move for move in moves if position.play(move) not in record.positions]
            if not moves:
                break
        lasting = [move for move in moves if not position.play(move).result()]
        before = record.moves[-2] if len(record.moves) > 1 else None
        back = [
            m for m in moves if before and (m.origin, m.target) == (before.target, before.origin)
        ]
        chance = random.random()
        record.push(random.choice((chance < 0.6 and back) or (chance < 0.95 and lasting) or moves))
    return record


def game_so_far(record, plies):
    shorter = GameRecord(record.positions[0], ply_cap=record.ply_cap)
    for move in record.moves[:plies]:
        shorter.push(move)
    return shorter


def grade_alone(tablebase, position, move):
    """As if a game began at the position."""
    return grade_move(bw.Engine(tablebase).look_up(History([position])), move, 1)


def record_of(game, start, moves="", ply_cap=500):
    record = GameRecord(Position.parse(game, start), ply_cap=ply_cap)
    for text in filter(None, moves.split(",")):
        record.push(record.position.parse_move(text))
    return record
