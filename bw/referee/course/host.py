"""Loads a course-style Teeko class and calls it as the course's own main program would.

    host.py FILE PIECE

It writes a line once it is ready, then answers each line with another. Both are Python literals,
and a board is [black squares, red squares].

    {"move": BOARD}        what make_move returned, the squares in that, and its habits
    {"rehearse": BOARD}    nothing: it sets the board up, with a make_move before each own drop
    {"judge": [BOARD...]}  the class's name, and whether its game_value sees a win on each

It imports nothing of ours, and little else, which keeps it quick to start and leaves the class's
own imports alone.
"""

# ruff: noqa: PTH120, PTH122, PTH118, PTH119 (pathlib is slow to import)
from __future__ import annotations

import builtins
import os
import random
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from itertools import zip_longest
from operator import index
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

CLASS_NAMES = ("TeekoPlayer", "Teeko2Player")
PIECES = ("b", "r")
SIZE = 5


class Host:
    def __init__(self, path: str, piece: str) -> None:
        self._path = path
        self._piece, self._opponent = PIECES if piece == PIECES[0] else PIECES[::-1]
        self._seed = int(os.environ["BW_SEED"])
        stem = os.path.splitext(os.path.basename(path))[0]
        is_taken = stem in sys.modules or stem in sys.stdlib_module_names
        self._module = ModuleType("course_player" if is_taken else stem)
        self._cells = [" "] * SIZE**2
        self._player: Any = None
        # The class may print and read as it likes, so the referee's pipes move out of its way.
        self._requests, self._replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def run(self) -> NoReturn:
        sys.argv = [self._path]
        sys.path.insert(0, os.path.dirname(self._path))
        os.chdir(sys.path[0])
        real_input = builtins.input

        # A file without a __main__ guard starts a game with a person. Raising from `input` would
        # not get past a bare `except`, so we take over there and never return.
        def take_over(_prompt: object = "") -> NoReturn:
            builtins.input = real_input
            frame: FrameType | None = sys._getframe()
            while frame and not self._is_top_level(frame):
                frame = frame.f_back
            self._serve_and_exit(frame.f_lineno if frame else None)

        builtins.input, stop_line = take_over, None
        try:
            module = self._new_module()
            SourceFileLoader(module.__name__, self._path).exec_module(module)
        except (SystemExit, EOFError) as error:
            if self._find_class() is None:
                raise
            trace = error.__traceback__
            while trace and not self._is_top_level(trace.tb_frame):
                trace = trace.tb_next
            stop_line = trace.tb_lineno if trace else None
        except Exception as error:
            _exit_with(error)
        builtins.input = real_input
        self._serve_and_exit(stop_line)

    def _is_top_level(self, frame: FrameType) -> bool:
        return frame.f_globals is vars(self._module) and frame.f_code.co_name == "<module>"

    def _new_module(self) -> ModuleType:
        module = self._module = ModuleType(self._module.__name__)
        module.__file__, sys.modules[module.__name__] = self._path, module
        random.seed(self._seed)
        return module

    def _forget_game(self, stop_line: int) -> None:
        """The abandoned game has left its mark on globals, here and in the files beside this."""
        from runpy import run_path

        load = run_path(os.path.join(os.path.dirname(__file__), "unguarded.py"))
        folder = os.path.dirname(self._path)
        for name, module in list(sys.modules.items()):
            if os.path.dirname(getattr(module, "__file__", None) or "") == folder:
                del sys.modules[name]
        abandoned = self._module
        load["load_without_game"](self._path, vars(self._new_module()), stop_line)
        if self._find_class() is None:  # one statement both defines the class and plays
            self._module = sys.modules[abandoned.__name__] = abandoned

    def _serve_and_exit(self, stop_line: int | None) -> NoReturn:
        verbs: dict[str, Any] = {
            "move": self._move,
            "rehearse": self._rehearse,
            "judge": self._judge,
        }
        try:
            if stop_line:
                self._forget_game(stop_line)
            self._construct()
            print("ready", file=self._replies, flush=True)
            for line in self._requests:
                [(verb, argument)] = eval(line).items()
                print(ascii(verbs[verb](argument)), file=self._replies, flush=True)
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

    def _catch_up(self, wanted: list[list[int]], rehearse: bool = False) -> None:
        """Announce the moves since our last request: both sides' last, or a whole position."""
        moves = {}
        for piece, squares in zip(PIECES, wanted, strict=True):
            held = {square for square, cell in enumerate(self._cells) if cell == piece}
            left = sorted(held.difference(squares))
            moves[piece] = [[square, *left] for square in squares if square not in held]
        order = PIECES if set(self._cells) == {" "} else (self._piece, self._opponent)
        for pair in zip_longest(*(moves[piece] for piece in order)):
            for piece, move in zip(order, pair, strict=True):
                if move:
                    if rehearse and piece == self._piece:
                        with suppress(Exception):
                            self._player.make_move(self._true_board())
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

    def _rehearse(self, wanted: list[list[int]]) -> None:
        """Uses another seed, so that the real moves get the random numbers that they had before."""
        sources = [(random.setstate, random.getstate())]
        if numpy := sys.modules.get("numpy"):
            sources.append((numpy.random.set_state, numpy.random.get_state()))
            numpy.random.seed(self._seed + 1)
        random.seed(self._seed + 1)
        self._catch_up(wanted, rehearse=True)
        for restore, state in sources:
            restore(state)

    def _move(self, wanted: list[list[int]]) -> dict[str, Any]:
        self._catch_up(wanted)
        state, before = self._true_board(), self._numbers()
        returned = self._player.make_move(state)
        after = self._numbers()
        risen = {key[0] for key, number in before.items() if after.get(key) == number + 1}
        squares = _squares_of(returned)
        try:
            changed_state = [cell for row in state for cell in row] != self._cells
        except TypeError:
            changed_state = True
        if changed_state and type(state) is list and not _is_square(state):
            state[:] = [[" "] * SIZE for _ in range(SIZE)]
        return {
            "returned": " ".join(repr(returned).split())[:80],
            "squares": squares,
            "changed_state": changed_state,
            "well_typed": _is_well_typed(returned),
            "counted": int in risen,
            "remembered": bool(risen),
        }

    def _numbers(self) -> dict[tuple[type, bool, str], int]:
        """Each integer and list or set length among its variables: any may count its turns."""
        attributes = {**vars(type(self._player)), **getattr(self._player, "__dict__", {})}
        return {
            (type(value), is_global, name): value if type(value) is int else len(value)
            for is_global, names in ((True, vars(self._module)), (False, attributes))
            for name, value in list(names.items())
            if type(value) in (int, list, set)
        }

    def _judge(self, boards: list[list[list[int]]]) -> dict[str, Any]:
        wins = []
        for black, red in boards:
            self._cells = ["b" if n in black else "r" if n in red else " " for n in range(SIZE**2)]
            try:
                wins.append(bool(self._player.game_value(self._true_board()) == 1))
            except Exception:
                wins.append(False)
        return {"name": type(self._player).__name__, "wins": wins}


def _is_square(state: list[Any]) -> bool:
    return len(state) == SIZE and all(type(row) is list and len(row) == SIZE for row in state)


def _is_well_typed(move: Any) -> bool:
    return isinstance(move, list) and all(
        isinstance(point, tuple) and all(type(number) is int for number in point) for point in move
    )


def _squares_of(move: Any) -> list[int]:
    with suppress(TypeError, ValueError):
        # The course's own check lets a drop give (None, None) as its source.
        points = [(index(row), index(col)) for row, col in move if row is not None]
        if len(points) <= 2 and all(0 <= number < SIZE for point in points for number in point):
            return [row * SIZE + col for row, col in points]
    return []


def _exit_with(error: BaseException) -> NoReturn:
    """Show only the frames of the class's own code, and wait for none of its threads."""
    del sys.path[0]  # the class's folder may hold a token.py of its own
    import traceback

    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame
        for frame in report.stack
        if frame.filename != __file__ and not frame.filename.startswith("<frozen")
    ]
    print(*report.format(), sep="", end="", file=sys.__stderr__, flush=True)
    os._exit(1)


if __name__ == "__main__":
    Host(sys.argv[1], sys.argv[2]).run()
