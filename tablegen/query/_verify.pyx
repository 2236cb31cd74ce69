"""Checks entries against their children, one position at a time, with the forward generator.

It shares the index and the list of moves with the rest, and nothing else. How a game ends is
stated here a second time on purpose, so that a slip in the solvers' rule cannot hide itself.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from tablegen._values cimport BOTH_HOLD, MOVER_HOLDS, WIN_SCORE
from tablegen.board._bits cimport count_bits
from tablegen.board._board cimport (
    MAX_MOVES, MAX_SQUARES, Hands, Masks, Move, generate_moves, hands_after, has_too_few,
    holds_shape, masks_after, opponent_chooses,
)
from tablegen.index._index cimport (
    FRAME_BITS, FRAMES, NO_SECTION, Location, Section, coloured, colouring_of, entry_at, image_of,
    least_tagged_image, locate, section_of,
)
from tablegen.query._probe cimport Prober, address_of, code_of


cdef enum:
    FAILED = -32768
    RECENT_ROWS = 2048

# Where the positions on one set of squares lie. The entries of a class all have their children on
# the same few sets, so the rows that were last found are kept, one for each origin and target.
cdef struct Row:
    uint64_t occupancy, least
    int64_t first_entry
    const Section* section


cdef inline int code_by_row(Prober prober, Row* row, Masks men, Hands hands) except -1 nogil:
    """What `code_of` gives. `row` is brought up to date, unless it is the state's own already."""
    cdef int number = section_of(prober.index, men, hands), colouring
    cdef uint64_t occupancy = men.mover | men.other
    cdef Location location
    if number == NO_SECTION:
        return code_of(prober, men, hands)
    if row.occupancy != occupancy or row.section != &prober.index.layout[number]:
        location = locate(prober.index, number, men.mover, men.other)
        row.occupancy, row.least = occupancy, least_tagged_image(prober.index, occupancy)
        row.section = location.section
        row.first_entry = entry_at(prober.index, location) - location.slot
    colouring = colouring_of(
        image_of(prober.index, men.mover, row.least % FRAMES), row.least >> FRAME_BITS
    )
    return address_of(prober, row.first_entry + row.section.slot_of[colouring])[0]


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
        cdef Row rows[RECENT_ROWS]
        memset(rows, 0, sizeof(rows))
        with nogil:
            for member in range(start, stop):
                occupancy = self.prober.index.occupancy_of(section.layer, member)
                first = section.first_entry + member * section.slots
                for slot in range(section.slots):
                    masks = coloured(occupancy, section.colouring_at[slot])
                    code = address_of(self.prober, first + slot)[0]
                    if not self.agrees(masks, hands, code, rows):
                        with gil:
                            return masks.mover, masks.other, hands.mover, hands.other
        return None

    def is_right(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        code = self.prober.code(mover, other, mover_hand, other_hand)
        if code is None:
            raise ValueError("the table has no such position")
        return has_too_few(self.prober.board, count_bits(mover), mover_hand) or self.agrees(
            Masks(mover, other), Hands(mover_hand, other_hand), code, NULL
        )

    cdef bint agrees(self, Masks masks, Hands hands, int code, Row* rows) except -1 nogil:
        cdef uint64_t occupied = masks.mover | masks.other
        cdef bint lost = holds_shape(self.prober.board, masks.other, occupied)
        if holds_shape(self.prober.board, masks.mover, occupied):
            return code == (BOTH_HOLD if lost else MOVER_HOLDS)
        if code == BOTH_HOLD or code == MOVER_HOLDS:
            return False
        return self.scores[code] == (-WIN_SCORE if lost else self.best_score(masks, hands, rows))

    cdef int best_score(self, Masks masks, Hands hands, Row* rows) except FAILED nogil:
        cdef Move moves[MAX_MOVES]
        cdef const Move* move
        cdef int count = generate_moves(self.prober.board, masks, hands, moves)
        cdef int sign = -1 if opponent_chooses(self.prober.board, hands) else 1
        cdef int best = -WIN_SCORE, number, code, child
        cdef Row* row
        if not count and self.prober.board.fills:
            return 0
        for number in range(count):
            move = &moves[number]
            if rows:
                row = &rows[(move.origin * MAX_SQUARES + move.target) % RECENT_ROWS]
                code = code_by_row(self.prober, row, masks_after(move), hands_after(hands, move))
            else:
                code = code_of(self.prober, masks_after(move), hands_after(hands, move))
            child = self.scores[code]
            # The child's score from the other side, and one ply further from the end.
            best = max(best, sign * (-child + (child > 0) - (child < 0)))
        return sign * best
