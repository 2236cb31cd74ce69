"""The one place where the table, the search and a game's history are put together.

The computer's levels, hints, the coach, reviews and grades are all views of its `Analysis`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise, repeat
from typing import Protocol, runtime_checkable

from bw.core.games import GameLike, load_game
from bw.core.move import move_of
from bw.core.position import Move, Position
from bw.engine.analysis import Analysis, Candidate, Certainty
from bw.engine.history import History, within
from bw.engine.outlook import Outlook
from bw.engine.preferences import draw_claims
from bw.engine.search import (
    SELECTIVE,
    CaptureCap,
    Found,
    Limit,
    Searcher,
    SearchOptions,
    searcher_for,
)
from bw.tables.tablebase import Tablebase
from tablegen.errors import IllegalMoveError, InputError
from tablegen.values import DRAW

ONE_SECOND = Limit(seconds=1)


@runtime_checkable
class Played(Protocol):
    """A game being played, such as a `Playthrough`."""

    def history(self) -> History: ...


class Engine:
    """Analyses positions by the table where that covers them, and by search where it does not.

    Give it a game, a `Tablebase`, or both. It is for one thread at a time, but any may `stop` it.

    >>> best = Engine("teeko").analyse("B 7 8 12 0 1 2 3 0", limit=Limit(depth=2)).best
    >>> print(best.move, best.value, sep=": ")
    0 13: win in 1
    """

    def __init__(
        self,
        game: Tablebase | GameLike,
        tablebase: Tablebase | None = None,
        *,
        search: SearchOptions | None = None,
    ) -> None:
        """`search` is not public."""
        if isinstance(game, Tablebase):
            tablebase = tablebase or game
            game = game.game
        self.game = load_game(game)
        if not isinstance(tablebase, Tablebase | None):
            raise InputError(f"expected a Tablebase, not {type(tablebase).__name__}")
        if tablebase and tablebase.game.rules != self.game.rules:
            raise InputError(f"that is a table of {tablebase.game.name}, not of {self.game.name}")
        self.tablebase = tablebase
        self._search = search
        self._searchers: dict[SearchOptions, Searcher] = {}

    def __repr__(self) -> str:
        return f"<Engine for {self.game.name}>"

    def analyse(
        self,
        position: Played | History | Position | str,
        history: Iterable[Position | str] = (),
        limit: Limit = ONE_SECOND,
        *,
        on_depth: Callable[[Analysis], object] | None = None,
        among: Sequence[Move] | None = None,
    ) -> Analysis:
        """The moves of a position, the best first, with their values for the side that picks.

        `history` is the positions that came before it. A `Playthrough` brings its own history,
        and its caps. A search calls `on_depth` each time that it finishes a depth.

        `among` is not public. A search tries only those moves, and prefers the earlier of equals.

        Raises `IllegalMoveError` if the game is over, or another `InputError` for a bad argument.
        """
        if not isinstance(limit, Limit):
            raise InputError(f"expected a Limit, such as Limit(seconds=1), not {limit!r}")
        so_far = position if isinstance(position, History) else self.history_of(position, history)
        if from_table := self._by_table(so_far, limit):
            return from_table
        searcher, told = self.searcher_for(limit), 0
        earlier = _drawn_if_met(so_far, searcher.options)
        depths = searcher.deepen(so_far.position, among, earlier, limit, _cap_in(so_far))
        with closing(depths):  # which ends any other threads, even if `on_depth` raises
            for ranked in depths:
                if on_depth and ranked[0].depth > told:
                    told = ranked[0].depth
                    on_depth(self._by_search(so_far, ranked, searcher))
        return self._by_search(so_far, ranked, searcher)

    def stop(self) -> None:
        """Makes a search that is under way answer at once, from the last depth that it finished."""
        for searcher in list(self._searchers.values()):
            searcher.stop()

    def searcher_for(self, limit: Limit) -> Searcher:
        """It is kept from one call to the next, with all that it has learnt. It is not public."""
        # A depth promises that every line so long is seen, which only a plain search can keep.
        options = self._search or (SearchOptions() if limit.depth else SELECTIVE)
        if options not in self._searchers:
            self._searchers[options] = searcher_for(self.game, options, self.tablebase)
        return self._searchers[options]

    def history_of(
        self, position: Played | Position | str, earlier: Iterable[Position | str] = ()
    ) -> History:
        """A caller's game so far, which is checked and must not be over. It is not public."""
        if isinstance(earlier, str) or not isinstance(earlier, Iterable):
            raise InputError(f"a history is a list of positions, not {type(earlier).__name__}")
        positions = [Position.of(self.game, each) for each in earlier]
        if isinstance(position, Position | str) or not isinstance(position, Played):
            history = History([*positions, Position.of(self.game, position)])
            for before, after in pairwise(history.positions):
                if after not in map(before.play, before.legal_moves()):
                    raise InputError(f"in the history, no move leads from {before} to {after}")
        elif positions:
            raise InputError("a Playthrough has a history of its own, so give no other")
        else:
            history = position.history()
            Position.of(self.game, history.position)
        if history.result():
            raise IllegalMoveError("the game is over")
        return history

    def covers(self, position: Position) -> bool:
        """Whether it would answer from a table. It is not public."""
        return self.tablebase is not None and self.tablebase.covers(position)

    def look_up(self, history: History) -> Analysis | None:
        """Like `analyse`, but None where that would search or has no move. It is not public."""
        return None if history.position.result() else self._by_table(history, Limit())

    def follow(self, history: History, since: int = 0) -> Iterator[Analysis | None]:
        """What `look_up` says of each position of a game, from a ply on. It is not public.

        The work on the repetitions is carried from each to the next. So an analysis from here
        keeps its `moves`, but can look ahead only until the next one is asked for. Do not ask for
        that of a position with no moves.
        """
        if self.tablebase is None:
            yield from repeat(None, len(history.positions) - since)
            return
        outlook = Outlook(self.tablebase, history.with_positions(history.positions[: since + 1]))
        yield outlook.analysis()
        for position in history.positions[since + 1 :]:
            outlook.advance(position)
            yield outlook.analysis()

    def _by_table(self, history: History, limit: Limit) -> Analysis | None:
        position, tablebase = history.position, self.tablebase
        if not (tablebase and tablebase.covers(position)):
            return None
        if limit.best_only and tablebase.probe(position) == DRAW:
            # No repetition and no cap can change a move that draws, so the past need not be read.
            alone = Outlook(tablebase, History([position])).analysis()
            return alone and replace(alone, moves=alone.equals(), history=history)
        return Outlook(tablebase, history, limit.seconds, limit.best_only).analysis()

    def _by_search(self, history: History, ranked: list[Found], searcher: Searcher) -> Analysis:
        moves, best = [_candidate(each, history) for each in ranked], ranked[0]
        ahead = partial(self._search_ahead, history, best, searcher.options)
        return Analysis(
            history.position, moves, "search", history, ahead, best.depth, searcher.nodes
        )

    def _search_ahead(
        self, history: History, best: Found, options: SearchOptions, path: list[Position]
    ) -> list[Candidate]:
        later = history.with_positions([*history.positions, *path])
        if best.line:
            return self._along(best.line[len(path) :], later)
        if len(path) >= best.depth:
            return []
        # It has a searcher of its own, because the engine's may be between two depths.
        searcher = Searcher(self.game, options, self.tablebase)
        earlier = [*_drawn_if_met(history, options), history.position, *path[:-1]]
        found = searcher.search(path[-1], earlier, _cap_in(later), depth=best.depth - len(path))
        return [_candidate(found, later)]

    def _along(self, line: Sequence[tuple[int, int]], history: History) -> list[Candidate]:
        """The next move of a line that the search has kept, or of the table where that ends."""
        for child in history.position.children() if line else ():
            if child.state[:2] == line[0]:
                return [Candidate(move_of(child, self.game.notation), DRAW, Certainty.GUESS, DRAW)]
        analysis = self.look_up(history)
        return analysis.moves if analysis and analysis.best.value != DRAW else []


def _drawn_if_met(history: History, options: SearchOptions) -> Sequence[Position | None]:
    """The earlier positions, with None for each that the search may return to freely."""
    earlier = history.positions[:-1]
    if options.shuns_returns:
        return earlier
    return [each if history.repeats(each) else None for each in earlier]


def _cap_in(history: History) -> CaptureCap:
    return CaptureCap(history.capture_cap or 0, history.plies_to_capture())


def _candidate(found: Found, history: History) -> Candidate:
    in_theory = found.forced or DRAW
    value = within(in_theory, history.plies_left)
    certainty = Certainty.GUESS if value == DRAW else Certainty.AT_MOST
    if found.score == 0 and draw_claims(history, [found.move]):
        value, certainty = DRAW, Certainty.EXACT
    return Candidate(found.move, value, certainty, in_theory, found.score)
