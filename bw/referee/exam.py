"""An exam: positions in which the right move takes a look ahead of a known number of plies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby, takewhile
from random import Random
from typing import NamedTuple

from bw.core.game import SIDES
from bw.core.position import Move, Position, seen_by
from bw.engine.engine import Engine
from bw.engine.history import History
from bw.records.coach import refute
from bw.referee.causes import SEEN_SHARE, Evidence, find_cause, sight
from bw.referee.player import Clock, Forfeit, Player, Seat, seed_for
from bw.referee.reports import BlindSpot, ExamReport, KindCounts, Miss, Section
from bw.referee.schedule import running
from bw.referee.scorecard import BehaviourLog
from bw.referee.shapes import IMMEDIATE, deciding_shape, move_kind, phase_of
from bw.tables.tablebase import Tablebase
from tablegen.board.rules import FEWEST_MEN
from tablegen.errors import InputError
from tablegen.solver.footprint import estimate
from tablegen.values import Outcome, Value

# How many positions to look through for each one wanted. In Black & White, about one win in 200
# and one draw in 2,000 makes a question of a given depth.
CANDIDATES = {Outcome.WIN: 1000, Outcome.DRAW: 5000}
# Sampling a huge table is slow, since each sample decompresses a different part of it. So few are
# drawn, and random endgames make up the rest.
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
    seat: Seat

    @property
    def is_excused(self) -> bool:
        return isinstance(self.reply, Forfeit) and self.reply.is_excused

    @property
    def forfeit(self) -> Forfeit | None:
        """Only one that counts against the player."""
        return self.reply if isinstance(self.reply, Forfeit) and not self.is_excused else None

    @property
    def is_right(self) -> bool:
        return self.reply in self.question.right_moves


def require_examinable(player: Player) -> None:
    if not player.takes_set_positions:
        raise InputError(
            f"{player.name} cannot be examined: its protocol has no way to set a position; "
            "bw match can grade it"
        )


@dataclass(frozen=True)
class Exam:
    """The questions depend on these alone, so any number of players can sit the same exam."""

    tablebase: Tablebase
    depth: int  # of the deepest questions
    positions: int  # at each depth, unless the game has fewer
    seed: int = 0
    clock: Clock = field(default_factory=Clock)

    @cached_property
    def questions(self) -> list[Question]:
        """The shallowest first."""

        def pick(value: Value, depths: Sequence[int]) -> list[Question]:
            seed = seed_for(self.seed, value.plies)
            candidates = _candidates(self.tablebase, value, self.positions, seed)
            return _first_questions(self.tablebase, candidates, depths, self.positions)

        questions = pick(Value(Outcome.DRAW), range(2, self.depth + 1, 2))
        for depth in range(1, self.depth + 1, 2):
            questions += pick(Value(Outcome.WIN, depth), [depth])
        return sorted(questions, key=lambda question: question.depth)

    def run(
        self,
        player: Player,
        concurrency: int = 1,
        watch: Callable[[Answer], None] = lambda answer: None,
    ) -> ExamReport:
        """Ask every question, and mark the answers. Raises `InputError` if none of them counts."""
        require_examinable(player)
        if not self.questions:
            name = self.tablebase.game.name
            raise InputError(f"found no positions of {name} to set, up to depth {self.depth}")
        answers = []
        with running(partial(self.ask, player), self.questions, concurrency, self.clock) as replies:
            for answer in replies:
                answers.append(answer)
                watch(answer)
        if all(answer.is_excused for answer in answers):
            raise InputError(
                f"{player.name} cannot be examined: it seems to rely on having chosen all its "
                "moves, so it cannot take over a set position; bw match can grade it"
            )
        return self.mark(player, answers)

    def ask(self, player: Player, question: Question) -> Answer:
        position = question.position
        seat = Seat(position.chooser, seed_for(self.seed, str(position)), self.clock)
        with player.playing(seat) as choose:
            return Answer(question, seat.ask(choose, History([position])), seat)

    def mark(self, player: Player, answers: Sequence[Answer]) -> ExamReport:
        """The answers are in order of depth."""
        tablebase, log = self.tablebase, BehaviourLog(player)
        for answer in answers:
            log.add(answer.seat, answer.forfeit)
        counted = [answer for answer in answers if not answer.is_excused]
        right = sum(answer.is_right for answer in counted)
        times = [time for answer in counted for time in answer.seat.times]
        sections = [
            _mark_section(tablebase, depth, list(group))
            for depth, group in groupby(counted, lambda answer: answer.question.depth)
        ]
        shapes = {each.question.position: _shape_of(tablebase, each.question) for each in counted}
        # A forfeit says nothing of what the player saw.
        evidence = [
            _as_evidence(tablebase, answer, shapes[answer.question.position])
            for answer in counted
            if not answer.forfeit
        ]
        return {
            "game": tablebase.game.name,
            "player": player.name,
            "seed": self.seed,
            "asked": len(counted),
            "right": right,
            "score": right / len(counted) if counted else 0.0,
            "excused": len(answers) - len(counted),
            "sees": _sees(sections),
            "sections": sections,
            "shapes": _break_down(counted, lambda question: shapes[question.position]),
            "phases": _break_down(counted, lambda question: phase_of(question.position)),
            "moves": _break_down(counted, _move_needed),
            "blind_spot": _blind_spot(evidence),
            "max_seconds": max((time.wall for time in times), default=None),
            "max_cpu_seconds": max((time.cpu for time in times), default=None),
            **log.report(),
        }


def _candidates(tablebase: Tablebase, value: Value, count: int, seed: int) -> Iterator[Position]:
    """Different positions of that value, enough to hold `count` questions."""
    rules = tablebase.game.rules
    is_huge = rules.captures and estimate(rules).disk > HUGE_TABLE_BYTES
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
    """With few men one move often decides the game, and the table has them in one small part."""
    game = tablebase.game
    for _ in range(count):
        mine, theirs = (
            min(FEWEST_MEN + random.getrandbits(1), *game.rules.pieces_each) for _ in SIDES
        )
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
    """None unless only the best moves keep the outcome, and it takes the full depth to see so."""
    ranked = tablebase.moves(position)
    right_moves = [move for move, value in ranked if value == ranked[0].value]
    if len(right_moves) == len(ranked):
        return None
    best, next_best = (
        seen_by(position.chooser, position, ranked[place].value) for place in (0, len(right_moves))
    )
    # In Morris, moves to the same point count as one way to save the game, since any man may be
    # able to fly there.
    ways = {move.target if position.game.rules.captures else move for move in right_moves}
    if best.outcome is Outcome.DRAW and len(ways) == 1 and next_best.plies:
        return Question(next_best.plies, position, right_moves)
    # If all the other moves lost sooner, a shallower look could find the win by elimination.
    if best.plies and Value(Outcome.LOSS, best.plies) < next_best <= Value(Outcome.DRAW):
        return Question(best.plies, position, right_moves)
    return None


def _sees(sections: Sequence[Section]) -> int:
    seen = takewhile(lambda section: section["right"] / section["asked"] >= SEEN_SHARE, sections)
    return max((section["depth"] for section in seen), default=0)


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
) -> dict[str, KindCounts]:
    kinds: dict[str, KindCounts] = {}
    for answer in answers:
        zeros = KindCounts(asked=0, right=0, immediate_asked=0, immediate_right=0, forfeits=0)
        counts = kinds.setdefault(kind_of(answer.question), zeros)
        counts["asked"] += 1
        counts["right"] += answer.is_right
        counts["forfeits"] += bool(answer.forfeit)
        if answer.question.depth <= IMMEDIATE:
            counts["immediate_asked"] += 1
            counts["immediate_right"] += answer.is_right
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


def _blind_spot(evidence: Sequence[Evidence]) -> BlindSpot | None:
    if cause := find_cause(evidence):
        sees = sight(evidence, cause)
        return {"among": cause.among, "kinds": sorted(cause.kinds), "sees_otherwise": sees}
    return None


def _miss_fields(tablebase: Tablebase, answer: Answer) -> Miss:
    position = answer.question.position
    played = answer.reply if isinstance(answer.reply, Move) else None
    refutation = refute(Engine(tablebase).look_up(History([position])), played) if played else []
    return {
        "position": str(position),
        "move": str(played) if played else None,
        "best_moves": [str(move) for move in answer.question.right_moves],
        "refutation": [str(move) for move in refutation],
    }


def _mark_section(tablebase: Tablebase, depth: int, answers: list[Answer]) -> Section:
    missed = [_miss_fields(tablebase, answer) for answer in answers if not answer.is_right]
    return {
        "depth": depth,
        "task": "win" if depth % 2 else "save",
        "asked": len(answers),
        "right": len(answers) - len(missed),
        "missed": missed,
    }
