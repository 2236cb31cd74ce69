from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tablegen._bits cimport (
    SLICE_VALUES, SLICES, count_bits, extract_bits, lowest_bit, rank_in, slice_of,
)
from tablegen._board cimport MAX_ON_BOARD, MAX_SQUARES


cdef enum:
    FRAMES = 8  # a smaller group of symmetries is repeated to fill them
    FRAME_BITS = 3
    MAX_COLOURINGS = 1024


cdef struct Layer:
    int on_board, slots
    int64_t classes, first_entry, first_word, words
    uint16_t slot_of[MAX_COLOURINGS]
    uint16_t colouring_at[MAX_COLOURINGS]


cdef struct Masks:
    uint64_t mover, other


cdef struct Place:
    const Layer* layer
    uint32_t rank, slot  # of the least image's occupancy, and of its colouring


cdef class Index:
    cdef int squares, full
    cdef Layer layers[MAX_ON_BOARD + 1]
    cdef uint8_t square_image[FRAMES][MAX_SQUARES]
    # Images are tagged as `image << FRAME_BITS | frame`, so the least one names its frame.
    cdef uint64_t slice_images[SLICES][SLICE_VALUES][FRAMES]
    cdef uint32_t slice_ranks[SLICES][MAX_ON_BOARD + 1][SLICE_VALUES]
    cdef uint8_t slice_sizes[SLICE_VALUES]
    cdef const uint64_t[::1] canonical  # a bit for each occupancy, by its rank among its layer's
    cdef uint32_t[::1] classes_before  # for each word of that

    cdef void _tabulate_images(self, symmetries)
    cdef void _tabulate_ranks(self) noexcept
    cdef void _lay_out(self, bint jumps) noexcept
    cdef _mark_canonical(self)
    cdef void _count_classes(self) noexcept
    cdef uint64_t occupancy_of(self, const Layer* layer, int64_t class_number) noexcept nogil
    cdef Masks position_at(self, int64_t entry) noexcept nogil
    cdef const Layer* checked_layer(self, int on_board, int64_t start, int64_t stop) except NULL


cdef inline uint64_t tagged_image(Index index, uint64_t mask, int frame) noexcept nogil:
    cdef uint64_t image = 0
    cdef int number
    for number in range(SLICES):
        if number < SLICES - 1 or slice_of(mask, number):  # a 5x5 board never reaches the last
            image |= index.slice_images[number][slice_of(mask, number)][frame]
    return image


cdef inline uint64_t image_of(Index index, uint64_t mask, int frame) noexcept nogil:
    return tagged_image(index, mask, frame) >> FRAME_BITS


cdef inline uint64_t least_tagged_image(Index index, uint64_t occupancy) noexcept nogil:
    cdef uint64_t least = occupancy << FRAME_BITS
    cdef int frame
    for frame in range(1, FRAMES):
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
    cdef uint64_t mover = 0, rest = occupancy
    while rest:
        mover |= <uint64_t>(colouring & 1) << lowest_bit(rest)
        rest &= rest - 1
        colouring >>= 1
    return Masks(mover, occupancy ^ mover)


cdef inline Place place_of(Index index, uint64_t mover, uint64_t other) noexcept nogil:
    cdef const Layer* layer = &index.layers[count_bits(mover | other)]
    cdef uint64_t least = least_tagged_image(index, mover | other)
    cdef uint64_t occupancy = least >> FRAME_BITS
    cdef int colouring = colouring_of(image_of(index, mover, least % FRAMES), occupancy)
    return Place(layer, rank_of(index, occupancy), layer.slot_of[colouring])


cdef inline int64_t entry_at(Index index, Place place) noexcept nogil:
    cdef const Layer* layer = place.layer
    return layer.first_entry + class_at(index, layer, place.rank) * layer.slots + place.slot


cdef inline int64_t entry_of(Index index, uint64_t mover, uint64_t other) noexcept nogil:
    """Where a well-formed position's byte is."""
    return entry_at(index, place_of(index, mover, other))
