"""What a written game says about its end, held against its moves."""

import re
from itertools import product

from bw.core.game import SIDES, Game, Side
from bw.core.position import Reason
from bw.records.entries import Fields, at_line
from bw.records.record import GameRecord
from bw.records.sanmill import TWELVE, bare_name
from bw.text.quoting import quoted
from bw.text.reports import plies_text
from tablegen.errors import InputError

FORFEITS = (Reason.RESIGNATION, Reason.ILLEGAL_MOVE, Reason.TIME, Reason.CRASH)
_TERMINATIONS = {
    r"\bresign": Reason.RESIGNATION,
    r"\btime\b": Reason.TIME,
    "^illegal move$": Reason.ILLEGAL_MOVE,
    "^crash$": Reason.CRASH,
}
RESULT_IS_GIVEN = "The result is given as"
_CAPTURE_CAP = re.compile(r"draw by the capture cap of ([1-9][0-9]{0,8})")
_WIN = re.compile(r"([a-z]+) (?:wins|won)")


def apply_ending(record: GameRecord, fields: Fields) -> str:
    """Only the header can tell of a forfeit. Whatever else it says, the moves must bear out.

    Returns a sentence for the user if it gives a result that the record cannot hold.
    """
    # Sanmill counts each removal as a ply of its own.
    counts = len(record.moves), sum(1 + len(move.taken) for move in record.moves)
    if (count := fields.get("plycount")) and count.text not in map(str, counts):
        plies = plies_text(len(record.moves))
        raise count.fault(f"PlyCount is {quoted(count.text)}, but the moves make {plies}")
    reason = fields["reason"].text.lower() if "reason" in fields else ""
    if named := fields.get("winner"):
        with at_line(named.line):
            winner = _winner_named(record, named.text)
            if winner is not None and reason in FORFEITS and not record.result():
                record.forfeit(winner.opponent, Reason(reason))
            if not (result := record.result()) or result.winner != winner:
                raise _contradiction(record, f"the winner is said to be {quoted(named.text)}")
    if reason and (not (result := record.result()) or result.reason != reason):
        with at_line(fields["reason"].line):
            raise _contradiction(record, f"the game is said to end by {quoted(reason)}")
    if "result" not in fields or fields["result"].text == "*":
        return ""
    with at_line(fields["result"].line):
        return _apply_result(record, fields)


def white_in(game: Game) -> Side:
    """PGN's first figure is White's, even where Black begins."""
    return Side(game.players.index("White")) if "White" in game.players else Side.FIRST


def _apply_result(record: GameRecord, fields: Fields) -> str:
    """The result is PGN's, a few words, or the one that a review prints."""
    text, termination = fields["result"].text, fields.get("termination")
    said, players = text.lower().removesuffix("."), record.game.players
    white = white_in(record.game)
    winners = {"1-0": white, "0-1": white.opponent, "1/2-1/2": None, "½-½": None, "draw": None}
    if win := _WIN.fullmatch(said):
        winners[said] = record.game.side_named(win[1])
    if said not in winners:
        if not _end_as_described(record, said):
            raise _contradiction(record, f"the result is said to be {quoted(text)}")
        return ""
    winner, cause = winners[said], termination.text if termination else ""
    meaning = "a draw" if winner is None else f"a win for {players[winner]}"
    reasons = [each for words, each in _TERMINATIONS.items() if re.search(words, cause.lower())]
    if winner is not None and reasons and not record.result():
        record.forfeit(winner.opponent, reasons[0])
    if not (result := record.result()):
        record.reported_score = 0.5 if winner is None else float(winner is Side.FIRST)
        return (
            f"{RESULT_IS_GIVEN} {meaning}{f' ({quoted(cause)})' if cause else ''}, "
            "but the moves do not end the game, so it is reviewed as unfinished."
        )
    is_twelve = "game" in fields and bare_name(fields["game"].text) == bare_name(TWELVE)
    if is_twelve and result == (None, Reason.FULL_BOARD) and winner is Side.SECOND:
        return f"{RESULT_IS_GIVEN} {meaning}, but here the full board is a draw."
    if result.winner != winner:
        raise _contradiction(record, f"the result is said to be {quoted(text)}, {meaning}")
    if reasons and result.reason is not reasons[0]:
        raise _contradiction(record, f"the game is said to end by {quoted(cause)}")
    return ""


def _end_as_described(record: GameRecord, words: str) -> bool:
    """Tries each ending that the moves cannot show. With no match, the record is refused."""

    def matches() -> bool:
        return record.describe_result().lower() == words

    if matches() or record.result():
        return matches()
    for loser, reason in product(SIDES, FORFEITS):
        record.forfeit(loser, reason)
        if matches():
            return True
    record.withdraw_forfeit()
    if (capped := _CAPTURE_CAP.fullmatch(words)) and record.game.rules.captures:
        record.capture_cap = int(capped[1])
        return matches()
    cap, record.ply_cap = record.ply_cap, len(record.moves)
    if matches():
        record.has_had_cap = True
        return True
    record.ply_cap = cap
    return False


def _winner_named(record: GameRecord, name: str) -> Side | None:
    """A player may be called None or Second, so the moves and the players' names come first."""
    result, players = record.result(), [player.lower() for player in record.game.players]
    if name.lower() in players and not (result and result.winner is None):
        return Side(players.index(name.lower()))
    return None if name.lower() == "none" else record.game.side_named(name)


def _contradiction(record: GameRecord, claim: str) -> InputError:
    return InputError(f"{claim}, but the moves give: {record.describe_result()}")
