"""What is particular to the games that Sanmill and PlayOK save."""

import re

from bw.core.game import Game
from bw.records.entries import Entry, Kind

# What stands in Sanmill's Variant tag where it has no name for the rules.
CUSTOM = "custom"
TWELVE = "Twelve Men's Morris"
NINE = "nine-mens-morris"
SANMILLS_NAMES = {"standard_9mm": NINE}
_DIFFERENCES = {
    "laskermorris": "flies only with an empty hand",
    "morabaraba": "forbids closing the same mill again at once",
    "twelvemensmorris": "makes a full board a loss for White",
}
_UNPLAYABLE = {
    "dooz": "takes men from the hand",
    "russianmill": "lets each mill be used only once",
    "chamgonu": "marks men, and takes them later",
    "zhiqi": "marks men, and takes them later",
    "chengsanqi": "marks men, and takes them later",
    "dasanqi": "marks men, and takes them later",
    "mulmulan": "also takes men by stepping between them",
    "nerenchi": "lets Black move first once all is placed",
    "elfilja": "takes men by the count of mills once all is placed",
}
_RESULT = re.compile(r"(?<![^\s,])(1-0|0-1|1[/\u2044]2-1[/\u2044]2)(?![^\s,])")
_NUMBERED_POINT = re.compile(r"(?<![0-9])([1-9]|1[0-9]|2[0-4])(?![0-9.):])")
_LONE_REMOVAL = re.compile(r"[, ]+(?=x[a-z][0-9])", re.IGNORECASE)


def bare_name(name: str) -> str:
    """Case and punctuation do not count, so "Nine Men's Morris" is nine-mens-morris."""
    return re.sub(r"[\W_]", "", name.lower())


def why_unplayable(variant: str) -> str | None:
    rule = _UNPLAYABLE.get(bare_name(variant))
    return rule and f"Sanmill's {variant} {rule}, which no game here does"


def remark_on(variant: str, game: Game, is_from_sanmill: bool) -> str | None:
    """What the user should hear if the game was played under other rules than it is graded by."""
    if bare_name(variant) == CUSTOM:
        return f"The file does not say what its rules are: taking them for {game.name}."
    if bare_name(variant) == bare_name(TWELVE) and not game.rules.full_board_draws:
        return None
    rule = _DIFFERENCES.get(bare_name(variant)) if is_from_sanmill else None
    return rule and f"Sanmill's {variant} {rule}; the values are those of {game.name}."


def has_numbered_points(entries: list[Entry]) -> bool:
    """Bare numbers might as well count the rows, so the moves must be numbered too."""
    text = " ".join(entry.text for entry in entries if entry.kind is Kind.TEXT)
    return "1." in text and not re.search(r"[a-gA-G/]", _RESULT.sub("", text))


def with_named_points(game: Game, entries: list[Entry]) -> list[Entry]:
    """PlayOK numbers the points from 1, row by row, and its page adds "TXT" to what is copied."""

    def name_of(number: re.Match[str]) -> str:
        return game.notation.square_name(int(number[1]) - 1)

    def named(text: str) -> str:
        parts = _RESULT.split(text.removesuffix("TXT"))
        parts[::2] = [_NUMBERED_POINT.sub(name_of, each) for each in parts[::2]]
        return "".join(parts)

    return [
        entry._replace(text=named(entry.text)) if entry.kind is Kind.TEXT else entry
        for entry in entries
        if (entry.kind, entry.text) != (Kind.TITLE, "TXT")
    ]


def with_removals_joined(entries: list[Entry]) -> list[Entry]:
    """To Sanmill a removal is a move, so a mark, a comment or a new line may come before it."""
    joined: list[Entry] = []
    last = None  # the place of the last text, if only notes have followed it
    for entry in entries:
        if entry.kind is not Kind.TEXT:
            last = last if entry.kind is Kind.NOTE else None
            joined.append(entry)
            continue
        text = _LONE_REMOVAL.sub("", entry.text)
        if last is not None and (removal := re.match(r"(x[a-z][0-9]+)+", text, re.IGNORECASE)):
            joined[last] = joined[last]._replace(text=joined[last].text + removal[0])
            text = text[removal.end() :].strip(" ,")
        if text:
            last = len(joined)
            joined.append(entry._replace(text=text))
    return joined
