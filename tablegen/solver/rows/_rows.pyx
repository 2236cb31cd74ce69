"""The shape of a sector's rows, and the passes over them that need no cycles resolved.

Those read sectors that are already solved, as merits, and write one row for each class.
"""

cimport cython

from libc.string cimport memcpy

from tablegen._values cimport (
    BOTH_HOLD, CAPPED_WIN, LAST_DISTANCE, LOSS_NOW, MOVER_HOLDS, WIN_NOW_MERIT, code_for, merit_of,
)
from tablegen.board._bits cimport rank_in
from tablegen.board._board cimport MAX_ON_BOARD, MAX_SQUARES, NO_SQUARE, drop_targets
from tablegen.index._index cimport FRAMES, Edge, edge_of, find_ranks

from tablegen.machine._cpu import chosen_kernel
from tablegen.machine.memory import allocate


cdef extern from "tools/builds.h":
    Tools tools_named(const char* name)


cdef class Rows:
    """The shape of one sector's rows."""

    def __init__(self, Board board, Index index, sector, take):
        """`take(size)` gives zeroes, or the `occupancies` of other rows with as many men."""
        self.board, self.index, self.number = board, index, index.number_of(sector)
        self.section = index.checked_section(self.number, 0, 0)
        self.slots, self.classes = self.section.slots, self.section.layer.classes
        self.on_board, self.occupancies = sector.on_board, take(8 * self.classes).cast("Q")
        self.words, self.stride = (self.slots + 63) // 64, (self.slots + 511) // 512 * 8
        self.tools = tools_named(chosen_kernel().encode())
        self.tabulate_owners()
        self.tabulate_runs(sector.mover_men)

    cdef void tabulate_owners(self):
        cdef uint64_t owning
        cdef int word, slot, size, rank
        shape = (2, self.on_board + 1, self.stride)
        self.owned = self.empty_sets(2 * shape[1]).base.cast("B").cast("Q", shape)
        for word in range(self.words):
            size = min(self.slots - 64 * word, 64)
            for rank in range(self.on_board):
                owning = 0
                for slot in range(64 * word + size - 1, 64 * word - 1, -1):
                    owning += owning + (self.section.colouring_at[slot] >> rank & 1)
                self.owned[MOVER, rank, word] = owning
                self.owned[OTHER, rank, word] = owning ^ ~0ULL >> (64 - size)

    cdef void tabulate_runs(self, int mine):
        cdef int slot
        self.run_starts = allocate(4 << max(self.on_board - RUN_RANKS, 0)).cast("I")
        for slot in range(self.slots - 1, -1, -1):
            self.run_starts[self.section.colouring_at[slot] >> RUN_RANKS] = slot
        self.shape = Shape(self.on_board, mine, self.section.slot_of, &self.run_starts[0])

    cdef uint64_t occupancy(self, int64_t member) noexcept nogil:
        cdef uint64_t before = self.occupancies[member - 1] if member else 0
        if not self.occupancies[member]:
            self.occupancies[member] = (
                self.index.occupancy_after(self.section.layer, before) if before
                else self.index.occupancy_of(self.section.layer, member)
            )
        return self.occupancies[member]

    cdef uint64_t[::1] empty_sets(self, int count):
        """So many sets, one after another. A row of 24 men is too large for the stack."""
        return allocate(8 * count * self.stride, huge_pages=False).cast("Q")

    cdef void mark_finished(self, uint64_t occupancy, uint8_t* row, uint64_t* sets) noexcept nogil:
        """Where a shape wins, overwrite the bytes of the positions that hold one. Uses two sets."""
        cdef uint64_t* lost = sets
        cdef uint64_t* won = sets + self.stride
        cdef int word
        if self.board.captures:
            return
        find_holders(self, occupancy, OTHER, occupancy, lost)
        find_holders(self, occupancy, MOVER, occupancy, won)
        set_some(self, lost, row, LOSS_NOW)
        set_some(self, won, row, MOVER_HOLDS)
        for word in range(self.words):
            won[word] &= lost[word]
        set_some(self, won, row, BOTH_HOLD)


def to_merits(const uint8_t[::1] codes, uint8_t[::1] merits, const uint8_t[::1] table):
    """From each position's byte, write the merit of a move that leads to it.

    They are the usual merits, unless there is a table of them.
    """
    cdef const uint8_t* code = &codes[0]
    cdef uint8_t* merit = &merits[0]
    cdef int64_t number, count = min(codes.shape[0], merits.shape[0])
    with nogil:
        for number in range(count if table is None else 0):
            merit[number] = merit_of(code[number])
        for number in range(0 if table is None else count):
            merit[number] = table[code[number]]


def take_split(
    Index index, int number, const uint8_t[::1] unsplit, uint8_t[::1] rows,
    int64_t start, int64_t stop,
):
    """Fill some rows of a section of format 2 from rows that have every colouring."""
    cdef const Section* section = index.checked_section(number, start, stop)
    cdef int64_t classes = section.layer.classes, member, slot
    cdef int on_board = section.layer.on_board, slots = section.slots
    if (unsplit.shape[0], rows.shape[0]) != (classes << on_board, classes * slots):
        raise ValueError("the rows do not fit the classes")
    cdef const uint32_t* colouring_at = section.colouring_at
    cdef const uint8_t* whole
    cdef uint8_t* row
    with nogil:
        for member in range(start, stop):
            whole, row = &unsplit[member << on_board], &rows[member * slots]
            for slot in range(slots):
                row[slot] = whole[colouring_at[slot]]


include "_removals.pxi"
include "_drops.pxi"
