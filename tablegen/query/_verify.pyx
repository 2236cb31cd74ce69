"""Checks entries against their children, one position at a time, with the forward generator.

It shares the index and the rules with the solvers, and nothing else.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint64_t

from tablegen.board._board cimport (
    MAX_MOVES, Masks, Move, generate_moves, has_too_few, holds_shape, in_hand_after,
)
from tablegen.index._index cimport Sector, coloured
from tablegen.query._probe cimport Prober, address_of, code_of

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

    def first_wrong(self, int number, int64_t start, int64_t stop):
        """The first state of these classes of a sector whose entry its children contradict."""
        cdef const Sector* sector = self.prober.index.checked_sector(number, start, stop)
        cdef int64_t member, first
        cdef uint64_t occupancy
        cdef Masks masks
        cdef int slot, code
        with nogil:
            for member in range(start, stop):
                occupancy = self.prober.index.occupancy_of(sector.layer, member)
                first = sector.first_entry + member * sector.slots
                for slot in range(sector.slots):
                    masks = coloured(occupancy, sector.colouring_at[slot])
                    code = address_of(self.prober, first + slot)[0]
                    if not self.agrees(masks, sector.in_hand, code):
                        with gil:
                            return masks.mover, masks.other, sector.in_hand
        return None

    def is_right(self, uint64_t mover, uint64_t other, int in_hand):
        code = self.prober.code(mover, other, in_hand)
        if code is None:
            raise ValueError("the table has no such position")
        return has_too_few(self.prober.board, mover, in_hand) or self.agrees(
            Masks(mover, other), in_hand, code
        )

    cdef bint agrees(self, Masks masks, int in_hand, int code) except -1 nogil:
        cdef uint64_t occupied = masks.mover | masks.other
        cdef bint lost = holds_shape(self.prober.board, masks.other, occupied)
        if holds_shape(self.prober.board, masks.mover, occupied):
            return code == (BOTH_HOLD if lost else MOVER_HOLDS)
        if code == BOTH_HOLD or code == MOVER_HOLDS:
            return False
        return self.scores[code] == (-WIN if lost else self.best_score(masks, in_hand))

    cdef int best_score(self, Masks masks, int in_hand) except FAILED nogil:
        cdef Move moves[MAX_MOVES]
        cdef int count = generate_moves(self.prober.board, masks.mover, masks.other, in_hand, moves)
        cdef int sign = -1 if self.prober.board.opponent_chooses[in_hand] else 1
        cdef int best = -WIN, number, child
        if not count and self.prober.board.fills:
            return 0
        in_hand = in_hand_after(in_hand)
        for number in range(count):
            child = self.scores[
                code_of(self.prober, moves[number].mover, moves[number].other, in_hand)
            ]
            best = max(best, sign * (-child + (child > 0) - (child < 0)))
        return sign * best
