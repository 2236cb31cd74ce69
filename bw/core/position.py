"""Positions, and how games end."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bw.core.game import SIDES, Game, Side
from bw.core.games import GameLike, load_game
from bw.core.legality import MoveFault, explain_hands, explain_invalid_position
from bw.core.move import Move, is_ply, move_of
from tablegen.board.rules import FEWEST_MEN, State, squares_of
from tablegen.errors import IllegalMoveError, InputError, InvalidPositionError, whole_number
from tablegen.values import Outcome, Value

if TYPE_CHECKING:
    from bw.render.svg import Svg

__all__ = ["REPETITIONS", "Move", "Position", "Reason", "Result", "position_text", "seen_by"]

IMPLIED = -1
REPETITIONS = 3  # a played game is drawn when a position has occurred this often


class Reason(StrEnum):
    """Why a game ended. A position alone can show only the first four."""

    SHAPE = "shape"
    BLOCKED = "blocked"
    TOO_FEW = "too few"
    FULL_BOARD = "full board"
    REPETITION = "repetition"
    PLY_CAP = "ply cap"
    RESIGNATION = "resignation"
    ILLEGAL_MOVE = "illegal move"
    TIME = "time"
    CRASH = "crash"


class Result(NamedTuple):
    """The end of a game. `winner` is None for a draw."""

    winner: Side | None
    reason: Reason


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """A board and the side to move. Immutable, hashable and picklable.

    `mover` and `other` are bit masks of the pieces of the side to move and of its opponent, and
    `in_hand` counts the pieces that both have yet to place.

    >>> position = Position.start("teeko").play("0 7")
    >>> str(position), len(position.legal_moves())
    ('R 7 0 0 0 0 0 0 0', 24)
    """

    game: Game = field(hash=False)
    turn: Side
    mover: int
    other: int
    in_hand: int = IMPLIED

    def __post_init__(self) -> None:
        if not type(self.mover) is type(self.other) is type(self.in_hand) is int:
            for name in ("mover", "other", "in_hand"):
                object.__setattr__(self, name, whole_number(getattr(self, name), name))
        if self.in_hand == IMPLIED:
            in_hand = _implied_in_hand(self.game, self.mover | self.other)
            object.__setattr__(self, "in_hand", in_hand)
        state = self.mover, self.other, self.in_hand
        if fault := explain_invalid_position(self.game, self.turn, state):
            raise InvalidPositionError(fault)

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self.game, self.turn, *self.state)

    @classmethod
    def start(cls, game: GameLike) -> Self:
        game = load_game(game)
        first, second = game.rules.start or (0, 0)
        return cls(game, Side.FIRST, first, second, game.rules.most_in_hand)

    @classmethod
    def from_masks(
        cls,
        game: GameLike,
        mover: int,
        other: int,
        turn: Side | None = None,
        in_hand: int | None = None,
    ) -> Self:
        """From the masks of the side to move and the other side.

        While pieces are placed their number gives the `turn`; after that it is the first player's
        unless you say. Only a game with captures needs `in_hand`, and takes it for 0.
        """
        game = load_game(game)
        mover, other = whole_number(mover, "mover"), whole_number(other, "other")
        if in_hand is None:
            in_hand = _implied_in_hand(game, mover | other)
        in_hand = whole_number(in_hand, "in_hand", least=0)
        if turn is None:
            turn = SIDES[game.rules.implied_turn(in_hand) or 0]
        return cls(game, _as_side(turn), mover, other, in_hand)

    @classmethod
    def parse(cls, game: GameLike, text: str) -> Self:
        """Read the game's one-line notation. Raises `InvalidPositionError` with the cause."""
        game = load_game(game)
        if not isinstance(text, str):
            raise InvalidPositionError(f"a position is text, not {type(text).__name__}")
        turn, first, second = game.notation.parse_position(text)
        if game.rules.captures:
            hands = game.notation.parse_hands(text)
            if fault := explain_hands(game, SIDES[turn], hands):
                raise InvalidPositionError(fault)
            in_hand = sum(hands)
        else:
            in_hand = game.rules.in_hand_beside(first | second)
        mover, other = (second, first) if turn == Side.SECOND else (first, second)
        return cls(game, SIDES[turn], mover, other, in_hand)

    @staticmethod
    def of(game: Game, position: "Position | str") -> "Position":
        """A caller's position or text, which must be of this game. It is not public."""
        if not isinstance(position, Position):
            return Position.parse(game, position)
        if position.game is not game and position.game.rules != game.rules:
            raise InvalidPositionError(
                f"that is a position of {position.game.name}, not of {game.name}"
            )
        return position

    def __str__(self) -> str:
        return position_text(self.game, self.turn, (self.mover, self.other, self.in_hand))

    def __repr__(self) -> str:
        return f"Position.parse({self.game.name!r}, {str(self)!r})"

    def board(self) -> str:
        """The comma-separated board that `bw play` prints."""
        return self.game.notation.format_board(self.pieces(Side.FIRST), self.pieces(Side.SECOND))

    def svg(self, values: Iterable[tuple[Move, Value]] = ()) -> "Svg":
        """A drawing, as text that a notebook shows. `values` are as from `Tablebase.moves`."""
        from bw.core.drawing import draw_position

        return draw_position(self, values)

    def _repr_svg_(self) -> str:
        return self.svg()

    def pieces(self, side: Side) -> int:
        """The bit mask of a side's pieces."""
        return self.mover if _as_side(side) == self.turn else self.other

    @property
    def state(self) -> State:
        """The position as the kernels see it."""
        return self.mover, self.other, self.in_hand

    @property
    def hands(self) -> tuple[int, int]:
        """The pieces that the first and second players have yet to place."""
        mine, theirs = self.game.rules.hands(self.in_hand)
        return (theirs, mine) if self.turn == Side.SECOND else (mine, theirs)

    @property
    def is_placing(self) -> bool:
        return self.in_hand > 0

    @property
    def chooser(self) -> Side:
        """Who picks the next move: the side to move, unless its opponent picks this drop."""
        return self.turn.opponent if self.game.rules.opponent_chooses(self.in_hand) else self.turn

    def legal_moves(self) -> list[Move]:
        """In order of their squares. A finished game has none."""
        return [move_of(ply, self.game.notation) for ply in self.game.board.moves(*self.state)]

    def parse_move(self, text: str) -> Move:
        """Read a move as people type it. Raises `IllegalMoveError` with the cause."""
        if not isinstance(text, str):
            raise IllegalMoveError(f"a move is text, not {type(text).__name__}")
        request = self.game.notation.parse_move(text)
        moves = self.legal_moves()
        if not moves:
            raise IllegalMoveError("the game is over")
        next_square = None
        if request.origin is not None and request.direction:
            next_square = self.game.rules.shifted(request.origin, *request.direction)
        for move in moves:
            first_met = move.target if move.jumped is None else move.jumped
            if (move.origin, move.captured) == (request.origin, request.captured) and (
                move.target == request.target or first_met == next_square
            ):
                return move
        raise IllegalMoveError(MoveFault(self.game, self.turn, self.state).explain(request))

    def play(self, move: Move | str) -> Self:
        """The position after the move. Raises `IllegalMoveError` with the cause."""
        if isinstance(move, Move):
            for ply in self.game.board.moves(*self.state):
                if is_ply(move, ply):
                    return type(self)(self.game, self.turn.opponent, *ply.state)
            self.parse_move(move.text)
            raise IllegalMoveError(f"{move} belongs to another position")
        return self.play(self.parse_move(move))

    def result(self) -> Result | None:
        """None while the game goes on. Repetition is a matter for a game, not a position."""
        board, occupied = self.game.board, self.mover | self.other
        for side in (self.turn.opponent, self.turn):
            if board.holds_shape(self.pieces(side), occupied):
                return Result(side, Reason.SHAPE)
        if board.moves(*self.state):
            return None
        if self.game.rules.fills_board:
            return Result(None, Reason.FULL_BOARD)
        if self.game.rules.captures and self.mover.bit_count() + self.hands[self.turn] < FEWEST_MEN:
            return Result(self.turn.opponent, Reason.TOO_FEW)
        return Result(self.turn.opponent, Reason.BLOCKED)

    def winning_squares(self) -> list[int]:
        """The squares of the shape that ended the game, if one did."""
        for mine in () if self.game.rules.captures else (self.other, self.mover):
            for filled, empty in self.game.rules.shapes:
                if mine & filled == filled and not (self.mover | self.other) & empty:
                    return list(squares_of(filled))
        return []


def _implied_in_hand(game: Game, occupied: int) -> int:
    return 0 if game.rules.captures else game.rules.in_hand_beside(occupied)


def _as_side(side: Side) -> Side:
    if side not in SIDES:
        raise InputError(f"a side is Side.FIRST or Side.SECOND, not {side!r}")
    return SIDES[int(side)]


def position_text(game: Game, turn: int, state: State) -> str:
    mover, other, in_hand = state
    first, second = (other, mover) if turn == Side.SECOND else (mover, other)
    text = game.notation.format_position(turn, first, second)
    if in_hand and game.rules.captures:
        second_hand, first_hand = game.rules.hands(in_hand)  # the second's is never the smaller
        return f"{text} / {first_hand} {second_hand}"
    return text


def seen_by(side: Side, position: Position, value: Value) -> Value:
    """A value for the position's side to move, turned into the value for `side`."""
    return value if side == position.turn else -value


def winner_by(value: Value, side: Side) -> Side | None:
    """Who wins with best play, given the value for `side`."""
    return {Outcome.WIN: side, Outcome.LOSS: side.opponent}.get(value.outcome)
