from libc.stdint cimport int64_t, uint8_t, uint64_t

from tablegen._bits cimport count_bits
from tablegen._board cimport Board
from tablegen._index cimport Index, entry_of


cdef enum:
    CHUNK_BITS = 18
    CHUNK_MASK = (1 << CHUNK_BITS) - 1


cdef class Prober:
    cdef readonly Board board
    cdef Index index
    cdef int fewest_on_board
    cdef size_t[::1] addresses  # of each chunk, or 0 until it is first used
    cdef object file
    cdef dict chunks

    cdef int load(self, int64_t number) except -1 with gil


cdef inline const uint8_t* address_of(Prober prober, int64_t entry) except NULL nogil:
    if not prober.addresses[entry >> CHUNK_BITS]:
        prober.load(entry >> CHUNK_BITS)
    return <const uint8_t*>prober.addresses[entry >> CHUNK_BITS] + (entry & CHUNK_MASK)


cdef inline bint covers(Prober prober, uint64_t occupancy) noexcept nogil:
    return count_bits(occupancy) >= prober.fewest_on_board


cdef inline int code_of(Prober prober, uint64_t mover, uint64_t other) except -1 nogil:
    """The byte of a well-formed position that the table covers."""
    return address_of(prober, entry_of(prober.index, mover, other))[0]
