# One wave over one batch: finds the spots that have a move into the frontier, and settles them.
#
# Each step runs over many links or spots before the next begins, so that its cache misses overlap
# and it has no branch to mispredict. A thin wave goes to each spot that it reaches. A dense one
# would touch nearly every line of the rows, so it counts its hits apart, and then passes over them.

cdef enum:
    BUSY_SHARE = 16  # with a position for so many classes, a frontier needs most lines of links
    LINKS_AT_ONCE = 512
    LINKS_AHEAD = 24
    PIECES_CUT_AT_ONCE = 4
    PIECES_TAKEN_AT_ONCE = 64
    MEN_AT_ONCE = (PIECES_TAKEN_AT_ONCE + 1) * 16
    BYTES_FETCHED_AT_ONCE = 1024
    TAKE_BACK_AT = 1024
    SETTLE_AT = 2048

cdef struct Visit:
    Batch* batch
    int wave
    uint8_t code  # the byte that it writes
    int64_t pieces, located, decided
    int64_t fetched  # bytes of the rows, which a dense wave asks for a few at a time
    uint64_t* piece_lists
    Link* piece_links
    uint32_t* spots  # of the positions located, in a thin wave
    uint32_t* news  # the spots that are decided
    uint8_t* hits  # how often each spot was reached; NULL in a thin wave


