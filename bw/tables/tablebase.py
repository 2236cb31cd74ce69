"""Asks a table for values and moves."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, Unpack

from bw.core.game import SIDES, Game
from bw.core.games import GameLike, load_game
from bw.core.legality import ended_earlier
from bw.core.move import move_of
from bw.core.position import Move, Position
from bw.tables.extent import Extent, cost_remark
from bw.tables.locations import Directory, advice_for, build_command, table_path
from tablegen.errors import (
    DamagedTableError,
    InvalidPositionError,
    MissingTableError,
    NotCoveredError,
    TableError,
    whole_number,
)
from tablegen.index.sectors import Sector
from tablegen.query.table import Table
from tablegen.storage.names import is_unfinished
from tablegen.storage.reader import Advice, TableFile, open_largest
from tablegen.values import FIRST_LONG_CODE, LAST_DISTANCE_CODE, Value

if TYPE_CHECKING:  # numpy takes longer to import than a whole `bw probe`
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from bw.batches.array_rules import States
    from bw.batches.batch import Batch
    from bw.render.svg import Svg
    from bw.tables.arrays import MoveValues, Values
    from bw.tables.filters import Filter, Filters
    from bw.tables.labels import MoveLists
    from bw.tables.sampling import Play

T = TypeVar("T")
SCAN_SIZE = 1 << 16


class RankedMove(NamedTuple):
    """A move, and its value to the side to move, counting the move itself."""

    move: Move
    value: Value


def open_tablebase(game: GameLike, tables: Directory = None) -> Tablebase:
    """Open a game's table. It takes a few milliseconds: the values are read as they are needed.

    Raises `MissingTableError`, `IncompatibleTableError` or `DamagedTableError`.

    >>> with open_tablebase("teeko") as tablebase:
    ...     print(tablebase.probe("B 7 8 12 0 1 2 3 0"))
    win in 1
    """
    game = load_game(game)
    return Tablebase(game, table_path(game, tables), build_command(game, tables))


class Tablebase:
    """Exact values for one game. Get one from `open_tablebase`.

    It can be shared between threads, inherited through `fork`, or pickled to another process.
    A position is a `Position` or its text. Any method that reads values may raise
    `DamagedTableError`, since each part of the file is checked when it is first used.
    """

    def __init__(self, game: Game, path: Path, build_command: str, finished: bool = False) -> None:
        """Unless only a `finished` table will do, it reads an unfinished build that has more."""
        self.game = game
        self._arguments = game, path.absolute(), build_command, finished
        self._build_command = build_command
        open_file = TableFile if finished else open_largest
        try:
            table = Table(open_file(path.absolute(), game.rules, advice_for(build_command)))
        except (MissingTableError, DamagedTableError) as error:
            raise type(error)(f"{error}{cost_remark(game.rules)}") from None
        self._open_table: Table | None = table
        self.path = table.file.path
        self.is_whole = table.is_whole
        self.extent = Extent.of(game.rules, table.file.coverage)  # it is not public
        self.movement_only, self.men, _ = self.extent
        table.file.advice = advice_for(build_command, self.extent)
        if is_unfinished(self.path):  # its build solves any damaged sector again
            table.file.advice = Advice(rebuild=f"go on with its build: {build_command}")

    def __repr__(self) -> str:
        return f"<Tablebase {self.game.name} at {self.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tablebase, self._arguments

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The file is unmapped as soon as no other thread is still reading it."""
        self._open_table = None

    def covers(self, position: Position | str) -> bool:
        """Whether the table has this position, and so all that can follow it."""
        return self.table.prober.covers(*Position.of(self.game, position).state)

    def probe(self, position: Position | str) -> Value:
        """The value for the side to move, with the plies to the end unless it is a draw.

        Raises `InvalidPositionError`, or `NotCoveredError` if the table has only a part of the game
        and the position is not in it. Every table has those where a side is down to two men.
        """
        # A probe takes under a microsecond, so in the usual case it makes neither of these calls.
        if type(position) is not Position or position.game is not self.game:
            position = Position.of(self.game, position)
        table = self._open_table or self.table
        code = table.prober.code(
            position.mover, position.other, position.mover_hand, position.other_hand
        )
        if code is None:
            mover, other, *hands = position.state
            raise self._not_covered(Sector(mover.bit_count(), other.bit_count(), *hands).most_men)
        if LAST_DISTANCE_CODE < code < FIRST_LONG_CODE:
            raise InvalidPositionError(ended_earlier(self.game, position.turn))
        return table.encoding.values[code]

    def get(self, position: Position | str, default: T = None) -> Value | T:  # type: ignore[assignment]
        """Like `probe`, but `default` if the position is invalid or is not covered."""
        try:
            return self.probe(position)
        except (InvalidPositionError, NotCoveredError):
            return default

    def moves(self, position: Position | str) -> list[RankedMove]:
        """Every legal move, the best first: quickest wins, draws, slowest losses.

        Where the opponent picks the square, the values are still for the side to move, and the
        order is the chooser's. Either way the first move's value is the position's.
        """
        position = Position.of(self.game, position)
        self.probe(position)
        prober, encoding, notation = self.table.prober, self.table.encoding, position.game.notation
        # The children of a covered position are covered. The worse for them, the better the move.
        coded = [(prober.code(*child.state) or 0, child) for child in position.children()]
        scores, values = encoding.scores, encoding.move_values
        coded.sort(key=lambda each: scores[each[0]], reverse=position.chooser != position.turn)
        return [RankedMove(move_of(child, notation), values[code]) for code, child in coded]

    def best_move(self, position: Position | str) -> Move | None:
        """The first of `moves`, or None if the game is over."""
        ranked = self.moves(position)
        return ranked[0].move if ranked else None

    def mainline(self, position: Position | str) -> list[Move]:
        """Best play by both sides, to the end of the game or, in a draw, until a repetition."""
        position = Position.of(self.game, position)
        self.probe(position)
        played: dict[Position, Move] = {}
        while position not in played and not position.result():
            played[position] = self.moves(position)[0].move
            position = position.play(played[position])
        return list(played.values())

    def probe_many(
        self,
        movers_or_boards: Batch | ArrayLike,
        others: ArrayLike | None = None,
        in_hand: ArrayLike | None = None,
        *,
        strict: bool = True,
    ) -> Values:
        """Probe arrays of positions without holding the GIL.

        Pass a `Batch`, two arrays of bit masks (the side to move, the other side), or one N x
        height x width array of 1 (side to move), -1 (other side) and 0 (empty). The result has two
        arrays: `outcome` is 1, 0 or -1 for a win, draw or loss, and `plies` is -1 for a draw.
        A game with captures also takes `in_hand`, both hands together, for each or for all;
        or N x 2, the mover's hand first, as it must be where the total does not tell them.
        Errors are those of `probe`, and name the first position at fault. Unless it is `strict`,
        a position that is invalid or is not covered gets the outcome NO_OUTCOME instead.
        """
        from bw.tables.arrays import given_columns, look_up, require_values

        columns = given_columns(self.game, movers_or_boards, others, in_hand, strict)
        values = look_up(self.table, columns)
        return require_values(self.game, columns, values, self.probe) if strict else values

    def moves_many(
        self,
        movers_or_boards: Batch | ArrayLike,
        others: ArrayLike | None = None,
        in_hand: ArrayLike | None = None,
    ) -> MoveValues:
        """`moves` for what `probe_many` takes, with a column for each of `game.actions`."""
        from bw.tables.arrays import given_columns, move_arrays

        columns = given_columns(self.game, movers_or_boards, others, in_hand)
        return move_arrays(self.game, self.table, columns, self.probe)

    def list_moves(
        self,
        movers_or_boards: Batch | ArrayLike,
        others: ArrayLike | None = None,
        in_hand: ArrayLike | None = None,
    ) -> MoveLists:
        """Like `moves_many`, but with only the legal moves, one position's after another's."""
        from bw.tables.arrays import given_columns
        from bw.tables.labels import move_lists

        columns = given_columns(self.game, movers_or_boards, others, in_hand)
        return move_lists(self.game, self.table, columns, self.probe)

    def scan(
        self, *, size: int = SCAN_SIZE, **filters: Unpack[Filters]
    ) -> Iterator[tuple[Batch, Values]]:
        """Every board that matches, once, in batches of at most `size`, each with its values."""
        return self.filter(filters).scan(self.game, whole_number(size, "size", least=1))

    def sample(
        self,
        count: int,
        *,
        seed: int | None = None,
        play: Play | None = None,
        **filters: Unpack[Filters],
    ) -> list[Position]:
        """Different positions, drawn evenly from all the boards that match, or else from `play`.

        There are fewer than `count` only if no more match, or if play seldom meets any more. The
        same seed gives the same positions. The first call reads the whole of a plain table.
        """
        states, turns = self._sample(count, seed, play, filters)
        game, positions = self.game, []
        rows = zip(*(each.tolist() for each in states), strict=True)
        for turn, state in zip(turns, rows, strict=True):
            positions.append(Position(game, SIDES[game.rules.implied_turn(state, turn)], *state))
        return positions

    def sample_masks(
        self,
        count: int,
        *,
        seed: int | None = None,
        play: Play | None = None,
        **filters: Unpack[Filters],
    ) -> tuple[NDArray[np.uint64], ...]:
        """The same boards as `sample`, as the arrays that `probe_many` and `Batch` take.

        They are the two masks and, in a game with captures, the pieces in hand: N x 2 of them, if
        their total does not tell both hands.
        """
        states, _ = self._sample(count, seed, play, filters)
        masks, rules = (states.movers, states.others), self.game.rules
        in_hand = states.in_hand if rules.shares_hands else states.hands
        return (*masks, in_hand.astype("u8")) if rules.captures else masks

    def histogram(self) -> Svg:
        """A drawing of how many boards are won and lost at each distance."""
        from bw.tables.histogram import draw_histogram

        part = "" if self.is_whole else f" (only {self.extent})"
        return draw_histogram(self.game.title + part, self.table.census.rows)

    def filter(self, filters: Filters, play: Play | None = None) -> Filter:
        """A caller's filters, checked against this table. It is not public."""
        from bw.tables.filters import Filter

        chosen = Filter(self.table, filters)
        if not (self.is_whole or chosen.is_covered()):
            raise self._not_covered()
        if play is not None:
            self.probe(Position.start(self.game))  # games are played from there
        return chosen

    @property
    def table(self) -> Table:
        """The kernels' view of it, for this package's own modules. It is not public."""
        if self._open_table is None:
            raise TableError("the tablebase has been closed")
        return self._open_table

    def _sample(
        self, count: int, seed: int | None, play: Play | None, filters: Filters
    ) -> tuple[States, bytes]:
        """With each board, a random turn for it to have if the hands do not tell one."""
        from bw.tables.sampling import generator_for, sample_states

        chosen, generator = self.filter(filters, play), generator_for(seed)
        states = sample_states(self.table, count, chosen, play, generator)
        return states, generator.integers(2, size=states.size, dtype="u1").tobytes()

    def _not_covered(self, men: int | None = None) -> NotCoveredError:
        """`men` is the most that a side has in the position that was wanted."""
        rules = self.game.rules
        advice = self._build_command + cost_remark(rules, men or rules.pieces, self.table.file)
        return NotCoveredError(f"{self.path} holds only {self.extent}; add the rest with: {advice}")
