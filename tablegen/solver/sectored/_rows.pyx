"""The sweeps that need no cycles resolved: the best removal after a mill, and the best drop.

Both read sectors that are already solved, as merits, and write one row for each class.
"""

cimport cython

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from tablegen.board._bits cimport (
    SPREAD_BITS, bit, count_bits, extract_bits, has_quick_pext, lowest_bit, prefetch,
    rank_in, reversed_bytes,
)
from tablegen.board._board cimport MAX_ON_BOARD, MAX_SQUARES, NO_SQUARE, Board
from tablegen.index._index cimport Index

from tablegen.values import BOTH_HOLD_CODE, LAST_DISTANCE_CODE, LOSS_NOW_CODE, MOVER_HOLDS_CODE

cdef uint8_t LOSS_NOW = LOSS_NOW_CODE, BOTH_HOLD = BOTH_HOLD_CODE, MOVER_HOLDS = MOVER_HOLDS_CODE
cdef uint8_t LAST_DISTANCE = LAST_DISTANCE_CODE


cdef class Rows:
    """The shape of one sector's rows."""

    def __init__(self, Board board, Index index, int number):
        cdef int slot, rank, side
        self.board, self.index, self.number = board, index, number
        self.sector = index.checked_sector(number, 0, 0)
        self.slots, self.classes = self.sector.slots, self.sector.layer.classes
        self.on_board, self.mine = self.sector.layer.on_board, index.sectors[number].mine
        self.words = (self.slots + 63) // 64
        shape = (2, self.on_board + 1, self.words)
        self.owned = memoryview(bytearray(16 * shape[1] * self.words)).cast("Q", shape)
        for slot in range(self.slots):
            self.every[slot // 64] |= bit(slot % 64)
            for rank in range(self.on_board):
                side = MOVER if self.sector.colouring_at[slot] >> rank & 1 else OTHER
                self.owned[side, rank, slot // 64] |= bit(slot % 64)

    cdef void mark_finished(self, uint64_t occupancy, uint8_t* row) noexcept nogil:
        """Where a shape wins, overwrite the bytes of the positions that hold one."""
        cdef uint64_t lost[MAX_WORDS]
        cdef uint64_t won[MAX_WORDS]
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


def to_merits(uint8_t[::1] codes):
    """Turn each position's byte into the merit of a move that leads to it."""
    cdef uint8_t* byte = &codes[0]
    cdef int64_t number, count = codes.shape[0]
    with nogil:
        for number in range(count):
            byte[number] = merit_of(byte[number])


def find_removals(
    Rows rows, Rows fewer, const uint8_t[::1] merits, uint8_t[::1] removals,
    int64_t start, int64_t stop,
):
    """Where the side that has just moved holds a mill, write the merit of its best removal.

    `merits` is of the sector `fewer`, in which the mover has one man less.
    """
    cdef uint64_t takeable[MAX_ON_BOARD][MAX_WORDS]
    cdef Edge edges[MAX_ON_BOARD]
    cdef Carry carry
    cdef uint64_t occupancy, rest
    cdef uint8_t* row
    cdef int64_t member
    cdef int rank
    with nogil:
        for member in range(start, stop):
            rest = occupancy = rows.index.occupancy_of(rows.sector.layer, member)
            if not find_takeable(rows, occupancy, takeable):
                continue
            row = &removals[member * rows.slots]
            memset(row, 0, rows.slots)
            for rank in range(rows.on_board):
                edges[rank] = edge_of(
                    rows.index, fewer.sector, occupancy, lowest_bit(rest), NO_SQUARE
                )
                rest &= rest - 1
            for rank in range(rows.on_board):
                if rank + 1 < rows.on_board:
                    prefetch_bytes(&merits[edges[rank + 1].first_slot], fewer.slots)
                plan_carry(rows.index, occupancy, &edges[rank], &carry)
                carry_some(rows, takeable[rank], &carry, &merits[edges[rank].first_slot], row, True)


cdef inline bint keeps_order(const Edge* edge) noexcept nogil:
    return edge.frame == 0 and has_quick_pext


cdef void squeeze(
    Rows children, int rank, const uint8_t* child, uint8_t* end,
    const uint8_t* following, const uint8_t* removals,
) noexcept nogil:
    """Write the child's slots in which the last mover has this rank, backwards from `end`.

    Most drops need no symmetry, and so keep the order of the slots, but for the sides changing
    over. It reads up to 64 bytes too far, and writes up to eight.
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


cdef bint find_takeable(
    Rows rows, uint64_t occupancy, uint64_t (*takeable)[MAX_WORDS]
) noexcept nogil:
    """For each rank, the slots in which the other side holds a mill and may take that man."""
    cdef uint64_t holders[MAX_WORDS]
    cdef uint64_t any_free[MAX_WORDS]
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
        find_holders(rows, occupancy, MOVER, guarded, takeable[rank])
        owned = &rows.owned[MOVER, rank, 0]
        for word in range(words):
            takeable[rank][word] = owned[word] & ~takeable[rank][word]
            any_free[word] |= takeable[rank][word]
    for rank in range(rows.on_board):
        owned = &rows.owned[MOVER, rank, 0]
        for word in range(words):
            takeable[rank][word] |= owned[word] & ~any_free[word]
            takeable[rank][word] &= holders[word]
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
    cdef bint captures_win
    # Slots with the same high ranks follow one another, and run through the low colourings that
    # have the rest of the mover's men. These are those colourings, by how many men they have.
    cdef uint8_t lows[LOW_COLOURINGS]
    cdef int first_low[LOW_RANKS + 2]

    def __init__(self, Rows rows, Rows children, merits, removals, values):
        cdef int men, colouring, count = 0
        self.rows, self.children = rows, children
        self.merits, self.removals, self.values = merits, removals, values
        self.captures_win = removals is None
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
        with nogil:
            for member in range(start, stop):
                fitted &= self.solve_class(member)
        return fitted

    cdef bint solve_class(self, int64_t member) noexcept nogil:
        cdef uint64_t occupancy = self.rows.index.occupancy_of(self.rows.sector.layer, member)
        cdef uint64_t targets = self.rows.board.all_squares ^ occupancy
        cdef uint8_t* values = &self.values[member * self.rows.slots]
        cdef uint8_t best[MAX_SLOTS]
        cdef uint8_t with_margin[64 + MAX_SLOTS]
        cdef uint8_t* reached = &with_margin[64]
        cdef Edge edges[MAX_SQUARES]
        cdef int count = 0, number, slot, slots = self.rows.slots
        cdef uint8_t longest = 0
        if not occupancy:
            targets = self.rows.board.openings
        while targets:
            edges[count] = edge_of(
                self.rows.index, self.children.sector, occupancy, NO_SQUARE, lowest_bit(targets)
            )
            targets &= targets - 1
            count += 1
        memset(best, 0, slots)
        for number in range(count):
            self.follow(occupancy, &edges[number], &edges[min(number + 1, count - 1)], reached)
            for slot in range(slots):
                best[slot] = max(best[slot], reached[slot])
        for slot in range(slots):
            values[slot] = code_for(best[slot])
            longest = max(longest, values[slot])
        self.rows.mark_finished(occupancy, values)
        return longest <= LAST_DISTANCE or self.fits_once_finished(occupancy, best)

    cdef bint fits_once_finished(self, uint64_t occupancy, uint8_t* best) noexcept nogil:
        """The drops of a finished game mean nothing, so only the other slots must fit."""
        cdef uint64_t holders[MAX_WORDS]
        cdef int side, slot
        for side in range(0 if self.rows.board.captures else 2):
            find_holders(self.rows, occupancy, side, occupancy, holders)
            set_some(self.rows, holders, best, 0)
        for slot in range(self.rows.slots):
            if code_for(best[slot]) > LAST_DISTANCE:
                return False
        return True

    cdef void follow(
        self, uint64_t occupancy, const Edge* edge, const Edge* following, uint8_t* reached
    ) noexcept nogil:
        """Write the merit of one drop for every slot."""
        cdef uint64_t closing[MAX_WORDS]
        cdef Carry carry
        cdef bint closes = find_closing(self.rows, occupancy, NO_SQUARE, edge.target, closing)
        cdef const uint8_t* removals = NULL
        if closes and not self.captures_win:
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
                    reached, size, child, self.rows.sector.slot_of + carry.high[high],
                    &lows[self.first_low[men]],
                )
                reached += size


cdef inline void gather_run(
    uint8_t* reached, int64_t size, const uint8_t* child, const uint16_t* slot_of,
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
