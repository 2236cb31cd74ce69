# The context of a position: how many ways each side has to close a mill, whether it holds one, and
# how far the mover leads in steps.
#
# A row is made of runs of slots that colour all but the lowest ranks alike. So what the low ranks
# tell is tabulated for each row, and a run joins that to the rest with vectors.

cdef enum:
    LEADS = 4  # the degrees of a lead, each four steps wide
    CONTEXT_COUNT = 3 * 3 * 2 * 2 * LEADS
    MOST_THREATS = 16  # of a side in one row; any more are ignored
    MOST_MILLS = 8
    PART_RANKS = 8
    PART_COLOURINGS = 1 << PART_RANKS
    AT_ONCE = 16

# What some of a position's men tell, in four fields of 16 bits. The first three have a bit for each
# thing that those men do not rule out: the mover's threats, the other side's, and the mills of the
# mover and of the other side. The last is what they add to the lead.
ctypedef uint64_t Clues
cdef Clues POSSIBILITIES = (1ULL << 48) - 1

# The colourings of the low ranks, by how many men they give the mover: the order of the runs.
cdef uint8_t LOWS[PART_COLOURINGS]
cdef int FIRST_LOW[PART_RANKS + 2]
LOWS = sorted(range(PART_COLOURINGS), key=int.bit_count)
FIRST_LOW = [sum([comb(PART_RANKS, k) for k in range(men)]) for men in range(PART_RANKS + 2)]


cdef inline Clues joined(Clues one, Clues other) noexcept nogil:
    return one & other & POSSIBILITIES | (one & ~POSSIBILITIES) + (other & ~POSSIBILITIES)


cdef inline int16_t up_to_two(uint16_t bits) noexcept nogil:
    return (bits != 0) + (<uint16_t>(bits & (bits - 1)) != 0)


