# Makes a batch ready for the waves: its counts of moves, its links and its diary.

cdef struct Seeding:
    Batch* batch
    const uint8_t* after_one  # the `Removals` of the opposite sector, or NULL where they all win
    const uint8_t* after_two
    uint8_t* best  # the merit of each spot's best exit
    uint32_t* leaving  # the spots that go in the diary
    uint32_t* listed
    uint64_t* sets
    uint32_t* mills
    int64_t exits
    int64_t straight_link, turned_link  # where the next of each kind goes
    int most_moves, last_diary_code


cdef void seed_batch(Half half, Rows opposite, Frontier lost, Seeding* seeding) noexcept nogil:
    cdef Batch* batch = seeding.batch
    cdef uint64_t occupancy, origins
    cdef int parent, spot, blocked = 0, slots = half.rows.slots, spots = batch.classes * slots
    for parent in range(batch.classes):
        origins = occupancy = half.rows.occupancy(batch.first_class + parent)
        while origins:
            batch.link_count += count_bits(targets_of(half, occupancy, lowest_bit(origins)))
            origins &= origins - 1
    batch.links = <Link*>half.notes.take(sizeof(Link) * batch.link_count)
    batch.children = <uint32_t*>half.notes.take(4 * batch.link_count)
    seeding.exits, seeding.straight_link, seeding.turned_link = 0, 0, batch.link_count - 1
    if half.drops:
        memcpy(seeding.best, batch.rows, spots)
    else:
        memset(seeding.best, 0, spots)
    for parent in range(batch.classes):
        seed_class(half, opposite, parent, seeding)
    write_diary(half, seeding)

    for spot in range(spots if memchr(batch.rows, LOSS_NOW, spots) else 0):
        seeding.listed[blocked] = spot
        blocked += batch.rows[spot] == LOSS_NOW
    lost.add(half.rows, batch.first_class, seeding.listed, blocked)
    # A position whose mover holds a winning shape is over too, so close it for now. `finish` gives
    # it its proper byte.
    for parent in range(0 if half.rows.board.captures else batch.classes):
        occupancy = half.rows.occupancies[batch.first_class + parent]
        find_holders(half.rows, occupancy, MOVER, occupancy, seeding.sets)
        set_some(half.rows, seeding.sets, batch.rows + parent * slots, LOSS_NOW)


cdef inline uint64_t targets_of(Half half, uint64_t occupancy, int origin) noexcept nogil:
    return (half.rows.board.neighbours[origin] | half.flights) & half.reach & ~occupancy


cdef void seed_class(Half half, Rows opposite, int parent, Seeding* seeding) noexcept nogil:
    cdef const Tools* tools = &half.rows.tools
    cdef int words = half.rows.words, slots = half.rows.slots, origin, slot, number
    cdef uint64_t occupancy = half.rows.occupancies[seeding.batch.first_class + parent]
    cdef uint64_t origins = occupancy, targets
    cdef uint8_t* row = seeding.batch.rows + parent * slots
    cdef uint8_t* best = seeding.best + parent * slots
    cdef uint64_t* capturing = seeding.sets
    cdef uint64_t* chosen = capturing + half.rows.stride
    cdef uint64_t* closing = chosen + half.rows.stride
    cdef uint64_t* doubles = closing + half.rows.stride
    cdef uint8_t* moves = <uint8_t*>(doubles + half.rows.stride)  # eight sets make a row
    cdef uint64_t* exposed = doubles + 9 * half.rows.stride
    cdef const uint64_t* owned
    # A pass is a move. So is a block that draws, as far as the count goes: it is never used up.
    cdef uint8_t most = 0, fewest = half.passes or half.rows.board.signs[<int>BLOCKED] == 0
    # An edge's captures wait for the next that has some, so that its row can be fetched meanwhile.
    cdef Edge edge, waiting = Edge(0, 0, 0, 0, 0, 0)
    memset(capturing, 0, 8 * words)
    memset(moves, 0, 64 * words)
    if half.may_take_nothing:
        find_exposed(half.rows, occupancy, seeding.mills, exposed)
    while origins:
        origin = lowest_bit(origins)
        origins &= origins - 1
        owned = &half.rows.owned[MOVER, rank_in(occupancy, origin), 0]
        targets = targets_of(half, occupancy, origin)
        if targets:
            tools.add_where(moves, owned, words, count_bits(targets))
        while targets:
            edge = edge_of(
                half.rows.index, opposite.section, occupancy, origin, lowest_bit(targets)
            )
            targets &= targets - 1
            keep_link(half, parent, &edge, seeding)
            if not find_closing(half.rows, occupancy, origin, edge.target, chosen):
                continue
            for number in range(words * half.may_take_nothing):
                chosen[number] &= exposed[number]
            tools.add_where(moves, chosen, words, 255)  # which is one less
            add_slots(capturing, chosen, words)
            if half.rows.board.double_mills:
                capture_two(half.rows, occupancy, &edge, chosen, doubles, best, seeding)
            if seeding.after_one and waiting.occupancy:
                capture(
                    half.rows, occupancy, &waiting, closing, &edge, best, seeding.after_one,
                    seeding.listed,
                )
            elif seeding.after_one:
                prefetch_bytes(seeding.after_one + edge.first_slot, slots)
            waiting, closing, chosen = edge, chosen, closing
    if seeding.after_one and waiting.occupancy:
        capture(
            half.rows, occupancy, &waiting, closing, &waiting, best, seeding.after_one,
            seeding.listed,
        )
    if not seeding.after_one:
        set_some(half.rows, capturing, best, WIN_NOW_MERIT)
    if half.drops:  # then every position has an exit
        memset(capturing, 255, 8 * words)
        capturing[words - 1] >>= -slots & 63
    tools.add_where(moves, capturing, words, 1)
    if not half.rows.board.captures:
        find_holders(half.rows, occupancy, OTHER, occupancy, chosen)
        set_some(half.rows, chosen, moves, 0)
    for slot in range(slots):
        moves[slot] = max(moves[slot], fewest)
        most = max(most, moves[slot])
        row[slot] = <uint8_t>-moves[slot] if moves[slot] else <uint8_t>LOSS_NOW
    seeding.most_moves = max(seeding.most_moves, <int>most)
    cdef uint32_t* kept = seeding.leaving + seeding.exits
    cdef const uint32_t* listed = seeding.listed
    for number in range(tools.list_set(seeding.listed, capturing, words)):
        kept[0] = parent * slots + listed[number]
        kept += best[listed[number]] != DRAW_MERIT  # a draw is never used up
    seeding.exits = kept - seeding.leaving


