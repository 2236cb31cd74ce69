# The best man to take, for each position in which the side that has just moved may hold a mill.


def find_removals(
    Rows rows, Rows fewer, const uint8_t[::1] merits, const uint8_t[::1] spared,
    uint8_t[::1] removals, int64_t start, int64_t stop,
):
    """Write the merit of that removal.

    `merits` is of `fewer`, where the mover has one man less. Both are None if any removal wins.
    `spared` has the merit to write where no man can be taken, unless that is of no use.
    """
    cdef uint64_t[::1] takeable = rows.empty_sets(rows.on_board + 1)
    cdef uint8_t[::1] best = rows.empty_sets(9).base.cast("B")
    cdef Rows children = rows if fewer is None else fewer
    cdef uint8_t[::1] turned = children.empty_sets(9).base.cast("B")
    cdef uint32_t[::1] mills = allocate(4 * rows.board.shape_count + 4).cast("I")
    cdef uint64_t occupancy
    cdef int64_t member, first
    cdef int count, slot, rank
    with nogil:
        for member in range(start, stop):
            occupancy, first = rows.occupancy(member), member * rows.slots
            count = list_mills(rows.board, occupancy, &mills[0])
            if not count:
                continue
            find_takeable(rows, MOVER, &mills[0], count, &takeable[0])
            memset(&best[0], 0, rows.slots)
            if fewer is not None:
                take_best(rows, fewer, occupancy, &takeable[0], &merits[0], &turned[0], &best[0])
            for rank in range(rows.on_board if fewer is None else 0):
                set_some(rows, &takeable[rank * rows.stride], &best[0], WIN_NOW_MERIT)
            for slot in range(0 if spared is None else rows.slots):
                best[slot] = best[slot] or spared[first + slot]
            memcpy(&removals[first], &best[0], rows.slots)


cdef void take_best(
    Rows rows, Rows fewer, uint64_t occupancy, const uint64_t* takeable, const uint8_t* merits,
    uint8_t* turned, uint8_t* best,
) noexcept nogil:
    """In the parent's frame, a child's row is the slots where the mover has that man, in order."""
    cdef Edge edges[MAX_ON_BOARD]
    cdef uint8_t ranks[MAX_ON_BOARD]
    cdef uint64_t rest = occupancy
    cdef const uint8_t* child
    cdef int rank, last = rows.on_board - 1
    for rank in range(rows.on_board):
        edges[rank] = edge_of(rows.index, fewer.section, occupancy, lowest_bit(rest), NO_SQUARE)
        rest &= rest - 1
    for rank in range(rows.on_board):
        child = merits + edges[rank].first_slot
        if edges[rank].frame:
            find_ranks(rows.index, occupancy ^ bit(edges[rank].origin), edges[rank].frame, ranks)
            rows.tools.turn(turned, child, &fewer.shape, ranks)
            child = turned
        rows.tools.spread_best(
            best, child, &rows.owned[MOVER, rank, 0], takeable + rank * rows.stride, rows.words,
            merits + edges[min(rank + 1, last)].first_slot,
        )
