"""The keys that only a game with captures has, as fields of its `Rules`."""

from typing import Any, get_args

from bw.core.games.settings import choose, require
from bw.text.settings import Settings
from tablegen.board.rules import FEWEST_MEN, Blocked

FLYING_MEN = (3, 4)
NEEDS_CAPTURES = "it needs captures = true"


def house_rules(settings: Settings, squares: int) -> dict[str, Any]:
    """A key that can have no effect is left out, so that equal games share a fingerprint."""
    flying, from_mills, pieces = settings["flying"], settings["take-from-mills"], settings["pieces"]
    cause = f"expected true, false, {' or '.join(map(str, FLYING_MEN))}, not {flying}"
    require("flying", isinstance(flying, bool) or flying in FLYING_MEN, cause)
    cause = f'expected true, false or "never", not {repr(from_mills)[:60]}'
    require("take-from-mills", from_mills in (True, False, "never"), cause)
    choose("blocked", settings["blocked"], list(get_args(Blocked)))
    if not settings["captures"]:
        for key in ("flying", "take-from-mills", "double-mills", "place-or-move"):
            require(key, not settings[key], NEEDS_CAPTURES)
        require("blocked", settings["blocked"] == "loses", NEEDS_CAPTURES)
        return {}
    cause = f"with captures a side needs at least {FEWEST_MEN}, since it loses with fewer"
    require("pieces", min(pieces) >= FEWEST_MEN, cause)
    cause = f"the board needs room for {FEWEST_MEN} men a side"
    require("captures", squares >= 2 * FEWEST_MEN, cause)
    can_fill_board = pieces[0] + pieces[-1] >= squares
    return {
        "captures": True,
        "takes_from_mills": from_mills is True,
        "spares_mills": from_mills == "never",
        "flying": FEWEST_MEN if flying is True else int(flying),
        "handicap": tuple(pieces) if pieces[0] != pieces[-1] else (),
        "place_or_move": settings["place-or-move"] and not settings["start"],
        "double_mills": settings["double-mills"],
        "blocked": settings["blocked"],
        "full_board_draws": settings["full-board"] == "draw" and can_fill_board,
    }
