"""Many positions at once, with no table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bw.batches import array_rules
from bw.batches.array_input import read_actions, read_columns, with_hands
from bw.batches.array_rules import Masks, MoveList, States, list_moves, reflect
from bw.core.game import SIDES, Game
from bw.core.games import GameLike, load_game
from bw.core.position import Position
from tablegen.errors import IllegalMoveError, InputError, InvalidPositionError, NotCoveredError
from tablegen.query import _batch
from tablegen.values import NO_OUTCOME


class Batch:
    """Positions of one game as arrays, each seen by its side to move and with no colours.

    It takes what `Tablebase.probe_many` takes: boards, or two arrays of masks. Errors name the
    first position at fault.

    >>> batch = Batch.of("teeko", ["B 0 0 0 0 0 0 0 0", "R 7 0 0 0 0 0 0 0"])
    >>> batch.legal().sum(axis=1)
    array([25, 24])
    >>> print(batch.play([12, 0])[1])
    B 7 0 0 0 1 0 0 0
    """

    def __init__(
        self,
        game: GameLike,
        movers_or_boards: ArrayLike,
        others: ArrayLike | None = None,
        in_hand: ArrayLike | None = None,
    ) -> None:
        self.game = load_game(game)
        columns = read_columns(self.game, movers_or_boards, others, in_hand)
        self.states = States.joined([with_hands(self.game, columns)])  # a copy
        if (row := _batch.first_invalid(self.game.board, self.states)) is not None:
            raise_for_row(row, lambda: self[row])

    @classmethod
    def of(cls, game: GameLike, positions: Iterable[Position | str]) -> Self:
        """From positions, or their texts."""
        game, rows = load_game(game), []
        if isinstance(positions, str) or not isinstance(positions, Iterable):
            raise InputError(f"positions come in a list, not as one {type(positions).__name__}")
        for number, position in enumerate(positions):
            try:
                rows.append(Position.of(game, position).state)
            except InvalidPositionError as error:
                raise InvalidPositionError(f"position {number}: {error}") from None
        return cls.trusting(game, States.from_rows(rows))

    @classmethod
    def trusting(cls, game: Game, states: States) -> Self:
        """With no check and no copy, for this package's own modules. It is not public."""
        batch = cls.__new__(cls)
        batch.game, batch.states = game, states
        return batch

    @property
    def movers(self) -> Masks:
        return self.states.movers

    @property
    def others(self) -> Masks:
        return self.states.others

    @property
    def in_hand(self) -> NDArray[np.uint8]:
        return self.states.in_hand

    @property
    def hands(self) -> NDArray[np.uint8]:
        """N x 2: the mover's hand, and the other side's."""
        return self.states.hands

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} {self.game.name} positions>"

    def __len__(self) -> int:
        return self.states.size

    def __iter__(self) -> Iterator[Position]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, rows: int | np.integer[Any]) -> Position: ...
    @overload
    def __getitem__(self, rows: slice | list[int] | NDArray[Any]) -> Self: ...
    def __getitem__(self, rows: Any) -> Position | Self:
        """A number gives a `Position`. A slice, or an array of rows or flags, gives a batch."""
        dimensions = np.ndim(self.movers[rows])
        if dimensions > 1:
            raise IndexError("a batch has one dimension")
        if dimensions:
            return self.trusting(self.game, self.states.take(rows))
        return position_at(self.game, self.states, rows)

    def legal(self) -> NDArray[np.bool_]:
        """N x actions. A finished game has no legal action."""
        legal = np.zeros((len(self), len(self.game.actions)), np.bool_)
        for moves in list_moves(self.game.rules, self.states):
            legal[moves.parents, moves.actions] = True
        return legal

    def play(self, actions: ArrayLike) -> Self:
        """The positions after one action in each. Raises `IllegalMoveError` with the cause."""
        chosen = read_actions(self.game, actions, len(self))
        children = (
            moves.children.take(self.find_actions(moves, chosen))
            for moves in list_moves(self.game.rules, self.states)
        )
        return self.trusting(self.game, States.joined(children))

    def find_actions(self, moves: MoveList, chosen: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where each row's chosen action is in a list of its moves. It is not public."""
        found = np.flatnonzero(moves.actions == chosen[moves.parents])
        if len(found) < len(moves.rows):
            row = int(np.setdiff1d(moves.rows, moves.parents[found])[0])
            move = self.game.actions[chosen[row]]
            try:
                self[row].parse_move(move.text)
                cause = "another move has that text here"
            except IllegalMoveError as error:
                cause = str(error)
            raise IllegalMoveError(f"position {row}: action {chosen[row]} is {move}: {cause}")
        return found

    def results(self) -> NDArray[np.int8]:
        """1, 0 or -1 where the side to move has won, drawn or lost, and otherwise NO_OUTCOME."""
        return array_rules.results(self.game.rules, self.states)

    def finished(self) -> NDArray[np.bool_]:
        return np.not_equal(self.results(), NO_OUTCOME)

    def opponent_picks(self) -> NDArray[np.bool_]:
        """Where the other side chooses the action."""
        return array_rules.opponent_picks(self.game.rules, self.states)

    def boards(self) -> NDArray[np.int8]:
        """N x height x width, with 1 for the side to move, -1 for the other and 0 elsewhere."""
        return self._plane(self.movers) - self._plane(self.others)

    def planes(self) -> NDArray[np.int8]:
        """N x 4 x height x width, as input to a network.

        The planes are the mover's pieces and the other side's; then, on every square, the pieces
        in both hands, and whether the opponent picks. Where the pieces in both hands do not tell
        the mover's, those are a fifth plane.
        """
        count = 4 if self.game.rules.shares_hands else 5
        planes = np.empty((len(self), count, self.game.height, self.game.width), np.int8)
        planes[:, 0], planes[:, 1] = self._plane(self.movers), self._plane(self.others)
        squares = self._plane(np.array([self.game.rules.all_squares], np.uint64))
        planes[:, 2] = self.in_hand[:, None, None] * squares
        planes[:, 3] = self.opponent_picks()[:, None, None] * squares
        planes[:, 4:] = self.states.mover_hands[:, None, None, None] * squares
        return planes

    def canonical(self) -> Self:
        """The one mirror image of each position that all of its images share."""
        return self.trusting(self.game, reflect(self.game.rules, self.states).least)

    def canonical_actions(self, actions: ArrayLike) -> NDArray[Any]:
        """Carry actions over to `canonical()`: one for each position, or N x actions of labels."""
        images = array_rules.action_images(self.game.rules)
        symmetry = reflect(self.game.rules, self.states).symmetry
        if not isinstance(actions, np.ndarray) or actions.ndim != 2:
            return images[symmetry, read_actions(self.game, actions, len(self))].astype(np.int64)
        if actions.shape != (len(self), images.shape[1]):
            row = min(len(self), len(actions)) if actions.shape[1] == images.shape[1] else 0
            raise InputError(
                f"position {row}: labels are an array of {len(self)} x {images.shape[1]} actions, "
                f"not of shape {actions.shape}"
            )
        carried = np.empty_like(actions)
        for number, image in enumerate(images):
            rows = symmetry == number
            carried[rows] = actions[rows][:, np.argsort(image)]
        return carried

    def among(self, other: "Batch") -> NDArray[np.bool_]:
        """Whether each position, or a mirror image of it, is in the other batch."""
        both = States.joined([states_of(self.game, other), self.states])
        return reflect(self.game.rules, both).least.first_twins()[len(other) :] < len(other)

    def _plane(self, masks: Masks) -> NDArray[np.int8]:
        game = self.game
        octets = masks.astype("<u8").view(np.uint8).reshape(-1, 8)
        cells = np.unpackbits(octets, axis=1, count=game.width * game.height, bitorder="little")
        if game.rules.holes:  # the bits beyond the last square are clear
            grid = ((x, y) for y in range(game.height) for x in range(game.width))
            cells = cells[:, [game.rules.square_at.get(point, -1) for point in grid]]
        return cells.view(np.int8).reshape(-1, game.height, game.width)


def states_of(game: Game, batch: Batch) -> States:
    if not isinstance(batch, Batch):
        raise InputError(f"expected a Batch, not {type(batch).__name__}")
    if batch.game.rules != game.rules:
        raise InvalidPositionError(f"that is a batch of {batch.game.name}, not of {game.name}")
    return batch.states


def position_at(game: Game, states: States, row: int) -> Position:
    """Where the hands do not tell the turn, it is the first player's."""
    mover, other, mover_hand, other_hand = (int(column[row]) for column in states)
    state = mover, other, mover_hand, other_hand
    return Position(game, SIDES[game.rules.implied_turn(state)], *state)


def raise_for_row(row: int, attempt: Callable[[], object]) -> None:
    """The code for one position knows the cause, and `attempt` runs it."""
    try:
        attempt()
    except (InvalidPositionError, NotCoveredError) as error:
        raise type(error)(f"position {row}: {error}") from None
