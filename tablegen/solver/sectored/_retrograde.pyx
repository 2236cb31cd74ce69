"""Retrograde analysis of one sector of a pair, by lists of positions.

A *quiet* move takes no man, and leads to the opposite sector. The life of a `Half`:

1. `seed` counts each position's quiet moves. Its captures lead to solved sectors, so the best of
   them is known already, and counts as one more move. That result must wait until the waves reach
   its distance, so it goes in a *diary* under that wave.
2. `advance` makes one wave. It takes back every quiet move into the opposite's last frontier, and
   reads the diary. A move to a loss wins. A move to a win is used up, and the last of them loses.
3. `finish` makes draws of the positions that still have a move left.

Until then a position's byte is its value or, while it is open, 256 less its moves. Values count
up from 1 as the waves go by, so the two ranges meet only in a game too long to store.

Classes are taken in batches whose rows fit in the cache together. Each step runs over a whole
batch before the next, so that its cache misses overlap and it has no branch to mispredict. A
*spot* is the offset of a position's byte within its batch.
"""

cimport cython

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memset

from tablegen._values cimport DRAW_MERIT, LOSS_NOW, WIN_NOW_MERIT, code_for
from tablegen.board._bits cimport (
    SLICE_BITS, SLICE_VALUES, SPREAD_BITS, bit, count_bits, deposit_bits, lowest_bit, prefetch,
    rank_in, slice_of,
)
from tablegen.index._index cimport FRAMES, Edge, colouring_of, edge_of
from tablegen.solver.sectored._rows cimport (
    MOVER, OTHER, Carry, Rows, add_slots, carry_some, find_closing, find_holders, plan_carry,
    set_some,
)

from tablegen.machine._cpu import chosen_kernel
from tablegen.machine.memory import allocate


cdef extern from "_take_back.h" nogil:
    ctypedef struct Retreat:
        uint32_t arrival, one, another, undo
        uint8_t parent
    ctypedef int64_t (*TakeBack)(
        const uint32_t*, int64_t, const Retreat*, uint32_t*, uint8_t*
    ) noexcept nogil
    TakeBack choose_take_back(bint with_avx2)
    int64_t reserve "__sync_fetch_and_add"(int64_t* used, int64_t size)

cdef enum:
    BATCH_SPOTS = 1 << 16  # unless a single row has more
    MOST_WINDOWS = 42  # of that many spots, in the longest row: twelve men a side
    PAGE_HEADER = 3
    BATCH_CLASSES = 256
    MEN_SLICES = 3
    FRAME_SHIFT = MEN_SLICES * SLICE_BITS  # a frame's number rides above the men
    NEVER_CLOSED = 1 << FRAME_SHIFT
    LINKS_AT_ONCE = 512
    LOOKAHEAD = 12  # links between asking for a list and reading it
    SETTLE_AT = 2048
    SIZE_BITS = 24
    SIZE_MASK = (1 << SIZE_BITS) - 1

# An edge as its child sees it: the squares are in the child's frame.
cdef struct Link:
    uint8_t parent, frame, origin, target

cdef struct Batch:
    int64_t first_class, first_link, links
    int classes
    # The diary's next page. To halve its size, a page keeps only the low 16 bits of its spots. It
    # is the wave's code, the spots' high bits, their number less one, and then those low bits.
    # A code of 0 ends the diary.
    const uint16_t* diary
    uint8_t diary_code

# What one wave keeps while it works on a batch.
cdef struct Visit:
    Batch* batch
    uint8_t code
    int64_t reached, decided
    uint32_t* men  # of each position reached: the mover's, in a child's frame
    uint8_t* parents  # and its class, within the batch
    uint32_t* spots
    uint32_t* news  # the spots that are decided

cdef struct Seeding:
    uint8_t* best  # the merit of each spot's best capture
    uint32_t* capturing
    uint32_t* blocked
    uint64_t* sets
    int64_t captures, links
    int most_moves, last_diary_code


