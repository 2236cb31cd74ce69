"""Proves a table right.

If every entry follows from its children, the table is exact: by induction on the distance every
stored win or loss is true and every true one is stored, which leaves the draws.
"""

from functools import partial
from random import Random

from tablegen._index import Index
from tablegen._verify import Verifier
from tablegen.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.table import Table

BLOCK = 512
Masks = tuple[int, int]


def check_checksums(table: Table, report: Reporter) -> None:
    for number in range(table.file.chunk_count):
        report(Progress("checksums", number / table.file.chunk_count))
        table.file.chunk(number)
    if table.index.bitmap() != Index(table.rules).bitmap():
        raise table.file.damaged("its index lists the wrong classes")


def find_wrong_entry(table: Table, threads: int | None, report: Reporter) -> Masks | None:
    verifier = Verifier(table.prober, table.encoding.scores)
    done = 0
    with Workers(threads) as workers:
        for on_board in reversed(table.layers):
            classes = table.index.classes(on_board)
            entries = table.index.entries(on_board) - done
            results = workers.map(partial(verifier.first_wrong, on_board), classes, BLOCK)
            for number, wrong in enumerate(results):
                if wrong:
                    return _root_cause(table, verifier, wrong)
                checked = done + entries * number * BLOCK / classes
                report(Progress("entries", checked / table.file.header.entries))
            done += entries
    return None


def find_wrong_sample(table: Table, count: int, random: Random, report: Reporter) -> Masks | None:
    verifier = Verifier(table.prober, table.encoding.scores)
    entries = random.sample(range(table.file.header.entries), count)
    for number, entry in enumerate(sorted(entries)):
        if number % BLOCK == 0:
            report(Progress("entries", number / count))
        masks = table.index.position(entry)
        if not verifier.is_right(*masks):
            return _root_cause(table, verifier, masks)
    return None


def _root_cause(table: Table, verifier: Verifier, suspect: Masks) -> Masks:
    """A wrong entry makes its parents look wrong too, so follow the trail down."""
    seen = {suspect}
    while True:
        children = (move[3:] for move in table.prober.board.moves(*suspect))
        wrong = [child for child in children if child not in seen and not verifier.is_right(*child)]
        if not wrong:
            return suspect
        suspect = wrong[0]
        seen.add(suspect)
