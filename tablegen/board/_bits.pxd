from libc.stdint cimport uint64_t


cdef extern from "_bits.h" nogil:
    int count_bits(uint64_t mask)
    uint64_t extract_bits(uint64_t bits, uint64_t mask)
    uint64_t deposit_bits(uint64_t bits, uint64_t mask)
    bint has_quick_pext
    uint64_t reversed_bytes "__builtin_bswap64"(uint64_t word)
    const uint64_t SPREAD_BITS[256]
    int lowest_bit "__builtin_ctzll"(uint64_t mask)
    void prefetch "__builtin_prefetch"(const void* address)


# Functions of a whole mask are tabulated in four slices of nine squares.
cdef enum:
    SLICES = 4
    SLICE_BITS = 9
    SLICE_VALUES = 512


cdef inline int slice_of(uint64_t mask, int number) noexcept nogil:
    return (mask >> (number * SLICE_BITS)) & (SLICE_VALUES - 1)


cdef inline uint64_t bit(int square) noexcept nogil:
    return <uint64_t>1 << square


cdef inline int rank_in(uint64_t mask, int square) noexcept nogil:
    """How many squares of the mask come before this one."""
    return count_bits(mask & (bit(square) - 1))
