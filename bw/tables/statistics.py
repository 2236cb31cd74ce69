"""What a table holds, as the fields of `bw stats --json`."""

from typing import TypedDict

from bw.core.position import Position
from bw.tables.reports import MoveFields, ValueFields, move_fields, value_fields
from bw.tables.tablebase import Tablebase
from tablegen.index.sectors import Phase
from tablegen.query.census import CensusRow
from tablegen.values import Outcome


class Longest(ValueFields):
    phase: Phase
    position: str


class CensusFields(ValueFields):
    in_hand: int
    mover_pieces: int
    other_pieces: int
    boards: int


class Statistics(TypedDict):
    game: str
    path: str
    bytes: int
    digest: str
    phases: list[Phase]
    entries: int
    boards: int
    start: ValueFields | None
    openings: list[MoveFields]
    longest: list[Longest]
    census: list[CensusFields]


def gather_statistics(tablebase: Tablebase) -> Statistics:
    rows, file = tablebase.table.census.rows, tablebase.table.file
    start = Position.start(tablebase.game)
    phases = list(dict.fromkeys(row.sector.phase for row in rows))
    return {
        "game": tablebase.game.name,
        "path": str(tablebase.path),
        "bytes": file.size,
        "digest": file.header.digest,
        "phases": phases,
        "entries": file.header.entries,
        "boards": sum(row.boards for row in rows),
        "start": value_fields(tablebase.probe(start)) if tablebase.covers(start) else None,
        "openings": move_fields(tablebase.moves(start) if tablebase.covers(start) else []),
        "longest": [
            _example(tablebase, phase, row)
            for phase in phases
            for outcome in (Outcome.WIN, Outcome.LOSS)
            if (row := longest_row(rows, phase, outcome))
        ],
        "census": [
            {
                "in_hand": sum(row.sector.hands),
                "mover_pieces": row.sector.mover_men,
                "other_pieces": row.sector.other_men,
                **value_fields(row.value),
                "boards": row.boards,
            }
            for row in rows
        ],
    }


def longest_row(rows: list[CensusRow], phase: Phase, outcome: Outcome) -> CensusRow | None:
    matching = (row for row in rows if row.value.outcome is outcome and row.sector.phase == phase)
    return max(matching, key=lambda row: row.value.plies or 0, default=None)


def _example(tablebase: Tablebase, phase: Phase, row: CensusRow) -> Longest:
    outcome, plies = row.value.outcome, row.value.plies
    [position] = tablebase.sample(1, outcome=outcome, plies=plies, phase=phase, seed=0)
    return {"phase": phase, **value_fields(row.value), "position": str(position)}
