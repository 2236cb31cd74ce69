"""Checks entries against their children, one position at a time, with the forward generator.

It shares the index and the list of moves with the rest, and nothing else. How a game ends is
stated here a second time on purpose, so that a slip in the solvers' rule cannot hide itself.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from tablegen._values cimport BOTH_HOLD, MOVER_HOLDS, WIN_SCORE
from tablegen.board._bits cimport count_bits
from tablegen.board._board cimport (
    MAX_MOVES, Hands, Masks, Move, generate_moves, hands_after, has_too_few, holds_shape,
    masks_after, opponent_chooses,
)
from tablegen.index._index cimport Section, coloured
from tablegen.query._probe cimport Prober, address_of, code_of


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
        """The first state of these classes of a section whose entry its children contradict."""
        cdef const Section* section = self.prober.index.checked_section(number, start, stop)
        cdef Hands hands = section.hands
        cdef int64_t member, first
        cdef uint64_t occupancy
        cdef Masks masks
        cdef int slot, code
        with nogil:
            for member in range(start, stop):
                occupancy = self.prober.index.occupancy_of(section.layer, member)
                first = section.first_entry + member * section.slots
                for slot in range(section.slots):
                    masks = coloured(occupancy, section.colouring_at[slot])
                    code = address_of(self.prober, first + slot)[0]
                    if not self.agrees(masks, hands, code):
                        with gil:
                            return masks.mover, masks.other, hands.mover, hands.other
        return None

    def is_right(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        code = self.prober.code(mover, other, mover_hand, other_hand)
        if code is None:
            raise ValueError("the table has no such position")
        return has_too_few(self.prober.board, count_bits(mover), mover_hand) or self.agrees(
            Masks(mover, other), Hands(mover_hand, other_hand), code
        )

    cdef bint agrees(self, Masks masks, Hands hands, int code) except -1 nogil:
        cdef uint64_t occupied = masks.mover | masks.other
        cdef bint lost = holds_shape(self.prober.board, masks.other, occupied)
        if holds_shape(self.prober.board, masks.mover, occupied):
            return code == (BOTH_HOLD if lost else MOVER_HOLDS)
        if code == BOTH_HOLD or code == MOVER_HOLDS:
            return False
        return self.scores[code] == (-WIN_SCORE if lost else self.best_score(masks, hands))

    cdef int best_score(self, Masks masks, Hands hands) except FAILED nogil:
        cdef Move moves[MAX_MOVES]
        cdef const Move* move
        cdef int count = generate_moves(self.prober.board, masks, hands, moves)
        cdef int sign = -1 if opponent_chooses(self.prober.board, hands) else 1
        cdef int best = -WIN_SCORE, number, child
        if not count and self.prober.board.fills:
            return 0
        for number in range(count):
            move = &moves[number]
            child = self.scores[code_of(self.prober, masks_after(move), hands_after(hands, move))]
            # The child's score from the other side, and one ply further from the end.
            best = max(best, sign * (-child + (child > 0) - (child < 0)))
        return sign * best
