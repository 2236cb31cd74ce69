"""The record in a text or a file that holds just one game."""

from pathlib import Path

from bw.records.reading import read_games
from bw.records.record_file import only_game, read_records


def parse_record(text, game=None):
    return only_game(read_games(text, game), Path("the text")).record


def read_record(path, game=None):
    return only_game(read_records(path, game), path).record
