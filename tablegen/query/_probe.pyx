"""From a position to its code in the table."""

from libc.stdint cimport int8_t, int16_t, uint64_t

from tablegen._values cimport (
    BOTH_HOLD, CAPPED_WIN, LAST_DISTANCE, MOVER_HOLDS, NO_OUTCOME, WIN_SCORE,
)
from tablegen.board._board cimport States, fault_in, hands_at, masks_at, states_in
from tablegen.index._index cimport Location, least_tagged_image, locate_by, prefetch_class

from tablegen import values

assert (LOSS_NOW, CAPPED_WIN, LAST_DISTANCE, BOTH_HOLD, MOVER_HOLDS, WIN_SCORE, NO_OUTCOME) == (
    values.LOSS_NOW_CODE, values.CAPPED_WIN_CODE, values.LAST_DISTANCE_CODE, values.BOTH_HOLD_CODE,
    values.MOVER_HOLDS_CODE, values.WIN_SCORE, values.NO_OUTCOME,
)

cdef enum:
    BATCH = 2048
    LOCATED_AT_ONCE = 128
    # Instead of the number of a section or an entry.
    TOO_FEW = NO_SECTION
    UNKNOWN = -2

cdef uint8_t STAND_INS[2]  # the bytes to read for those two
STAND_INS = [LOSS_NOW, MOVER_HOLDS]


cdef class Prober:
    """Holds the chunks that it has used: all of them, or `most_chunks`, a power of two.

    Any thread may call `code`. What runs without the GIL needs a `private` prober, since another
    thread could otherwise drop the chunk that it is reading.
    """

    def __init__(self, file, Board board, most_chunks):
        cdef int64_t number
        self.board = board
        self.index = file.index
        self.file = file
        self.has_long_lines = bool(file.header.longest)
        self.covered = bytes([each.sectors[0] in file.coverage for each in self.index.sections])
        room = 1 << (file.chunk_count - 1).bit_length()
        self.keeps_all = most_chunks is None or room <= most_chunks
        self.chunks = [None] * (room if self.keeps_all else most_chunks)
        self.held_mask = len(self.chunks) - 1
        self.held_memory = bytearray(len(self.chunks) * sizeof(Held))
        self.held = <Held*><char*>self.held_memory
        for number in range(len(self.chunks)):
            self.held[number].number = -1

    def private(self):
        return self if self.keeps_all else Prober(self.file, self.board, len(self.chunks))

    cdef int load(self, int64_t number) except -1 with gil:
        content = self.file.chunk(number)
        cdef const uint8_t[::1] chunk = content
        cdef Held* held = &self.held[number & self.held_mask]
        if held.number != number:  # or another thread has just loaded it, and may be reading it
            self.chunks[number & self.held_mask] = content
            held.address = &chunk[0]
            publish(&held.number, number)
        return 0

    cdef int uncapped(self, int64_t entry, int byte) except -1 with gil:
        return self.file.long_code(entry) or byte

    def covers(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        return covered_section(self, Masks(mover, other), Hands(mover_hand, other_hand)) != UNKNOWN

    def code(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        """The state's code, or None if it is malformed or not covered."""
        cdef Masks men = Masks(mover, other)
        cdef Hands hands = Hands(mover_hand, other_hand)
        return None if covered_section(self, men, hands) == UNKNOWN else code_of(self, men, hands)

    def locate(self, arrays, int64_t[::1] entries):
        """Fill in where each state's byte is."""
        cdef States states = states_in(arrays)
        cdef int64_t first, stop = 0
        if entries.shape[0] != states.size:
            raise ValueError("the arrays differ in length")
        with nogil:
            while stop < states.size:
                first, stop = stop, min(stop + LOCATED_AT_ONCE, states.size)
                locate_some(self, states, first, stop, &entries[0])

    def read(self, const int64_t[::1] entries, encoding, int8_t[::1] outcomes, int16_t[::1] plies):
        """Fill in the values at entries that `locate` gave: NO_OUTCOME where there is none."""
        cdef const int8_t[::1] sign_of = encoding.signs
        cdef const int16_t[::1] plies_of = encoding.plies
        cdef uint8_t codes[BATCH]
        cdef int64_t count = entries.shape[0], first = 0, size, number
        cdef int code
        if not count == outcomes.shape[0] == plies.shape[0]:
            raise ValueError("the arrays differ in length")
        with nogil:
            while first < count:
                size = min(<int64_t>BATCH, count - first)
                read_some(self, &entries[first], size, codes)
                for number in range(size):
                    code = code_from(self, entries[first + number], codes[number])
                    outcomes[first + number], plies[first + number] = sign_of[code], plies_of[code]
                first += size


cdef inline int covered_section(Prober prober, Masks men, Hands hands) noexcept nogil:
    """The section that has the state's byte, or else TOO_FEW or UNKNOWN."""
    if fault_in(prober.board, men, hands):
        return UNKNOWN
    cdef int section = section_of(prober.index, men, hands)
    return section if section == TOO_FEW or prober.covered[section] else UNKNOWN


cdef void locate_some(
    Prober prober, States states, int64_t first, int64_t stop, int64_t* entries
) noexcept nogil:
    """Each step has a short loop of its own, in which the processor works on many states at once.

    The last reads a part of the index that is seldom in the cache, so the one before asks for it.
    """
    cdef uint64_t leasts[LOCATED_AT_ONCE]
    cdef Location locations[LOCATED_AT_ONCE]
    cdef Masks men
    cdef int64_t row
    for row in range(first, stop):
        men = masks_at(&states, row)
        entries[row] = covered_section(prober, men, hands_at(prober.board, &states, row))
    for row in range(first, stop):
        if entries[row] >= 0:
            men = masks_at(&states, row)
            leasts[row - first] = least_tagged_image(prober.index, men.mover | men.other)
    for row in range(first, stop):
        if entries[row] >= 0:
            locations[row - first] = locate_by(
                prober.index, entries[row], states.movers[row], leasts[row - first]
            )
            prefetch_class(prober.index, locations[row - first])
    for row in range(first, stop):
        if entries[row] >= 0:
            entries[row] = entry_at(prober.index, locations[row - first])


cdef int read_some(
    Prober prober, const int64_t* entries, int64_t size, uint8_t* codes
) except -1 nogil:
    cdef const uint8_t* addresses[BATCH]
    cdef int64_t number, entry
    for number in range(size):
        entry = entries[number]
        if entry < 0:
            addresses[number] = &STAND_INS[~entry]
        else:
            addresses[number] = address_of(prober, entry)
        if not prober.keeps_all:  # loading the next chunk may drop this one
            codes[number] = addresses[number][0]
    # These reads miss the cache. In a loop of their own, the processor waits for many at once.
    for number in range(size if prober.keeps_all else 0):
        codes[number] = addresses[number][0]
    return 0
