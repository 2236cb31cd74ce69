# The selective search's transposition table, which it keeps from one move to the next.
#
# An entry is two words, and has the whole position, so no other can be taken for it:
#
#     first    | age 7 | move 13 | hands 8 |          mover's men 36 |
#     second   | depth 7 | bound 2 | score 16 |       other's men 36 |
#
# Threads share the table with no lock. The first word is stored scrambled by the second, so halves
# that two threads wrote make no position at all.

from libc.stdint cimport int16_t, uint64_t

from bw.engine.search._tree cimport NO_BOUND, hash_of, keyed
from tablegen.board._board cimport MAX_SQUARES, Hands, Masks


cdef enum:
    BUCKET_BITS = 19
    BUCKET = 4  # entries, which fill one line of the cache
    BUCKET_BYTES = 64
    AGES = 128
    SURE = 127  # the depth of a score that rests on no guess
    NO_MOVE = 8191
    KEY_BITS = MAX_SQUARES + 8
    DEPTH_PER_AGE = 4  # what an entry loses in worth with each later search

cdef struct Slot:
    uint64_t first, second

cdef struct Entry:
    int move, score, bound, depth, age


cdef inline Slot* bucket_of(Slot* slots, Masks men, Hands hands) noexcept nogil:
    return slots + (hash_of(keyed(men, hands)) >> (64 - BUCKET_BITS)) * BUCKET


cdef inline Slot unscrambled(Slot slot) noexcept nogil:
    """It is its own inverse."""
    return Slot(slot.first ^ (slot.second ^ slot.second >> 32) * 0x9E3779B97F4A7C15ULL, slot.second)


cdef inline Slot key_of(Masks men, Hands hands) noexcept nogil:
    return Slot(men.mover | <uint64_t>(hands.mover << 4 | hands.other) << MAX_SQUARES, men.other)


cdef inline bint has_key(Slot slot, Slot key) noexcept nogil:
    return not (
        (slot.first ^ key.first) << 64 - KEY_BITS | (slot.second ^ key.second) << 64 - MAX_SQUARES
    )


cdef inline Entry entry_in(Slot slot) noexcept nogil:
    cdef uint64_t first = slot.first >> KEY_BITS, second = slot.second >> MAX_SQUARES
    return Entry(first & NO_MOVE, <int16_t>second, second >> 16 & 3, second >> 18, first >> 13)


cdef inline Entry recall(Slot* slots, Masks men, Hands hands) noexcept nogil:
    cdef Slot* bucket = bucket_of(slots, men, hands)
    cdef Slot slot
    cdef int n
    for n in range(BUCKET):
        slot = unscrambled(bucket[n])
        if has_key(slot, key_of(men, hands)):
            return entry_in(slot)
    return Entry(NO_MOVE, 0, NO_BOUND, 0, 0)


cdef inline void remember(Slot* slots, Masks men, Hands hands, Entry entry) noexcept nogil:
    """It replaces the position's own entry, or else the shallowest and oldest of the bucket."""
    cdef Slot* bucket = bucket_of(slots, men, hands)
    cdef Slot key = key_of(men, hands), slot
    cdef Entry held
    cdef int n, worth, least = SURE + 1, chosen = 0
    for n in range(BUCKET):
        slot = unscrambled(bucket[n])
        if has_key(slot, key):
            chosen = n
            break
        held = entry_in(slot)
        worth = held.depth - DEPTH_PER_AGE * ((entry.age - held.age) & AGES - 1)
        if worth < least:
            least, chosen = worth, n
    key.first |= <uint64_t>(entry.age << 13 | entry.move) << KEY_BITS
    key.second |= (
        <uint64_t>(entry.depth << 18 | entry.bound << 16 | entry.score & 0xFFFF) << MAX_SQUARES
    )
    bucket[chosen] = unscrambled(key)
