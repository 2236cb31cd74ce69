"""The sweeps that need no cycles resolved: the best removal after a mill, and the best drop.

Both read sectors that are already solved, as merits, and write one row for each class.
"""

cimport cython

from libc.string cimport memcpy

from tablegen._values cimport (
    BOTH_HOLD, LAST_DISTANCE, LOSS_NOW, MOVER_HOLDS, WIN_NOW_MERIT, code_for, merit_of,
)
from tablegen.board._bits cimport (
    SPREAD_BITS, count_bits, extract_bits, has_quick_pext, prefetch, reversed_bytes,
)
from tablegen.board._board cimport MAX_SQUARES
from tablegen.index._index cimport edge_of


cdef class Rows:
    """The shape of one sector's rows."""

    def __init__(self, Board board, Index index, sector, take):
        """`take(size)` gives zeroes, or the `occupancies` of other rows with as many men."""
        cdef int slot, rank, side
        self.board, self.index, self.number = board, index, index.number_of(sector)
        self.section = index.checked_section(self.number, 0, 0)
        self.slots, self.classes = self.section.slots, self.section.layer.classes
        self.on_board, self.mine = sector.on_board, sector.mover_men
        self.words, self.occupancies = (self.slots + 63) // 64, take(8 * self.classes).cast("Q")
        shape = (2, self.on_board + 1, self.words)
        self.owned = memoryview(bytearray(16 * shape[1] * self.words)).cast("Q", shape)
        self.every = self.empty_sets(1)
        for slot in range(self.slots):
            self.every[slot // 64] |= bit(slot % 64)
            for rank in range(self.on_board):
                side = MOVER if self.section.colouring_at[slot] >> rank & 1 else OTHER
                self.owned[side, rank, slot // 64] |= bit(slot % 64)

    cdef uint64_t occupancy(self, int64_t member) noexcept nogil:
        if not self.occupancies[member]:
            self.occupancies[member] = self.index.occupancy_of(self.section.layer, member)
        return self.occupancies[member]

    cdef uint64_t[::1] empty_sets(self, int count):
        """So many sets, one after another. A row of 24 men is too large for the stack."""
        return memoryview(bytearray(8 * count * self.words)).cast("Q")

    cdef void mark_finished(self, uint64_t occupancy, uint8_t* row, uint64_t* sets) noexcept nogil:
        """Where a shape wins, overwrite the bytes of the positions that hold one. Uses two sets."""
        cdef uint64_t* lost = sets
        cdef uint64_t* won = sets + self.words
        cdef int word
        if self.board.captures:
            return
        find_holders(self, occupancy, OTHER, occupancy, lost)
        find_holders(self, occupancy, MOVER, occupancy, won)
        set_some(self, lost, row, LOSS_NOW)
        set_some(self, won, row, MOVER_HOLDS)
        for word in range(self.words):
            won[word] &= lost[word]
        set_some(self, won, row, BOTH_HOLD)


def to_merits(const uint8_t[::1] codes, uint8_t[::1] merits):
    """From each position's byte, write the merit of a move that leads to it."""
    cdef const uint8_t* code = &codes[0]
    cdef uint8_t* merit = &merits[0]
    cdef int64_t number, count = min(codes.shape[0], merits.shape[0])
    with nogil:
        for number in range(count):
            merit[number] = merit_of(code[number])


def find_removals(
    Rows rows, Rows fewer, const uint8_t[::1] merits, uint8_t[::1] removals,
    int64_t start, int64_t stop,
):
    """Where the side that has just moved holds a mill, write the merit of its best removal.

    `merits` is of the sector `fewer`, in which the mover has one man less.
    """
    cdef uint64_t[::1] sets = rows.empty_sets(rows.on_board + 2)
    cdef Edge edges[MAX_ON_BOARD]
    cdef Carry carry
    cdef uint64_t occupancy, rest
    cdef const uint8_t* child
    cdef uint8_t* row
    cdef int64_t member
    cdef int rank
    with nogil:
        for member in range(start, stop):
            rest = occupancy = rows.occupancy(member)
            if not find_takeable(rows, occupancy, &sets[0]):
                continue
            row = &removals[member * rows.slots]
            memset(row, 0, rows.slots)
            for rank in range(rows.on_board):
                edges[rank] = edge_of(
                    rows.index, fewer.section, occupancy, lowest_bit(rest), NO_SQUARE
                )
                rest &= rest - 1
            for rank in range(rows.on_board):
                if rank + 1 < rows.on_board:
                    prefetch_bytes(&merits[edges[rank + 1].first_slot], fewer.slots)
                plan_carry(rows.index, occupancy, &edges[rank], &carry)
                child = &merits[edges[rank].first_slot]
                carry_some(rows, &sets[rank * rows.words], &carry, child, row, True)


cdef inline bint keeps_order(const Edge* edge) noexcept nogil:
    return edge.frame == 0 and has_quick_pext


cdef void squeeze(
    Rows children, int rank, const uint8_t* child, uint8_t* end,
    const uint8_t* following, const uint8_t* removals,
) noexcept nogil:
    """A quick way to read a child's row in its parent's order, for a drop that needs no symmetry.

    The slots that the drop reaches are those in which the man of this rank is the last mover's.
    They are already in the parent's order, but reversed, because the sides have changed over. So
    they are packed together, eight at a time, backwards from `end`. It reads up to 64 bytes too
    far, and writes up to eight.
    """
    cdef const uint8_t* owned = <const uint8_t*>&children.owned[OTHER, rank, 0]
    cdef int64_t word, number
    cdef uint64_t eight
    for word in range(children.words):
        prefetch(following + 64 * word)
        if removals:
            prefetch(removals + 64 * word)
        for number in range(8 * word, 8 * word + 8 * ((<const uint64_t*>owned)[word] != 0)):
            memcpy(&eight, child + 8 * number, 8)
            eight = reversed_bytes(extract_bits(eight, SPREAD_BITS[owned[number]] * 0xFF))
            memcpy(end - 8, &eight, 8)
            end -= count_bits(owned[number])


cdef bint find_takeable(Rows rows, uint64_t occupancy, uint64_t* sets) noexcept nogil:
    """Fill a set for each rank: the slots in which the other side has a mill and may take that man.

    It uses two more sets after those, and returns False if no slot has a mill.
    """
    cdef uint64_t* holders = sets + rows.on_board * rows.words
    cdef uint64_t* any_free = holders + rows.words
    cdef uint64_t* takeable
    cdef uint64_t rest = occupancy, any_holder = 0, guarded
    cdef const uint64_t* owned
    cdef int rank, word, words = rows.words
    find_holders(rows, occupancy, OTHER, occupancy, holders)
    for word in range(words):
        any_holder |= holders[word]
        any_free[word] = 0
    if not any_holder:
        return False
    for rank in range(rows.on_board):
        guarded = 0 if rows.board.takes_from_mills else rest & -rest
        rest &= rest - 1
        takeable, owned = sets + rank * words, &rows.owned[MOVER, rank, 0]
        find_holders(rows, occupancy, MOVER, guarded, takeable)
        for word in range(words):
            takeable[word] = owned[word] & ~takeable[word]
            any_free[word] |= takeable[word]
    # Where every man is in a mill, any of them can be taken.
    for rank in range(rows.on_board):
        takeable, owned = sets + rank * words, &rows.owned[MOVER, rank, 0]
        for word in range(words):
            takeable[word] |= owned[word] & ~any_free[word]
            takeable[word] &= holders[word]
    return True


cdef inline void prefetch_bytes(const uint8_t* address, int64_t size) noexcept nogil:
    cdef int64_t line
    for line in range(size // 64 + 1):
        prefetch(address + 64 * line)


@cython.final
cdef class Placer:
    """Solves a sector of the placement phase into `values`.

    `merits` is of the sector `children`, and `removals` is what `find_removals` made of it, or
    None if a capture there ends the game.
    """

    cdef Rows rows, children
    cdef const uint8_t[::1] merits, removals
    cdef uint8_t[::1] values
    # A row is made of runs of slots that colour the high ranks alike. Within a run, the low ranks
    # go through every colouring that has the rest of the mover's men. `lows` lists the colourings
    # of the low ranks, in order of how many men they give the mover.
    cdef uint8_t lows[LOW_COLOURINGS]
    cdef int first_low[LOW_RANKS + 2]

    def __init__(self, Rows rows, Rows children, merits, removals, values):
        cdef int men, colouring, count = 0
        self.rows, self.children = rows, children
        self.merits, self.removals, self.values = merits, removals, values
        for men in range(LOW_RANKS + 1):
            for colouring in range(1 << min(rows.on_board, <int>LOW_RANKS)):
                if count_bits(colouring) == men:
                    self.lows[count] = colouring
                    count += 1
            self.first_low[men + 1] = count

    def solve(self, int64_t start, int64_t stop):
        """Return whether every distance fitted."""
        cdef int64_t member
        cdef bint fitted = True
        cdef uint64_t[::1] sets = self.rows.empty_sets(2)
        cdef uint8_t[::1] memory = bytearray(2 * 64 * self.rows.words + 64)
        cdef uint8_t* reached = &memory[64 * self.rows.words + 64]  # `squeeze` needs a margin
        with nogil:
            for member in range(start, stop):
                fitted &= self.solve_class(member, &memory[0], reached, &sets[0])
        return fitted

    cdef bint solve_class(
        self, int64_t member, uint8_t* best, uint8_t* reached, uint64_t* sets
    ) noexcept nogil:
        """For each slot, `reached` gets the merit of one drop, and `best` the greatest so far."""
        cdef uint64_t occupancy = self.rows.occupancy(member)
        cdef uint64_t targets = self.rows.board.all_squares ^ occupancy
        cdef uint8_t* values = &self.values[member * self.rows.slots]
        cdef const Edge* following
        cdef Edge edges[MAX_SQUARES]
        cdef int count = 0, number, slot, slots = self.rows.slots
        cdef uint8_t longest = 0
        if not occupancy:
            targets = self.rows.board.openings
        while targets:
            edges[count] = edge_of(
                self.rows.index, self.children.section, occupancy, NO_SQUARE, lowest_bit(targets)
            )
            targets &= targets - 1
            count += 1
        memset(best, 0, slots)
        for number in range(count):
            following = &edges[min(number + 1, count - 1)]
            self.follow(occupancy, &edges[number], following, reached, sets)
            for slot in range(slots):
                best[slot] = max(best[slot], reached[slot])
        for slot in range(slots):
            values[slot] = code_for(best[slot])
            longest = max(longest, values[slot])
        self.rows.mark_finished(occupancy, values, sets)
        return longest <= LAST_DISTANCE or self.fits_once_finished(occupancy, best, sets)

    cdef bint fits_once_finished(
        self, uint64_t occupancy, uint8_t* best, uint64_t* holders
    ) noexcept nogil:
        """The drops of a finished game mean nothing, so only the other slots must fit."""
        cdef int side, slot
        for side in range(0 if self.rows.board.captures else 2):
            find_holders(self.rows, occupancy, side, occupancy, holders)
            set_some(self.rows, holders, best, 0)
        for slot in range(self.rows.slots):
            if code_for(best[slot]) > LAST_DISTANCE:
                return False
        return True

    cdef void follow(
        self, uint64_t occupancy, const Edge* edge, const Edge* following, uint8_t* reached,
        uint64_t* closing,
    ) noexcept nogil:
        """Write the merit of one drop for every slot."""
        cdef Carry carry
        cdef bint closes = find_closing(self.rows, occupancy, NO_SQUARE, edge.target, closing)
        cdef const uint8_t* removals = NULL
        if closes and self.removals is not None:
            removals = &self.removals[edge.first_slot]
        if removals or not keeps_order(edge):
            plan_carry(self.rows.index, occupancy, edge, &carry)
        if keeps_order(edge):
            squeeze(
                self.children, rank_in(occupancy, edge.target), &self.merits[edge.first_slot],
                reached + self.rows.slots, &self.merits[following.first_slot], removals,
            )
        else:
            self.gather(
                &carry, &self.merits[edge.first_slot], reached,
                &self.merits[following.first_slot], removals,
            )
        if removals:
            carry_some(self.rows, closing, &carry, removals, reached, False)
        elif closes:
            set_some(self.rows, closing, reached, WIN_NOW_MERIT)

    cdef void gather(
        self, const Carry* carry, const uint8_t* child, uint8_t* reached,
        const uint8_t* following, const uint8_t* removals,
    ) noexcept nogil:
        """Read the child's row in the parent's order, and meanwhile fetch the two needed next."""
        cdef uint32_t lows[LOW_COLOURINGS]
        cdef int highs = 1 << max(self.rows.on_board - LOW_RANKS, 0), high, men, number, size
        cdef int share = self.children.slots // highs + 1
        for number in range(self.first_low[LOW_RANKS + 1]):
            lows[number] = carry.low[self.lows[number]]
        for high in range(highs):
            prefetch_bytes(following + high * share, share)
            if removals:
                prefetch_bytes(removals + high * share, share)
            men = self.rows.mine - count_bits(high)
            if 0 <= men <= LOW_RANKS:
                size = self.first_low[men + 1] - self.first_low[men]
                gather_run(
                    reached, size, child, self.rows.section.slot_of + carry.high[high],
                    &lows[self.first_low[men]],
                )
                reached += size


cdef inline void gather_run(
    uint8_t* reached, int64_t size, const uint8_t* child, const uint32_t* slot_of,
    const uint32_t* lows,
) noexcept nogil:
    """Its arguments are plain pointers so that they stay in registers."""
    cdef int64_t number
    while size >= 4:
        for number in range(4):
            reached[number] = child[slot_of[lows[number]]]
        reached, lows, size = reached + 4, lows + 4, size - 4
    for number in range(size):
        reached[number] = child[slot_of[lows[number]]]
