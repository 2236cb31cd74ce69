"""What the two kernels have in common: each is a function that solves one group of sectors."""

from collections.abc import Callable, Iterator
from typing import Protocol

from tablegen.board._board import board_of
from tablegen.board.rules import Rules
from tablegen.index._index import Index
from tablegen.index.graph import Group
from tablegen.index.sectors import Sector
from tablegen.machine.memory import Scratch
from tablegen.machine.parallel import Workers
from tablegen.values import LongLines


class Workshop:
    """The rules, and the tools for working on them. Nothing in it can change a result."""

    def __init__(self, rules: Rules, index: Index, workers: Workers) -> None:
        self.rules = rules
        self.board = board_of(rules)
        self.index = index
        self.workers = workers
        self.scratch = Scratch()
        # Called often, with the share of the group that is done and any words about it.
        self.report: Callable[[float, str], None] = lambda share, detail: None


# Gives some of the bytes of the section that holds a solved sector. Any thread may call it.
Read = Callable[[Sector, slice], bytes | memoryview]

# Each of a group's sections: its number in the index, and its bytes.
Solved = Iterator[tuple[int, memoryview]]

# A kernel reads only the sectors that its group leads to, and knows nothing of where they are kept.
Kernel = Callable[[Workshop, Group, Read], Solved]


class SolvedSectors(Protocol):
    """Wherever they are kept."""

    def read(self, sector: Sector, part: slice) -> bytes | memoryview: ...
    def long_lines(self, sector: Sector) -> LongLines: ...
