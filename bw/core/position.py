"""Positions, and how games end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bw.core.game import SIDES, Game, Side, in_turn
from bw.core.games import GameLike, load_game
from bw.core.legality import MoveFault, explain_invalid_position, explain_total
from bw.core.move import PASS, Move, move_of, squares_in
from bw.notation.fen import format_fen, from_fen, is_fen, require_turn
from tablegen.board._board import Child, Ending
from tablegen.board.rules import Hands, State, share_out, squares_of
from tablegen.errors import IllegalMoveError, InputError, InvalidPositionError, whole_number
from tablegen.values import Outcome, Value

if TYPE_CHECKING:
    from bw.core.drawing import Drawing
    from bw.render.svg import Svg

__all__ = ["REPETITIONS", "Move", "Position", "Reason", "Result", "position_text", "seen_by"]

REPETITIONS = 3  # a played game is drawn when a position has occurred this often


class Reason(StrEnum):
    """Why a game ended. A position alone can show only the first four."""

    SHAPE = "shape"
    BLOCKED = "blocked"
    TOO_FEW = "too few"
    FULL_BOARD = "full board"
    REPETITION = "repetition"
    PLY_CAP = "ply cap"
    CAPTURE_CAP = "capture cap"
    RESIGNATION = "resignation"
    ILLEGAL_MOVE = "illegal move"
    TIME = "time"
    CRASH = "crash"


REASONS = {
    Ending.LOST_TO_SHAPE: Reason.SHAPE,
    Ending.WON_BY_SHAPE: Reason.SHAPE,
    Ending.TOO_FEW: Reason.TOO_FEW,
    Ending.BLOCKED: Reason.BLOCKED,
    Ending.FULL_BOARD: Reason.FULL_BOARD,
}


class Result(NamedTuple):
    """The end of a game. `winner` is None for a draw."""

    winner: Side | None
    reason: Reason


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """A board and the side to move. Immutable, hashable and picklable.

    `mover` and `other` are bit masks of the pieces of the side to move and of its opponent. Their
    hands count the pieces that each has yet to place.

    >>> position = Position.start("teeko").play("0 7")
    >>> str(position), len(position.legal_moves())
    ('R 7 0 0 0 0 0 0 0', 24)
    """

    game: Game = field(hash=False)
    turn: Side
    mover: int
    other: int
    mover_hand: int
    other_hand: int

    def __post_init__(self) -> None:
        if fault := explain_invalid_position(self.game, self.turn, self.state):
            raise InvalidPositionError(fault)

    def __reduce__(self) -> tuple[Any, ...]:
        return Position, (self.game, self.turn, *self.state)

    @classmethod
    def start(cls, game: GameLike) -> Self:
        game = load_game(game)
        return cls(game, Side.FIRST, *game.rules.first_state)

    @classmethod
    def from_masks(
        cls,
        game: GameLike,
        mover: int,
        other: int,
        turn: Side | None = None,
        in_hand: int | Hands | None = None,
    ) -> Self:
        """From the masks of the side to move and the other side.

        While pieces are placed their number gives the `turn`; after that it is the first player's
        unless you say. Only a game with captures needs `in_hand`, and takes it for 0. It is both
        hands together, or a pair with the mover's first, as it must be if the total cannot tell.
        """
        game = load_game(game)
        mover, other = whole_number(mover, "mover"), whole_number(other, "other")
        if in_hand is None:
            hands = game.rules.implied_hands(mover | other)
        else:
            hands = _as_hands(game, in_hand)
        if turn is None:
            turn = SIDES[game.rules.implied_turn((mover, other, *hands))]
        return cls(game, _as_side(turn), mover, other, *hands)

    @classmethod
    def from_sides(cls, game: Game, turn: Side, masks: tuple[int, int], hands: Hands) -> Self:
        """From pairs in which the first player comes first, as in text. It is not public.

        Only a game with captures writes its hands down. In the others, the board tells them.
        """
        mover, other = in_turn(turn, masks)
        if game.rules.captures:
            return cls(game, turn, mover, other, *in_turn(turn, hands))
        return cls(game, turn, mover, other, *game.rules.implied_hands(mover | other))

    @classmethod
    def parse(cls, game: GameLike, text: str) -> Self:
        """Read the game's notation, or a FEN. Raises `InvalidPositionError` with the cause."""
        game = load_game(game)
        if not isinstance(text, str):
            raise InvalidPositionError(f"a position is text, not {type(text).__name__}")
        try:
            turn, first, second = game.notation.parse_position(text)
        except InvalidPositionError:
            if not is_fen(text):
                raise
            if not (position := cls.parse(game, from_fen(game.notation, text))).result():
                require_turn(text)
            return position
        return cls.from_sides(game, SIDES[turn], (first, second), game.notation.parse_hands(text))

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
        return position_text(self.game, self.turn, self.state)

    def __repr__(self) -> str:
        return f"Position.parse({self.game.name!r}, {str(self)!r})"

    def fen(self) -> str:
        """Sanmill's FEN. Raises `InvalidPositionError` unless the game is played on its board."""
        return format_fen(self.game.notation, self.turn, [*map(self.pieces, SIDES)], self.hands)

    def board(self) -> str:
        """The comma-separated board that `bw play` prints."""
        return self.game.notation.format_board(self.pieces(Side.FIRST), self.pieces(Side.SECOND))

    def svg(self, values: Iterable[tuple[Move, Value]] = ()) -> "Svg":
        """A drawing, as text that a notebook shows. `values` are as from `Tablebase.moves`."""
        if not isinstance(values, Iterable):
            raise InputError(f"values are a list as Tablebase.moves gives it, not {values!r}")
        pairs, legal, drawing = list(values), self.legal_moves(), self.drawing()
        for pair in pairs:
            if not (isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[1], Value)):
                raise InputError(f"values are pairs as Tablebase.moves gives them, not {pair!r}")
            if pair[0] not in legal:
                raise InputError(f"{pair[0]} is not a move of {self}")
        # An opponent who picks the move wants the worst value for the side to move.
        drawing.add_values(pairs, highest_first=self.chooser == self.turn)
        return drawing.svg(str(self), _caption(self))

    def drawing(self, labels: Sequence[str] = ()) -> "Drawing":
        """The bare board, to mark moves on. It is not public."""
        from bw.core.drawing import Drawing  # a probe starts sooner without it

        return Drawing(self.game, [*map(self.pieces, SIDES)], self.winning_squares(), labels)

    def _repr_svg_(self) -> str:
        return self.svg()

    def pieces(self, side: Side) -> int:
        """The bit mask of a side's pieces."""
        return self.mover if _as_side(side) == self.turn else self.other

    @property
    def state(self) -> State:
        """The position as the kernels see it."""
        return self.mover, self.other, self.mover_hand, self.other_hand

    @property
    def hands(self) -> tuple[int, int]:
        """The pieces that the first and second players have yet to place."""
        return in_turn(self.turn, (self.mover_hand, self.other_hand))

    @property
    def in_hand(self) -> int:
        """Both hands together."""
        return self.mover_hand + self.other_hand

    @property
    def men(self) -> int:
        """Of both sides, on the board and in hand. Only a capture changes it. It is not public."""
        return (self.mover | self.other).bit_count() + self.in_hand

    @property
    def is_placing(self) -> bool:
        return self.mover_hand > 0

    @property
    def chooser(self) -> Side:
        """Who picks the next move: the side to move, unless its opponent picks this drop."""
        hands = self.mover_hand, self.other_hand
        return self.turn.opponent if self.game.rules.opponent_chooses(hands) else self.turn

    def flies(self, side: Side) -> bool:
        """Whether the side has so few men left that they may move anywhere. It is not public."""
        rules, in_hand = self.game.rules, self.hands[side]
        may_move = rules.place_or_move or not in_hand
        return may_move and self.pieces(side).bit_count() + in_hand <= rules.flying

    @property
    def verb(self) -> str:
        """What the side to move does, as in "to place or move". It is not public."""
        rules = self.game.rules
        if self.is_placing:
            return "place or move" if rules.place_or_move and self.mover else "place"
        must_pass = rules.blocked == "passes" and [*map(squares_in, self.children())] == [PASS]
        return "pass" if must_pass else "move"

    def children(self) -> list[Child]:
        """The legal moves as the kernels see them, with no text to spell. It is not public."""
        return self.game.board.moves(self.mover, self.other, self.mover_hand, self.other_hand)

    def after(self, child: Child) -> Self:
        """The position of one of its `children`. It is not public."""
        return type(self)(self.game, self.turn.opponent, *child.state)

    def legal_moves(self) -> list[Move]:
        """In order of their squares. A finished game has none."""
        return [move_of(each, self.game.notation) for each in self.children()]

    def move_to(self, after: "Position") -> Move:
        """The move that leads there, which must exist. It is not public."""
        child = next(each for each in self.children() if each.state == after.state)
        return move_of(child, self.game.notation)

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
                first_met == next_square if request.direction else move.target == request.target
            ):
                return move
        raise IllegalMoveError(MoveFault(self.game, self.turn, self.state).explain(request))

    def play(self, move: Move | str) -> Self:
        """The position after the move. Raises `IllegalMoveError` with the cause."""
        if not isinstance(move, Move):
            move = self.parse_move(move)
        for child in self.children():
            if child.target == move.target and squares_in(child) == squares_in(move):
                return self.after(child)
        self.parse_move(move.text)
        raise IllegalMoveError(f"{move} belongs to another position")

    def result(self) -> Result | None:
        """None while the game goes on. Repetition is a matter for a game, not a position."""
        if found := self.game.board.ending(*self.state):
            ending, sign = found
            return Result({1: self.turn, -1: self.turn.opponent}.get(sign), REASONS[ending])
        return None

    def winning_squares(self) -> list[int]:
        """The squares of the shape that ended the game, if one did."""
        for mine in () if self.game.rules.captures else (self.other, self.mover):
            for filled, empty in self.game.rules.shapes:
                if mine & filled == filled and not (self.mover | self.other) & empty:
                    return list(squares_of(filled))
        return []


