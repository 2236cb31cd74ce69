"""Proves a table right.

If every entry follows from its children, the table is exact: by induction on the distance every
stored win or loss is true and every true one is stored, which leaves the draws.
"""

import time
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, count, zip_longest
from random import Random

from tablegen.board.rules import State
from tablegen.errors import InputError
from tablegen.index._index import Index
from tablegen.index.graph import successors_of_any
from tablegen.machine.memory import Scratch
from tablegen.machine.parallel import Workers
from tablegen.progress import Progress, Reporter
from tablegen.query._verify import Judge, Sweep
from tablegen.query.bookmark import Bookmark
from tablegen.query.census import count_boards
from tablegen.query.table import Table
from tablegen.solver.footprint import format_duration, format_size, memory_limit

BLOCK_ENTRIES = 1 << 18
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
    sizes = (
        [len(table.index.span(each)) for each in _sections_needed(table, number)]
        for number in table.file.sections
    )
    needed = sum(map(max, zip_longest(*sizes, fillvalue=0)))  # the buffers are used again
    if needed > (limit := memory_limit()):
        raise InputError(
            f"checking every entry takes {format_size(needed)} of memory, and this machine has "
            f"{format_size(limit)}; {advice}"
        )


def count_before(table: Table, entry: int) -> int:
    """Entries are numbered with gaps between the sections, so this is less than `entry`."""
    spans = map(table.index.span, table.file.sections)
    return sum(len(range(span.start, min(span.stop, entry))) for span in spans)


def find_wrong_entry(
    table: Table, bookmark: Bookmark, threads: int | None, report: Reporter
) -> State | None:
    """Goes on from the bookmark, and moves it along."""
    total, started = table.file.header.entries, time.monotonic()
    scratch = Scratch()
    done = earlier = count_before(table, bookmark.entry)
    with Workers(threads) as workers:
        for number in table.file.sections:
            span = table.index.span(number)
            if bookmark.entry >= span.stop:
                continue
            for entries, wrong in check_section(table, number, workers, scratch, bookmark.entry):
                if wrong:
                    return _root_cause(table, wrong)
                bookmark.move_to(entries.stop)
                done += len(entries)
                left = (time.monotonic() - started) * (total - done) / (done - earlier)
                report(Progress("entries", done / total, f"{format_duration(left)} left"))
    return None


def check_section(
    table: Table, number: int, workers: Workers, scratch: Scratch, first_entry: int = 0
) -> Iterator[tuple[range, State | None]]:
    """Gives the entries of each block, and any fault in them."""
    values = {}
    for place, each in enumerate(_sections_needed(table, number)):
        values[each] = scratch.take(place, len(table.index.span(each)), table.index.largest_section)
        _load(table, each, values[each], workers)
    sweep = Sweep(_judge(table), table.prober, number, values)
    span, slots = table.index.span(number), table.index.sections[number].slots
    first, block = max(first_entry - span.start, 0) // slots, BLOCK_ENTRIES // slots + 1
    faults = workers.map(sweep.first_wrong, len(span) // slots, block, first)
    for start, wrong in zip(count(first, block), faults):
        yield span[start * slots : (start + block) * slots], wrong


def find_wrong_sample(table: Table, size: int, random: Random, report: Reporter) -> State | None:
    is_right = partial(_judge(table).is_right, table.prober)
    spans = [table.index.span(number) for number in table.file.sections]
    firsts = list(accumulate(map(len, spans), initial=0))
    for done, ordinal in enumerate(sorted(random.sample(range(firsts[-1]), size))):
        if done % SAMPLES_PER_REPORT == 0:
            report(Progress("entries", done / size))
        number = bisect_right(firsts, ordinal) - 1
        state = table.index.position(spans[number][ordinal - firsts[number]])
        if not is_right(*state):
            return _root_cause(table, state)
    return None


def _judge(table: Table) -> Judge:
    return Judge(table.rules, table.prober.board, table.encoding.scores)


def _sections_needed(table: Table, number: int) -> list[int]:
    """A section and those that it leads to, the largest first. Nothing else is held meanwhile."""
    sectors = table.index.sections[number].sectors
    children = successors_of_any(table.rules, sectors)
    needed = {number, *map(table.index.number_of, children)}
    return sorted(needed, key=lambda each: -len(table.index.span(each)))


def _load(table: Table, number: int, values: memoryview, workers: Workers) -> None:
    def copy(start: int, stop: int) -> None:
        values[start:stop] = table.file.read(number, slice(start, stop))

    workers.run(copy, len(values), BLOCK_ENTRIES)


def _root_cause(table: Table, suspect: State) -> State:
    """A wrong entry makes its parents look wrong too, so follow the trail down."""
    is_right, seen = partial(_judge(table).is_right, table.prober), {suspect}
    while True:
        children = (child.state for child in table.prober.board.moves(*suspect))
        wrong = [child for child in children if child not in seen and not is_right(*child)]
        if not wrong:
            return suspect
        suspect = wrong[0]
        seen.add(suspect)