cdef void visit_batch(Half half, Frontier source, Frontier target, Visit* visit) noexcept nogil:
    cdef Batch* batch = visit.batch
    cdef int64_t spots = batch.classes * half.rows.slots
    cdef uint64_t* decided = <uint64_t*>visit.spots
    visit.decided = visit.fetched = 0
    if visit.hits:
        cut_every_list(half, source, visit)
    elif source.size:
        cut_lists_arrived_at(half, source, visit)
    take_back_pieces(half, source, visit)
    if half.passes and source.size:
        take_back_passes(half, source, visit)
    settle_located(visit)
    while batch.diary_code == visit.wave:
        read_diary(visit)
    if visit.hits:
        half.rows.tools.settle_hits(batch.rows, visit.hits, spots, visit.code, decided)
        visit.decided = half.rows.tools.list_set(visit.news, decided, (spots + 63) // 64)
        target.add(half.rows, batch.first_class, visit.news, visit.decided)
    elif visit.decided:
        sort_by_class(visit.spots, visit.news, visit.decided, batch.classes, half.rows.slots)
        target.add(half.rows, batch.first_class, visit.spots, visit.decided)


cdef void cut_every_list(Half half, Frontier source, Visit* visit) noexcept nogil:
    cdef const Batch* batch = visit.batch
    cdef const uint64_t* lists = &source.lists[0]
    cdef int64_t number
    for number in range(batch.link_count):
        prefetch(&lists[batch.children[number + LINKS_AHEAD] >> SQUARE_BITS])
        cut_into_pieces(lists[batch.children[number] >> SQUARE_BITS], batch.links[number], visit)
        if visit.pieces > TAKE_BACK_AT:
            take_back_pieces(half, source, visit)


cdef void cut_lists_arrived_at(Half half, Frontier source, Visit* visit) noexcept nogil:
    """Only for the links whose target has a man in some position of the list."""
    cdef const Batch* batch = visit.batch
    cdef const uint32_t* children = batch.children
    cdef const uint32_t* arrivals = &source.arrivals[0]
    cdef uint32_t active[LINKS_AT_ONCE + 1]
    cdef uint64_t lists[LINKS_AT_ONCE]
    cdef Link links[LINKS_AT_ONCE]
    cdef int64_t first = 0, stop, number, count
    cdef uint32_t child
    cdef bint is_busy = source.size * BUSY_SHARE > half.rows.classes
    while first < batch.link_count:
        count, stop = 0, min(first + LINKS_AT_ONCE, batch.link_count)
        prefetch_bytes(<uint8_t*>(batch[1].children + first), 4 * (stop - first))
        if is_busy:
            prefetch_bytes(<uint8_t*>(batch[1].links + first), 4 * (stop - first))
        for number in range(first, stop):
            active[count], child = number, children[number]
            count += arrivals[child >> SQUARE_BITS] >> child % (1 << SQUARE_BITS) & 1
        first = stop
        for number in range(count):
            lists[number] = source.lists[children[active[number]] >> SQUARE_BITS]
            links[number] = batch.links[active[number]]
        for number in range(count):
            cut_into_pieces(lists[number], links[number], visit)
            if visit.pieces > TAKE_BACK_AT:
                take_back_pieces(half, source, visit)


cdef inline void cut_into_pieces(uint64_t listed, Link link, Visit* visit) noexcept nogil:
    """It writes more pieces than there are, since the end of a loop is hard to predict."""
    cdef uint64_t* lists = &visit.piece_lists[visit.pieces]
    cdef Link* links = &visit.piece_links[visit.pieces]
    cdef int64_t first = 0, number, count = ((listed & SIZE_MASK) + PIECE - 1) // PIECE
    cdef uint64_t whole = listed & ~<uint64_t>SIZE_MASK | PIECE
    visit.pieces += count
    while True:
        for number in range(first, first + PIECES_CUT_AT_ONCE):
            lists[number], links[number] = whole + number * (PIECE << SIZE_BITS), link
        first += PIECES_CUT_AT_ONCE
        if first >= count:
            break
    lists[count - (count > 0)] -= -listed % PIECE


cdef void take_back_pieces(Half half, Frontier source, Visit* visit) noexcept nogil:
    cdef Pieces pieces = Pieces(source.men, visit.piece_lists, visit.piece_links, 0)
    cdef uint32_t men[MEN_AT_ONCE]
    cdef uint8_t parents[MEN_AT_ONCE]
    cdef int64_t number, count, parent
    for number in range(min(visit.pieces, <int64_t>PIECES_AHEAD)):
        prefetch(pieces.frontier + (pieces.lists[number] >> SIZE_BITS))
    while visit.pieces:
        pieces.count, parent = min(visit.pieces, <int64_t>PIECES_TAKEN_AT_ONCE), pieces.links.parent
        for number in range(1, pieces.count if visit.hits else 0):
            if pieces.links[number].parent != parent:  # hits are counted a class at a time
                pieces.count = number
                break
        count = half.rows.tools.take_back(men, parents, pieces, &half.retreats)
        if visit.hits and visit.fetched < visit.batch.classes * half.rows.slots:
            prefetch_bytes(visit.batch.rows + visit.fetched, BYTES_FETCHED_AT_ONCE - 1)
            visit.fetched += BYTES_FETCHED_AT_ONCE
        if visit.hits:
            half.rows.tools.count_hits(
                visit.hits + parent * half.rows.slots, men, count,
                half.rows.occupancies[visit.batch.first_class + parent], half.rows.section.slot_of,
            )
        else:
            locate(half.rows, men, parents, count, visit)
        pieces.lists += pieces.count
        pieces.links += pieces.count
        visit.pieces -= pieces.count


cdef void take_back_passes(Half half, Frontier source, Visit* visit) noexcept nogil:
    """A pass keeps the occupancy, so it leads to the same class of the opposite sector."""
    cdef uint64_t occupancy, listed, rest, mobile
    cdef const uint32_t* men
    cdef int64_t number, parent
    cdef uint8_t as_byte
    for parent in range(visit.batch.classes):
        listed = source.lists[visit.batch.first_class + parent]
        occupancy = half.rows.occupancies[visit.batch.first_class + parent]
        rest, mobile, as_byte = occupancy if listed else 0, 0, parent
        while rest:
            mobile |= rest & -rest if targets_of(half, occupancy, lowest_bit(rest)) else 0
            rest &= rest - 1
        men = source.men + (listed >> SIZE_BITS)
        for number in range(<int64_t>(listed & SIZE_MASK)):
            if men[number] & mobile:
                continue
            if visit.hits:
                half.rows.tools.count_hits(
                    visit.hits + parent * half.rows.slots, &men[number], 1, occupancy,
                    half.rows.section.slot_of,
                )
            else:
                locate(half.rows, &men[number], &as_byte, 1, visit)


cdef inline void locate(
    Rows rows, const uint32_t* men, const uint8_t* parents, int64_t count, Visit* visit
) noexcept nogil:
    """From the mover's men in each position that was reached, and its class, to its spot."""
    cdef const uint64_t* occupancies = &rows.occupancies[visit.batch.first_class]
    cdef const uint8_t* bytes = visit.batch.rows
    cdef const uint32_t* slot_of = rows.section.slot_of
    cdef uint32_t* spots = &visit.spots[visit.located]
    cdef int64_t number, parent, slots = rows.slots
    for number in range(count):
        parent = parents[number]
        spots[number] = parent * slots + slot_of[extract_bits(men[number], occupancies[parent])]
        prefetch(bytes + spots[number])
    visit.located += count
    if visit.located > SETTLE_AT:
        settle_located(visit)


cdef void read_diary(Visit* visit) noexcept nogil:
    cdef const uint16_t* page = visit.batch.diary
    cdef uint32_t* spots = visit.spots
    cdef uint8_t* hits = visit.hits
    cdef int64_t window = page[1] * WINDOW, count = page[2] + 1, number
    for number in range(count):
        if hits:
            hits[window + page[PAGE_HEADER + number]] += 1
        else:
            spots[number] = window + page[PAGE_HEADER + number]
    visit.located = 0 if hits else count
    settle_located(visit)
    visit.batch.diary = page + PAGE_HEADER + count
    visit.batch.diary_code = visit.batch.diary[0]


cdef void settle_located(Visit* visit) noexcept nogil:
    """Each spot has a move that wins or, at the code of a loss, one move less."""
    cdef const uint32_t* spots = visit.spots
    cdef uint8_t* rows = visit.batch.rows
    cdef uint32_t* news = &visit.news[visit.decided]
    cdef uint8_t code = visit.code, byte
    cdef uint64_t decided
    cdef int64_t number, size, count = visit.located
    # The decided spots are first noted as bits, and only then listed. Listing them at once would
    # make each address depend on the byte just read, which holds up the next reads.
    while count:
        size, decided = min(count, 64), 0
        if code & 1:
            for number in range(size - 1, -1, -1):
                byte = rows[spots[number]]
                rows[spots[number]] = byte + (byte > code)
                decided += decided + (byte == 255)
        else:
            for number in range(size - 1, -1, -1):
                byte = rows[spots[number]]
                rows[spots[number]] = min(byte, code)
                decided += decided + (byte > code)
        while decided:
            news[0] = spots[lowest_bit(decided)]
            rows[news[0]] = code
            news, decided = news + 1, decided & (decided - 1)
        spots, count = spots + size, count - size
    visit.located, visit.decided = 0, news - visit.news


cdef void sort_by_class(
    uint32_t* ordered, const uint32_t* spots, int64_t count, int classes, int slots
) noexcept nogil:
    cdef uint64_t inverse = (1ULL << 44) // slots + 1  # divides a spot of up to 22 bits exactly
    cdef uint32_t starts[BATCH_CLASSES + 1]
    cdef int64_t number, parent
    memset(starts, 0, 4 * (classes + 1))
    for number in range(count):
        starts[(spots[number] * inverse >> 44) + 1] += 1
    for parent in range(classes):
        starts[parent + 1] += starts[parent]
    for number in range(count):
        parent = spots[number] * inverse >> 44
        ordered[starts[parent]] = spots[number]
        starts[parent] += 1
