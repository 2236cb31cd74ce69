"""Loads a course-style Teeko class and calls it as the course's own main program would.

    course_host.py FILE PIECE

It writes a line once it is ready. Then for each JSON line [black squares, red squares] it writes
[what make_move returned, as text; the squares in that, or none if it is not a move]. It imports
nothing of ours, which keeps it quick to start and leaves the class's own imports alone.
"""

import builtins
import json
import os
import random
import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from itertools import zip_longest
from operator import index
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

CLASS_NAMES = ("TeekoPlayer", "Teeko2Player")
PIECES = ("b", "r")
SIZE = 5


class Host:
    def __init__(self, path: Path, piece: str) -> None:
        self._path = path
        self._piece, self._opponent = PIECES if piece == PIECES[0] else PIECES[::-1]
        self._seed = int(os.environ["BW_SEED"])
        self._module = ModuleType("course_player" if path.stem in sys.modules else path.stem)
        self._cells = [" "] * SIZE**2
        self._player: Any = None
        # The class may print and read as it likes, so the referee's pipes move out of its way.
        self._requests, self._replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def run(self) -> NoReturn:
        module, path = self._module, self._path
        module.__file__, sys.modules[module.__name__], sys.argv = str(path), module, [str(path)]
        sys.path.insert(0, str(path.parent))
        os.chdir(path.parent)
        random.seed(self._seed)

        # A file without a __main__ guard starts a game with a person. Raising from `input` would
        # not get past a bare `except`, so we take over there and never return.
        real_input = builtins.input

        def take_over(_prompt: object = "") -> NoReturn:
            builtins.input = real_input
            self._serve_and_exit()

        builtins.input = take_over
        try:
            SourceFileLoader(module.__name__, str(path)).exec_module(module)
        except (SystemExit, EOFError):
            if self._find_class() is None:
                raise
        except Exception as error:
            _exit_with(error)
        take_over()

    def _serve_and_exit(self) -> NoReturn:
        try:
            self._construct()
            print("ready", file=self._replies, flush=True)
            for line in self._requests:
                self._catch_up(dict(zip(PIECES, json.loads(line), strict=True)))
                self._move()
        except BaseException as error:
            _exit_with(error)
        os._exit(0)

    def _find_class(self) -> Any:
        names = vars(self._module)
        return next((names[name] for name in CLASS_NAMES if name in names), None)

    def _construct(self) -> None:
        player_class, real_choice = self._find_class(), random.choice
        if player_class is None:
            raise NameError("the file stops or asks for input before it defines its class")
        random.seed(self._seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(self._seed)

        # The usual constructor draws its colour by lot, and may work out more from it.
        def choice(options: Any) -> Any:
            is_colour = isinstance(options, list | tuple | str) and tuple(options) == PIECES
            return self._piece if is_colour else real_choice(options)

        random.choice = choice  # type: ignore[assignment]
        self._player = player_class()
        random.choice = real_choice
        self._player.my_piece, self._player.opp = self._piece, self._opponent
        self._true_board()

    def _true_board(self) -> Any:
        """The class's own board, rid of whatever its search or another instance left on it."""
        board = getattr(self._player, "board", None)
        if board is None:
            board = [[" "] * SIZE for _ in range(SIZE)]
        for square, cell in enumerate(self._cells):
            board[square // SIZE][square % SIZE] = cell
        return board

    def _catch_up(self, wanted: dict[str, list[int]]) -> None:
        """Announce the moves since our last request: both sides' last, or a whole position."""
        moves = {}
        for piece, squares in wanted.items():
            held = {square for square, cell in enumerate(self._cells) if cell == piece}
            left = sorted(held.difference(squares))
            moves[piece] = [[square, *left] for square in squares if square not in held]
        order = PIECES if set(self._cells) == {" "} else (self._piece, self._opponent)
        for pair in zip_longest(*(moves[piece] for piece in order)):
            for piece, move in zip(order, pair, strict=True):
                if move:
                    self._announce(move, piece)

    def _announce(self, squares: list[int], piece: str) -> None:
        move = [divmod(square, SIZE) for square in squares]
        self._true_board()
        if piece == self._opponent and hasattr(self._player, "opponent_move"):
            self._player.opponent_move(move)
        elif hasattr(self._player, "place_piece"):
            self._player.place_piece(move, piece)
        for square, cell in zip(squares, (piece, " "), strict=False):
            self._cells[square] = cell

    def _move(self) -> None:
        returned = self._player.make_move(self._true_board())
        text = " ".join(repr(returned).split())[:80]
        print(json.dumps([text, _squares_of(returned)]), file=self._replies, flush=True)


def _squares_of(move: Any) -> list[int]:
    with suppress(TypeError, ValueError):
        # The course's own check lets a drop give (None, None) as its source.
        points = [(index(row), index(col)) for row, col in move if row is not None]
        if len(points) <= 2 and all(0 <= number < SIZE for point in points for number in point):
            return [row * SIZE + col for row, col in points]
    return []


def _exit_with(error: BaseException) -> NoReturn:
    """Show only the frames of the class's own code, and wait for none of its threads."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__ and not frame.filename.startswith("<frozen")
    ]
    print(*report.format(), sep="", end="", file=sys.__stderr__, flush=True)
    os._exit(1)


if __name__ == "__main__":
    Host(Path(sys.argv[1]), sys.argv[2]).run()
