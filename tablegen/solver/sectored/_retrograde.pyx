"""Retrograde analysis of one sector of a pair, by lists of positions.

A *quiet* move is a step that takes no man, or a pass, and leads to the opposite sector. The life of
a `Half`:

1. `seed` counts each position's quiet moves. Its *exits*, the captures and any drops, lead to
   solved sectors, so the best of them is known already, and counts as one more move. That result
   must wait until the waves reach its distance, so it goes in a *diary* under that wave.
2. `advance` makes one wave. It takes back every quiet move into the opposite's last frontier, and
   reads the diary. A move to a loss wins. A move to a win is used up, and the last of them loses.
3. `finish` makes draws of the positions that still have a move left.

Until then a position's byte is its value or, while it is open, 256 less its moves. Values count
up from 1 as the waves go by. Once they would meet the counts, a wave is *late*: the few positions
that it decides get any closed byte, and are listed so that `finish` can give them their own.

Classes are taken in batches whose rows fit in the cache together. A *spot* is the offset of a
position's byte within its batch.
"""

cimport cython

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy, memset

from tablegen._values cimport (
    CAPPED_WIN, DRAW_MERIT, LOSS_NOW, WIN_NOW_MERIT, may_be_capped, merit_of,
)
from tablegen.board._bits cimport (
    SLICE_BITS, SLICE_VALUES, bit, count_bits, deposit_bits, extract_bits, lowest_bit, prefetch,
    rank_in,
)
from tablegen.board._board cimport (
    BLOCKED, Board, flies, is_placing, may_move, may_take_nothing, takeable_men,
)
from tablegen.index._index cimport Edge, edge_of, image_of
from tablegen.solver.rows._rows cimport (
    MOVER, OTHER, PIECE, PIECES_AHEAD, SIZE_BITS, SIZE_MASK, Link, Pieces, Retreats, Rows, Tools,
    add_slots, find_closing, find_doubles, find_holders, find_takeable, list_mills, prefetch_bytes,
    set_some,
)

from array import array

from tablegen.machine.memory import allocate


cdef enum:
    BATCH_SPOTS = 1 << 16  # unless a single row has more
    BATCH_CLASSES = 256
    WINDOW = 1 << 16  # the spots that one page of a diary can name
    MOST_WINDOWS = 42  # in the longest row: twelve men a side
    PAGE_HEADER = 3
    SQUARE_BITS = 5
    NEVER_CLOSED = 1 << 30
    SEEDING_SETS = 13  # as `seed_class` lays them out, before one for each man
    DENSE_SHARE = 400  # a frontier is dense if it has one position in so many

# Where a mill may take nothing, and so be a quiet move, this bit is part of every mill. A frontier
# adds it to the men of the positions in which there is a man to take, so only those close a mill.
cdef uint32_t HAS_A_VICTIM = 1U << 31

cdef struct Batch:
    int64_t first_class, link_count
    int classes
    uint8_t* rows
    Link* links
    uint32_t* children  # of each link: its class, and then its target again
    # The diary's next page. To halve its size, a page keeps only the low 16 bits of its spots. It
    # is the wave's code, the spots' high bits, their number less one, and then those low bits.
    # A code of 0 ends the diary.
    const uint16_t* diary
    uint8_t diary_code

include "_frontier.pxi"


