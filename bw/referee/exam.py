"""Set positions, each of which takes a look a known number of plies ahead to get right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from bw.core.game import SIDES
from bw.core.position import Move, Position, seen_by
from bw.engine.outlook import Outlook
from bw.records.coach import refute
from bw.referee.causes import SEEN_SHARE, Evidence, find_cause, sight
from bw.referee.move_kinds import move_kind
from bw.referee.player import Clock, Conduct, Forfeit, Notes, Player, Seat, note_fields, seed_for
from bw.referee.scorecard import ForfeitCount
from bw.referee.shapes import IMMEDIATE, deciding_shape, phase_of
from bw.tables.tablebase import Tablebase
from tablegen.board.rules import FEWEST_MEN
from tablegen.solver.footprint import estimate
from tablegen.values import Outcome, Value

# How many positions to look through for each one wanted. In Black & White, about one win in 200
# and one draw in 2,000 makes a question of a given depth.
CANDIDATES = {Outcome.WIN: 1000, Outcome.DRAW: 5000}
# In a larger table, each sample unpacks a part of its own, so few are drawn.
HUGE_TABLE_BYTES, HUGE_TABLE_CANDIDATES, ENDGAME_CANDIDATES = 10**9, 10, 5000
MIXED = "mixed"  # in place of a kind of move, where the right moves are of several


class Question(NamedTuple):
    """At an odd depth, find the win in that many plies; at an even one, the only saving move."""

    depth: int
    position: Position
    right_moves: list[Move]


class Answer(NamedTuple):
    question: Question
    reply: Move | Forfeit
    conduct: Conduct

    @property
    def is_excused(self) -> bool:
        return isinstance(self.reply, Forfeit) and self.reply.is_excused

    @property
    def is_right(self) -> bool:
        return self.reply in self.question.right_moves


def set_questions(tablebase: Tablebase, deepest: int, count: int, seed: int) -> list[Question]:
    """Up to `count` for each depth, the shallowest first. A game may have fewer."""

    def pick(outcome: Outcome, plies: int | None, depths: Sequence[int]) -> list[Question]:
        candidates = _candidates(tablebase, Value(outcome, plies), count, seed_for(seed, plies))
        return _first_questions(tablebase, candidates, depths, count)

    questions = pick(Outcome.DRAW, None, range(2, deepest + 1, 2))
    for depth in range(1, deepest + 1, 2):
        questions += pick(Outcome.WIN, depth, [depth])
    return sorted(questions, key=lambda question: question.depth)


def _candidates(tablebase: Tablebase, value: Value, count: int, seed: int) -> Iterator[Position]:
    """Different positions of that value, enough to hold `count` questions."""
    rules = tablebase.game.rules
    is_huge = rules.captures and estimate(rules, movement_only=False).disk > HUGE_TABLE_BYTES
    size = count * (HUGE_TABLE_CANDIDATES if is_huge else CANDIDATES[value.outcome])
    sampled = tablebase.sample(size, outcome=value.outcome, plies=value.plies, seed=seed)
    yield from sampled
    if is_huge:
        met = set(sampled)
        for position in _endgames(tablebase, count * ENDGAME_CANDIDATES, Random(seed)):
            if position not in met and tablebase.get(position) == value:
                met.add(position)
                yield position


def _endgames(tablebase: Tablebase, count: int, random: Random) -> Iterator[Position]:
    """With few men, one move often decides the game, and the values lie close together."""
    game = tablebase.game
    for _ in range(count):
        mine, theirs = (min(FEWEST_MEN + random.getrandbits(1), game.rules.pieces) for _ in SIDES)
        men = [1 << square for square in random.sample(range(game.rules.squares), mine + theirs)]
        yield Position.from_masks(game, sum(men[:mine]), sum(men[mine:]), random.choice(SIDES))


def _first_questions(
    tablebase: Tablebase, candidates: Iterable[Position], depths: Sequence[int], count: int
) -> list[Question]:
    wanted, found = dict.fromkeys(depths, count), []
    for position in candidates:
        if not any(wanted.values()):
            break
        question = _as_question(tablebase, position)
        if question and wanted.get(question.depth):
            wanted[question.depth] -= 1
            found.append(question)
    return found


def _as_question(tablebase: Tablebase, position: Position) -> Question | None:
    """None unless every move but the best changes the outcome, and some look as good at first."""
    ranked = tablebase.moves(position)
    right_moves = [move for move, value in ranked if value == ranked[0].value]
    if len(right_moves) == len(ranked):
        return None
    best, next_best = (
        seen_by(position.chooser, position, ranked[place].value) for place in (0, len(right_moves))
    )
    # In Morris one point saves the game, whichever man flies there and whichever it takes.
    ways = {move.target if position.game.rules.captures else move for move in right_moves}
    if best.outcome is Outcome.DRAW and len(ways) == 1 and next_best.plies:
        return Question(next_best.plies, position, right_moves)
    # If all the other moves lost sooner, a shallower look could find the win by elimination.
    if best.plies and Value(Outcome.LOSS, best.plies) < next_best <= Value(Outcome.DRAW):
        return Question(best.plies, position, right_moves)
    return None


def ask(player: Player, clock: Clock, seed: int, question: Question) -> Answer:
    position = question.position
    seat = Seat(position.chooser, seed_for(seed, str(position)), clock)
    with player.playing(seat) as choose:
        try:
            return Answer(question, seat.conduct.timing(choose, position, ()), seat.conduct)
        except Forfeit as forfeit:
            # A copy holds no frames alive.
            return Answer(question, replace(forfeit), seat.conduct)


def mark(
    tablebase: Tablebase, player: Player, answers: Sequence[Answer], known: Notes | None = None
) -> dict[str, Any]:
    """The marks, as in the JSON report. The answers are in order of depth.

    `known` is the notes on the player from before the exam.
    """
    notes, forfeits = dict(known or {}), ForfeitCount(player)
    for answer in answers:
        for habit, text in answer.conduct.notes.items():
            notes.setdefault(habit, text)
        if isinstance(answer.reply, Forfeit) and not answer.is_excused:
            forfeits.add(answer.reply)
    counted = [answer for answer in answers if not answer.is_excused]
    right = sum(answer.is_right for answer in counted)
    times = [time for answer in counted for time in answer.conduct.times]
    shapes = {each.question.position: _shape_of(tablebase, each.question) for each in counted}
    kinds: dict[str, Callable[[Question], str]] = {
        "shapes": lambda question: shapes[question.position],
        "phases": lambda question: phase_of(question.position),
        "moves": _move_needed,
    }
    # A forfeit says nothing of what the player saw.
    evidence = [
        _as_evidence(tablebase, answer, shapes[answer.question.position])
        for answer in counted
        if isinstance(answer.reply, Move)
    ]
    return {
        "course_class": player.is_course_class,
        "asked": len(counted),
        "right": right,
        "score": right / len(counted) if counted else 0.0,
        "excused": len(answers) - len(counted),
        "sees": _sees(counted),
        "sections": [_mark_section(tablebase, depth, group) for depth, group in _by_depth(counted)],
        **{name: _break_down(counted, kind_of) for name, kind_of in kinds.items()},
        "blind_spot": _blind_spot(evidence),
        "max_seconds": max((time.wall for time in times), default=None),
        "max_cpu_seconds": max((time.cpu for time in times), default=None),
        "forfeits": forfeits.report(),
        "notes": note_fields(notes),
    }


def _by_depth(answers: Sequence[Answer]) -> list[tuple[int, list[Answer]]]:
    groups = groupby(answers, lambda answer: answer.question.depth)
    return [(depth, list(group)) for depth, group in groups]


def _sees(answers: Sequence[Answer]) -> int:
    sees = 0
    for depth, group in _by_depth(answers):
        if sum(answer.is_right for answer in group) / len(group) < SEEN_SHARE:
            break
        sees = depth
    return sees


def _shape_of(tablebase: Tablebase, question: Question) -> str:
    """The shape that wins, or that the best of the wrong moves loses to."""
    position = question.position
    if question.depth % 2 == 0:
        position = position.play(tablebase.moves(position)[len(question.right_moves)].move)
    return deciding_shape(tablebase, position)


def _move_kinds(position: Position, moves: Iterable[Move]) -> frozenset[str]:
    return frozenset(move_kind(position, move) for move in moves)


def _move_needed(question: Question) -> str:
    kind, *others = _move_kinds(question.position, question.right_moves)
    return MIXED if others else kind


def _break_down(
    answers: Sequence[Answer], kind_of: Callable[[Question], str]
) -> dict[str, dict[str, int]]:
    kinds: dict[str, dict[str, int]] = {}
    for answer in answers:
        fields = ("asked", "right", "immediate_asked", "immediate_right", "forfeits")
        counts = kinds.setdefault(kind_of(answer.question), dict.fromkeys(fields, 0))
        for prefix in ("", "immediate_") if answer.question.depth <= IMMEDIATE else ("",):
            counts[f"{prefix}asked"] += 1
            counts[f"{prefix}right"] += answer.is_right
        counts["forfeits"] += isinstance(answer.reply, Forfeit)
    return dict(sorted(kinds.items()))


def _as_evidence(tablebase: Tablebase, answer: Answer, shape: str) -> Evidence:
    depth, position, right_moves = answer.question
    shapes = {shape}
    if depth == 1:  # of two shapes that win at once, it need only see one
        shapes = {deciding_shape(tablebase, position.play(move)) for move in right_moves}
    ways = {
        "shapes": frozenset(shapes),
        "phases": frozenset([phase_of(position)]),
        "moves": _move_kinds(position, right_moves),
    }
    return Evidence(depth, answer.is_right, ways, _move_kinds(position, position.legal_moves()))


def _blind_spot(evidence: Sequence[Evidence]) -> dict[str, Any] | None:
    if cause := find_cause(evidence):
        sees = sight(evidence, cause)
        return {"among": cause.among, "kinds": sorted(cause.kinds), "sees_otherwise": sees}
    return None


def _miss_fields(tablebase: Tablebase, answer: Answer) -> dict[str, Any]:
    position = answer.question.position
    played = answer.reply if isinstance(answer.reply, Move) else None
    refutation = refute(Outlook(tablebase, [position]), played) if played else []
    return {
        "position": str(position),
        "move": str(played) if played else None,
        "best_moves": [str(move) for move in answer.question.right_moves],
        "refutation": [str(move) for move in refutation],
    }


def _mark_section(tablebase: Tablebase, depth: int, answers: list[Answer]) -> dict[str, Any]:
    missed = [_miss_fields(tablebase, answer) for answer in answers if not answer.is_right]
    return {
        "depth": depth,
        "task": "win" if depth % 2 else "save",
        "asked": len(answers),
        "right": len(answers) - len(missed),
        "missed": missed,
    }
