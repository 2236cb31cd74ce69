"""The record in a text or a file that holds just one game."""

from bw.records.reading import read_games, read_records


def parse_record(text, game=None):
    (reading,) = read_games(text, game)
    return reading.record


def read_record(path, game=None):
    (reading,) = read_records(path, game)
    return reading.record
