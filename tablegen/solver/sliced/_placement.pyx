"""Solves a sector of the placement phase. It has no cycles, so one sweep is enough."""

cimport cython

from array import array
from functools import cache

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tablegen._values cimport BOTH_HOLD, LOSS_NOW, MOVER_HOLDS
from tablegen.board._bits cimport lowest_bit, prefetch, rank_in
from tablegen.board._board cimport MAX_SQUARES, NO_SQUARE, Board, shape_fits
from tablegen.index._index cimport FRAMES, Edge, Index, Section, colouring_of, edge_of, find_ranks
from tablegen.solver.sliced.edges._plan cimport AXES, COLOURINGS

from tablegen.index.graph import after_drop
from tablegen.machine.memory import allocate
from tablegen.values import WIN_SCORE, encoding_for, score


cdef enum:
    MAX_SLOTS = 126  # the ways to share nine pieces
    LOW_RANKS = 5
    BLOCK = 2048  # classes
    DID_NOT_FIT = 0x100
    BY_OTHER = 1  # who holds a shape
    BY_MOVER = 2

cdef uint8_t FINISHED_CODES[4]
FINISHED_CODES = [0, LOSS_NOW, MOVER_HOLDS, BOTH_HOLD]


def solve_placement(workshop, sector, read):
    rules, index = workshop.rules, workshop.index
    workshop.report(0, f"{sector.on_board} on the board")
    encoding = encoding_for(rules.can_uncover)
    preferences = tabulate_preferences(encoding, rules.opponent_chooses(sector.hands))
    values = allocate(len(index.span(index.number_of(sector))))
    dropper = Dropper(workshop.board, index, sector, values, read, preferences)
    if not all(workshop.workers.run(dropper.solve, index.classes(sector.on_board), BLOCK)):
        raise encoding.overflow()
    return values


@cache
def tabulate_preferences(encoding, opponent_chooses):
    """By the child's code, a number that is greater for a drop that suits its chooser better.

    Its low byte is the code that the drop gives the parent, so the greatest carries its own result.
    """
    sign = -1 if opponent_chooses else 1
    return array("I", [
        (WIN_SCORE + sign * score(value)) << 9 | encoding.codes.get(value, DID_NOT_FIT)
        for value in encoding.move_values
    ])


