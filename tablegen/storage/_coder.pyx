"""Compresses a chunk of a Morris table, by what each position says about its value.

zstd knows only how common each byte is. But a side that is about to close a mill, or that has more
room to move, wins sooner and more often. So each position is put in a *context* by such things, and
its byte is coded by how common it is in that context. That saves about a fifth.

The coder is Jarosław Duda's rANS. `docs/table-format.md` defines it, and the contexts.
"""

cimport cython

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from tablegen.board._bits cimport bit, count_bits, lowest_bit
from tablegen.board._board cimport MAX_ON_BOARD, Board, flies
from tablegen.index._index cimport Index, Section, colouring_of

from math import comb


cdef enum:
    CHUNK = 1 << 15
    SHARE_BITS = 12
    ALL_SHARES = 1 << SHARE_BITS
    # The states take turns, so that the processor works on all of them at once. In a round each
    # takes two bytes, which is at most one word.
    STATES = 8
    ROUND = 2 * STATES
    MOST_WORDS = CHUNK // 2 + 2 * STATES

cdef uint64_t LEAST_STATE = 1ULL << 32

# A byte's part of the ALL_SHARES of its context.
cdef struct Share:
    uint16_t start, size

include "_contexts.pxi"

CONTEXTS, WHOLE_SHARE = CONTEXT_COUNT, ALL_SHARES


@cython.final
cdef class Coder:
    """`sizes` has the share of each byte in each context. Any thread may use it."""

    cdef Contexts contexts
    # One more context fills up the last round. Its only byte is 0, and so it leaves a state alone.
    cdef Share shares[CONTEXT_COUNT + 1][256]
    cdef uint8_t byte_at[CONTEXT_COUNT + 1][ALL_SHARES]

    def __init__(self, Contexts contexts, const uint16_t[::1] sizes):
        cdef int context, byte, start, size
        self.contexts = contexts
        if sizes.shape[0] != CONTEXT_COUNT * 256:
            raise ValueError("the shares do not fit the contexts")
        self.shares[<int>CONTEXT_COUNT][0].size = ALL_SHARES
        for context in range(CONTEXT_COUNT):
            start = 0
            for byte in range(256):
                size = sizes[256 * context + byte]
                if start + size > ALL_SHARES:
                    raise ValueError("the shares of a context are more than the whole")
                self.shares[context][byte] = Share(start, size)
                memset(&self.byte_at[context][0] + start, byte, size)
                start += size

    cdef int64_t prepare(self, int64_t number, int size, uint8_t* contexts) noexcept nogil:
        """Returns the number of rounds."""
        self.contexts.find(number, size, contexts)
        memset(contexts + size, CONTEXT_COUNT, ROUND)
        return (size + ROUND - 1) // ROUND

    def pack(self, int64_t number, const uint8_t[::1] chunk):
        """A state gives its bytes back last first, so they are taken in from the end."""
        cdef uint8_t contexts[CHUNK + AT_ONCE]
        cdef uint8_t values[CHUNK + ROUND]
        cdef uint32_t words[MOST_WORDS]
        cdef uint64_t states[STATES]
        cdef int64_t turn, which, place, start = MOST_WORDS
        cdef int size = self.contexts.checked_size(number, chunk.shape[0])
        cdef uint64_t state, both, is_full
        cdef Share first, second
        with nogil:
            memcpy(values, &chunk[0], size)
            memset(values + size, 0, ROUND)
            for which in range(STATES):
                states[which] = LEAST_STATE
            for turn in range(self.prepare(number, size, contexts) - 1, -1, -1):
                for which in range(STATES - 1, -1, -1):
                    place, state = turn * ROUND + which, states[which]
                    first = self.shares[contexts[place]][values[place]]
                    second = self.shares[contexts[place + STATES]][values[place + STATES]]
                    both = first.size * second.size
                    if not both:
                        with gil:
                            raise ValueError("a byte of the chunk has no share")
                    is_full = state >> (64 - 2 * SHARE_BITS) >= both
                    words[start - 1] = state
                    start, state = start - is_full, state >> 32 * is_full
                    states[which] = with_byte(with_byte(state, second), first)
            start -= 2 * STATES
            memcpy(words + start, states, sizeof(states))
        return (<char*>words)[4 * start:sizeof(words)]

    def unpack(self, int64_t number, const uint8_t[::1] frame, int size):
        """A damaged frame gives wrong bytes, but nothing is read outside these arrays."""
        cdef uint8_t contexts[CHUNK + AT_ONCE]
        cdef uint8_t values[CHUNK]
        cdef uint32_t words[MOST_WORDS]
        cdef uint64_t states[STATES]
        cdef const uint32_t* word = words + 2 * STATES
        cdef int64_t turn, which, place
        cdef uint64_t state, is_low
        self.contexts.checked_size(number, size)
        if not sizeof(states) <= <size_t>frame.shape[0] <= sizeof(words):
            raise ValueError("the frame has an impossible size")
        with nogil:
            memcpy(words, &frame[0], frame.shape[0])
            memcpy(states, words, sizeof(states))
            for turn in range(self.prepare(number, size, contexts)):
                for which in range(STATES):
                    place, state = turn * ROUND + which, states[which]
                    states[which] = self.without_byte(state, contexts[place], values + place)
                for which in range(STATES):
                    place = turn * ROUND + STATES + which
                    state = self.without_byte(states[which], contexts[place], values + place)
                    is_low = state >> 32 == 0
                    states[which] = state << 32 * is_low | word[0] & -is_low
                    word += is_low
        return (<char*>values)[:size]

    cdef inline uint64_t without_byte(
        self, uint64_t state, uint64_t context, uint8_t* byte
    ) noexcept nogil:
        byte[0] = self.byte_at[context][state % ALL_SHARES]
        cdef Share share = self.shares[context][byte[0]]
        return share.size * (state >> SHARE_BITS) + state % ALL_SHARES - share.start


cdef inline uint64_t with_byte(uint64_t state, Share share) noexcept nogil:
    return (state // share.size << SHARE_BITS) + state % share.size + share.start