@cython.final
cdef class Contexts:
    """Of the entries of one section. Any thread may use it."""

    cdef Board board
    cdef Index index
    cdef const Section* section
    cdef int64_t entries
    cdef int more_men  # that the mover has on the board
    cdef bint goes_anywhere[2]  # whether the mover, and the other side, can drop or fly

    def __init__(self, Board board, Index index, int number):
        self.board, self.index, self.entries = board, index, len(index.span(number))
        self.section = index.checked_section(number, 0, 0)
        [(mine, theirs, my_hand, their_hand)] = index.sections[number].sectors
        self.more_men = mine - theirs
        self.goes_anywhere[0] = my_hand > 0 or flies(board, mine, my_hand)
        self.goes_anywhere[1] = their_hand > 0 or flies(board, theirs, their_hand)

    def count(self, int64_t number, const uint8_t[::1] chunk, int64_t[::1] counts):
        """Add how often the chunk of this number has each byte in each context."""
        cdef uint8_t contexts[CHUNK + AT_ONCE]
        cdef int place, size = self.checked_size(number, chunk.shape[0])
        with nogil:
            self.find(number, size, contexts)
            for place in range(size):
                counts[256 * contexts[place] + chunk[place]] += 1

    cdef int checked_size(self, int64_t number, int64_t size) except -1:
        if number < 0 or not 0 < size == min(self.entries - number * CHUNK, <int64_t>CHUNK):
            raise ValueError("the section has no such chunk")
        return size

    cdef void find(self, int64_t number, int size, uint8_t* contexts) noexcept nogil:
        """Those of a chunk. It may write AT_ONCE more."""
        cdef const Section* section = self.section
        cdef int64_t slot = number * CHUNK % section.slots, count
        cdef uint64_t occupancy = self.index.occupancy_of(
            section.layer, number * CHUNK // section.slots
        )
        while True:
            count = min(section.slots - slot, <int64_t>size)
            self.find_in_row(occupancy, section.colouring_at + slot, count, contexts)
            contexts, size, slot = contexts + count, size - count, 0
            if not size:
                break
            occupancy = self.index.occupancy_after(section.layer, occupancy)

    cdef void find_in_row(
        self, uint64_t occupancy, const uint32_t* colourings, int64_t count, uint8_t* contexts
    ) noexcept nogil:
        cdef Clues parts[3][PART_COLOURINGS]
        cdef uint16_t lows[4][PART_COLOURINGS + AT_ONCE]  # each field of the first part, as LOWS
        cdef uint32_t colouring
        cdef int64_t slot = 0, low, stop, first, each
        cdef uint16_t rest[4]
        cdef uint16_t mills
        cdef int16_t lead
        cdef int field
        cdef Clues clues
        self.tabulate(occupancy, parts)
        for low in range(PART_COLOURINGS):
            clues = parts[0][LOWS[low]]
            for field in range(4):
                lows[field][low] = clues >> 16 * field
        while slot < count:
            colouring = colourings[slot]
            clues = joined(parts[1][colouring >> 8 & 255], parts[2][colouring >> 16])
            for field in range(4):
                rest[field] = clues >> 16 * field
            first = FIRST_LOW[count_bits(colouring & 255)] + self.section.slot_of[colouring & 255]
            stop = min(FIRST_LOW[count_bits(colouring & 255) + 1], first + count - slot)
            low = first
            while low < stop:
                for each in range(AT_ONCE):
                    mills, lead = lows[2][low + each] & rest[2], lows[3][low + each] + rest[3]
                    contexts[slot + low - first + each] = (
                        12 * LEADS * up_to_two(lows[0][low + each] & rest[0])
                        + 4 * LEADS * up_to_two(lows[1][low + each] & rest[1])
                        + 2 * LEADS * (mills & 255 != 0) + LEADS * (mills > 255)
                        + (lead >= -4) + (lead >= 0) + (lead >= 4)
                    )
                low += AT_ONCE
            slot += stop - first

    cdef void tabulate(self, uint64_t occupancy, Clues (*parts)[256]) noexcept nogil:
        """The clues of each colouring of the lowest eight ranks, of the next, and of the rest."""
        cdef Clues by_rank[MAX_ON_BOARD][2]
        cdef Clues possible = self.find_clues(occupancy, by_rank)
        cdef Clues* table
        cdef Clues known, mine, theirs
        cdef int rank, colouring, size
        parts[1][0] = parts[2][0] = possible
        parts[0][0] = possible | <Clues>-self.more_men << 48
        for rank in range(self.section.layer.on_board):
            table, size = parts[rank // PART_RANKS], 1 << rank % PART_RANKS
            mine, theirs = by_rank[rank][0], by_rank[rank][1]
            for colouring in range(size):
                known = table[colouring]
                table[colouring] = joined(known, theirs)
                table[size + colouring] = joined(known, mine)

    cdef Clues find_clues(self, uint64_t occupancy, Clues (*by_rank)[2]) noexcept nogil:
        """Each man's if he is the mover's, and if not. Returns what any colouring may have."""
        cdef uint32_t needed[MOST_THREATS]
        cdef uint64_t rest = occupancy, steps
        cdef Clues possible = 0
        cdef int rank, side, count
        for rank in range(self.section.layer.on_board):
            steps = count_bits(self.board.neighbours[lowest_bit(rest)] & ~occupancy)
            by_rank[rank][0] = POSSIBILITIES | steps << 48
            by_rank[rank][1] = POSSIBILITIES | -steps << 48
            rest &= rest - 1
        for side in range(2):
            count = self.list_threats(occupancy, self.goes_anywhere[side], needed)
            possible |= note_needs(needed, count, MOST_THREATS * side, 1 - side, by_rank)
        count = self.list_mills(occupancy, needed)
        for side in range(2):
            possible |= note_needs(needed, count, 32 + MOST_MILLS * side, 1 - side, by_rank)
        return possible

    cdef int list_mills(self, uint64_t occupancy, uint32_t* mills) noexcept nogil:
        """The ranks of the men of each."""
        cdef int number, count = 0
        for number in range(self.board.shape_count):
            if not self.board.filled[number] & ~occupancy and count < MOST_MILLS:
                mills[count] = colouring_of(self.board.filled[number], occupancy)
                count += 1
        return count

    cdef int list_threats(
        self, uint64_t occupancy, bint goes_anywhere, uint32_t* threats
    ) noexcept nogil:
        """The ranks of the men that a side needs for each way to close a mill."""
        cdef uint64_t mill, gap, comers
        cdef int number, count = 0
        for number in range(self.board.shape_count):
            mill = self.board.filled[number]
            gap = mill & ~occupancy
            if not gap or gap & (gap - 1):
                continue
            comers = self.board.neighbours[lowest_bit(gap)] & occupancy & ~mill
            comers = gap if goes_anywhere else comers  # the gap has no rank, so it asks for no man
            while comers and count < MOST_THREATS:
                threats[count] = colouring_of(mill | comers & -comers, occupancy)
                count, comers = count + 1, comers & (comers - 1)
        return count


cdef Clues note_needs(
    const uint32_t* needed, int count, int first_bit, int opponent, Clues (*by_rank)[2]
) noexcept nogil:
    """Each set of ranks gets a bit, which a man of the opponent's there rules out. Returns them."""
    cdef uint32_t ranks
    cdef int number
    for number in range(count):
        ranks = needed[number]
        while ranks:
            by_rank[lowest_bit(ranks)][opponent] &= ~bit(first_bit + number)
            ranks &= ranks - 1
    return (bit(count) - 1) << first_bit
