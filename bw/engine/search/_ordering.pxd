# The order in which the selective search tries moves: captures first, and then by how often each
# move has refuted a line so far.

from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from tablegen.board._board cimport NO_SQUARE, Move


cdef enum:
    MOST_MERIT = 1 << 13
    MERIT_PER_DEPTH = 16  # times the depth again, since a deeper cut-off saves far more
    MOST_CREDIT = 2000

# One side's record. A drop's origin, NO_SQUARE, wraps round to 63.
cdef struct Merits:
    int16_t ways[64][64]  # by origin and target
    int16_t victims[64]


cdef inline void rank(
    const Merits* merits, const Move* moves, int count, int* promise, int move_bits
) noexcept nogil:
    cdef int number, merit
    for number in range(count):
        merit = merits.ways[moves[number].origin & 63][moves[number].target]
        if moves[number].captured != NO_SQUARE:
            merit = 2 * MOST_MERIT + merit // 2 + merits.victims[moves[number].captured]
        promise[number] = (merit + 2 * MOST_MERIT) << move_bits | number


cdef inline void credit(Merits* merits, const Move* move, int depth, bint refutes) noexcept nogil:
    """For a move that has ended a node's search, or was tried there before the one that did."""
    cdef int amount = min(MERIT_PER_DEPTH * depth * depth, <int>MOST_CREDIT) * (2 * refutes - 1)
    nudge(&merits.ways[move.origin & 63][move.target], amount)
    if move.captured != NO_SQUARE:
        nudge(&merits.victims[move.captured], amount)


cdef inline void nudge(int16_t* merit, int amount) noexcept nogil:
    """Each change also shrinks what was there, so old news fades and no merit passes the most."""
    merit[0] += amount - merit[0] * abs(amount) // <int>MOST_MERIT
