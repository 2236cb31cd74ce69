from libc.stdint cimport uint64_t

from tablegen._bits cimport count_bits, lowest_bit
from tablegen._board cimport MAX_SQUARES, MAX_STEPS, Board, shapes_meeting


# The order of `FEATURES` in `weights.py`. Each is counted for the mover, then for the other side.
cdef enum:
    LACKS_ONE, LACKS_TWO, LACKS_THREE, THREATS, MATERIAL, MOBILITY, JUMPS, CENTRE, SIDE_FEATURES

cdef enum:
    FEATURES = 2 * SIDE_FEATURES
    COUNTER_BITS = 4
    MAX_HEURISTIC = 20000


cdef struct Direction:
    uint64_t can_jump  # the squares with room for a jump this way
    int turn  # rotating a mask left by this many bits takes every square one step


cdef class Evaluator:
    cdef Board board
    cdef int centrality[MAX_SQUARES]
    cdef int direction_count
    cdef Direction directions[MAX_STEPS]
    # By word of 64 shapes: those that fill each square; and their sizes, a bit plane at a time.
    cdef uint64_t[:, ::1] through, sizes
    cdef int weights[2][FEATURES]  # while placing, and while moving


cdef inline uint64_t rotated(uint64_t mask, int turn) noexcept nogil:
    return mask << turn | mask >> (-turn & 63)


cdef inline void count_shapes(
    Evaluator evaluator, uint64_t mine, uint64_t theirs, bint placing, int* counts
) noexcept nogil:
    """Count the shapes that the enemy is not in, by how many of my pieces they lack."""
    cdef uint64_t lacking[COUNTER_BITS]
    cdef uint64_t rest, borrow, few, almost, filled, gap, completing = 0
    cdef int word, plane, square
    counts[LACKS_ONE] = counts[LACKS_TWO] = counts[LACKS_THREE] = 0
    for word in range(evaluator.board.shape_words):
        for plane in range(COUNTER_BITS):
            lacking[plane] = evaluator.sizes[word, plane]
        rest = mine
        while rest:  # subtract one from 64 counters at once
            borrow = evaluator.through[word, lowest_bit(rest)]
            rest &= rest - 1
            for plane in range(COUNTER_BITS):
                lacking[plane] ^= borrow
                borrow &= lacking[plane]
        few = ~(lacking[2] | lacking[3] | shapes_meeting(evaluator.board.filling, word, theirs))
        almost = few & lacking[0] & ~lacking[1]
        counts[LACKS_ONE] += count_bits(almost)
        counts[LACKS_TWO] += count_bits(few & lacking[1] & ~lacking[0])
        counts[LACKS_THREE] += count_bits(few & lacking[1] & lacking[0])
        while almost:
            filled = evaluator.board.filled[word * 64 + lowest_bit(almost)]
            almost &= almost - 1
            gap = filled & ~mine
            square = lowest_bit(gap)
            if placing or evaluator.board.neighbours[square] & mine & ~filled:
                completing |= gap
    counts[THREATS] = (completing != 0) + (completing & (completing - 1) != 0)


cdef inline void count_side(
    Evaluator evaluator, uint64_t mine, uint64_t theirs, bint placing, int* counts
) noexcept nogil:
    cdef uint64_t empty = ~(mine | theirs), rest = mine, reach = 0, landings = 0, jumpable
    cdef int square, number, material = 0, centre = 0
    cdef Direction* direction
    while rest:
        square = lowest_bit(rest)
        rest &= rest - 1
        reach |= evaluator.board.neighbours[square]
        centre += evaluator.centrality[square]
        material += 1
    for number in range(evaluator.direction_count):
        direction = &evaluator.directions[number]
        jumpable = rotated(mine & direction.can_jump, direction.turn) & theirs
        landings |= rotated(jumpable, direction.turn)
    counts[MATERIAL] = material
    counts[CENTRE] = centre
    counts[MOBILITY] = count_bits(reach & empty)
    counts[JUMPS] = count_bits(landings & empty)
    count_shapes(evaluator, mine, theirs, placing, counts)


cdef inline void count_features(
    Evaluator evaluator, uint64_t mover, uint64_t other, bint placing, int* counts
) noexcept nogil:
    count_side(evaluator, mover, other, placing, counts)
    count_side(evaluator, other, mover, placing, counts + SIDE_FEATURES)


cdef inline int evaluate(
    Evaluator evaluator, uint64_t mover, uint64_t other, bint placing
) noexcept nogil:
    cdef int counts[FEATURES]
    cdef int number, total = 0
    count_features(evaluator, mover, other, placing, counts)
    for number in range(FEATURES):
        total += evaluator.weights[not placing][number] * counts[number]
    return max(-<int>MAX_HEURISTIC, min(total, <int>MAX_HEURISTIC))
