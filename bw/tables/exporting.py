"""Takes positions from a table to a file in flat memory, and says how far it has come."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bw.batches.array_rules import States
from bw.tables import data_sets
from bw.tables.filters import Filters
from bw.tables.labels import Labelled
from bw.tables.sampling import Play, generator_for, sample_parts
from bw.tables.spool import Spool
from bw.tables.studies import require
from bw.tables.tablebase import Tablebase
from bw.text.replacing import FileKind, refuse_emptying
from tablegen.errors import Error, TooLargeError
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import format_size

PLAYED_BYTES, PLAYED_TIME = 150, 5e-6  # for each position: those met in play are kept, to tell new


def kind_of_file(is_csv: bool) -> FileKind:
    return data_sets.CSV_FILE if is_csv else data_sets.NPZ_FILE


@dataclass
class Export:
    """Every position that matches, or a sample of `count`. Its drafts go in `folder`."""

    tablebase: Tablebase
    filters: Filters
    count: int | None
    seed: int
    play: Play | None
    moves: data_sets.MoveForm
    folder: Path
    written: int = 0

    @cached_property
    def expected(self) -> int:
        """About how many positions there will be."""
        chosen, table = self.tablebase.filter(self.filters), self.tablebase.table
        rows = 0
        for selection in chosen.select():
            on_board = selection.section.on_board
            occupancies = comb(table.rules.squares, on_board)
            kept = occupancies if chosen.mirrors else table.index.classes(on_board)
            rows += selection.size * kept // occupancies
        return rows if self.count is None else min(rows, self.count)

    def require_room(self, is_csv: bool, force: bool) -> None:
        job, way_out = f"exporting about {self.expected:,} positions", "a smaller --count"
        _, disk, seconds = data_sets.cost_of(self.tablebase, self.expected, is_csv, self.moves)
        played = 0 if self.play is None else self.expected
        require(job, seconds + played * PLAYED_TIME, played * PLAYED_BYTES, force, way_out)
        if disk > (free := shutil.disk_usage(self.folder).free):
            raise TooLargeError(
                f"{job} would take about {format_size(disk)} of disk, and {self.folder} has "
                f"{format_size(free)}; give {way_out}"
            )

    def save(self, path: Path, is_csv: bool, report: Reporter) -> None:
        """The file is touched only once all of its content is ready."""
        try:
            with TemporaryFile(dir=self.folder) as draft:
                self.write(draft, is_csv, report)
                if not self.written:
                    draft.seek(0)
                    refuse_emptying(path, draft.read(), "no position was selected")
                draft.seek(0)
                kind_of_file(is_csv).write(path, draft)
        except OSError as error:
            raise Error(f"cannot write {path}: {error.strerror}") from None

    def write(self, file: IO[bytes], is_csv: bool, report: Reporter) -> None:
        game = self.tablebase.game
        parts = self._counted(self._scan() if self.count is None else self._sample(report), report)
        if is_csv:
            data_sets.write_csv(file, game, parts, bool(self.moves))
            return
        with TemporaryFile(dir=self.folder) as aside:
            data_sets.write_npz(file, game, parts, self.moves, Spool(aside), report)

    def _scan(self) -> Iterator[Labelled]:
        for batch, _ in self.tablebase.scan(**self.filters):
            yield Labelled.of(self.tablebase.table, batch.states, bool(self.moves))

    def _sample(self, report: Reporter) -> Iterator[Labelled]:
        table, labelled = self.tablebase.table, 0

        def label(states: States) -> Labelled:
            nonlocal labelled
            report(self._progress("reading", labelled))
            labelled += states.size
            return Labelled.of(table, states, bool(self.moves))

        chosen, generator = self.tablebase.filter(self.filters, self.play), generator_for(self.seed)
        with TemporaryFile(dir=self.folder) as piles:
            count, spool = self.count or 0, Spool[Labelled](piles)
            yield from sample_parts(table, count, chosen, self.play, generator, label, spool)

    def _counted(self, parts: Iterator[Labelled], report: Reporter) -> Iterator[Labelled]:
        for part in parts:
            report(self._progress("writing", self.written))
            yield part
            self.written += part.size

    def _progress(self, stage: str, rows: int) -> Progress:
        return Progress(stage, min(rows / max(self.expected, 1), 1), f"{rows:,} positions")
