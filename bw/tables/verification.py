"""Checks a table, and words what it finds."""

from random import Random

from bw.core.position import position_text
from bw.tables.tablebase import Tablebase
from tablegen.progress import Reporter, silent
from tablegen.query import verify
from tablegen.query.bookmark import Bookmark


def verify_table(
    tablebase: Tablebase,
    sample: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    report: Reporter = silent,
) -> str:
    """Check the checksums and `sample` entries, or all, and say what was checked.

    Raises `DamagedTableError` with the first position at fault.
    """
    table = tablebase.table
    entries = table.file.header.entries
    if sample is None or sample >= entries:
        sample = None
        verify.require_room_to_verify(table, "check some with --sample N")
    verify.check_checksums(table, report)
    if sample == 0:
        return "checksums"
    earlier = 0
    if sample is None:
        bookmark = Bookmark(table.file)
        earlier = verify.count_before(table, bookmark.entry)
        wrong = verify.find_wrong_entry(table, bookmark, threads, report)
        bookmark.remove()
    else:
        wrong = verify.find_wrong_sample(table, sample, Random(seed), report)
    if wrong:
        # An entry can stand for a board that is no valid Position, so spell it directly.
        text = position_text(tablebase.game, table.rules.implied_turn(wrong), wrong)
        stored = table.encoding.values[table.prober.code(*wrong) or 0]
        raise table.file.damaged(f"it gives {stored} for {text}, which the rules contradict")
    checked = f"{sample:,} of" if sample else "all"
    return f"checksums and {checked} {entries:,} entries" + (
        f" ({earlier:,} of them checked by an earlier run)" if earlier else ""
    )
