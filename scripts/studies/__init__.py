"""The parts of `scripts/search_study.py`. Each study yields a table's heading, then its rows."""

from collections.abc import Iterator

import bw

GAMES = ("black-white", "teeko")
SEED = 1

Rows = Iterator[tuple[object, ...]]


def tablebases() -> Iterator[bw.Tablebase]:
    for game in GAMES:
        bw.build_table(game)
        with bw.open_tablebase(game) as tablebase:
            yield tablebase