cdef void find_exposed(
    Rows rows, uint64_t occupancy, uint32_t* mills, uint64_t* exposed
) noexcept nogil:
    """The slots in which the other side has a man to take. It uses one more set for each man."""
    cdef uint64_t* takeable = exposed + rows.stride
    cdef int rank
    find_takeable(rows, OTHER, mills, list_mills(rows.board, occupancy, mills), takeable)
    memset(exposed, 0, 8 * rows.words)
    for rank in range(rows.on_board):
        add_slots(exposed, takeable + rank * rows.stride, rows.words)


cdef void capture_two(
    Rows rows, uint64_t occupancy, const Edge* edge, uint64_t* closing, uint64_t* doubles,
    uint8_t* best, const Seeding* seeding,
) noexcept nogil:
    """Deal with the slots in which the edge closes two mills, and take them out of `closing`."""
    cdef int word
    if not find_doubles(rows, occupancy, MOVER, bit(edge.origin), edge.target, doubles):
        return
    for word in range(rows.words):
        doubles[word] &= closing[word]
        closing[word] ^= doubles[word]
    if seeding.after_two:
        capture(rows, occupancy, edge, doubles, edge, best, seeding.after_two, seeding.listed)
    else:
        set_some(rows, doubles, best, WIN_NOW_MERIT)


cdef void capture(
    Rows rows, uint64_t occupancy, const Edge* edge, const uint64_t* closing, const Edge* following,
    uint8_t* best, const uint8_t* removals, uint32_t* listed,
) noexcept nogil:
    """Give the slots in which the edge closes a mill its merit, unless they have a better one."""
    cdef const uint32_t* colouring_at = rows.section.colouring_at
    cdef const uint32_t* slot_of = rows.section.slot_of
    cdef const uint8_t* child = removals + edge.first_slot
    cdef int64_t number, slot, count = rows.tools.list_set(listed, closing, rows.words)
    cdef uint64_t others, child_occupancy = edge.occupancy
    cdef int frame = edge.frame
    cdef const uint8_t* ahead = removals + following.first_slot
    cdef int64_t step = min(rows.slots // (count + 1) + 1, 64)
    for number in range(count):
        prefetch(ahead + number * step)
        slot = listed[number]
        others = deposit_bits(~colouring_at[slot], occupancy)  # they move next
        if frame:
            others = image_of(rows.index, others, frame)
        best[slot] = max(best[slot], child[slot_of[extract_bits(others, child_occupancy)]])


cdef inline void keep_link(
    Half half, int parent, const Edge* edge, Seeding* seeding
) noexcept nogil:
    """Links that change the frame take more work, so they are kept together, at the end."""
    cdef const uint8_t* image = half.rows.index.square_image[edge.frame]
    cdef int64_t number = seeding.turned_link if edge.frame else seeding.straight_link
    seeding.straight_link += edge.frame == 0
    seeding.turned_link -= edge.frame != 0
    seeding.batch.children[number] = edge.child << SQUARE_BITS | image[edge.target]
    seeding.batch.links[number] = Link(parent, edge.frame, image[edge.origin], image[edge.target])


cdef void write_diary(Half half, Seeding* seeding) noexcept nogil:
    """Sort the spots that have exits into pages, by the code of their best exit."""
    cdef int starts[MOST_WINDOWS][256]  # by merit; at first, the number of spots on each page
    cdef const uint32_t* leaving = seeding.leaving
    cdef const uint8_t* best = seeding.best
    cdef int64_t number, exits = seeding.exits, size = 1 + exits, end = 0
    cdef int code, window
    cdef uint16_t* diary
    cdef uint32_t spot
    cdef int* start
    memset(starts, 0, half.windows * sizeof(starts[0]))
    for number in range(exits):
        starts[leaving[number] // WINDOW][best[leaving[number]]] += 1
    for window in range(half.windows):
        for number in range(256):
            size += PAGE_HEADER * (starts[window][number] > 0)
    seeding.batch.diary = diary = <uint16_t*>half.notes.take(2 * size)
    for code in range(LOSS_NOW + 1, 256):
        for window in range(half.windows):
            start = &starts[window][merit_of(code - 1)]
            if start[0]:
                diary[end], diary[end + 1], diary[end + 2] = code, window, start[0] - 1
                seeding.last_diary_code = max(seeding.last_diary_code, code)
                start[0], end = end + PAGE_HEADER, end + PAGE_HEADER + start[0]
    for number in range(exits):
        spot = leaving[number]
        start = &starts[spot // WINDOW][best[spot]]
        diary[start[0]] = spot % WINDOW
        start[0] += 1
    diary[end] = 0
    seeding.batch.diary_code = diary[0]
