"""From a position to its byte in the mapped file."""

from array import array

from libc.stdint cimport int64_t, uint8_t, uint64_t

from tablegen._board cimport Board, is_well_formed
from tablegen._index cimport entry_of


cdef enum:
    BATCH = 4096


cdef class Prober:
    """Safe to share between threads. A chunk is checked the first time it is used."""

    def __init__(self, file):
        self.board = Board(file.header.rules)
        self.index = file.index
        self.fewest_on_board = file.fewest_on_board
        self.addresses = array("Q", bytes(8 * ((file.header.entries >> CHUNK_BITS) + 1)))
        self.file = file
        self.chunks = {}

    cdef int load(self, int64_t number) except -1 with gil:
        cdef const uint8_t[::1] chunk = self.chunks.setdefault(number, self.file.chunk(number))
        self.addresses[number] = <size_t>&chunk[0]
        return 0

    def code(self, uint64_t mover, uint64_t other):
        """The position's byte, or None if it is malformed or not covered."""
        if is_well_formed(self.board, mover, other) and covers(self, mover | other):
            return code_of(self, mover, other)
        return None

    def codes(self, const uint64_t[::1] movers, const uint64_t[::1] others, uint8_t[::1] codes):
        """Fill in each position's byte. Return the number of the first that has none, if any."""
        cdef const uint8_t* addresses[BATCH]
        cdef int64_t count = codes.shape[0], first = 0, number, size
        if movers.shape[0] != count or others.shape[0] != count:
            raise ValueError("the arrays differ in length")
        with nogil:
            while first < count:
                size = min(<int64_t>BATCH, count - first)
                for number in range(first, first + size):
                    if not (
                        is_well_formed(self.board, movers[number], others[number])
                        and covers(self, movers[number] | others[number])
                    ):
                        with gil:
                            return number
                    addresses[number - first] = address_of(
                        self, entry_of(self.index, movers[number], others[number])
                    )
                # With nothing between them, the reads wait for memory side by side.
                for number in range(size):
                    codes[first + number] = addresses[number][0]
                first += size
        return None
