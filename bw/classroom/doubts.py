"""Finds the failures that may not be the student's, and so must not be marked."""

import re
from pathlib import Path

from bw.classroom.confinement.premises import Premises
from bw.classroom.errors import Undecided
from bw.classroom.measures import Measures
from bw.classroom.players.building import missing_program
from bw.core.position import Reason
from bw.text.reports import some

_NO_MODULE = re.compile(r"^ModuleNotFoundError", re.MULTILINE)


def doubt_about(measures: Measures, premises: Premises, folder: Path) -> Undecided | None:
    """`folder` is the one that the submission ran from."""
    if not measures.is_graded:
        return None
    if folder in premises.short_of_memory:
        return Undecided("the machine ran out of memory: lower --concurrency, or the limit")
    for stderr in _last_words(measures):
        if not premises.has_shared_memory and "SemLock" in stderr:
            return Undecided("it uses multiprocessing: grade it where user namespaces are allowed")
        # Only the last line counts: a program can survive a missing command, such as `cls`.
        if missing := missing_program(stderr.rpartition("\n")[2], premises):
            return missing
    # A file that was chosen only for its name, and made no move, may be the wrong file.
    if measures.passed_over and not measures.has_moved:
        others = some(measures.passed_over)
        return Undecided(f"{measures.file} makes no legal move, and its player may be {others}")
    return None


def may_lack_a_package(measures: Measures) -> bool:
    """If so it is tried again on the next run, by when the teacher may have installed that."""
    return bool(measures.failure) or any(map(_NO_MODULE.search, _last_words(measures)))


def _last_words(measures: Measures) -> list[str]:
    """The standard error of its failure, or of its first crash in each trial."""
    if measures.failure:
        return [measures.stderr]
    forfeits = (each for report in measures.reports for each in report["forfeits"])
    return [each["stderr"] for each in forfeits if each["reason"] == Reason.CRASH]
