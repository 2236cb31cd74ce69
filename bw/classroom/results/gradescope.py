"""results.json, which Gradescope reads when an autograder ends."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from bw.classroom.faults import Fault
from bw.classroom.marks import Part
from bw.classroom.results.register import Row
from bw.referee.text import Dialect
from bw.text.replacing import FileKind, start_of
from bw.text.writing import write_whole
from tablegen.errors import Error

RESULTS = "results.json"
_NOT_A_GRADE = "This is not a grade, though Gradescope must show a score."
_OPENING = re.compile(r'\{\n  "score": [^,]+,\n  "output": "')
_RESULTS_FILE = FileKind(
    "a file of results by bw grade", lambda path: bool(_OPENING.match(start_of(path)))
)


@contextmanager
def leaving_results(folder: Path) -> Iterator[None]:
    """However the block ends, even by SIGKILL, there is a valid file that says what happened."""
    _RESULTS_FILE.check(folder / RESULTS)
    _write_ungraded(folder, "The grading was stopped before it had finished.")
    try:
        yield
    except Error as error:
        with suppress(Error):
            _write_ungraded(folder, f"The grading failed: {error}. Please tell the course staff.")
        raise


def write_results(folder: Path, row: Row, faults: Sequence[Fault], dialect: Dialect) -> None:
    if not row.is_graded:
        _write_ungraded(folder, row.problem)
        return
    lines = ["What to fix first:"] if faults else ["Nothing to fix."]
    for number, fault in enumerate(faults, 1):
        lines += ["", f"{number}. {fault.title}", fault.detail, *fault.stderr.splitlines()]
        if miss := fault.example:
            lines += dialect.scene(miss["position"]) or [f"Position: {miss['position']}"]
            if miss["move"]:
                played, then, better = dialect.account(miss)
                lines += [f"Played: {played}", f"Then: {then}", f"Better: {better}"]
    _write(folder, row.score, "\n".join(lines), row.parts)


def _write_ungraded(folder: Path, cause: str) -> None:
    _write(folder, 0, f"{cause}\n{_NOT_A_GRADE}", [])


def _write(folder: Path, score: float, output: str, parts: Sequence[Part]) -> None:
    tests = [
        {
            "name": part.title,
            "score": part.points,
            "max_score": part.most,
            "output": part.reason,
            "output_format": "text",
        }
        for part in parts
    ]
    results = {"score": score, "output": output, "output_format": "text", "tests": tests}
    write_whole(folder / RESULTS, json.dumps(results, indent=2) + "\n")
