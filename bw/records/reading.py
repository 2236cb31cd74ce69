"""Reads games: our own records, PGN, logs of positions such as `teeko.log`, and lists of moves.

`transcripts` cuts the text at each header, `which_game` says what is being played, `series` finds
the games under one header, and `replay` plays each of them.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bw.core.game import Game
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
    transcripts = transcripts_of(text)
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
    for transcript in transcripts_of(text):
        if "game" in transcript.fields:
            games.append(_read_as(game_in_header(transcript.fields, [game, *others]), transcript))
            continue
        try:
            games.append(_read_as(game, transcript))
        except InputError as fault:
            raise taken_for(game, fault) from None
    return _readings(games)


def _read_as(game: Game, transcript: Transcript) -> list[Replay]:
    check_game(transcript.fields, game)
    return Series(game, transcript).read()


def _readings(games: Iterable[list[Replay]]) -> list[Reading]:
    return [Reading(replay.record, replay.remarks) for replays in games for replay in replays]
