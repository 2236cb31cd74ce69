"""What a table holds, as the fields of `bw stats --json`."""

from typing import Any

from bw.core.position import Position
from bw.tables.filters import Phase, phase_of
from bw.tables.reports import value_fields
from bw.tables.tablebase import Tablebase
from tablegen.query.census import CensusRow
from tablegen.values import Outcome


def gather_statistics(tablebase: Tablebase) -> dict[str, Any]:
    rows, file = tablebase.table.census.rows, tablebase.table.file
    start = Position.start(tablebase.game)
    phases = list(dict.fromkeys(phase_of(row.in_hand) for row in rows))
    return {
        "game": tablebase.game.name,
        "path": str(tablebase.path),
        "bytes": file.size,
        "digest": file.header.digest,
        "phases": phases,
        "entries": file.header.entries,
        "boards": sum(row.boards for row in rows),
        "start": None if tablebase.movement_only else value_fields(tablebase.probe(start)),
        "openings": [
            {"move": str(move), **value_fields(value)}
            for move, value in ([] if tablebase.movement_only else tablebase.moves(start))
        ],
        "longest": [
            _example(tablebase, phase, row)
            for phase in phases
            for outcome in (Outcome.WIN, Outcome.LOSS)
            if (row := longest_row(rows, phase, outcome))
        ],
        "census": [
            {
                "in_hand": row.in_hand,
                "mover_pieces": row.mover_pieces,
                "other_pieces": row.other_pieces,
                **value_fields(row.value),
                "boards": row.boards,
            }
            for row in rows
        ],
    }


def longest_row(rows: list[CensusRow], phase: Phase, outcome: Outcome) -> CensusRow | None:
    matching = (
        row for row in rows if row.value.outcome is outcome and phase_of(row.in_hand) == phase
    )
    return max(matching, key=lambda row: row.value.plies or 0, default=None)


def _example(tablebase: Tablebase, phase: Phase, row: CensusRow) -> dict[str, Any]:
    [position] = tablebase.sample(
        1, outcome=row.value.outcome, plies=row.value.plies, phase=phase, seed=0
    )
    return {"phase": phase, **value_fields(row.value), "position": str(position)}
