"""A position that the user has drawn in the editor, or pasted."""

from bw.core.game import SIDES, Game, Side
from bw.core.position import Position
from bw.core.position_input import PositionReader
from bw.explorer.line_report import line_report
from bw.explorer.messages import Fields, Json
from bw.tables.tablebase import Tablebase
from tablegen.errors import InputError


def setup(game: Game, tablebase: Tablebase | None, fields: Fields) -> Json:
    """A position from the editor. `turn` and `inHand` count only where the board cannot tell."""
    turn = fields.side("turn")
    if "text" in fields:
        return line_report(tablebase, _pasted(game, fields.text("text"), turn))
    in_hand = fields.get("inHand", int) if "inHand" in fields else 0
    return line_report(tablebase, _drawn(game, fields.get("cells", list), turn, in_hand))


def _pasted(game: Game, text: str, turn: Side) -> Position:
    for to_move in (None, turn):
        reader = PositionReader(game, to_move)
        found = [item for _, item in (*reader.feed(text.splitlines()), *reader.finish())]
        if len(found) == 1 and isinstance(found[0], Position):
            return found[0]
    faults = (item for item in found if isinstance(item, InputError))
    raise next(faults, InputError(f"paste one position, not {len(found)}"))


def _drawn(game: Game, cells: list[object], turn: Side, in_hand: int) -> Position:
    if len(cells) != game.rules.squares or any(cell not in (None, *SIDES) for cell in cells):
        raise InputError(f"a board is {game.rules.squares} cells, each 0, 1 or null")
    masks = [sum(1 << n for n, cell in enumerate(cells) if cell == side) for side in SIDES]
    if not game.rules.captures:
        in_hand = game.rules.in_hand_beside(masks[0] | masks[1])
    if (implied := game.rules.implied_turn(in_hand)) is not None:
        turn = SIDES[implied]
    return Position.from_masks(game, masks[turn], masks[turn.opponent], turn, in_hand)
