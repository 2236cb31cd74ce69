# The lists of positions that one wave hands to the next, and the memory that they are cut from.

cdef extern from * nogil:
    int64_t fetch_and_add "__sync_fetch_and_add"(int64_t* total, int64_t more)


@cython.final
cdef class Arena:
    """Memory that any thread takes from the front of. What is never taken costs nothing."""

    cdef uint8_t[::1] memory
    cdef public int64_t used

    def __init__(self, memory):
        self.memory = memory

    @property
    def rest(self):
        return self.memory.base[self.used:]

    cdef inline void* take(self, int64_t size) noexcept nogil:
        return &self.memory[fetch_and_add(&self.used, (size + 3) & ~3)]


@cython.final
cdef class Frontier:
    """For each class, the positions that one wave decided, as the men of the side that moved."""

    cdef Arena arena
    cdef uint32_t* men  # the start of that arena
    cdef uint64_t[::1] lists  # as `tools.h` has them
    cdef uint32_t[::1] arrivals  # the squares on which any position of a list has one of those men
    cdef readonly int64_t size

    def __init__(self, Rows rows, Arena arena):
        self.arena, self.men = arena, <uint32_t*>&arena.memory[0]
        self.lists = allocate(8 * rows.classes).cast("Q")
        self.arrivals = allocate(4 * rows.classes).cast("I")

    def clear(self):
        if self.size:
            memset(&self.arrivals[0], 0, 4 * self.arrivals.shape[0])
            memset(&self.lists[0], 0, 8 * self.lists.shape[0])
        self.size = 0

    cdef void add(
        self, Rows rows, int64_t first_class, uint32_t* spots, int64_t count
    ) noexcept nogil:
        """The spots are a batch's, in order of their classes, and have room for one more."""
        if not count:
            return
        cdef const uint32_t* colouring_at = rows.section.colouring_at
        cdef uint32_t* men = <uint32_t*>self.arena.take(4 * count)
        cdef int64_t number = 0, first, each, member, row, slots = rows.slots
        cdef bint marks_victims = may_take_nothing(rows.board, rows.shape.mine)
        cdef uint64_t occupancy
        cdef uint32_t arrivals
        fetch_and_add(&self.size, count)
        spots[count] = ~0U
        while number < count:
            member, row = first_class + spots[number] // slots, spots[number] // slots * slots
            first, occupancy, arrivals = number, rows.occupancies[member], 0
            while spots[number] < row + slots:
                men[number] = deposit_bits(~colouring_at[spots[number] - row], occupancy)
                arrivals |= men[number]
                number += 1
            for each in range(first, number if marks_victims else first):
                if takeable_men(rows.board, occupancy ^ men[each]):
                    men[each] |= HAS_A_VICTIM
            self.lists[member] = (men + first - self.men) << SIZE_BITS | (number - first)
            self.arrivals[member] = arrivals
