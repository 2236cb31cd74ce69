# What every sweep of a sector needs: the tools, and sets of a row's slots. A set has a bit for each
# slot in `Rows.words` words, and is padded to `Rows.stride`.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from tablegen.board._bits cimport bit, lowest_bit, prefetch
from tablegen.board._board cimport Board, shapes_meeting
from tablegen.index._index cimport Index, Section, colouring_of


cdef extern from "tools/tools.h" nogil:
    ctypedef struct Unturning:
        uint32_t by_slice[3][512]
        uint32_t by_nibble[7][16]
    ctypedef struct Retreats:
        const uint32_t* squares
        int64_t mills_each
        Unturning unturnings[16]
    ctypedef struct Link:
        uint8_t parent, frame, origin, target
    enum:
        SIZE_BITS, SIZE_MASK, PIECE, PIECES_AHEAD, RUN_RANKS
    ctypedef struct Pieces:
        const uint32_t* frontier
        const uint64_t* lists
        const Link* links
        int64_t count
    ctypedef struct Selection:
        const uint8_t* bytes
        const uint8_t* patch
        const uint64_t* set
        const uint64_t* patched
    ctypedef struct Shape:
        int men, mine
        const uint32_t* slot_of
        const uint32_t* run_starts
    ctypedef struct Tools:
        void (*add_owning)(uint64_t*, const uint64_t*, int64_t, uint32_t) nogil
        void (*find_takeable)(
            uint64_t*, const uint64_t*, int64_t, int, const uint32_t*, int, int
        ) nogil
        int64_t (*list_set)(uint32_t*, const uint64_t*, int64_t) nogil
        void (*add_where)(uint8_t*, const uint64_t*, int64_t, uint8_t) nogil
        void (*keep_best)(uint8_t*, const uint8_t*, int64_t) nogil
        void (*reverse)(uint8_t*, const uint8_t*, int64_t) nogil
        void (*squeeze)(uint8_t*, Selection, int64_t, Selection) nogil
        void (*spread_best)(
            uint8_t*, const uint8_t*, const uint64_t*, const uint64_t*, int64_t, const uint8_t*
        ) nogil
        void (*turn)(uint8_t*, const uint8_t*, const Shape*, const uint8_t*) nogil
        int64_t (*take_back)(uint32_t*, uint8_t*, Pieces, const Retreats*) nogil
        void (*count_hits)(uint8_t*, const uint32_t*, int64_t, uint32_t, const uint32_t*) nogil
        void (*settle_hits)(uint8_t*, uint8_t*, int64_t, uint8_t, uint64_t*) nogil

cdef enum:
    MOVER = 0
    OTHER = 1


cdef class Rows:
    cdef Board board
    cdef Index index
    cdef const Section* section
    cdef readonly int number, slots
    cdef readonly int64_t classes
    cdef int on_board, words, stride
    cdef Tools tools
    cdef Shape shape
    cdef uint32_t[::1] run_starts
    cdef uint64_t[:, :, ::1] owned  # by side and rank: the slots in which that side has that piece
    cdef uint64_t[::1] occupancies  # of each class, or 0 until `occupancy` has worked it out

    cdef void tabulate_owners(self)
    cdef void tabulate_runs(self, int mine)
    cdef uint64_t occupancy(self, int64_t member) noexcept nogil
    cdef uint64_t[::1] empty_sets(self, int count)
    cdef void mark_finished(self, uint64_t occupancy, uint8_t* row, uint64_t* sets) noexcept nogil


