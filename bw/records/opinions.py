"""What the search thinks of the moves that no table covers. None of it counts as a grade."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from bw.core.game import Side
from bw.core.position import Position
from bw.engine.analysis import Candidate, Certainty
from bw.engine.engine import Engine
from bw.engine.search import Limit
from bw.records.record import GameRecord
from tablegen.values import Outcome

# The limits are counts and not a clock, so that a game's review never varies.
NODES_PER_MOVE, NODES_PER_GAME = 300_000, 20_000_000
# From this many points, a win is likelier than a draw.
WINNING_SCORE = 90
# Two scores that are nearer than this may lie on either side of that line by chance.
CLEAR_LOSS = 60


class Opinion(NamedTuple):
    """Both candidates are valued for the side that chose the move."""

    ply: int
    position: Position
    best: Candidate
    played: Candidate

    @property
    def side(self) -> Side:
        return self.position.chooser

    @property
    def is_doubtful(self) -> bool:
        """Whether the move seems to have changed the outcome."""
        return likely_outcome(self.played) is not likely_outcome(self.best)


class OpinionFields(TypedDict):
    ply: int
    side: str
    position: str
    move: str
    likely_before: Outcome
    likely_after: Outcome
    doubtful: bool
    suggestion: str


def opinions_of(engine: Engine, record: GameRecord, plies: Sequence[int]) -> Iterator[Opinion]:
    for ply in plies:
        nodes = min(NODES_PER_MOVE, NODES_PER_GAME // len(plies)) // 2
        history, move = record.history(ply - 1), record.moves[ply - 1]
        if history.result():  # some programs play on past a repetition
            continue
        best = engine.analyse(history, limit=Limit(nodes=nodes, best_only=True)).best.move
        # The two are then searched side by side, so that their scores can be compared.
        pair = list(dict.fromkeys([move, best]))
        both = engine.analyse(history, limit=Limit(nodes=nodes), among=pair)
        better, played = both.best, both.candidate(move)
        is_close = (better.score or 0) - (played.score or 0) < CLEAR_LOSS
        if is_close and likely_outcome(better) is not likely_outcome(played):
            better = played
        yield Opinion(ply, history.position, better, played)


def likely_outcome(candidate: Candidate) -> Outcome:
    if candidate.certainty is not Certainty.GUESS or candidate.is_spoiled:
        return candidate.value.outcome
    if abs(score := candidate.score or 0) < WINNING_SCORE:
        return Outcome.DRAW
    return Outcome.WIN if score > 0 else Outcome.LOSS


def in_words(candidate: Candidate) -> str:
    """Such as "likely draw" or, if the search has proved it, "win within 5"."""
    if candidate.certainty is Certainty.AT_MOST:
        return f"{candidate.value.outcome} within {candidate.value.plies}"
    return f"likely {likely_outcome(candidate)}"


def opinion_fields(opinion: Opinion) -> OpinionFields:
    return {
        "ply": opinion.ply,
        "side": opinion.position.game.players[opinion.side],
        "position": str(opinion.position),
        "move": str(opinion.played.move),
        "likely_before": likely_outcome(opinion.best),
        "likely_after": likely_outcome(opinion.played),
        "doubtful": opinion.is_doubtful,
        "suggestion": str(opinion.best.move),
    }
