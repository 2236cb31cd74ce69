from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tablegen.board._bits cimport (
    SLICE_VALUES, SLICES, count_bits, deposit_bits, extract_bits, prefetch, rank_in, slice_of,
)
from tablegen.board._board cimport MAX_ON_BOARD, MAX_SQUARES, Masks


cdef enum:
    BANK = 8  # frames are tabulated in banks, so that a game with one never touches the other
    FRAMES = 16
    FRAME_BITS = 4
    MAX_SECTORS = 512
    MAX_FLIPPING = 10  # the most pieces in a sector that has every split
    NO_SECTOR = -1

# The classes with one number of pieces.
cdef struct Layer:
    int on_board
    int64_t classes, first_word, words

cdef struct Sector:
    const Layer* layer
    int in_hand, slots
    int64_t first_entry
    const uint16_t* slot_of  # by colouring
    const uint32_t* colouring_at  # by slot

cdef struct Place:
    const Sector* sector
    uint32_t rank, slot  # of the least image's occupancy, and of its colouring


cdef class Index:
    cdef readonly tuple sectors, symmetries
    cdef readonly int chunk_bits
    cdef int squares, full
    cdef int frames  # whole banks: a smaller group of symmetries is repeated to fill them
    cdef Layer layers[MAX_ON_BOARD + 1]
    cdef Sector layout[MAX_SECTORS]
    # By the pieces in hand, those on the board, and the mover's.
    cdef int16_t sector_number[MAX_ON_BOARD + 1][MAX_ON_BOARD + 1][MAX_ON_BOARD + 1]
    cdef uint8_t square_image[FRAMES][MAX_SQUARES]
    # Images are tagged as `image << FRAME_BITS | frame`, so the least one names its frame.
    cdef uint64_t slice_images[2][SLICES][SLICE_VALUES][BANK]
    cdef uint32_t slice_ranks[SLICES][MAX_ON_BOARD + 1][SLICE_VALUES]
    cdef uint8_t slice_sizes[SLICE_VALUES]
    cdef const uint64_t[::1] canonical  # a bit for each occupancy, by its rank among its layer's
    cdef uint32_t[::1] classes_before  # for each word of that
    cdef uint16_t[::1] slot_of
    cdef uint32_t[::1] colourings  # those with no bit set, then with one, and so on
    cdef int first_colouring[MAX_ON_BOARD + 2]
    cdef uint16_t unsplit_slot_of[1 << MAX_FLIPPING]
    cdef uint32_t unsplit_colourings[1 << MAX_FLIPPING]

    cdef void _tabulate_images(self)
    cdef void _tabulate_ranks(self) noexcept
    cdef void _tabulate_colourings(self)
    cdef _mark_canonical(self, int64_t words)
    cdef void _count_classes(self) noexcept
    cdef void _lay_out(self, bint aligned)
    cdef uint64_t occupancy_of(self, const Layer* layer, int64_t class_number) noexcept nogil
    cdef const Sector* checked_sector(self, int number, int64_t start, int64_t stop) except NULL


cdef inline uint64_t tagged_image(Index index, uint64_t mask, unsigned int frame) noexcept nogil:
    cdef uint64_t image = 0
    cdef int number
    for number in range(SLICES):
        if number < SLICES - 1 or slice_of(mask, number):  # a 5x5 board never reaches the last
            image |= index.slice_images[frame // BANK][number][slice_of(mask, number)][frame % BANK]
    return image


cdef inline uint64_t image_of(Index index, uint64_t mask, int frame) noexcept nogil:
    return tagged_image(index, mask, frame) >> FRAME_BITS


cdef inline uint64_t least_tagged_image(Index index, uint64_t occupancy) noexcept nogil:
    cdef uint64_t least = occupancy << FRAME_BITS
    cdef int frame
    for frame in range(1, BANK):
        least = min(least, tagged_image(index, occupancy, frame))
    if index.frames > BANK:
        for frame in range(BANK, FRAMES):
            least = min(least, tagged_image(index, occupancy, frame))
    return least


cdef inline uint32_t rank_of(Index index, uint64_t occupancy) noexcept nogil:
    """How many lesser occupancies have as many pieces."""
    cdef uint32_t rank = 0
    cdef int number, squares, before = 0
    for number in range(SLICES):
        squares = slice_of(occupancy, number)
        if number == SLICES - 1 and not squares:
            break
        rank += index.slice_ranks[number][before][squares]
        before += index.slice_sizes[squares]
    return rank


cdef inline int64_t class_at(Index index, const Layer* layer, uint32_t rank) noexcept nogil:
    cdef int64_t word = layer.first_word + (rank >> 6)
    return index.classes_before[word] + rank_in(index.canonical[word], rank & 63)


cdef inline int64_t class_of(Index index, const Layer* layer, uint64_t canonical) noexcept nogil:
    return class_at(index, layer, rank_of(index, canonical))


cdef inline int colouring_of(uint64_t squares, uint64_t occupancy) noexcept nogil:
    """Bit k says whether the k-th occupied square is one of `squares`."""
    return extract_bits(squares, occupancy)


cdef inline Masks coloured(uint64_t occupancy, int colouring) noexcept nogil:
    cdef uint64_t mover = deposit_bits(colouring, occupancy)
    return Masks(mover, occupancy ^ mover)


cdef inline int sector_of(Index index, uint64_t mover, uint64_t other, int in_hand) noexcept nogil:
    """The position is well formed. It is in NO_SECTOR if its mover has too few men left."""
    return index.sector_number[in_hand][count_bits(mover | other)][count_bits(mover)]


cdef inline Place place_of(Index index, int number, uint64_t mover, uint64_t other) noexcept nogil:
    """Where a position lies in the sector of that number."""
    cdef const Sector* sector = &index.layout[number]
    cdef uint64_t least = least_tagged_image(index, mover | other)
    cdef uint64_t occupancy = least >> FRAME_BITS
    cdef int colouring = colouring_of(image_of(index, mover, least % FRAMES), occupancy)
    return Place(sector, rank_of(index, occupancy), sector.slot_of[colouring])


cdef inline void prefetch_class(Index index, Place place) noexcept nogil:
    """What `entry_at` will read."""
    cdef int64_t word = place.sector.layer.first_word + (place.rank >> 6)
    prefetch(&index.canonical[word])
    prefetch(&index.classes_before[word])


cdef inline int64_t entry_at(Index index, Place place) noexcept nogil:
    cdef const Sector* sector = place.sector
    cdef int64_t row = sector.first_entry + class_at(index, sector.layer, place.rank) * sector.slots
    return row + place.slot
