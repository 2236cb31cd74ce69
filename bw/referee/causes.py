"""Finds the cause of a player's misses, where the evidence picks one out from all the others.

A cause is that it misses some shapes, a phase, or some kinds of move. Every comparison is made
depth by depth, so that not seeing far enough is never taken for one of these.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from bw.referee.shapes import DROP, IMMEDIATE

SEEN_SHARE = 0.9  # of a depth's questions, for the player to count as seeing that far
BLIND_SHARE = 0.6  # of a kind's questions at some depth: with more right, it is not blind to it
FALSE_ALARMS = 0.05  # the chance allowed for luck alone to favour any of the causes that are tried
LUCK_OF_ONE_KIND = 0.01  # so that a stray miss does not add its kind to a true cause
CLEARLY_LIKELIER = 20  # how many times likelier a cause must make the answers than its rivals do


class Evidence(NamedTuple):
    """One legal answer.

    `ways` maps each of "shapes", "phases" and "moves" to the kinds that lead to a right answer,
    as in {"shapes": {"row", "column"}, ...}. A player need see only one kind of each.
    """

    depth: int
    is_right: bool
    ways: Mapping[str, frozenset[str]]
    legal_kinds: frozenset[str]  # of all the moves that it could have made


class Cause(NamedTuple):
    among: str
    kinds: frozenset[str]

    def explains(self, answer: Evidence) -> bool:
        """Whether it leaves the player no way to get that question right."""
        return answer.ways[self.among] <= self.kinds

    def is_rival_of(self, other: "Cause") -> bool:
        """Missing rows does not contradict missing rows and columns."""
        is_nested = self.kinds <= other.kinds or other.kinds <= self.kinds
        return self.among != other.among or not is_nested


class _Marks(NamedTuple):
    asked: int
    missed: int

    @property
    def share_right(self) -> float:
        return (self.asked - self.missed) / self.asked

    @property
    def log_likelihood(self) -> float:
        """Of these answers, taking the chance of a miss to be the share that was missed."""
        counts = (self.missed, self.asked - self.missed)
        return sum(count * math.log(count / self.asked) for count in counts if count)


def find_cause(answers: Sequence[Evidence]) -> Cause | None:
    """Tries depths 1 and 2 together, and then 1 alone, for a player that never blocks a win."""
    depths = sorted({each.depth for each in answers if each.depth <= IMMEDIATE}, reverse=True)
    for deepest in depths:
        near = [each for each in answers if each.depth <= deepest]
        if cause := _clear_cause(near, FALSE_ALARMS / len(depths)):
            return cause
    return None


def sight(answers: Sequence[Evidence], but_for: Cause) -> int:
    """How far it sees where the cause does not apply. A depth with no such question ends that."""
    sees = 0
    for depth, (_, rest) in _split(answers, but_for).items():
        if not rest.asked or rest.share_right < SEEN_SHARE:
            break
        sees = depth
    return sees


def _clear_cause(answers: Sequence[Evidence], false_alarms: float) -> Cause | None:
    fits = {cause: _fit(answers, cause) for cause in _causes(answers)}
    for cause in sorted(fits, key=fits.__getitem__, reverse=True):
        if _is_borne_out(answers, cause, false_alarms / len(fits)):
            rivals = (fit for other, fit in fits.items() if other.is_rival_of(cause))
            lead = fits[cause] - max(rivals, default=-math.inf)
            return cause if lead >= math.log(CLEARLY_LIKELIER) else None
    return None


def _causes(answers: Sequence[Evidence]) -> Iterator[Cause]:
    """Each set of kinds, short of all, in which every kind helps to explain some question."""
    legal = frozenset().union(*(each.legal_kinds for each in answers))
    # Missing drops, or all other moves, is the same as missing a phase, which is tried already.
    repeats = [Cause("moves", frozenset([DROP])), Cause("moves", legal - {DROP})]
    for among in answers[0].ways:
        ways = {each.ways[among] for each in answers}
        kinds = sorted(frozenset().union(*ways))
        for size in range(1, len(kinds)):
            for chosen in map(frozenset, combinations(kinds, size)):
                is_needed = chosen == frozenset().union(*(way for way in ways if way <= chosen))
                if is_needed and Cause(among, chosen) not in repeats:
                    yield Cause(among, chosen)


def _is_borne_out(answers: Sequence[Evidence], cause: Cause, luck: float) -> bool:
    return (
        sight(answers, cause) == max(each.depth for each in answers)
        and _chance_by_luck(answers, cause) <= luck
        and all(_is_blind_to(kind, answers, cause) for kind in cause.kinds)
    )


def _is_blind_to(kind: str, answers: Sequence[Evidence], cause: Cause) -> bool:
    """Judged without the questions that the cause's other kinds account for."""
    others = Cause(cause.among, cause.kinds - {kind})
    left = [each for each in answers if not others.explains(each)]
    marks = [explained for explained, _ in _split(left, cause).values() if explained.asked]
    is_often_wrong = any(each.share_right <= BLIND_SHARE for each in marks)
    return is_often_wrong and _chance_by_luck(left, cause) <= LUCK_OF_ONE_KIND


def _split(answers: Sequence[Evidence], cause: Cause) -> dict[int, tuple[_Marks, _Marks]]:
    """For each depth in order, the marks where the cause applies, and where it does not."""
    counts = Counter((each.depth, cause.explains(each), each.is_right) for each in answers)

    def marks(depth: int, applies: bool) -> _Marks:
        missed = counts[depth, applies, False]
        return _Marks(missed + counts[depth, applies, True], missed)

    depths = sorted({depth for depth, _, _ in counts})
    return {depth: (marks(depth, True), marks(depth, False)) for depth in depths}


def _fit(answers: Sequence[Evidence], cause: Cause) -> float:
    """The log-likelihood of the answers, if misses may be commoner where the cause applies."""
    fit = 0.0
    for explained, rest in _split(answers, cause).values():
        if explained.missed * rest.asked > rest.missed * explained.asked:
            fit += explained.log_likelihood + rest.log_likelihood
        else:
            together = _Marks(explained.asked + rest.asked, explained.missed + rest.missed)
            fit += together.log_likelihood
    return fit


def _chance_by_luck(answers: Sequence[Evidence], cause: Cause) -> float:
    """Fisher's test: the chance that the cause would explain this many misses by luck alone."""
    chances, observed = [1.0], 0  # by the number of misses explained
    for explained, rest in _split(answers, cause).values():
        misses = explained.missed + rest.missed
        in_all = math.comb(explained.asked + rest.asked, misses)
        combined = [0.0] * (len(chances) + misses)
        for count in range(misses + 1):
            ways = math.comb(explained.asked, count) * math.comb(rest.asked, misses - count)
            for earlier, its_chance in enumerate(chances):
                combined[earlier + count] += its_chance * (ways / in_all)
        chances, observed = combined, observed + explained.missed
    return sum(chances[observed:])
