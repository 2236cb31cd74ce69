# From a position to the number of its entry. `_index.pyx` explains the numbering.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t

from tablegen.board._bits cimport (
    SLICE_VALUES, SLICES, bit, count_bits, deposit_bits, extract_bits, lowest_bit, prefetch,
    rank_in, slice_of,
)
from tablegen.board._board cimport MAX_ON_BOARD, MAX_PIECES, MAX_SQUARES, NO_SQUARE, Hands, Masks


cdef extern from "_images.h" nogil:
    const uint64_t* NO_PART
    uint64_t least_of_eight(const uint64_t*, const uint64_t*, const uint64_t*, const uint64_t*)


cdef enum:
    BANK = 8  # frames are tabulated in banks, so that a game with one never touches the other
    FRAMES = 16
    FRAME_BITS = 4
    MAX_FLIPPING = 10  # the most men on the board in a game with flips
    COUNTS = MAX_PIECES + 1
    NO_SECTION = -1

# Images are tagged as `image << FRAME_BITS | frame`, so the least one names its frame. The first
# slice has the tag.
cdef struct Bank:
    uint64_t images[SLICES][SLICE_VALUES][BANK]

# The classes with one number of men, and where their marks are.
cdef struct Layer:
    int on_board
    int64_t classes, first_word, words

# For 32 ordinals, whether each occupancy is its class's least. The count lies beside them, so that
# finding a class misses the cache once.
cdef struct Marks:
    uint32_t bits, classes_before

cdef struct Section:
    const Layer* layer
    Hands hands
    int slots
    int64_t first_entry
    const uint32_t* slot_of  # by colouring
    const uint32_t* colouring_at  # by slot

# A move of an occupancy, and the row that it leads to.
cdef struct Edge:
    int origin, target  # NO_SQUARE as the origin of a drop, or the target of a removal
    int frame  # the symmetry that turns the child into its class's `occupancy`
    uint64_t occupancy
    int64_t child, first_slot  # its class, and where in its section its row starts

# A position half way to its entry: all that can be worked out without a likely cache miss.
cdef struct Location:
    const Section* section
    uint32_t ordinal, slot  # of the least image's occupancy, and of its colouring


cdef class Index:
    cdef readonly object rules
    cdef readonly tuple sections, symmetries
    cdef readonly int version, chunk_bits
    cdef readonly int64_t largest_section  # in entries
    cdef int squares, full
    cdef int frames  # whole banks: a smaller group of symmetries is repeated to fill them
    cdef Layer layers[MAX_ON_BOARD + 1]
    cdef Section* layout
    cdef bytearray layout_memory
    cdef int16_t section_number[COUNTS][COUNTS][COUNTS][COUNTS]  # by the hands, then the men
    cdef uint8_t square_image[FRAMES][MAX_SQUARES]
    cdef Bank* banks
    cdef uint8_t[::1] bank_memory  # aligned, so that a slice's images are one line of the cache
    cdef uint32_t slice_ordinals[SLICES][MAX_ON_BOARD + 1][SLICE_VALUES]
    cdef uint8_t slice_sizes[SLICE_VALUES]
    cdef Marks* marks
    cdef uint8_t[::1] mark_memory
    cdef uint32_t[::1] slot_of
    cdef uint32_t[::1] colourings  # those with no bit set, then with one, and so on
    cdef int first_colouring[MAX_ON_BOARD + 2]
    cdef uint32_t every_colouring[1 << MAX_FLIPPING]  # where a row has them all, slot n holds n

    cdef void _tabulate_images(self)
    cdef void _tabulate_ordinals(self) noexcept
    cdef void _tabulate_colourings(self, int most)
    cdef void _mark_canonical(self) noexcept nogil
    cdef void _count_classes(self) noexcept
    cdef void _lay_out(self, bint aligned, list first)
    cdef uint64_t occupancy_of(self, const Layer* layer, int64_t class_number) noexcept nogil
    cdef uint64_t occupancy_after(self, const Layer* layer, uint64_t occupancy) noexcept nogil
    cdef const Section* checked_section(self, int number, int64_t start, int64_t stop) except NULL


