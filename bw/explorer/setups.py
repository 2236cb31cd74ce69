"""A position that the user has drawn in the editor, or pasted."""

from bw.core.game import SIDES, Game, Side
from bw.core.position import Position
from bw.core.position_input import PositionReader
from bw.core.turn_headings import UnknownTurnError, turn_told_by
from bw.explorer.line_report import LineReport, line_report
from bw.explorer.messages import Fields
from bw.tables.tablebase import Tablebase
from tablegen.board.rules import Hands
from tablegen.errors import InputError


def setup(game: Game, tablebase: Tablebase | None, fields: Fields) -> LineReport | dict[str, bool]:
    """A position from the editor. `turn` and `hands` count only where the board cannot tell.

    Text may come without a `turn`. If it needs one, the reply is `asksTurn`.
    """
    if "text" in fields:
        turn = fields.side("turn") if "turn" in fields else None
        position = _pasted(game, fields.text("text"), turn)
        return line_report(tablebase, position) if position else {"asksTurn": True}
    hands = fields.get("hands", list) if "hands" in fields else [0, 0]
    if len(hands) != 2 or any(type(hand) is not int for hand in hands):
        raise InputError("'hands' is two whole numbers")
    cells = fields.get("cells", list)
    return line_report(tablebase, _drawn(game, cells, fields.side("turn"), (hands[0], hands[1])))


def _pasted(game: Game, text: str, turn: Side | None) -> Position | None:
    try:
        return _only_position(PositionReader(game), text)
    except UnknownTurnError:
        return None if turn is None else _only_position(PositionReader(game, turn), text)


def _only_position(reader: PositionReader, text: str) -> Position:
    lines = text.splitlines()
    if all(line.startswith("# ") for line in lines):  # as the board under a game record is
        lines = [line.removeprefix("# ") for line in lines]
    found = [item for _, item in (*reader.feed(lines), *reader.finish())]
    for item in found:
        # To ask whose turn it is would not help with anything else that is wrong.
        if isinstance(item, InputError) and not isinstance(item, UnknownTurnError):
            raise item
    if len(found) != 1:
        raise InputError(
            f"paste one position, not {len(found)}" if found else "there is no position"
        )
    if isinstance(found[0], InputError):
        raise found[0]
    return found[0]


def _drawn(game: Game, cells: list[object], turn: Side, hands: Hands) -> Position:
    if len(cells) != game.rules.squares or any(cell not in (None, *SIDES) for cell in cells):
        raise InputError(f"a board is {game.rules.squares} cells, each 0, 1 or null")
    first, second = (sum(1 << n for n, cell in enumerate(cells) if cell == side) for side in SIDES)
    turn = turn_told_by(game, (first, second), hands) or turn
    return Position.from_sides(game, turn, (first, second), hands)
