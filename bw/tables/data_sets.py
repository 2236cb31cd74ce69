"""Labelled positions, as the bytes of a CSV or `.npz` file."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from bw.batches.array_rules import States
from bw.batches.batch import Batch
from bw.core.game import Game
from bw.core.position import position_text
from bw.tables.arrays import valued_moves
from bw.tables.filters import OUTCOMES
from bw.tables.tablebase import Tablebase
from bw.text.reading import without_empty_cells
from bw.text.replacing import FileKind, start_of
from tablegen.solver.footprint import Footprint

CSV_ROWS = 1 << 14  # at a time
COLUMNS = ("position", "mover", "other", "in_hand", "outcome", "plies")
MOVE_COLUMNS = ("best_moves", "winning_moves", "drawing_moves", "losing_moves")
ARRAYS = ("game", "movers", "others", "in_hand", "planes", "outcome", "plies")
MOVE_ARRAYS = ("actions", "legal", "move_outcome", "move_plies")


def _is_exported_csv(path: Path) -> bool:
    """A spreadsheet may have saved it again, but a column of somebody's own makes it theirs."""
    heading = without_empty_cells(start_of(path).partition("\n")[0])
    return tuple(heading.split(",")) in (COLUMNS, COLUMNS + MOVE_COLUMNS)


def _is_exported_npz(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            names = {name.removesuffix(".npy") for name in archive.namelist()}
    except (BadZipFile, ValueError, NotImplementedError):
        return False
    return names in ({*ARRAYS}, {*ARRAYS, *MOVE_ARRAYS})


CSV_FILE = FileKind("a CSV file from bw export", _is_exported_csv)
NPZ_FILE = FileKind("an .npz file from bw export", _is_exported_npz)


def cost_of(game: Game, rows: int, as_csv: bool, moves: bool) -> Footprint:
    """The file is put together in memory."""
    if as_csv:
        size, seconds = (200, 3e-5) if moves else (70, 8e-6)
        return Footprint(2 * rows * size, rows * size, rows * seconds)
    size = 20 + 4 * game.width * game.height + 4 * len(game.actions) * moves
    return Footprint(rows * size * 3 // 2, rows * size // 8, rows * size * 3e-8)


def as_npz(tablebase: Tablebase, batches: Iterable[Batch], moves: bool) -> bytes:
    game = tablebase.game
    batch = Batch.trusting(game, States.joined(each.states for each in batches))
    arrays: dict[str, Any] = {
        "game": game.name,
        "movers": batch.movers,
        "others": batch.others,
        "in_hand": batch.in_hand,
        "planes": batch.planes(),
        **tablebase.probe_many(batch)._asdict(),
    }
    if moves:
        arrays["actions"] = [move.text for move in game.actions]
        arrays["legal"], arrays["move_outcome"], arrays["move_plies"] = tablebase.moves_many(batch)
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def as_csv(tablebase: Tablebase, batches: Iterable[Batch], moves: bool) -> Iterator[bytes]:
    """A part at a time. Where the board does not say whose turn it is, it is the first player's."""
    yield _csv_lines([COLUMNS + MOVE_COLUMNS * moves])
    for batch in batches:
        for start in range(0, len(batch), CSV_ROWS):
            part = batch[start : start + CSV_ROWS]
            rows = _labelled(tablebase, part)
            if moves:
                rows = [row + more for row, more in zip(rows, _moves(tablebase, part), strict=True)]
            yield _csv_lines(rows)


def _labelled(tablebase: Tablebase, batch: Batch) -> list[list[object]]:
    game, values = batch.game, tablebase.probe_many(batch)
    return [
        [
            position_text(game, game.rules.implied_turn(state[2:]) or 0, state),
            *(*state[:2], sum(state[2:]), OUTCOMES[outcome], plies if outcome else ""),
        ]
        for state, (outcome, plies) in zip(_rows(*batch.states), _rows(*values), strict=True)
    ]


def _moves(tablebase: Tablebase, batch: Batch) -> list[list[object]]:
    texts = [move.text for move in batch.game.actions]
    outcome, plies = tablebase.probe_many(batch)
    cells: list[list[list[str]]] = [[[] for _ in MOVE_COLUMNS] for _ in range(len(batch))]
    for (_, parents, actions, _), values in valued_moves(tablebase.table, batch.states):
        is_best = (values.outcome == outcome[parents]) & (values.plies == plies[parents])
        columns = parents, actions, values.outcome, is_best
        for row, action, sign, best in _rows(*columns):
            cells[row][2 - sign].append(texts[action])
            if best:
                cells[row][0].append(texts[action])
    return [[";".join(cell) for cell in row] for row in cells]


def _rows(*columns: NDArray[Any]) -> Iterator[Any]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
