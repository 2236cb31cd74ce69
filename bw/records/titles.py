"""Lines of words above a game. They are passed over only if they say nothing about its moves."""

import re

from bw.core.game import Game
from bw.core.turn_headings import read_heading
from bw.records.entries import Entry
from bw.records.move_lists import MOVE_NUMBER, requests_in
from bw.text.quoting import quoted
from tablegen.errors import InputError

_VERBS = "plays?|played|picks|drops?|places?|moves?|opens|opening|first|start|to|on"
_ENDING = re.compile(
    r"\b(resign\w*|wins?|won|loses|lost|drawn?|forfeit\w*)\b|\b(1-0|0-1|1/2-1/2)\b", re.IGNORECASE
)
# This finds even a faulty position: a run of squares, rows of discs, or another program's FEN.
_POSITION = re.compile(
    r"(\b[0-9]{1,2}[ ,]+){3}[0-9]{1,2}\b|([01.]{3,20}[ ,/]){2}[01.]{3}|\bFEN\b|/\w+ [wb] "
)


def check_title(game: Game, title: Entry) -> None:
    if _POSITION.search(title.text) or _holds_moves(game, title.text):
        raise unreadable(title)


def unreadable(title: Entry) -> InputError:
    return title.fault(
        f"cannot read {quoted(title.text)}: write moves and positions bare, "
        "and start a title or comment with #"
    )


def tells_of_an_ending(title: Entry) -> bool:
    """Under some moves, "Red resigns" is about them, and is not the title of the next game."""
    return bool(_ENDING.search(title.text))


def side_announced(game: Game, title: str) -> str | None:
    """Who starts, by a heading such as "Red to move" or by the columns that `history` prints."""
    if heading := read_heading(game, 0, title, may_be_title=True):
        return game.players[heading.side]
    players = "|".join(game.players)
    columns = re.fullmatch(rf"({players})[ ,]+({players})", title, re.IGNORECASE)
    return columns[1] if columns else None


def _holds_moves(game: Game, title: str) -> bool:
    """One number, as in "Round 3", is no move unless the words say so: "Black plays 3"."""
    words = re.findall(r"[\w-]+", title)
    if any(requests_in(game, word) for word in words if re.search("[A-Za-z]", word)):
        return True
    lead_in = rf"^(({'|'.join(game.players)}|{_VERBS})\b[ ,]*)+"
    told = re.sub(lead_in, "", title, flags=re.IGNORECASE)
    last_numbers = re.split(r"[^0-9 ,-]", title)[-1].strip(" ,-")
    suspects = [told, *MOVE_NUMBER.split(title)[2::2]]
    if re.search(r"[0-9][ ,]+[0-9]", last_numbers):
        suspects.append(last_numbers)
    return any(requests_in(game, text.strip(" ,")) for text in suspects)
