# What every sweep of a sector needs: sets of a row's slots, and carrying a slot along an edge.
# A set has a bit for each slot, in `Rows.words` words.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from tablegen.board._bits cimport bit, lowest_bit, rank_in
from tablegen.board._board cimport MAX_ON_BOARD, NO_SQUARE, Board, shapes_meeting
from tablegen.index._index cimport Edge, Index, Section, colouring_of


cdef enum:
    LOW_RANKS = 8
    LOW_COLOURINGS = 1 << LOW_RANKS
    HIGH_RANKS = MAX_ON_BOARD - LOW_RANKS
    HIGH_COLOURINGS = 1 << HIGH_RANKS
    MOVER = 0
    OTHER = 1

# Turns a parent's colouring into the child's along one edge. Split the parent's bits into the low
# ranks and the high ones: the child's colouring is `low[those] + high[these]`.
cdef struct Carry:
    uint32_t low[LOW_COLOURINGS]
    uint32_t high[HIGH_COLOURINGS]


cdef class Rows:
    cdef Board board
    cdef Index index
    cdef const Section* section
    cdef readonly int number, slots
    cdef readonly int64_t classes
    cdef int on_board, mine, words
    cdef uint64_t[:, :, ::1] owned  # by side and rank: the slots in which that side has that piece
    cdef uint64_t[::1] every
    cdef uint64_t[::1] occupancies  # of each class, or 0 until `occupancy` has worked it out

    cdef uint64_t occupancy(self, int64_t member) noexcept nogil
    cdef uint64_t[::1] empty_sets(self, int count)
    cdef void mark_finished(self, uint64_t occupancy, uint8_t* row, uint64_t* sets) noexcept nogil


cdef inline void plan_carry(
    Index index, uint64_t occupancy, const Edge* edge, Carry* carry
) noexcept nogil:
    """The sides change over along a drop or a move, but not along a removal."""
    cdef uint32_t child_bits[2][HIGH_RANKS]
    cdef uint32_t* half
    cdef int counts[2]
    cdef int is_high, rank, square, colouring
    cdef uint32_t child_bit
    counts[0] = counts[1] = carry.low[0] = carry.high[0] = 0
    while occupancy:
        is_high, square = counts[0] == LOW_RANKS, lowest_bit(occupancy)
        occupancy &= occupancy - 1
        square = edge.target if square == edge.origin else square
        child_bit = 0
        if square != NO_SQUARE:
            child_bit = 1 << rank_in(edge.occupancy, index.square_image[edge.frame][square])
        child_bits[is_high][counts[is_high]] = child_bit
        counts[is_high] += 1
        if edge.target != NO_SQUARE:
            half = &carry.high[0] if is_high else &carry.low[0]
            half[0] |= child_bit
    for is_high in range(2):
        half = &carry.high[0] if is_high else &carry.low[0]
        for rank in range(counts[is_high]):
            child_bit = child_bits[is_high][rank]
            for colouring in range(1 << rank):
                half[(1 << rank) + colouring] = half[colouring] ^ child_bit


cdef inline void carry_some(
    Rows rows, const uint64_t* chosen, const Carry* carry, const uint8_t* child, uint8_t* row,
    bint keeps_best,
) noexcept nogil:
    """Give the chosen slots the merits that they reach in the child's row, or keep a better one."""
    cdef const uint32_t* slot_of = rows.section.slot_of
    cdef const uint32_t* colouring_at = rows.section.colouring_at
    cdef uint64_t left, slot, word, colouring, words = rows.words
    cdef uint8_t merit
    for word in range(words):
        left = chosen[word]
        while left:
            slot = <unsigned int>lowest_bit(left)
            left &= left - 1
            colouring = colouring_at[slot]
            merit = child[
                slot_of[carry.low[<uint8_t>colouring] + carry.high[colouring >> LOW_RANKS]]
            ]
            row[slot] = max(row[slot], merit) if keeps_best else merit
        row += 64
        colouring_at += 64


cdef inline void set_some(
    Rows rows, const uint64_t* chosen, uint8_t* row, uint8_t byte
) noexcept nogil:
    cdef uint64_t left
    cdef int word
    for word in range(rows.words):
        left = chosen[word]
        while left:
            row[word * 64 + lowest_bit(left)] = byte
            left &= left - 1


cdef inline void add_slots(uint64_t* found, const uint64_t* more, int words) noexcept nogil:
    cdef int word
    for word in range(words):
        found[word] |= more[word]


cdef inline void add_owning(Rows rows, int side, int ranks, uint64_t* found) noexcept nogil:
    """Add the slots in which the side has every piece of these ranks."""
    cdef const uint64_t* sets[MAX_ON_BOARD]
    cdef int count = 0, words = rows.words, word, number
    cdef uint64_t owning
    sets[0] = sets[1] = sets[2] = &rows.every[0]
    while ranks:
        sets[count] = &rows.owned[side, lowest_bit(ranks), 0]
        ranks, count = ranks & (ranks - 1), count + 1
    if count <= 3:  # as in a mill; with no inner loop, the compiler uses vectors
        for word in range(words):
            found[word] |= sets[0][word] & sets[1][word] & sets[2][word]
        return
    for word in range(words):
        owning = sets[0][word]
        for number in range(1, count):
            owning &= sets[number][word]
        found[word] |= owning


cdef inline uint64_t shapes_within(Board board, int word, uint64_t squares) noexcept nogil:
    return ~shapes_meeting(board.filling, word, ~squares)


cdef inline bint find_closing(
    Rows rows, uint64_t occupancy, int origin, int target, uint64_t* closing
) noexcept nogil:
    """The slots in which the mover closes a mill this way. False, and unwritten, if none can."""
    cdef uint64_t lifted = bit(origin) if origin != NO_SQUARE else 0, mills, needed
    cdef bint found = False
    cdef int word
    for word in range(rows.board.shape_words * rows.board.captures):
        mills = shapes_within(rows.board, word, occupancy ^ lifted | bit(target))
        mills &= shapes_meeting(rows.board.filling, word, bit(target))
        while mills:
            needed = rows.board.filled[word * 64 + lowest_bit(mills)] | lifted
            mills &= mills - 1
            if not found:
                memset(closing, 0, 8 * rows.words)
            add_owning(rows, MOVER, colouring_of(needed, occupancy), closing)
            found = True
    return found


cdef inline void find_holders(
    Rows rows, uint64_t occupancy, int side, uint64_t through, uint64_t* holders
) noexcept nogil:
    """The slots in which the side holds a shape that runs through one of these squares."""
    cdef uint64_t shapes, filled
    cdef int word
    memset(holders, 0, 8 * rows.words)
    for word in range(rows.board.shape_words):
        shapes = shapes_within(rows.board, word, occupancy)
        shapes &= shapes_meeting(rows.board.filling, word, through)
        while shapes:
            filled = rows.board.filled[word * 64 + lowest_bit(shapes)]
            shapes &= shapes - 1
            add_owning(rows, side, colouring_of(filled, occupancy), holders)
