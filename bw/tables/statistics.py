"""What a table holds, as the fields of `bw stats --json`."""

from collections import Counter, defaultdict
from typing import TypedDict

from bw.core.position import Position
from bw.tables.reports import MoveFields, ValueFields, move_fields, value_fields
from bw.tables.tablebase import Tablebase
from tablegen.index.sectors import Phase, Sector
from tablegen.query.census import CensusRow
from tablegen.values import Outcome, Value


class Longest(ValueFields):
    phase: Phase
    position: str


class CensusFields(ValueFields):
    in_hand: int
    mover_pieces: int
    other_pieces: int
    boards: int


class Material(TypedDict):
    """The boards with these men, by their outcome for the side to move."""

    mover_pieces: int
    other_pieces: int
    mover_hand: int
    other_hand: int
    win: int
    draw: int
    loss: int
    longest: int | None  # of the wins and losses, in plies


class Statistics(TypedDict):
    game: str
    path: str
    bytes: int
    digest: str
    phases: list[Phase]
    whole: bool
    men: int | None
    entries: int
    boards: int
    start: ValueFields | None
    openings: list[MoveFields]
    longest: list[Longest]
    census: list[CensusFields]


def gather_statistics(tablebase: Tablebase, rows: list[CensusRow]) -> Statistics:
    start, file = Position.start(tablebase.game), tablebase.table.file
    phases = list(dict.fromkeys(row.sector.phase for row in rows))
    return {
        "game": tablebase.game.name,
        "path": str(tablebase.path),
        "bytes": file.size,
        "digest": file.header.digest,
        "phases": phases,
        "whole": tablebase.is_whole,
        "men": tablebase.men,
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
        "census": _census(rows),
    }


def _census(rows: list[CensusRow]) -> list[CensusFields]:
    """Sectors that differ only in how the men in hand are shared count as one."""
    boards: Counter[tuple[int, int, int, Value]] = Counter()
    for sector, value, count in rows:
        boards[sum(sector.hands), sector.mover_men, sector.other_men, value] += count
    return [
        {
            "in_hand": in_hand,
            "mover_pieces": mine,
            "other_pieces": theirs,
            **value_fields(value),
            "boards": count,
        }
        for (in_hand, mine, theirs, value), count in boards.items()
    ]


def by_material(rows: list[CensusRow]) -> list[Material]:
    """From the end of the game back to its start."""
    sectors: defaultdict[Sector, list[CensusRow]] = defaultdict(list)
    for row in rows:
        sectors[row.sector].append(row)
    ordered = sorted(sectors, key=lambda sector: (sum(sector.hands), sector.hands, sector))
    return [_material(sector, sectors[sector]) for sector in ordered]


def _material(sector: Sector, rows: list[CensusRow]) -> Material:
    win, draw, loss = (
        sum(row.boards for row in rows if row.value.outcome is outcome) for outcome in Outcome
    )
    return {
        "mover_pieces": sector.mover_men,
        "other_pieces": sector.other_men,
        "mover_hand": sector.mover_hand,
        "other_hand": sector.other_hand,
        "win": win,
        "draw": draw,
        "loss": loss,
        "longest": max(
            (row.value.plies for row in rows if row.value.plies is not None), default=None
        ),
    }


def longest_row(rows: list[CensusRow], phase: Phase, outcome: Outcome) -> CensusRow | None:
    matching = (row for row in rows if row.value.outcome is outcome and row.sector.phase == phase)
    return max(matching, key=lambda row: row.value.plies or 0, default=None)


def _example(tablebase: Tablebase, phase: Phase, row: CensusRow) -> Longest:
    outcome, plies = row.value.outcome, row.value.plies
    [position] = tablebase.sample(1, outcome=outcome, plies=plies, phase=phase, seed=0)
    return {"phase": phase, **value_fields(row.value), "position": str(position)}
