"""Proves a table right.

If every entry follows from its children, the table is exact: by induction on the distance every
stored win or loss is true and every true one is stored, which leaves the draws.
"""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from random import Random

from tablegen.board.rules import State
from tablegen.errors import InputError
from tablegen.index._index import Index
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.query._probe import Prober
from tablegen.query._verify import Verifier
from tablegen.query.census import count_boards
from tablegen.query.table import Table
from tablegen.solver.footprint import format_size, memory_limit

BLOCK_ENTRIES = 1 << 17
SAMPLES_PER_REPORT = 512


def check_checksums(table: Table, report: Reporter) -> None:
    """Reads every chunk, and checks the index and any stored census too."""
    file, done = table.file, 0
    with Workers() as workers:
        for section in file.sections:
            report(Progress("checksums", done / file.header.entries))
            if file.stored_tallies(section) not in (None, count_boards(file, section, workers)):
                raise file.damaged(f"the census of sector {section} does not match its values")
            done += len(table.index.span(section))
    if table.index.bitmap() != Index(table.rules, symmetries=table.index.symmetries).bitmap():
        raise file.damaged("its index lists the wrong classes")


def require_room_to_verify(table: Table, advice: str) -> None:
    """Every entry's children lie all over the table, so a packed one must be unpacked whole."""
    needed, limit = table.file.header.entries, memory_limit()
    if table.file.is_packed and needed > limit // 2:
        raise InputError(
            f"checking every entry takes {format_size(2 * needed)} of memory, and this machine has "
            f"{format_size(limit)}; {advice}"
        )


def find_wrong_entry(table: Table, threads: int | None, report: Reporter) -> State | None:
    verifier = Verifier(Prober(table.file, table.prober.board, None), table.encoding.scores)
    done = 0
    with Workers(threads) as workers:
        for number in table.file.sections:
            section = table.index.sections[number]
            classes = table.index.classes(section.on_board)
            block = BLOCK_ENTRIES // section.slots + 1
            results = workers.map(partial(verifier.first_wrong, number), classes, block)
            for done_blocks, wrong in enumerate(results):
                if wrong:
                    return _root_cause(table, verifier, wrong)
                checked = done + done_blocks * block * section.slots
                report(Progress("entries", checked / table.file.header.entries))
            done += classes * section.slots
    return None


def find_wrong_sample(table: Table, count: int, random: Random, report: Reporter) -> State | None:
    verifier = Verifier(table.prober.private(), table.encoding.scores)
    spans = [table.index.span(number) for number in table.file.sections]
    firsts = list(accumulate(map(len, spans), initial=0))
    for done, ordinal in enumerate(sorted(random.sample(range(firsts[-1]), count))):
        if done % SAMPLES_PER_REPORT == 0:
            report(Progress("entries", done / count))
        number = bisect_right(firsts, ordinal) - 1
        state = table.index.position(spans[number][ordinal - firsts[number]])
        if not verifier.is_right(*state):
            return _root_cause(table, verifier, state)
    return None


def _root_cause(table: Table, verifier: Verifier, suspect: State) -> State:
    """A wrong entry makes its parents look wrong too, so follow the trail down."""
    seen = {suspect}
    while True:
        children = (child.state for child in table.prober.board.moves(*suspect))
        wrong = [child for child in children if child not in seen and not verifier.is_right(*child)]
        if not wrong:
            return suspect
        suspect = wrong[0]
        seen.add(suspect)
