from libc.stdint cimport int64_t, uint8_t

from tablegen._values cimport LOSS_NOW, may_be_capped
from tablegen.board._board cimport Board, Hands, Masks
from tablegen.index._index cimport NO_SECTION, Index, entry_at, locate, section_of


cdef extern from * nogil:
    """
    #define published(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
    #define publish(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
    """
    int64_t published(const int64_t* address)
    void publish(int64_t* address, int64_t value)

cdef enum:
    NOT_AT_HAND = 1 << 16  # in place of a code

cdef struct Held:
    int64_t number
    const uint8_t* address


cdef class Prober:
    cdef readonly Board board
    cdef readonly Index index
    cdef readonly bint keeps_all
    cdef bint has_long_lines
    cdef const uint8_t[::1] covered  # for each section, whether the table has it
    cdef Held* held  # chunk n is at `held[n & held_mask]`, if anywhere
    cdef int64_t held_mask
    cdef bytearray held_memory
    cdef list chunks  # owns what `held` points to
    cdef object file

    cdef int load(self, int64_t number) except -1 with gil
    cdef int uncapped(self, int64_t entry, int byte) except -1 with gil


cdef inline const uint8_t* address_of(Prober prober, int64_t entry) except NULL nogil:
    """Unless the prober keeps all its chunks, this is good only until the next call."""
    cdef int64_t number = entry >> prober.index.chunk_bits
    cdef Held* held = &prober.held[number & prober.held_mask]
    if published(&held.number) != number:
        prober.load(number)
    return held.address + (entry - (number << prober.index.chunk_bits))


cdef inline int code_from(Prober prober, int64_t entry, int byte) except -1 nogil:
    return prober.uncapped(entry, byte) if prober.has_long_lines and may_be_capped(byte) else byte


cdef inline int code_of(Prober prober, Masks men, Hands hands) except -1 nogil:
    """The code of a well-formed state that the table covers."""
    cdef int section = section_of(prober.index, men, hands)
    if section == NO_SECTION:
        return LOSS_NOW
    cdef int64_t entry = entry_at(prober.index, locate(prober.index, section, men.mover, men.other))
    return code_from(prober, entry, address_of(prober, entry)[0])


cdef inline int code_if_covered(
    Prober prober, Masks men, Hands hands, bint may_unpack
) except -1 nogil:
    """For a state whose game goes on. Unpacking a chunk takes as long as hundreds of probes."""
    cdef int section = section_of(prober.index, men, hands)
    if not prober.covered[section]:
        return NOT_AT_HAND
    cdef int64_t entry = entry_at(prober.index, locate(prober.index, section, men.mover, men.other))
    cdef int64_t number = entry >> prober.index.chunk_bits
    if may_unpack or prober.keeps_all or prober.held[number & prober.held_mask].number == number:
        return code_from(prober, entry, address_of(prober, entry)[0])
    return NOT_AT_HAND
