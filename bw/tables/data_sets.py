"""Writes labelled positions as a CSV or `.npz` file, a part at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from math import prod
from pathlib import Path
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from bw.batches.batch import Batch
from bw.core.game import Game
from bw.core.position import position_text
from bw.tables.filters import OUTCOMES
from bw.tables.labels import Labelled
from bw.tables.spool import Spool
from bw.tables.tablebase import Tablebase
from bw.text.reading import without_empty_cells
from bw.text.replacing import FileKind, start_of
from tablegen.machine.parallel import available_cores
from tablegen.progress import Progress, Reporter
from tablegen.solver.footprint import Footprint
from tablegen.values import NO_OUTCOME

CSV_ROWS, ARRAY_CELLS = 1 << 12, 1 << 23  # at a time
CHUNK_TIME = 5e-5  # seconds of a core to read and unpack one
USUAL_MOVES = 20  # of a position
DEFLATE_LEVEL = 3  # the usual 6 takes twice as long, to save a sixth
COLUMNS = ("position", "mover", "other", "in_hand", "outcome", "plies")
MOVE_COLUMNS = ("best_moves", "winning_moves", "drawing_moves", "losing_moves")
ARRAYS = ("game", "movers", "others", "in_hand", "planes", "outcome", "plies")
# How an archive labels moves: not at all, in a column for every action, or in lists of legal ones.
MoveForm = Literal[None, "dense", "sparse"]
MOVE_ARRAYS: dict[MoveForm, tuple[str, ...]] = {
    None: (),
    "dense": ("actions", "legal", "move_outcome", "move_plies"),
    "sparse": ("actions", "move_counts", "move_action", "move_outcome", "move_plies"),
}


Arrays = dict[str, Callable[[Labelled], NDArray[Any]]]
LISTS: Arrays = {  # these have a row for each move
    "move_action": lambda part: part.moves["action"],
    "move_outcome": lambda part: part.moves["outcome"],
    "move_plies": lambda part: part.moves["plies"],
}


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
    return any(names - {"hands"} == {*ARRAYS, *more} for more in MOVE_ARRAYS.values())


CSV_FILE = FileKind("a CSV file from bw export", _is_exported_csv)
NPZ_FILE = FileKind("an .npz file from bw export", _is_exported_npz)


def cost_of(tablebase: Tablebase, rows: int, as_csv: bool, form: MoveForm) -> Footprint:
    """The disk is for the file, and for the drafts that it is made from."""
    game, file, moves = tablebase.game, tablebase.table.file, form is not None
    if as_csv:
        size, seconds = (200, 3e-5) if moves else (70, 6e-6)
    else:
        labels = 4 * len(game.actions) if form == "dense" else 7 * USUAL_MOVES * moves
        unpacked = 20 + 4 * game.width * game.height + labels
        size, seconds = min(unpacked // 8, 400), 3e-6 + unpacked * 6e-9 + 5e-6 * moves
    # Each chunk is unpacked about once for its own positions, and twice for their parents.
    chunks = min(rows, file.chunk_count) + min(20 * rows, 2 * file.chunk_count) * moves
    reading = chunks * CHUNK_TIME / available_cores() if file.is_packed else 0
    return Footprint(0, rows * (2 * size + 25 + 100 * moves), rows * seconds + reading)


def write_npz(
    file: IO[bytes],
    game: Game,
    parts: Iterable[Labelled],
    form: MoveForm,
    spool: Spool[Labelled],
    report: Reporter,
) -> None:
    """An archive has one whole array after another, so the parts are set aside until all are in."""
    rows = moves = 0
    for part in parts:
        spool.add(part)
        rows, moves = rows + part.size, moves + len(part.moves)
    arrays = _position_arrays(game) | _move_arrays(game, form)
    headers = {
        name: npy.header_data_from_array_1_0(make(Labelled.empty()))
        for name, make in arrays.items()
    }
    for name, header in headers.items():
        is_list = form == "sparse" and name in LISTS
        header["shape"] = moves if is_list else rows, *header["shape"][1:]
    done, total = 0, sum(prod(header["shape"]) for header in headers.values())
    texts = {"game": game.name} | (
        {"actions": [each.text for each in game.actions]} if form else {}
    )
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=DEFLATE_LEVEL) as archive:
        for name, text in texts.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, text)
        for name, make in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, headers[name])
                for part in _slices(spool.parts(), ARRAY_CELLS // prod(headers[name]["shape"][1:])):
                    member.write((cells := make(part)).tobytes())
                    done += cells.size
                    report(Progress("compressing", done / total))


def _position_arrays(game: Game) -> Arrays:
    hands: Arrays = {} if game.rules.shares_hands else {"hands": lambda part: part.states.hands}
    return {
        "movers": lambda part: part.states.movers,
        "others": lambda part: part.states.others,
        "in_hand": lambda part: part.states.in_hand,
        **hands,
        "planes": lambda part: Batch.trusting(game, part.states).planes(),
        "outcome": lambda part: part.values.outcome,
        "plies": lambda part: part.values.plies,
    }


def _move_arrays(game: Game, form: MoveForm) -> Arrays:
    def by_action(part: Labelled, legal: Any, illegal: np.generic) -> NDArray[Any]:
        cells = np.full((part.size, len(game.actions)), illegal)
        cells[part.parents, part.moves["action"]] = legal
        return cells

    if form is None:
        return {}
    if form == "sparse":
        return {"move_counts": lambda part: part.move_counts, **LISTS}
    return {
        "legal": lambda part: by_action(part, True, np.False_),
        "move_outcome": lambda part: by_action(part, part.moves["outcome"], np.int8(NO_OUTCOME)),
        "move_plies": lambda part: by_action(part, part.moves["plies"], np.int16(-1)),
    }


def write_csv(file: IO[bytes], game: Game, parts: Iterable[Labelled], moves: bool) -> None:
    """Where the board does not say whose turn it is, it is the first player's."""
    file.write(_csv_lines([COLUMNS + MOVE_COLUMNS * moves]))
    texts = [move.text for move in game.actions] if moves else []
    for part in _slices(parts, CSV_ROWS):
        rows = _position_cells(game, part)
        if moves:
            rows = [row + more for row, more in zip(rows, _move_cells(part, texts), strict=True)]
        file.write(_csv_lines(rows))


def _slices(parts: Iterable[Labelled], most: int) -> Iterator[Labelled]:
    for part in parts:
        for first in range(0, part.size, most):
            yield part.take(slice(first, first + most))


def _position_cells(game: Game, part: Labelled) -> list[list[object]]:
    return [
        [
            position_text(game, game.rules.implied_turn(state), state),
            *(*state[:2], sum(state[2:]), OUTCOMES[outcome], plies if outcome else ""),
        ]
        for state, (outcome, plies) in zip(_rows(*part.states), _rows(*part.values), strict=True)
    ]


def _move_cells(part: Labelled, texts: list[str]) -> list[list[object]]:
    parents, moves, (outcome, plies) = part.parents, part.moves, part.values
    is_best = (moves["outcome"] == outcome[parents]) & (moves["plies"] == plies[parents])
    cells: list[list[list[str]]] = [[[] for _ in MOVE_COLUMNS] for _ in range(part.size)]
    for row, action, sign, best in _rows(parents, moves["action"], moves["outcome"], is_best):
        cells[row][2 - sign].append(texts[action])
        if best:
            cells[row][0].append(texts[action])
    return [[";".join(cell) for cell in row] for row in cells]


def _rows(*columns: NDArray[Any]) -> Iterator[Any]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
