"""Reads games: our own records, PGN, logs of positions such as `teeko.log`, and lists of moves.

`transcripts` cuts the text at each header, `which_game` says what is being played, `series` finds
the games under one header, and `replay` plays each of them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bw.core.game import Game
from bw.notation.fen import has_sanmills_board
from bw.records import sanmill
from bw.records.record import GameRecord
from bw.records.replay import Replay
from bw.records.series import Series
from bw.records.transcripts import Transcript, transcripts_of
from bw.records.which_game import check_game, game_in_header, recognise, taken_for
from bw.text.reading import blaming, read_text
from tablegen.errors import InputError


class Reading(NamedTuple):
    record: GameRecord
    remarks: list[str]  # what the user should hear of how the text was read


def read_records(path: Path, game: Game | None) -> list[Reading]:
    """Without `game`, each is the game that the file shows it to be."""
    text = read_text(path)
    with blaming(path):
        return read_games(text, game)


def read_games(text: str, game: Game | None = None) -> list[Reading]:
    """All must be games of `game`. Without it, each is the game that the text shows it to be."""
    transcripts = _transcripts(text, game)
    if game:
        return _readings(_read_as(game, each) for each in transcripts)
    unnamed = [each for each in transcripts if "game" not in each.fields]
    recognised = iter(recognise(unnamed) if unnamed else [])
    return _readings(
        _read_as(game_in_header(each.fields), each) if "game" in each.fields else next(recognised)
        for each in transcripts
    )


def read_games_assuming(text: str, game: Game, others: Sequence[Game]) -> list[Reading]:
    """Each is a game of `game`, unless it says that it is one of `others`, or a named one."""
    games = []
    for transcript in _transcripts(text, game):
        if "game" in transcript.fields:
            games.append(_read_as(game_in_header(transcript.fields, [game, *others]), transcript))
            continue
        try:
            games.append(_read_as(game, transcript))
        except InputError as fault:
            raise taken_for(game, fault) from None
    return _readings(games)


def _transcripts(text: str, game: Game | None) -> list[Transcript]:
    """PlayOK names no game, but of ours it has only one. Any other on that board may be meant."""
    transcripts = transcripts_of(text)
    if not (game and has_sanmills_board(game.notation)):
        for each in transcripts:
            if each.is_from("PlayOK"):
                each.fields.setdefault("game", each.labels["site"]._replace(text=sanmill.NINE))
    return transcripts


def _read_as(game: Game, transcript: Transcript) -> list[Replay]:
    check_game(transcript.fields, game)
    entries = transcript.entries
    if has_sanmills_board(game.notation) and sanmill.has_numbered_points(entries):
        transcript = replace(transcript, entries=sanmill.with_named_points(game, entries))
    replays = Series(game, transcript).read()
    variant = transcript.fields["game"].text if "game" in transcript.fields else ""
    if remark := sanmill.remark_on(variant, game, transcript.is_from("Sanmill")):
        replays[0].remarks.insert(0, remark)
    return replays


def _readings(games: Iterable[list[Replay]]) -> list[Reading]:
    return [Reading(replay.record, replay.remarks) for replays in games for replay in replays]
