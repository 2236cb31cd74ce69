"""From a position to its byte in the table."""

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t

from tablegen.board._bits cimport count_bits
from tablegen.board._board cimport Board, is_well_formed
from tablegen.index._index cimport Place, prefetch_class

from tablegen.values import LAST_DISTANCE_CODE, LOSS_NOW_CODE, WIN_SCORE

assert LOSS_NOW == LOSS_NOW_CODE
cdef int LAST_DISTANCE = LAST_DISTANCE_CODE, WIN = WIN_SCORE

cdef extern from *:
    """
    #define publish(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
    """
    void publish(int64_t* address, int64_t value)

cdef enum:
    BATCH = 2048
    LAG = 8
    NO_VALUE = -128
    # In place of an entry's number.
    TOO_FEW = -1
    UNKNOWN = -2

cdef struct Meaning:
    int16_t outcome, plies

NO_OUTCOME = NO_VALUE
cdef uint8_t STAND_INS[2]
STAND_INS = [LOSS_NOW, 255]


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
        self.most_in_hand = 0 if file.header.movement_only else board.most_in_hand
        places = 1 << (file.chunk_count - 1).bit_length()
        self.keeps_all = most_chunks is None or places <= most_chunks
        self.chunks = [None] * (places if self.keeps_all else most_chunks)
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

    def code(self, uint64_t mover, uint64_t other, int in_hand):
        """The position's byte, or None if it is malformed or not covered."""
        if in_hand <= self.most_in_hand and is_well_formed(self.board, mover, other, in_hand):
            return code_of(self, mover, other, in_hand)
        return None

    def locate(
        self, const uint64_t[::1] movers, const uint64_t[::1] others, const uint8_t[::1] in_hand,
        int64_t[::1] entries,
    ):
        """Fill in where each position's byte is. Without captures, `in_hand` can be None."""
        cdef int64_t count = entries.shape[0], first = 0
        cdef const uint8_t* hands = checked_hands(count, movers, others, in_hand)
        with nogil:
            while first < count:
                locate_some(
                    self, &movers[first], &others[first], hands + first if hands else hands,
                    min(<int64_t>BATCH, count - first), &entries[first],
                )
                first += BATCH

    def read(
        self, const int64_t[::1] entries, const int16_t[::1] scores,
        int8_t[::1] outcomes, int16_t[::1] plies,
    ):
        """Fill in the values at entries that `locate` gave: NO_OUTCOME where there is none."""
        cdef int64_t count = entries.shape[0], first = 0, size
        cdef Meaning meanings[256]
        if not count == outcomes.shape[0] == plies.shape[0]:
            raise ValueError("the arrays differ in length")
        tabulate_meanings(scores, meanings)
        with nogil:
            while first < count:
                size = min(<int64_t>BATCH, count - first)
                read_some(self, &entries[first], size, meanings, &outcomes[first], &plies[first])
                first += size


cdef const uint8_t* checked_hands(
    int64_t count, const uint64_t[::1] movers, const uint64_t[::1] others,
    const uint8_t[::1] in_hand,
) except? NULL:
    if not count == movers.shape[0] == others.shape[0]:
        raise ValueError("the arrays differ in length")
    if in_hand is None or not count:
        return NULL
    if in_hand.shape[0] != count:
        raise ValueError("the arrays differ in length")
    return &in_hand[0]


cdef void locate_some(
    Prober prober, const uint64_t* movers, const uint64_t* others, const uint8_t* hands,
    int64_t size, int64_t* entries,
) noexcept nogil:
    """The second step follows LAG positions behind, by when its part of the index has arrived."""
    cdef Place places[BATCH]
    cdef uint64_t mover, other
    cdef int64_t number, behind
    cdef int hand, sector
    for number in range(size + LAG):
        if number < size:
            mover, other = movers[number], others[number]
            hand = hands[number] if hands else prober.board.full - count_bits(mover | other)
            places[number].sector, entries[number] = NULL, UNKNOWN
            if hand <= prober.most_in_hand and is_well_formed(prober.board, mover, other, hand):
                sector = sector_of(prober.index, mover, other, hand)
                if sector == NO_SECTOR:
                    entries[number] = TOO_FEW
                else:
                    places[number] = place_of(prober.index, sector, mover, other)
                    prefetch_class(prober.index, places[number])
        behind = number - LAG
        if behind >= 0 and places[behind].sector:
            entries[behind] = entry_at(prober.index, places[behind])


cdef int read_some(
    Prober prober, const int64_t* entries, int64_t size, const Meaning* meanings,
    int8_t* outcomes, int16_t* plies,
) except -1 nogil:
    cdef const uint8_t* addresses[BATCH]
    cdef uint8_t codes[BATCH]
    cdef int64_t number, entry
    for number in range(size):
        entry = entries[number]
        if entry < 0:
            addresses[number] = &STAND_INS[~entry]
        else:
            addresses[number] = address_of(prober, entry)
        if not prober.keeps_all:  # the next chunk may take this one's place
            codes[number] = addresses[number][0]
    # These miss the cache. In a short loop of their own the misses overlap, as prefetches do not.
    for number in range(size if prober.keeps_all else 0):
        codes[number] = addresses[number][0]
    for number in range(size):
        outcomes[number] = meanings[codes[number]].outcome
        plies[number] = meanings[codes[number]].plies
    return 0


cdef void tabulate_meanings(const int16_t[::1] scores, Meaning* meanings) noexcept:
    cdef int code, score
    for code in range(256):
        score = scores[code]
        meanings[code] = Meaning((score > 0) - (score < 0), WIN - abs(score) if score else -1)
        if code > LAST_DISTANCE:
            meanings[code] = Meaning(NO_VALUE, -1)
