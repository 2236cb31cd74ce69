"""Checks entries against their children, one position at a time, with the forward generator.

It shares the index and the rules with the solver, and nothing else.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t

from tablegen._bits cimport count_bits
from tablegen._board cimport MAX_MOVES, Move, generate_moves, holds_shape
from tablegen._index cimport Layer, Masks, coloured
from tablegen._probe cimport Prober, address_of, code_of

from tablegen.values import BOTH_HOLD_CODE, MOVER_HOLDS_CODE, WIN_SCORE

cdef int WIN = WIN_SCORE, BOTH_HOLD = BOTH_HOLD_CODE, MOVER_HOLDS = MOVER_HOLDS_CODE

cdef enum:
    FAILED = -32768


@cython.final
cdef class Verifier:
    cdef Prober prober
    cdef const int16_t[::1] scores

    def __init__(self, Prober prober, scores):
        self.prober = prober
        self.scores = scores

    def first_wrong(self, int on_board, int64_t start, int64_t stop):
        """The first (mover, other) of these classes whose entry its children contradict."""
        cdef const Layer* layer = self.prober.index.checked_layer(on_board, start, stop)
        cdef int64_t number, first
        cdef uint64_t occupancy
        cdef Masks masks
        cdef int slot
        with nogil:
            for number in range(start, stop):
                occupancy = self.prober.index.occupancy_of(layer, number)
                first = layer.first_entry + number * layer.slots
                for slot in range(layer.slots):
                    masks = coloured(occupancy, layer.colouring_at[slot])
                    if not self.agrees(masks, address_of(self.prober, first + slot)[0]):
                        with gil:
                            return masks.mover, masks.other
        return None

    def is_right(self, uint64_t mover, uint64_t other):
        code = self.prober.code(mover, other)
        if code is None:
            raise ValueError("the table has no such position")
        return self.agrees(Masks(mover, other), code)

    cdef bint agrees(self, Masks masks, int code) except -1 nogil:
        cdef uint64_t occupied = masks.mover | masks.other
        cdef bint lost = holds_shape(self.prober.board, masks.other, occupied)
        if holds_shape(self.prober.board, masks.mover, occupied):
            return code == (BOTH_HOLD if lost else MOVER_HOLDS)
        if code == BOTH_HOLD or code == MOVER_HOLDS:
            return False
        return self.scores[code] == (-WIN if lost else self.best_score(masks))

    cdef int best_score(self, Masks masks) except FAILED nogil:
        cdef Move moves[MAX_MOVES]
        cdef int count = generate_moves(self.prober.board, masks.mover, masks.other, moves)
        cdef int on_board = count_bits(masks.mover | masks.other)
        cdef int sign = -1 if self.prober.board.opponent_chooses[on_board] else 1
        cdef int best = -WIN, number, child
        for number in range(count):
            child = self.scores[code_of(self.prober, moves[number].mover, moves[number].other)]
            best = max(best, sign * (-child + (child > 0) - (child < 0)))
        return sign * best