cdef inline void prefetch_bytes(const uint8_t* address, int64_t size) noexcept nogil:
    cdef int64_t line
    for line in range(size // 64 + 1):
        prefetch(address + 64 * line)


cdef inline void set_some(
    Rows rows, const uint64_t* chosen, uint8_t* row, uint8_t byte
) noexcept nogil:
    cdef uint64_t left
    cdef int word
    for word in range(rows.words):
        left = chosen[word]
        while left:
            row[word * 64 + lowest_bit(left)] = byte
            left &= left - 1


cdef inline void add_slots(uint64_t* found, const uint64_t* more, int words) noexcept nogil:
    cdef int word
    for word in range(words):
        found[word] |= more[word]


cdef inline void add_owning(Rows rows, int side, int ranks, uint64_t* found) noexcept nogil:
    rows.tools.add_owning(found, &rows.owned[side, 0, 0], rows.stride, ranks)


cdef inline uint64_t shapes_through(
    Board board, int word, uint64_t occupancy, uint64_t squares
) noexcept nogil:
    """Those that fit in the occupancy, and have one of the squares."""
    cdef uint64_t fitting = ~shapes_meeting(board.filling, word, ~occupancy)
    if board.can_uncover:
        fitting &= ~shapes_meeting(board.leaving_empty, word, occupancy)
    return fitting & shapes_meeting(board.filling, word, squares)


cdef inline bint find_closing(
    Rows rows, uint64_t occupancy, int origin, int target, uint64_t* closing
) noexcept nogil:
    """The slots in which the mover closes a mill this way. False, and unwritten, if none can."""
    cdef uint64_t lifted = bit(origin), mills, needed
    cdef bint found = False
    cdef int word
    for word in range(rows.board.shape_words * rows.board.captures):
        mills = shapes_through(rows.board, word, occupancy ^ lifted | bit(target), bit(target))
        while mills:
            needed = rows.board.filled[word * 64 + lowest_bit(mills)] | lifted
            mills &= mills - 1
            if not found:
                memset(closing, 0, 8 * rows.stride)
            add_owning(rows, MOVER, colouring_of(needed, occupancy), closing)
            found = True
    return found


cdef inline bint find_doubles(
    Rows rows, uint64_t occupancy, int side, uint64_t lifted, int target, uint64_t* doubles
) noexcept nogil:
    """The slots in which the side closes two mills at once. False, and unwritten, if none can."""
    cdef uint64_t after = occupancy ^ lifted | bit(target), one, another
    cdef bint found = False
    cdef int first, second
    for first in range(rows.board.shape_count):
        one = rows.board.filled[first]
        for second in range(first if one & bit(target) and not one & ~after else 0):
            another = rows.board.filled[second]
            if another & bit(target) and not another & ~after:
                if not found:
                    memset(doubles, 0, 8 * rows.stride)
                add_owning(rows, side, colouring_of(one | another | lifted, occupancy), doubles)
                found = True
    return found


cdef inline int list_mills(Board board, uint64_t occupancy, uint32_t* mills) noexcept nogil:
    """The ranks of each one that fits in the occupancy."""
    cdef uint64_t fitting
    cdef int word, count = 0
    for word in range(board.shape_words):
        fitting = shapes_through(board, word, occupancy, occupancy)
        while fitting:
            mills[count] = colouring_of(board.filled[word * 64 + lowest_bit(fitting)], occupancy)
            count, fitting = count + 1, fitting & (fitting - 1)
    return count


cdef inline void find_takeable(
    Rows rows, int side, const uint32_t* mills, int count, uint64_t* takeable
) noexcept nogil:
    """For each rank, the slots in which that man is the side's, and may be taken."""
    rows.tools.find_takeable(
        takeable, &rows.owned[side, 0, 0], rows.stride, rows.on_board, mills,
        0 if rows.board.takes_from_mills else count, rows.board.spares_mills,
    )


cdef inline bint find_holders(
    Rows rows, uint64_t occupancy, int side, uint64_t through, uint64_t* holders
) noexcept nogil:
    """The slots in which the side holds a shape through one of these squares. False if none can."""
    cdef uint64_t shapes, filled = 0
    cdef int word
    memset(holders, 0, 8 * rows.stride)
    for word in range(rows.board.shape_words):
        shapes = shapes_through(rows.board, word, occupancy, through)
        while shapes:
            filled = rows.board.filled[word * 64 + lowest_bit(shapes)]
            shapes &= shapes - 1
            add_owning(rows, side, colouring_of(filled, occupancy), holders)
    return filled != 0