@cython.final
cdef class Half:
    """Methods that take a range of batches can run at once, since each writes only its own."""

    cdef readonly Rows rows
    cdef readonly object values
    cdef readonly int64_t batches
    cdef readonly int most_moves, last_diary_code
    cdef int batch_classes, room, windows
    cdef Arena notes
    cdef list spare_memory
    cdef dict late  # by the first class of a batch: the code of each late wave, and its spots
    cdef uint8_t[::1] batch_memory
    cdef uint64_t reach, flights  # every square or none: whether men may move, and whether they fly
    cdef bint drops, passes, may_take_nothing
    cdef uint32_t[:, ::1] squares  # for `retreats`
    cdef Retreats retreats

    def __init__(self, Rows rows, values):
        """`values` has a byte for each entry, and may hold anything."""
        cdef uint8_t[::1] bytes = values
        cdef int64_t number, first
        cdef Board board = rows.board
        self.rows, self.values, self.spare_memory, self.late = rows, values, [], {}
        self.batch_classes = min(max(BATCH_SPOTS // rows.slots, 1), <int>BATCH_CLASSES)
        self.windows = (self.batch_classes * rows.slots - 1) // WINDOW + 1
        self.room = 2 * SETTLE_AT + self.windows * WINDOW + 64
        self.batches = (rows.classes - 1) // self.batch_classes + 1
        self.batch_memory = allocate((self.batches + 1) * sizeof(Batch))  # each fetches the next
        for number in range(self.batches):
            self.batch(number).first_class = first = number * self.batch_classes
            self.batch(number).classes = min(<int64_t>self.batch_classes, rows.classes - first)
            self.batch(number).rows = &bytes[first * rows.slots]
        self.reach = board.all_squares * may_move(board, rows.section.hands)
        self.flights = self.reach * flies(board, rows.shape.mine, rows.section.hands.mover)
        self.drops = is_placing(rows.section.hands)
        self.passes = board.passes and not self.drops
        self.may_take_nothing = may_take_nothing(board, rows.on_board - rows.shape.mine)
        self.tabulate_mills()
        self.tabulate_frames()

    @property
    def most_notes(self):
        """The most bytes that its links and its diary can take."""
        cdef Rows rows = self.rows
        links = rows.classes * rows.on_board * (rows.board.squares - rows.on_board)
        headers = 256 * PAGE_HEADER * self.windows * self.batches
        return 8 * links + 2 * (rows.classes * rows.slots + headers)

    cdef tabulate_mills(self):
        cdef int square, number, squares = self.rows.board.squares
        mills = list(self.rows.board.filled) if self.rows.board.captures else []
        mills = [mill | HAS_A_VICTIM if self.may_take_nothing else mill for mill in mills]
        through = [[mill for mill in mills if mill & bit(square)] for square in range(squares)]
        most = max(map(len, through))
        self.squares = allocate(4 * squares * (most + 1)).cast("I", (squares, most + 1))
        self.squares[:, :] = NEVER_CLOSED
        for square in range(squares):
            for number, mask in enumerate([bit(square), *through[square]]):
                self.squares[square, number] = mask
        self.retreats.squares, self.retreats.mills_each = &self.squares[0, 0], most

    cdef void tabulate_frames(self) noexcept:
        cdef int frame, square, image, men
        cdef uint32_t* by_slice
        for frame in range(self.rows.index.frames):
            for square in range(self.rows.board.squares):
                image = self.rows.index.square_image[frame][square]
                by_slice = self.retreats.unturnings[frame].by_slice[image // SLICE_BITS]
                for men in range(SLICE_VALUES):
                    by_slice[men] |= (men >> image % SLICE_BITS & 1) << square
                for men in range(16):
                    self.retreats.unturnings[frame].by_nibble[image // 4][men] |= (
                        men >> image % 4 & 1
                    ) << square

    cdef uint32_t[:, ::1] borrow_lists(self):
        """Five lists with `room` for a batch's spots, of which the last stays all zeroes.

        A thread gives them back when it is done.
        """
        if self.spare_memory:
            return self.spare_memory.pop()
        return allocate(20 * self.room, huge_pages=False).cast("I", (5, self.room))

    cdef inline Batch* batch(self, int64_t number) noexcept nogil:
        return <Batch*>&self.batch_memory[number * sizeof(Batch)]

    def seed(
        self, Rows opposite, removals, Arena notes, Frontier lost, int64_t start, int64_t stop
    ):
        """`removals` are the opposite's. Where there are drops, `values` has their merits."""
        cdef uint32_t[:, ::1] lists = self.borrow_lists()
        cdef uint64_t[::1] sets = self.rows.empty_sets(SEEDING_SETS + self.rows.on_board)
        cdef uint32_t[::1] mills = allocate(4 * self.rows.board.shape_count + 4).cast("I")
        cdef const uint8_t[::1] after_one = removals.after_one, after_two = removals.after_two
        cdef Seeding seeding = Seeding(
            NULL, NULL, NULL, <uint8_t*>&lists[0, 0], &lists[1, 0], &lists[2, 0], &sets[0],
            &mills[0], 0, 0, 0, 0, 0,
        )
        cdef int64_t number
        self.notes = notes
        if after_one is not None:
            seeding.after_one = &after_one[0]
        if after_two is not None:
            seeding.after_two = &after_two[0]
        with nogil:
            for number in range(start, stop):
                seeding.batch = self.batch(number)
                seed_batch(self, opposite, lost, &seeding)
        self.spare_memory.append(lists.base)
        self.most_moves = max(self.most_moves, seeding.most_moves)
        self.last_diary_code = max(self.last_diary_code, seeding.last_diary_code)

    def advance(
        self, Frontier source, Frontier target, int wave, int ceiling, int64_t start, int64_t stop
    ):
        """Decide the positions whose code is this wave's number, and put them on the target.

        Every open position's byte is above the `ceiling`.
        """
        cdef bint is_late = wave >= ceiling
        cdef uint8_t code = ceiling - (wave - ceiling) % 2 if is_late else wave  # as odd as it is
        cdef uint32_t[:, ::1] lists = self.borrow_lists()
        cdef Visit visit = Visit(
            NULL, wave, code, 0, 0, 0, 0, <uint64_t*>&lists[0, 0], <Link*>&lists[1, 0],
            &lists[2, 0], &lists[3, 0], NULL,
        )
        cdef int64_t number
        if source.size * DENSE_SHARE > self.rows.classes * self.rows.slots:
            visit.hits = <uint8_t*>&lists[4, 0]
        with nogil:
            for number in range(start, stop):
                visit.batch = self.batch(number)
                visit_batch(self, source, target, &visit)
                if is_late and visit.decided:
                    self.list_late(&visit)
        self.spare_memory.append(lists.base)

    cdef int list_late(self, const Visit* visit) except -1 with gil:
        cdef uint32_t[::1] spots = array("I", bytes(4 * visit.decided))
        cdef uint32_t spot
        memcpy(&spots[0], visit.news, 4 * visit.decided)
        for spot in visit.news[:visit.decided]:
            visit.batch.rows[spot] = LOSS_NOW
        code = min(visit.wave, CAPPED_WIN + visit.wave % 2)
        self.late.setdefault(visit.batch.first_class, []).append((code, spots.base))
        return 0

    def finish(self, uint8_t ceiling, int64_t start, int64_t stop):
        cdef int64_t spot, number, parent, slot, slots = self.rows.slots
        cdef uint64_t[::1] sets = self.rows.empty_sets(2)
        cdef const Batch* batch
        cdef uint8_t* row
        with nogil:
            for number in range(start, stop):
                batch = self.batch(number)
                for parent in range(batch.classes):
                    row = batch.rows + parent * slots
                    for slot in range(slots):
                        row[slot] = row[slot] if row[slot] <= ceiling else 0
                    self.rows.mark_finished(
                        self.rows.occupancies[batch.first_class + parent], row, &sets[0]
                    )
        for number in range(start, stop if self.late else start):
            for code, spots in self.late.get(self.batch(number).first_class, ()):
                for spot in spots:
                    self.batch(number).rows[spot] = code


def list_capped(const uint8_t[::1] values, int64_t start, int64_t stop):
    """The places of the bytes that may be capped. There are seldom any, so it first looks fast."""
    cdef const uint8_t* bytes = &values[0]
    cdef int64_t place
    cdef uint8_t has_any = False
    with nogil:
        for place in range(start, stop):
            has_any |= may_be_capped(bytes[place])
    return [place for place in range(start, stop if has_any else 0) if may_be_capped(bytes[place])]


include "_seeding.pxi"
include "_wave.pxi"
