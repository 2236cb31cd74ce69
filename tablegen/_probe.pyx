"""From a position to its byte in the mapped file."""

from array import array

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t

from tablegen._board cimport Board, is_well_formed
from tablegen._index cimport Place, entry_at, place_of

from tablegen.values import LAST_DISTANCE_CODE, WIN_SCORE

cdef int LAST_DISTANCE = LAST_DISTANCE_CODE, WIN = WIN_SCORE


cdef enum:
    BATCH = 2048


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

    def values(
        self, const uint64_t[::1] movers, const uint64_t[::1] others, const int16_t[::1] scores,
        int8_t[::1] outcomes, int16_t[::1] plies,
    ):
        """Fill in each position's value. Return the number of the first that has none, if any."""
        cdef uint8_t codes[BATCH]
        cdef int64_t count = movers.shape[0], first = 0, number, size, found
        cdef int score
        if not count == others.shape[0] == outcomes.shape[0] == plies.shape[0]:
            raise ValueError("the arrays differ in length")
        with nogil:
            while first < count:
                size = min(<int64_t>BATCH, count - first)
                found = read_codes(self, &movers[first], &others[first], size, codes)
                for number in range(size):
                    if number == found or codes[number] > LAST_DISTANCE:
                        with gil:
                            return first + number
                    score = scores[codes[number]]
                    outcomes[first + number] = (score > 0) - (score < 0)
                    plies[first + number] = (WIN + 1 - max(score, -score)) * (score != 0) - 1
                first += size
        return None


cdef int read_codes(
    Prober prober, const uint64_t* movers, const uint64_t* others, int size, uint8_t* codes
) except -1 nogil:
    """Return how many were read: it stops at a position that is malformed or not covered."""
    cdef Place places[BATCH]
    cdef const uint8_t* addresses[BATCH]
    cdef int found = 0, number
    while (
        found < size
        and is_well_formed(prober.board, movers[found], others[found])
        and covers(prober, movers[found] | others[found])
    ):
        places[found] = place_of(prober.index, movers[found], others[found])
        found += 1
    # These two steps miss the cache. In short loops of their own, the misses overlap.
    for number in range(found):
        addresses[number] = address_of(prober, entry_at(prober.index, places[number]))
    for number in range(found):
        codes[number] = addresses[number][0]
    return found