cdef inline uint64_t tagged_image(Index index, uint64_t mask, unsigned int frame) noexcept nogil:
    cdef const Bank* bank = &index.banks[frame // BANK]
    cdef uint64_t image = 0
    cdef int number
    for number in range(SLICES):
        if number < SLICES - 1 or slice_of(mask, number):  # a 5x5 board never reaches the last
            image |= bank.images[number][slice_of(mask, number)][frame % BANK]
    return image


cdef inline void find_tagged_images(Index index, uint64_t mask, uint64_t* images) noexcept nogil:
    cdef const uint64_t* parts[SLICES]
    cdef int bank, number, frame
    for bank in range(index.frames // BANK):
        for number in range(SLICES):
            parts[number] = index.banks[bank].images[number][slice_of(mask, number)]
        for frame in range(BANK):
            images[frame] = parts[0][frame] | parts[1][frame] | parts[2][frame] | parts[3][frame]
        images += BANK


cdef inline uint64_t image_of(Index index, uint64_t mask, int frame) noexcept nogil:
    return tagged_image(index, mask, frame) >> FRAME_BITS


cdef inline void find_ranks(Index index, uint64_t men, int frame, uint8_t* ranks) noexcept nogil:
    """Write the rank that each man has in this image of them."""
    cdef uint64_t image = image_of(index, men, frame)
    while men:
        ranks[0] = rank_in(image, index.square_image[frame][lowest_bit(men)])
        ranks += 1
        men &= men - 1


cdef inline uint64_t least_in_bank(const Bank* bank, uint64_t mask) noexcept nogil:
    return least_of_eight(
        bank.images[0][slice_of(mask, 0)], bank.images[1][slice_of(mask, 1)],
        bank.images[2][slice_of(mask, 2)], bank.images[3][slice_of(mask, 3)],
    )


cdef inline uint64_t least_tagged_image(Index index, uint64_t occupancy) noexcept nogil:
    cdef uint64_t least = least_in_bank(&index.banks[0], occupancy)
    return min(least, least_in_bank(&index.banks[1], occupancy)) if index.frames > BANK else least


cdef inline uint32_t ordinal_of(Index index, uint64_t occupancy) noexcept nogil:
    """How many lesser occupancies have as many men."""
    cdef uint32_t ordinal = 0
    cdef int number, squares, before = 0
    for number in range(SLICES):
        squares = slice_of(occupancy, number)
        if number == SLICES - 1 and not squares:
            break
        ordinal += index.slice_ordinals[number][before][squares]
        before += index.slice_sizes[squares]
    return ordinal


cdef inline Marks* marks_at(Index index, const Layer* layer, uint32_t ordinal) noexcept nogil:
    return &index.marks[layer.first_word + ordinal // 32]


cdef inline int64_t class_at(Index index, const Layer* layer, uint32_t ordinal) noexcept nogil:
    cdef const Marks* marks = marks_at(index, layer, ordinal)
    return marks.classes_before + rank_in(marks.bits, ordinal % 32)


cdef inline int64_t class_of(Index index, const Layer* layer, uint64_t canonical) noexcept nogil:
    return class_at(index, layer, ordinal_of(index, canonical))


cdef inline Edge edge_of(
    Index index, const Section* children, uint64_t occupancy, int origin, int target
) noexcept nogil:
    cdef uint64_t least = least_tagged_image(
        index,
        occupancy ^ (bit(origin) if origin != NO_SQUARE else 0)
        ^ (bit(target) if target != NO_SQUARE else 0),
    )
    cdef int64_t child = class_of(index, children.layer, least >> FRAME_BITS)
    return Edge(origin, target, least % FRAMES, least >> FRAME_BITS, child, child * children.slots)


cdef inline int colouring_of(uint64_t squares, uint64_t occupancy) noexcept nogil:
    """Bit k says whether the k-th occupied square is one of `squares`."""
    return extract_bits(squares, occupancy)


cdef inline Masks coloured(uint64_t occupancy, int colouring) noexcept nogil:
    cdef uint64_t mover = deposit_bits(colouring, occupancy)
    return Masks(mover, occupancy ^ mover)


cdef inline int section_of(Index index, Masks men, Hands hands) noexcept nogil:
    """The state is well formed. It is in NO_SECTION if its mover has too few men left."""
    cdef int mine = count_bits(men.mover), theirs = count_bits(men.other)
    return index.section_number[hands.mover][hands.other][mine][theirs]


cdef inline Location locate(Index index, int number, uint64_t mover, uint64_t other) noexcept nogil:
    """Where a position lies in the section of that number."""
    return locate_by(index, number, mover, least_tagged_image(index, mover | other))


cdef inline Location locate_by(
    Index index, int number, uint64_t mover, uint64_t least
) noexcept nogil:
    """The same, given the least tagged image of its occupancy."""
    cdef const Section* section = &index.layout[number]
    cdef uint64_t occupancy = least >> FRAME_BITS
    cdef int colouring = colouring_of(image_of(index, mover, least % FRAMES), occupancy)
    return Location(section, ordinal_of(index, occupancy), section.slot_of[colouring])


cdef inline void prefetch_class(Index index, Location location) noexcept nogil:
    """What `entry_at` will read."""
    prefetch(marks_at(index, location.section.layer, location.ordinal))


cdef inline int64_t entry_at(Index index, Location location) noexcept nogil:
    cdef const Section* section = location.section
    cdef int64_t member = class_at(index, section.layer, location.ordinal)
    return section.first_entry + member * section.slots + location.slot