def _as_side(side: Side) -> Side:
    if side not in SIDES:
        raise InputError(f"a side is Side.FIRST or Side.SECOND, not {side!r}")
    return SIDES[int(side)]


def _as_hands(game: Game, in_hand: Any) -> Hands:
    is_array_of_two = getattr(in_hand, "shape", None) == (2,)
    if is_array_of_two or (isinstance(in_hand, Sequence) and len(in_hand) == 2):
        return whole_number(in_hand[0], "a hand", 0), whole_number(in_hand[1], "a hand", 0)
    total = whole_number(in_hand, "in_hand", least=0)
    if total and not game.rules.shares_hands:
        raise InvalidPositionError(f"{explain_total(game)}: give a pair, the mover's first")
    return share_out(total)


def _caption(position: Position) -> str:
    players = position.game.players
    if result := position.result():
        return f"{players[result.winner]} has won" if result.winner else "Draw"
    caption = f"{players[position.turn]} to {position.verb}"
    if position.chooser != position.turn:
        caption += f", where {players[position.chooser]} picks"
    if position.in_hand and position.game.rules.captures:
        caption += "; in hand: {0} {2}, {1} {3}".format(*players, *position.hands)
    return caption


def position_text(game: Game, turn: int, state: State) -> str:
    text = game.notation.format_position(turn, *in_turn(turn, state[:2]))
    if game.rules.captures and any(hands := in_turn(turn, state[2:])):
        return f"{text} / {hands[0]} {hands[1]}"
    return text


def seen_by(side: Side, position: Position, value: Value) -> Value:
    """A value for the position's side to move, turned into the value for `side`."""
    return value if side == position.turn else -value


def winner_by(value: Value, side: Side) -> Side | None:
    """Who wins with best play, given the value for `side`."""
    return {Outcome.WIN: side, Outcome.LOSS: side.opponent}.get(value.outcome)
