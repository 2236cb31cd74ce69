"""Moves, games and rules in the dialect of UCI that Sanmill speaks.

There a man is taken by an *action* of its own, after the one that closes the mill: our `d3xc4` is
`d3 xc4`, and is asked for with two searches. A pass is no action at all.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, permutations
from typing import NamedTuple

from bw.core.game import Game, Side
from bw.core.position import Move, Position
from bw.notation.fen import awaited_removals, has_sanmills_board
from bw.text.quoting import quoted
from tablegen.board.rules import Rules, squares_of
from tablegen.errors import IllegalMoveError, InvalidPositionError

Actions = tuple[str, ...]
# Sanmill's switches for rules that no game here has.
_FOREIGN_RULES = (
    "IsDefenderMoveFirst",
    "OneTimeUseMill",
    "RestrictRepeatedMillsFormation",
    "StopPlacingWhenTwoEmptySquares",
    "CustodianCaptureEnabled",
    "InterventionCaptureEnabled",
    "LeapCaptureEnabled",
)
_MILLS_WITHOUT_DIAGONALS = 16


class Turn(NamedTuple):
    """A position, and the actions of its move that have been made so far."""

    position: Position
    begun: Actions = ()

    def endings(self) -> dict[Actions, Move]:
        """Each way to finish the move: the actions that are still due, and the whole move."""
        made = len(self.begun)
        return {
            actions[made:]: move
            for move in self.position.legal_moves()
            for actions in spellings(self.position, move)
            if actions[:made] == self.begun
        }

    def after(self, action: str) -> "Turn | Move":
        """The whole move, if this action ends it. Raises `IllegalMoveError` with the cause."""
        endings = self.endings()
        for due, move in endings.items():
            if due and due[0].lower() == action.lower():
                return Turn(self.position, (*self.begun, due[0])) if due[1:] else move
        if self.begun:
            victims = ", ".join(sorted({due[0] for due in endings}))
            raise IllegalMoveError(f"a man must now be taken, by one of {victims}")
        if action.startswith("x"):
            raise IllegalMoveError("no mill has been closed")
        move = self.position.parse_move(action)  # nearly always, this raises the cause
        actions = " ".join(spellings(self.position, move)[0])
        raise IllegalMoveError(f"in UCI that move is {quoted(actions)}")


def spellings(position: Position, move: Move) -> list[Actions]:
    """Two men that are taken may come in either order, if each can be taken when its turn comes."""
    if move.target is None:
        return [()]
    notation, rules = position.game.notation, position.game.rules
    # A space would part one of Teeko's moves into two.
    way = notation.as_said(move).partition("x")[0].replace(" ", "-")
    return [
        (way, *(f"x{notation.square_name(man)}" for man in order))
        for order in permutations(move.taken)
        if len(order) < 2 or _can_take_in_turn(rules, position.other, order)
    ]


def _can_take_in_turn(rules: Rules, men: int, order: Sequence[int]) -> bool:
    for victim in order:
        free = [man for man in squares_of(men) if not rules.mills_through(man, men)]
        if not (rules.takes_from_mills or victim in free or not (free or rules.spares_mills)):
            return False
        men &= ~(1 << victim)
    return True


def position_command(positions: Sequence[Position], begun: Actions = ()) -> str:
    first, game = positions[0], positions[0].game
    if first == Position.start(game):
        start = "startpos"
    else:
        start = f"fen {first.fen() if has_sanmills_board(game.notation) else first}"
    actions = [*_actions_between(positions), *begun]
    return f"position {start}{' moves ' * bool(actions)}{' '.join(actions)}"


def _actions_between(positions: Sequence[Position]) -> Iterator[str]:
    for before, after in pairwise(positions):
        yield from spellings(before, before.move_to(after))[0]


def turn_in(game: Game, text: str) -> Turn:
    """Of a FEN, or of a position in our own notation.

    A FEN may wait for a removal. It is then taken back to some position from which a move closes
    that mill, since whichever one it is, the same positions can follow.
    """
    if not (awaited := awaited_removals(game.notation, text)):
        return Turn(Position.parse(game, text))
    turn, (mover, other, hand, other_hand), count = awaited
    empty = [square for square in range(game.rules.squares) if not (mover | other) >> square & 1]
    for target in squares_of(mover):
        for origin in (None, *empty):
            lifted = mover ^ 1 << target
            men, held = (lifted, hand + 1) if origin is None else (lifted | 1 << origin, hand)
            with suppress(InvalidPositionError):
                before = Position(game, Side(turn), men, other, held, other_hand)
                for move in before.legal_moves():
                    if (move.origin, move.target, len(move.taken)) == (origin, target, count):
                        return Turn(before, spellings(before, move)[0][:1])
    raise InvalidPositionError("this FEN waits for a removal, but no move could have earned it")


def rule_options(game: Game) -> dict[str, bool | int]:
    """The values that Sanmill's options must have for this game. Other boards have none."""
    rules = game.rules
    if not has_sanmills_board(game.notation):
        return {}
    options: dict[str, bool | int] = {
        "PiecesCount": rules.pieces,
        "PiecesAtLeastCount": 3,
        "HasDiagonalLines": len(rules.shapes) > _MILLS_WITHOUT_DIAGONALS,
        "MayMoveInPlacingPhase": rules.place_or_move,
        "MayFly": bool(rules.flying),
        "MayRemoveMultiple": rules.double_mills,
        "MayRemoveFromMillsAlways": rules.takes_from_mills,
        "MillFormationActionInPlacingPhase": 0,
        "StalemateAction": {"loses": 0, "passes": 1, "draws": 4}[rules.blocked],
        **dict.fromkeys(_FOREIGN_RULES, False),
    }
    if rules.flying:
        options["flyPieceCount"] = rules.flying
    if rules.full >= rules.squares:
        options["BoardFullAction"] = 4 if rules.full_board_draws else 0
    return options
