"""From a position to its byte in the table."""

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t

from tablegen._values cimport BOTH_HOLD, LAST_DISTANCE, MOVER_HOLDS, NO_OUTCOME, WIN_SCORE
from tablegen.board._board cimport Board, States, fault_in, hands_at, masks_at, states_in
from tablegen.index._index cimport Location, prefetch_class

from tablegen import values

assert (LOSS_NOW, LAST_DISTANCE, BOTH_HOLD, MOVER_HOLDS, WIN_SCORE, NO_OUTCOME) == (
    values.LOSS_NOW_CODE, values.LAST_DISTANCE_CODE, values.BOTH_HOLD_CODE,
    values.MOVER_HOLDS_CODE, values.WIN_SCORE, values.NO_OUTCOME,
)

cdef extern from *:
    """
    #define publish(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
    """
    void publish(int64_t* address, int64_t value)

cdef enum:
    BATCH = 2048
    LAG = 8
    # Instead of an entry's number.
    TOO_FEW = -1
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

    def covers(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        return has_byte(self, Masks(mover, other), Hands(mover_hand, other_hand))

    def code(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        """The state's byte, or None if it is malformed or not covered."""
        cdef Masks men = Masks(mover, other)
        cdef Hands hands = Hands(mover_hand, other_hand)
        return code_of(self, men, hands) if has_byte(self, men, hands) else None

    def locate(self, arrays, int64_t[::1] entries):
        """Fill in where each state's byte is."""
        cdef States states = states_in(arrays)
        cdef int64_t first = 0
        if entries.shape[0] != states.size:
            raise ValueError("the arrays differ in length")
        with nogil:
            while first < states.size:
                locate_some(
                    self, states, first, min(<int64_t>BATCH, states.size - first), &entries[first]
                )
                first += BATCH

    def read(self, const int64_t[::1] entries, encoding, int8_t[::1] outcomes, int16_t[::1] plies):
        """Fill in the values at entries that `locate` gave: NO_OUTCOME where there is none."""
        cdef const int8_t[::1] sign_of = encoding.signs
        cdef const int16_t[::1] plies_of = encoding.plies
        cdef uint8_t codes[BATCH]
        cdef int64_t count = entries.shape[0], first = 0, size, number
        if not count == outcomes.shape[0] == plies.shape[0]:
            raise ValueError("the arrays differ in length")
        with nogil:
            while first < count:
                size = min(<int64_t>BATCH, count - first)
                read_some(self, &entries[first], size, codes)
                for number in range(size):
                    outcomes[first + number] = sign_of[codes[number]]
                    plies[first + number] = plies_of[codes[number]]
                first += size


cdef inline bint has_byte(Prober prober, Masks men, Hands hands) noexcept nogil:
    if fault_in(prober.board, men, hands):
        return False
    cdef int section = section_of(prober.index, men, hands)
    return section == NO_SECTION or prober.covered[section]


cdef void locate_some(
    Prober prober, States states, int64_t first, int64_t size, int64_t* entries
) noexcept nogil:
    """Finding an entry reads a part of the index that is seldom in the cache.

    So the first step only asks for that part, and the second follows LAG states behind, by when it
    has arrived.
    """
    cdef Location locations[BATCH]
    cdef Masks men
    cdef Hands hands
    cdef int64_t number, behind
    cdef int section
    for number in range(size + LAG):
        if number < size:
            men = masks_at(&states, first + number)
            hands = hands_at(prober.board, &states, first + number)
            locations[number].section, entries[number] = NULL, UNKNOWN
            if not fault_in(prober.board, men, hands):
                section = section_of(prober.index, men, hands)
                if section == NO_SECTION:
                    entries[number] = TOO_FEW
                elif prober.covered[section]:
                    locations[number] = locate(prober.index, section, men.mover, men.other)
                    prefetch_class(prober.index, locations[number])
        behind = number - LAG
        if behind >= 0 and locations[behind].section:
            entries[behind] = entry_at(prober.index, locations[behind])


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
