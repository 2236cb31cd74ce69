# The best drop of each position.
#
# The slots of a child's row in which the dropped man is the last mover's are the parent's slots, in
# order: but in the child's frame, and backwards, since the sides have changed over. So the drops
# of one frame are compared as they come, and only the best of them is turned to the parent's.

# What one thread needs to solve a class. Each row has room for a child's, and more.
cdef struct Bench:
    uint8_t* best  # for each slot, the merit of its best drop so far
    uint8_t* best_in_frame
    uint8_t* reached
    uint8_t* winning  # every byte is WIN_NOW_MERIT
    uint8_t* patches[2]  # for drops that may close one mill or two
    uint64_t* sets  # three


@cython.final
cdef class Placer:
    """Solves a sector of the placement phase into `values`.

    `merits` and `removals` are of the sector `children`. Unless they are the usual merits, `codes`
    has the code for each. With `keeps_merits` it writes the best merits themselves.
    """

    cdef Rows rows, children
    cdef const uint8_t[::1] merits, after_one, after_two, codes
    cdef uint8_t[::1] values
    cdef bint keeps_merits

    def __init__(self, Rows rows, Rows children, merits, removals, values, codes, keeps_merits):
        self.rows, self.children, self.keeps_merits = rows, children, keeps_merits
        self.merits, self.values, self.codes = merits, values, codes
        self.after_one, self.after_two = removals

    def solve(self, int64_t start, int64_t stop):
        """Return whether every distance fitted. With the usual merits, the rest are capped."""
        cdef int64_t member
        cdef bint fitted = True
        cdef int64_t room = 64 * (max(self.rows.stride, self.children.stride) + 1)
        cdef uint8_t[::1] memory = allocate(7 * room, huge_pages=False)
        cdef Bench bench = Bench(
            &memory[0], &memory[room], &memory[2 * room], &memory[3 * room],
            [&memory[4 * room], &memory[5 * room]], <uint64_t*>&memory[6 * room],
        )
        memset(bench.winning, WIN_NOW_MERIT, room)
        with nogil:
            for member in range(start, stop):
                fitted &= self.solve_class(member, &bench)
        return fitted

    cdef bint solve_class(self, int64_t member, const Bench* bench) noexcept nogil:
        cdef uint64_t occupancy = self.rows.occupancy(member)
        cdef uint8_t* values = &self.values[member * self.rows.slots]
        self.choose_drops(occupancy, bench)
        if self.keeps_merits:
            memcpy(values, bench.best, self.rows.slots)
            return True
        cdef bint fits = self.write_codes(bench.best, values) <= LAST_DISTANCE
        cdef int slot
        for slot in range(0 if fits else self.rows.slots):
            values[slot] = CAPPED_WIN if values[slot] > LAST_DISTANCE else values[slot]
        self.rows.mark_finished(occupancy, values, bench.sets)
        return fits or self.fits_once_finished(occupancy, bench)

    cdef uint8_t write_codes(self, const uint8_t* best, uint8_t* values) noexcept nogil:
        """Returns the greatest."""
        cdef int slot, slots = self.rows.slots
        cdef uint8_t greatest = 0
        for slot in range(slots if self.codes is None else 0):
            values[slot] = code_for(best[slot])
            greatest = max(greatest, values[slot])
        for slot in range(0 if self.codes is None else slots):
            values[slot] = self.codes[best[slot]]
            greatest = max(greatest, values[slot])
        return greatest

    cdef bint fits_once_finished(self, uint64_t occupancy, const Bench* bench) noexcept nogil:
        """The drops of a finished game mean nothing, so only the other slots must fit."""
        cdef int side, slot
        self.write_codes(bench.best, bench.reached)
        for side in range(0 if self.rows.board.captures else 2):
            find_holders(self.rows, occupancy, side, occupancy, bench.sets)
            set_some(self.rows, bench.sets, bench.reached, 0)
        for slot in range(self.rows.slots):
            if bench.reached[slot] > LAST_DISTANCE:
                return False
        return True

    cdef void choose_drops(self, uint64_t occupancy, const Bench* bench) noexcept nogil:
        cdef Edge drops[MAX_SQUARES]
        cdef int count = self.list_drops(occupancy, drops), number
        cdef Selection selected, ahead
        cdef bint is_first, is_last = True
        memset(bench.best, 0, self.rows.slots)
        if count:
            ahead = self.select(&drops[0], bench, 0)
        for number in range(count):
            selected, is_first = ahead, is_last
            is_last = number == count - 1 or drops[number].frame != drops[number + 1].frame
            if number < count - 1:
                ahead = self.select(&drops[number + 1], bench, (number + 1) % 2)
            self.rows.tools.squeeze(
                bench.best_in_frame if is_first else bench.reached, selected, self.children.words,
                ahead,
            )
            if not is_first:
                self.rows.tools.keep_best(bench.best_in_frame, bench.reached, self.rows.slots)
            if is_last:
                self.turn_back(occupancy, drops[number].frame, bench)

    cdef int list_drops(self, uint64_t occupancy, Edge* drops) noexcept nogil:
        """In order of their frames."""
        cdef uint64_t targets = drop_targets(self.rows.board, occupancy)
        cdef Edge unsorted[MAX_SQUARES]
        cdef uint8_t places[FRAMES + 1]
        cdef int count = 0, number
        cdef Edge* drop
        memset(places, 0, sizeof(places))
        while targets:
            drop = &unsorted[count]
            drop[0] = edge_of(
                self.rows.index, self.children.section, occupancy, NO_SQUARE, lowest_bit(targets)
            )
            prefetch_bytes(&self.merits[drop.first_slot], 64 * min(self.children.words, 3))
            places[drop.frame + 1] += 1
            count, targets = count + 1, targets & (targets - 1)
        for number in range(FRAMES):
            places[number + 1] += places[number]
        for number in range(count):
            drops[places[unsorted[number].frame]] = unsorted[number]
            places[unsorted[number].frame] += 1
        return count

    cdef Selection select(self, const Edge* drop, const Bench* bench, int which) noexcept nogil:
        """The merits that a drop reaches. Where it closes a mill, that is the best removal's."""
        cdef int target = self.rows.index.square_image[drop.frame][drop.target]
        cdef uint64_t* closing = bench.sets + which * self.children.stride
        cdef const uint8_t* patch = NULL
        if self.rows.board.captures and find_holders(
            self.children, drop.occupancy, OTHER, bit(target), closing
        ):
            patch = bench.winning
            if self.after_one is not None:
                patch = &self.after_one[drop.first_slot]
            if self.rows.board.double_mills:
                patch = self.with_doubles(patch, drop, target, bench, which)
        return Selection(
            &self.merits[drop.first_slot], patch,
            &self.children.owned[OTHER, rank_in(drop.occupancy, target), 0], closing,
        )

    cdef const uint8_t* with_doubles(
        self, const uint8_t* patch, const Edge* drop, int target, const Bench* bench, int which
    ) noexcept nogil:
        """A copy of the patch, with the merit of two removals where the drop closes two mills."""
        cdef uint64_t* doubles = bench.sets + 2 * self.children.stride
        cdef uint8_t* copy = bench.patches[which]
        cdef const uint8_t* merits = bench.winning
        cdef uint64_t left
        cdef int word, slot
        if not find_doubles(self.children, drop.occupancy, OTHER, 0, target, doubles):
            return patch
        if self.after_two is not None:
            merits = &self.after_two[drop.first_slot]
        memcpy(copy, patch, self.children.slots)
        for word in range(self.children.words):
            left = doubles[word]
            while left:
                slot, left = word * 64 + lowest_bit(left), left & (left - 1)
                copy[slot] = merits[slot]
        return copy

    cdef void turn_back(self, uint64_t occupancy, int frame, const Bench* bench) noexcept nogil:
        cdef uint8_t ranks[MAX_ON_BOARD]
        cdef uint8_t* row = bench.reached
        self.rows.tools.reverse(row, bench.best_in_frame, self.rows.slots)
        if frame:
            find_ranks(self.rows.index, occupancy, frame, ranks)
            self.rows.tools.turn(bench.best_in_frame, row, &self.rows.shape, ranks)
            row = bench.best_in_frame
        self.rows.tools.keep_best(bench.best, row, self.rows.slots)
