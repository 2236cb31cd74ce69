"""Our own game record as text, and the files that hold games."""

import re
from pathlib import Path

from bw.core.game import Game, Side
from bw.notation.base import column_width
from bw.records.credits import credit
from bw.records.reading import Reading, read_games
from bw.records.record import GameRecord
from bw.records.transcripts import FORMAT_VERSION
from bw.text.quoting import printable
from bw.text.reading import read_text, split_lines, without_empty_cells
from bw.text.replacing import start_of
from bw.text.writing import is_stream, write_whole
from tablegen.errors import Error, InputError

# Once its comments are left out, each of our records begins so, perhaps under one line of title.
_OUR_HEADER = re.compile(r"([^=\n]*\n)?format: ?[0-9]+\ngame:.*\nrules:", re.IGNORECASE)
_BYTES_THAT_SHOW_THE_KIND = 1 << 16


def format_record(record: GameRecord) -> str:
    width = move_width(record)
    lines = (move_line(record, ply, width) for ply in range(1, len(record.moves) + 1))
    return "".join([header_text(record), *lines, footer_text(record)])


def header_text(record: GameRecord) -> str:
    game, result = record.game, record.result()
    fields = {
        "format": FORMAT_VERSION,
        "game": printable(game.name),
        "rules": game.rules.fingerprint,
        "start": record.positions[0],
        "first": _one_line(credit(record, Side.FIRST)),
        "second": _one_line(credit(record, Side.SECOND)),
        "ply-cap": record.ply_cap,
    }
    if result:
        fields["winner"] = "none" if result.winner is None else game.players[result.winner]
        fields["reason"] = result.reason
    return "".join(f"{key}: {value}\n" for key, value in fields.items()) + "\n"


def move_width(record: GameRecord, skipped_plies: int = 0) -> int:
    return column_width(record.moves[skipped_plies:], 7)


def move_line(record: GameRecord, ply: int, width: int) -> str:
    remark = f"{record.positions[ply]}  {_one_line(record.notes[ply - 1])}".rstrip()
    return f"{ply:3}. {record.moves[ply - 1]!s:{width}} # {remark}\n"


def footer_text(record: GameRecord) -> str:
    rows = [*record.position.board().splitlines(), record.describe_result()]
    return "\n" + "".join(f"# {row}\n" for row in rows)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))[:1000]


def write_record(record: GameRecord, path: Path) -> None:
    check_replaceable(path)
    write_whole(path, format_record(record))


def check_replaceable(path: Path) -> None:
    """A record may take the place only of another, or of an empty file."""
    if is_stream(path):
        return
    try:
        start = start_of(path, _BYTES_THAT_SHOW_THE_KIND)
    except PermissionError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None
    except (OSError, ValueError):
        return  # there is no such file, and writing will say why if there cannot be one
    lines = (without_empty_cells(line.partition("#")[0]) for line in split_lines(start))
    if start.strip() and not _OUR_HEADER.match("\n".join(filter(None, lines))):
        raise InputError(f"{path} is not a game record, so it is left as it is: name another file")


def read_records(path: Path, game: Game | None) -> list[Reading]:
    """Without `game`, each is the game that the file shows it to be."""
    text = read_text(path)
    try:
        return read_games(text, game)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def only_game(readings: list[Reading], path: Path) -> Reading:
    if len(readings) > 1:
        raise InputError(
            f"{path} holds {len(readings)} games: put the one you want in a file of its own"
        )
    return readings[0]