@cython.final
cdef class Dropper:
    cdef Board board
    cdef Index index
    cdef const Section* section
    cdef const Section* children
    cdef uint8_t[::1] values
    cdef const uint8_t[::1] child_values
    cdef const uint32_t[::1] preferences
    # By the new piece's rank, and the colouring of the others.
    cdef uint16_t child_slot[AXES][COLOURINGS >> 1]

    def __init__(self, Board board, Index index, sector, values, read, preferences):
        child = after_drop(sector)
        cdef const Section* children = index.checked_section(index.number_of(child), 0, 0)
        cdef int on_board = sector.on_board, rank, colouring, below, dropped
        self.board = board
        self.index = index
        self.section = index.checked_section(index.number_of(sector), 0, 0)
        self.values, self.children, self.child_values = values, children, read(child, slice(None))
        self.preferences = preferences
        for rank in range(on_board + 1):
            for colouring in range(1 << on_board):
                below = colouring & ((1 << rank) - 1)
                dropped = below | 1 << rank | (colouring - below) << 1
                self.child_slot[rank][colouring] = children.slot_of[dropped ^ ((2 << on_board) - 1)]

    def solve(self, int64_t start, int64_t stop):
        """Return whether every distance fitted."""
        cdef int64_t number
        cdef bint fitted = True
        with nogil:
            for number in range(start, stop):
                fitted &= self.solve_class(number)
        return fitted

    cdef bint solve_class(self, int64_t number) noexcept nogil:
        cdef uint64_t occupancy = self.index.occupancy_of(self.section.layer, number)
        cdef int64_t first = number * self.section.slots
        cdef Edge drops[MAX_SQUARES]
        cdef uint32_t best[MAX_SLOTS]
        cdef uint8_t holders[MAX_SLOTS]
        cdef int count = self.list_drops(occupancy, drops), slot
        cdef bint fitted = True
        self.find_holders(occupancy, holders)
        self.choose_drops(occupancy, drops, count, best)
        for slot in range(self.section.slots):
            if holders[slot]:
                self.values[first + slot] = FINISHED_CODES[holders[slot]]
            else:
                self.values[first + slot] = best[slot] & 0xFF
                fitted &= not best[slot] & DID_NOT_FIT
        return fitted

    cdef int list_drops(self, uint64_t occupancy, Edge* drops) noexcept nogil:
        cdef const Section* children = self.children
        cdef uint64_t targets = self.board.all_squares ^ occupancy
        cdef int count = 0, offset
        if not occupancy:
            targets = self.board.openings
        while targets:
            drops[count] = edge_of(self.index, children, occupancy, NO_SQUARE, lowest_bit(targets))
            targets &= targets - 1
            for offset in range(0, children.slots, 64):
                prefetch(&self.child_values[drops[count].first_slot + offset])
            count += 1
        return count

    cdef void find_holders(self, uint64_t occupancy, uint8_t* holders) noexcept nogil:
        cdef int shape, slot, ranks, owned
        memset(holders, 0, self.section.slots)
        for shape in range(self.board.shape_count):
            if shape_fits(self.board, shape, occupancy):
                ranks = colouring_of(self.board.filled[shape], occupancy)
                for slot in range(self.section.slots):
                    owned = self.section.colouring_at[slot] & ranks
                    holders[slot] |= BY_MOVER * (owned == ranks) | BY_OTHER * (owned == 0)

    cdef void choose_drops(
        self, uint64_t occupancy, const Edge* drops, int count, uint32_t* best
    ) noexcept nogil:
        cdef uint16_t colourings[FRAMES][MAX_SLOTS]
        cdef const Edge* drop
        cdef int number, rank, turned = 0
        memset(best, 0, self.section.slots * sizeof(uint32_t))
        for number in range(count):
            drop = &drops[number]
            if not turned & 1 << drop.frame:
                turned |= 1 << drop.frame
                self.turn_colourings(occupancy, drop.frame, colourings[drop.frame])
            rank = rank_in(drop.occupancy, self.index.square_image[drop.frame][drop.target])
            improve(
                best, self.section.slots, colourings[drop.frame], self.child_slot[rank],
                &self.child_values[drop.first_slot], &self.preferences[0],
            )

    cdef void turn_colourings(self, uint64_t occupancy, int frame, uint16_t* turned) noexcept nogil:
        """Each slot's colouring in this image of the occupancy."""
        cdef uint8_t ranks[AXES]
        cdef uint16_t halves[2][1 << LOW_RANKS]
        cdef int piece, half, size, colouring, slot
        find_ranks(self.index, occupancy, frame, ranks)
        halves[0][0] = halves[1][0] = 0
        for piece in range(self.section.layer.on_board):
            half, size = piece // LOW_RANKS, 1 << piece % LOW_RANKS
            for colouring in range(size):
                halves[half][size + colouring] = halves[half][colouring] | 1 << ranks[piece]
        for slot in range(self.section.slots):
            colouring = self.section.colouring_at[slot]
            turned[slot] = (
                halves[0][colouring & ((1 << LOW_RANKS) - 1)] | halves[1][colouring >> LOW_RANKS]
            )


cdef inline void improve(
    uint32_t* best, int slots, const uint16_t* colourings, const uint16_t* child_slot,
    const uint8_t* child, const uint32_t* preferences,
) noexcept nogil:
    """Its arguments are plain pointers so that they stay in registers."""
    cdef int slot
    for slot in range(slots):
        best[slot] = max(best[slot], preferences[child[child_slot[colourings[slot]]]])
