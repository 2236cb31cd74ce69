"""Grades a function, or the actions that it chose, in this process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches.array_input import read_actions
from bw.batches.batch import Batch, states_of
from bw.core.position import Move, Position, Reason
from bw.records.record import PLY_CAP
from bw.referee.builtin import AgentPlayer, FunctionPlayer
from bw.referee.exam import Exam
from bw.referee.lineup import BUILT_IN, find_player
from bw.referee.match import OPENING_PLIES, Match
from bw.referee.player import Clock, Forfeit, Player
from bw.referee.reports import ExamReport, MatchReport
from bw.referee.scorecard import Scorecard
from bw.scripting.playing import Computer, MoveLike, legal_move
from bw.tables.arrays import valued_moves
from bw.tables.tablebase import Tablebase
from bw.text.quoting import quoted
from tablegen.errors import IllegalMoveError, InputError, whole_number

Policy = Callable[[Position], MoveLike]


@dataclass(frozen=True, eq=False, repr=False)
class Grades:
    """The arrays have a row for each position, and see it as the side that chose."""

    before: NDArray[np.int8]  # the outcome with the best move: 1, 0 or -1
    after: NDArray[np.int8]  # with the one that was chosen
    is_best: NDArray[np.bool_]  # in distance too
    could_err: NDArray[np.bool_]  # whether any legal move would have changed the outcome

    def __repr__(self) -> str:
        return f"<Grades: kept {self.kept} of {self.decisions} decisions, regret {self.regret:.4g}>"

    @property
    def decisions(self) -> int:
        return int(self.could_err.sum())

    @property
    def wins_missed(self) -> int:
        return int(np.sum((self.before == 1) & (self.after < 1)))

    @property
    def draws_thrown(self) -> int:
        return int(np.sum((self.before == 0) & (self.after < 0)))

    @property
    def kept(self) -> int:
        return self.decisions - self.wins_missed - self.draws_thrown

    @property
    def accuracy(self) -> float | None:
        return self.kept / self.decisions if self.decisions else None

    @property
    def regret(self) -> float:
        """The mean fall in outcome: 1 from a win to a draw, and 2 from a win to a loss."""
        return int(np.sum(self.before - self.after)) / max(len(self.before), 1)


def grade(
    tablebase: Tablebase, positions: Batch | Iterable[Position | str], chosen: Policy | ArrayLike
) -> Grades:
    """Grade one move in each position: an array of actions, or what a function answers.

    Raises `IllegalMoveError` for the first that is illegal, as any in a finished game is.
    """
    game = _checked(tablebase).game
    if isinstance(positions, Batch):
        batch = positions
    else:  # unlike a batch, these know whose turn it is
        positions = list(positions) if isinstance(positions, Iterator) else positions
        batch = Batch.of(game, positions)
    states = states_of(game, batch)
    best = tablebase.probe_many(batch)
    if callable(chosen):
        chosen = _answers(chosen, (Position.of(game, each) for each in positions))
    actions = read_actions(game, chosen, len(batch))
    after, plies = np.empty_like(best.outcome), np.empty_like(best.plies)
    could_err = np.zeros(len(batch), np.bool_)
    for moves, values in valued_moves(tablebase.table, states):
        found, rows = batch.find_actions(moves, actions), slice(moves.rows.start, moves.rows.stop)
        after[rows], plies[rows] = values.outcome[found], values.plies[found]
        could_err[moves.parents[values.outcome != best.outcome[moves.parents]]] = True
    signs = np.where(batch.opponent_picks(), -1, 1).astype(np.int8)
    is_best = (after == best.outcome) & (plies == best.plies)
    return Grades(best.outcome * signs, after * signs, is_best, could_err)


def _answers(policy: Policy, positions: Iterable[Position]) -> list[int]:
    actions = []
    for row, position in enumerate(positions):
        try:
            if position.result():
                raise IllegalMoveError("the game is over")
            actions.append(position.game.action_of(legal_move(position, policy(position))))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"position {row}: {error}") from error.__cause__
    return actions


def match(
    tablebase: Tablebase,
    player: Policy | str,
    opponent: Policy | str = "perfect",
    *,
    games: int = 20,
    seed: int = 0,
    opening_plies: int = OPENING_PLIES,
    ply_cap: int = PLY_CAP,
    capture_cap: int | None = None,
) -> MatchReport:
    """The report of `bw match --json`. A player is a function, a `Computer` or a built-in's name.

    An illegal move forfeits its game. A function is not timed out, and its exceptions pass on.
    """
    players = _player(tablebase, player), _player(tablebase, opponent)
    seed = whole_number(seed, "seed")
    opening_plies = whole_number(opening_plies, "opening_plies", least=0)
    ply_cap = whole_number(ply_cap, "ply_cap", least=1)
    contest = Match(tablebase, players, Clock(), seed, opening_plies, ply_cap, capture_cap)
    scorecard = Scorecard(contest)
    for number in range(whole_number(games, "games", least=1)):
        scorecard.add(contest.play(number + 1))
    return scorecard.report()


def exam(
    tablebase: Tablebase,
    player: Policy | str,
    *,
    depth: int = 7,
    positions: int = 10,
    seed: int = 0,
) -> ExamReport:
    """The report of `bw exam --json`, for a player as in `match`."""
    candidate, seed = _player(tablebase, player), whole_number(seed, "seed")
    depth, count = whole_number(depth, "depth", 1), whole_number(positions, "positions", 1)
    return Exam(tablebase, depth, count, seed).run(candidate)


def _legal_answer(policy: Policy, position: Position) -> Move:
    answer = policy(position)
    try:
        return legal_move(position, answer)
    except IllegalMoveError as error:
        cause = f"answered {quoted(str(answer))}: {error}"
        raise Forfeit(Reason.ILLEGAL_MOVE, cause, position, answer=str(answer)) from None


def _player(tablebase: Tablebase, given: Policy | str) -> Player:
    game = _checked(tablebase).game
    if isinstance(given, Computer):
        if given.game.rules != game.rules:
            raise InputError(f"that computer plays {given.game.name}, not {game.name}")
        return AgentPlayer(given.level, given.new_agent)
    if callable(given):
        name = getattr(given, "__name__", type(given).__name__)
        return FunctionPlayer(name, lambda position, _: _legal_answer(given, position))
    # Any other text would be taken for a program to run.
    name = given.strip().lower() if isinstance(given, str) else ""
    if name not in BUILT_IN and not name.startswith("search:"):
        raise InputError(f"a player is a function or one of {', '.join(BUILT_IN)}; not {given!r}")
    return find_player(name, game, lambda: tablebase)


def _checked(tablebase: Tablebase) -> Tablebase:
    if not isinstance(tablebase, Tablebase):
        raise InputError(f"expected a Tablebase from open_tablebase, not {tablebase!r}")
    return tablebase