@cython.final
cdef class Frontier:
    """For each class, the positions that one wave decided, as the men of the side that moved."""

    cdef uint32_t[::1] men
    cdef uint64_t[::1] lists  # start << SIZE_BITS | size
    cdef uint8_t[::1] changed
    cdef int64_t used

    def __init__(self, Rows rows, take):
        """`take(size)` gives a buffer that may hold anything."""
        self.men = take(4 * (rows.classes * rows.slots + 8)).cast("I")
        self.lists = allocate(8 * rows.classes).cast("Q")
        self.changed = allocate(rows.classes)

    def clear(self):
        self.used = 0
        memset(&self.changed[0], 0, self.changed.shape[0])


@cython.final
cdef class Half:
    """Methods that take a range of batches can run at once, since each writes only its own."""

    cdef readonly Rows rows
    cdef readonly object values
    cdef readonly int64_t batches
    cdef readonly int batch_classes, most_moves, last_diary_code
    cdef int room, windows
    cdef list spare_memory
    cdef uint8_t[::1] bytes, batch_memory
    cdef uint32_t[::1] children, links
    cdef uint16_t[::1] diaries
    cdef int64_t links_used, diaries_used
    cdef uint64_t flights
    cdef uint32_t[:, ::1] mills  # through each square; at least two, padded with NEVER_CLOSED
    cdef uint32_t unturned[FRAMES][MEN_SLICES][SLICE_VALUES]
    cdef TakeBack take_back

    def __init__(self, Rows rows, take):
        """`take(name, size)` gives a buffer that may hold anything."""
        cdef int64_t entries = rows.classes * rows.slots
        self.rows = rows
        self.batch_classes = min(max(BATCH_SPOTS // rows.slots, 1), <int>BATCH_CLASSES)
        self.windows = (self.batch_classes * rows.slots - 1) // BATCH_SPOTS + 1
        self.room = SETTLE_AT + self.windows * BATCH_SPOTS + 8
        self.spare_memory = []
        self.batches = (rows.classes - 1) // self.batch_classes + 1
        self.batch_memory = allocate(self.batches * sizeof(Batch))
        self.bytes = self.values = take("values", entries)
        self.flights = rows.board.all_squares if rows.mine <= rows.board.flying else 0
        most_links = rows.classes * rows.on_board * (rows.board.squares - rows.on_board)
        self.children = take("children", 4 * most_links + 4).cast("I")
        self.links = take("links", 4 * most_links + 4).cast("I")
        headers = 256 * PAGE_HEADER * self.windows * self.batches
        self.diaries = take("diaries", 2 * (entries + headers)).cast("H")
        self.take_back = choose_take_back(chosen_kernel() == "avx2")
        self.tabulate_mills()
        self.tabulate_frames()

    cdef tabulate_mills(self):
        cdef int square, number, squares = self.rows.board.squares
        mills = list(self.rows.board.filled) if self.rows.board.captures else []
        through = [[mill for mill in mills if mill & bit(square)] for square in range(squares)]
        most = max(2, *map(len, through))
        self.mills = memoryview(bytearray(4 * squares * most)).cast("I", (squares, most))
        self.mills[:, :] = NEVER_CLOSED
        for square in range(squares):
            for number, mill in enumerate(through[square]):
                self.mills[square, number] = mill

    cdef void tabulate_frames(self) noexcept:
        cdef int frame, square, image, men
        for frame in range(self.rows.index.frames):
            for square in range(self.rows.board.squares):
                image = self.rows.index.square_image[frame][square]
                for men in range(SLICE_VALUES):
                    self.unturned[frame][image // SLICE_BITS][men] |= (
                        men >> image % SLICE_BITS & 1
                    ) << square

    cdef uint32_t[:, ::1] borrow_lists(self):
        """Four lists with `room` for a batch's spots. A thread gives them back when it is done."""
        if self.spare_memory:
            return self.spare_memory.pop()
        return allocate(16 * self.room, huge_pages=False).cast("I", (4, self.room))

    cdef inline Batch* batch(self, int64_t number) noexcept nogil:
        return <Batch*>&self.batch_memory[number * sizeof(Batch)]

    def seed(
        self, Rows opposite, const uint8_t[::1] removals, Frontier lost, int64_t start, int64_t stop
    ):
        """`removals` is of the opposite sector, or None if a capture ends the game."""
        cdef uint32_t[:, ::1] lists = self.borrow_lists()
        cdef uint64_t[::1] sets = self.rows.empty_sets(10)
        cdef Seeding seeding = Seeding(
            <uint8_t*>&lists[0, 0], &lists[1, 0], &lists[2, 0], &sets[0], 0, 0, 0, 0
        )
        cdef const uint8_t* merits = NULL
        cdef int64_t number, found = 0
        if removals is not None:
            merits = &removals[0]
        with nogil:
            for number in range(start, stop):
                found += self.seed_batch(number, opposite, merits, lost, &seeding)
        self.spare_memory.append(lists.base)
        self.most_moves = max(self.most_moves, seeding.most_moves)
        self.last_diary_code = max(self.last_diary_code, seeding.last_diary_code)
        return found

    def advance(self, Frontier source, Frontier target, uint8_t code, int64_t start, int64_t stop):
        """Decide the positions that get this code, and return how many they are."""
        cdef uint32_t[:, ::1] lists = self.borrow_lists()
        cdef Visit visit = Visit(
            NULL, code, 0, 0, &lists[0, 0], <uint8_t*>&lists[1, 0], &lists[2, 0], &lists[3, 0]
        )
        cdef int64_t number, found = 0
        with nogil:
            for number in range(start, stop):
                visit.batch, visit.reached, visit.decided = self.batch(number), 0, 0
                self.take_back_moves(source, &visit)
                while visit.batch.diary_code == code:
                    self.read_diary(&visit)
                self.publish(visit.batch, visit.news, visit.decided, target)
                found += visit.decided
        self.spare_memory.append(lists.base)
        return found

    def finish(self, uint8_t last_code, int64_t start, int64_t stop):
        cdef int64_t member, slot, slots = self.rows.slots, size = self.batch_classes
        cdef uint64_t[::1] sets = self.rows.empty_sets(2)
        cdef uint8_t* row
        with nogil:
            for member in range(start * size, min(stop * size, self.rows.classes)):
                row = &self.bytes[member * slots]
                for slot in range(slots):
                    row[slot] = row[slot] if row[slot] <= last_code else 0
                self.rows.mark_finished(self.rows.occupancies[member], row, &sets[0])

    cdef int64_t seed_batch(
        self, int64_t number, Rows opposite, const uint8_t* removals, Frontier lost,
        Seeding* seeding,
    ) noexcept nogil:
        cdef Batch* batch = self.batch(number)
        cdef uint64_t occupancy, origins
        cdef uint64_t* holders = seeding.sets
        cdef int parent, spot, blocked = 0, slots = self.rows.slots
        batch.first_class = number * self.batch_classes
        batch.classes = min(<int64_t>self.batch_classes, self.rows.classes - batch.first_class)
        cdef uint8_t* rows = &self.bytes[batch.first_class * slots]
        cdef int spots = batch.classes * slots
        for parent in range(batch.classes):
            origins = occupancy = self.rows.occupancy(batch.first_class + parent)
            while origins:
                batch.links += count_bits(self.targets(occupancy, lowest_bit(origins)))
                origins &= origins - 1
        seeding.links = batch.first_link = reserve(&self.links_used, batch.links)
        seeding.captures = 0
        memset(seeding.best, 0, spots)
        for parent in range(batch.classes):
            self.seed_class(batch, parent, opposite, removals, seeding)
        self.write_diary(batch, seeding)

        for spot in range(spots if memchr(rows, LOSS_NOW, spots) else 0):
            seeding.blocked[blocked] = spot
            blocked += rows[spot] == LOSS_NOW
        self.publish(batch, seeding.blocked, blocked, lost)
        # A position whose mover holds a winning shape is over too, so close it for now. `finish`
        # gives it its proper byte.
        for parent in range(0 if self.rows.board.captures else batch.classes):
            occupancy = self.rows.occupancies[batch.first_class + parent]
            find_holders(self.rows, occupancy, MOVER, occupancy, holders)
            set_some(self.rows, holders, rows + parent * slots, LOSS_NOW)
        return blocked

    cdef inline uint64_t targets(self, uint64_t occupancy, int origin) noexcept nogil:
        return (self.rows.board.neighbours[origin] | self.flights) & ~occupancy

    cdef void seed_class(
        self, const Batch* batch, int parent, Rows opposite, const uint8_t* removals,
        Seeding* seeding,
    ) noexcept nogil:
        cdef int words = self.rows.words, slots = self.rows.slots, origin, word, slot
        cdef uint64_t occupancy = self.rows.occupancies[batch.first_class + parent]
        cdef uint64_t origins = occupancy, targets
        cdef uint8_t* row = &self.bytes[(batch.first_class + parent) * slots]
        cdef uint8_t* best = &seeding.best[parent * slots]
        cdef uint64_t* capturing = seeding.sets
        cdef uint64_t* chosen = capturing + words
        cdef uint64_t* counts = chosen + words  # eight sets make a byte for each slot
        cdef uint8_t* moves = <uint8_t*>counts
        cdef const uint64_t* owned
        cdef const uint8_t* child
        cdef uint8_t most = 0
        cdef Carry carry
        cdef Edge edge
        memset(capturing, 0, 8 * words)
        memset(counts, 0, 64 * words)
        while origins:
            origin = lowest_bit(origins)
            origins &= origins - 1
            owned = &self.rows.owned[MOVER, rank_in(occupancy, origin), 0]
            targets = self.targets(occupancy, origin)
            count_in(counts, owned, words, count_bits(targets))
            while targets:
                edge = edge_of(
                    self.rows.index, opposite.section, occupancy, origin, lowest_bit(targets)
                )
                targets &= targets - 1
                self.keep_link(seeding.links, parent, &edge)
                seeding.links += 1
                if find_closing(self.rows, occupancy, origin, edge.target, chosen):
                    count_in(counts, chosen, words, -1)
                    add_slots(capturing, chosen, words)
                    if removals:
                        plan_carry(self.rows.index, occupancy, &edge, &carry)
                        child = removals + edge.first_slot
                        carry_some(self.rows, chosen, &carry, child, best, True)
        count_in(counts, capturing, words, 1)
        if not removals:
            set_some(self.rows, capturing, best, WIN_NOW_MERIT)
        if not self.rows.board.captures:
            find_holders(self.rows, occupancy, OTHER, occupancy, chosen)
            set_some(self.rows, chosen, moves, 0)
        for slot in range(slots):
            most = max(most, moves[slot])
            row[slot] = <uint8_t>-moves[slot] if moves[slot] else <uint8_t>LOSS_NOW
        seeding.most_moves = max(seeding.most_moves, <int>most)
        for word in range(words):
            while capturing[word]:
                slot = word * 64 + lowest_bit(capturing[word])
                capturing[word] &= capturing[word] - 1
                seeding.capturing[seeding.captures] = parent * slots + slot
                seeding.captures += best[slot] != DRAW_MERIT  # a draw is never used up

    cdef inline void keep_link(self, int64_t number, int parent, const Edge* edge) noexcept nogil:
        cdef const uint8_t* image = self.rows.index.square_image[edge.frame]
        self.children[number] = edge.child
        (<Link*>&self.links[number])[0] = Link(
            parent, edge.frame, image[edge.origin], image[edge.target]
        )

    cdef inline int page_of(self, const Seeding* seeding, uint32_t spot) noexcept nogil:
        return code_for(seeding.best[spot]) * self.windows + spot // BATCH_SPOTS

    cdef void write_diary(self, Batch* batch, Seeding* seeding) noexcept nogil:
        """Sort the capturing spots into pages, by the code of their best capture."""
        cdef int starts[256 * MOST_WINDOWS]  # at first, the number of spots on each page
        cdef const uint32_t* capturing = seeding.capturing
        cdef uint16_t* diary
        cdef int pages = 256 * self.windows, page, number, size = 1, end = 0
        memset(starts, 0, pages * sizeof(int))
        for number in range(seeding.captures):
            starts[self.page_of(seeding, capturing[number])] += 1
        for page in range(pages):
            size += starts[page] + PAGE_HEADER * (starts[page] > 0)
        batch.diary = diary = &self.diaries[reserve(&self.diaries_used, size)]
        for page in range(pages):
            if starts[page]:
                diary[end], diary[end + 1] = page // self.windows, page % self.windows
                diary[end + 2] = starts[page] - 1
                seeding.last_diary_code = max(seeding.last_diary_code, <int>diary[end])
                starts[page], end = end + PAGE_HEADER, end + PAGE_HEADER + starts[page]
        for number in range(seeding.captures):
            page = self.page_of(seeding, capturing[number])
            diary[starts[page]] = capturing[number] % BATCH_SPOTS
            starts[page] += 1
        diary[size - 1] = 0
        batch.diary_code = diary[0]

    cdef void read_diary(self, Visit* visit) noexcept nogil:
        cdef const uint16_t* page = visit.batch.diary
        cdef uint32_t* spots = visit.spots
        cdef int window = page[1] * BATCH_SPOTS, count = page[2] + 1, number
        for number in range(count):
            spots[number] = window + page[PAGE_HEADER + number]
        self.settle(visit, spots, count)
        visit.batch.diary = page + PAGE_HEADER + count
        visit.batch.diary_code = visit.batch.diary[0]

    cdef void take_back_moves(self, Frontier source, Visit* visit) noexcept nogil:
        cdef const uint32_t* children = &self.children[visit.batch.first_link]
        cdef const Link* links = <Link*>&self.links[visit.batch.first_link]
        cdef const uint8_t* changed = &source.changed[0]
        cdef const uint32_t* men = &source.men[0]
        cdef uint32_t active[LINKS_AT_ONCE + 1]
        cdef uint64_t lists[LINKS_AT_ONCE + LOOKAHEAD]
        cdef int64_t first = 0, number, count
        while first < visit.batch.links:
            count = 0
            for number in range(first, min(first + LINKS_AT_ONCE, visit.batch.links)):
                active[count] = number
                count += changed[children[number]]
            first += LINKS_AT_ONCE
            for number in range(count):
                lists[number] = source.lists[children[active[number]]]
            memset(&lists[count], 0, LOOKAHEAD * sizeof(uint64_t))
            for number in range(LOOKAHEAD):
                prefetch_list(men, lists[number])
            for number in range(count):
                prefetch_list(men, lists[number + LOOKAHEAD])
                self.take_back_link(links[active[number]], men, lists[number], visit)
                if visit.reached > SETTLE_AT:
                    self.settle_reached(visit)
        self.settle_reached(visit)

    cdef inline void take_back_link(
        self, Link link, const uint32_t* men, uint64_t listed, Visit* visit
    ) noexcept nogil:
        """Add the positions from which the link leads into the list without closing a mill."""
        cdef const uint32_t* mills = &self.mills[link.target, 0]
        cdef uint32_t* reached = &visit.men[visit.reached]
        cdef Retreat retreat = Retreat(
            1 << link.target, mills[0], mills[1],
            1 << link.origin | 1 << link.target | <uint32_t>link.frame << FRAME_SHIFT, link.parent,
        )
        cdef int64_t number, kept, count = self.take_back(
            men + (listed >> SIZE_BITS), listed & SIZE_MASK, &retreat,
            reached, &visit.parents[visit.reached],
        )
        cdef int mill
        for mill in range(2, self.mills.shape[1]):
            kept = 0
            for number in range(count):
                reached[kept] = reached[number]
                kept += mills[mill] & ~(reached[number] ^ retreat.undo) != 0
            count = kept
        visit.reached += count

    cdef void settle_reached(self, Visit* visit) noexcept nogil:
        """Bring the reached positions from their children's frames to their own spots."""
        cdef const uint32_t* slot_of = self.rows.section.slot_of
        cdef const uint64_t* occupancies = &self.rows.occupancies[visit.batch.first_class]
        cdef int64_t number, count = visit.reached, slots = self.rows.slots, parent, spot
        cdef const uint8_t* rows = &self.bytes[visit.batch.first_class * slots]
        cdef uint32_t (*unturned)[SLICE_VALUES]
        cdef const uint32_t* reached = visit.men
        cdef const uint8_t* parents = visit.parents
        cdef uint32_t* spots = visit.spots
        cdef uint32_t turned, men
        for number in range(count):
            turned, parent = reached[number], parents[number]
            unturned = self.unturned[turned >> FRAME_SHIFT]
            men = (
                unturned[0][slice_of(turned, 0)] | unturned[1][slice_of(turned, 1)]
                | unturned[2][slice_of(turned, 2)]
            )
            spot = parent * slots + slot_of[colouring_of(men, occupancies[parent])]
            spots[number] = spot
            prefetch(rows + spot)
        self.settle(visit, spots, count)
        visit.reached = 0

    cdef void settle(self, Visit* visit, const uint32_t* spots, int64_t count) noexcept nogil:
        """Each spot has a move that wins or, at the code of a loss, one move less."""
        cdef uint8_t* rows = &self.bytes[visit.batch.first_class * self.rows.slots]
        cdef uint32_t* news = &visit.news[visit.decided]
        cdef uint8_t code = visit.code, byte
        cdef uint64_t decided
        cdef int64_t number, size
        # The decided spots are first noted as bits, and only then listed. Listing them at once
        # would make each address depend on the byte just read, which holds up the next reads.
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
        visit.decided = news - visit.news

    cdef void publish(
        self, const Batch* batch, const uint32_t* spots, int64_t count, Frontier frontier
    ) noexcept nogil:
        """Put the spots on the frontier, sorted by class."""
        cdef const uint32_t* colouring_at = self.rows.section.colouring_at
        cdef const uint64_t* occupancies = &self.rows.occupancies[batch.first_class]
        cdef uint32_t* men = &frontier.men[0]
        cdef int64_t starts[BATCH_CLASSES]
        cdef int64_t number, start, size, parent, slots = self.rows.slots
        cdef uint64_t inverse = (1ULL << 44) // slots + 1  # divides a spot of up to 22 bits exactly
        if not count:
            return
        memset(starts, 0, batch.classes * sizeof(int64_t))
        for number in range(count):
            starts[spots[number] * inverse >> 44] += 1
        start = reserve(&frontier.used, count)
        for parent in range(batch.classes):
            size, starts[parent] = starts[parent], start
            frontier.lists[batch.first_class + parent] = start << SIZE_BITS | size
            frontier.changed[batch.first_class + parent] = size > 0
            start += size
        for number in range(count):
            parent = spots[number] * inverse >> 44
            men[starts[parent]] = deposit_bits(
                ~colouring_at[spots[number] - parent * slots], occupancies[parent]
            )
            starts[parent] += 1


cdef inline void count_in(
    uint64_t* counts, const uint64_t* slots, int words, int64_t times
) noexcept nogil:
    """`counts` has a byte for each slot."""
    cdef int number
    for number in range(8 * words if times else 0):
        counts[number] += SPREAD_BITS[(<const uint8_t*>slots)[number]] * times


cdef inline void prefetch_list(const uint32_t* men, uint64_t listed) noexcept nogil:
    men += listed >> SIZE_BITS
    prefetch(men)
    prefetch(men + min(<int>(listed & SIZE_MASK), 16))
    prefetch(men + min(<int>(listed & SIZE_MASK), 32))
    prefetch(men + min(<int>(listed & SIZE_MASK), 48))
