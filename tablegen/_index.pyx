"""Numbers the positions of a game, so that a table is one array of bytes.

A position splits into its occupancy (which squares are taken) and its colouring (which of those
are the mover's):

    . M .     occupancy  squares 1, 3, 5, 7
    o . M     colouring  0b0101: the first and third of them
    . o .

Occupancies that a symmetry maps to each other form a class, represented by the least of them.
A layer holds the classes with one number of pieces, each with a slot for every possible
colouring. The fullest layer comes first, so the movement phase alone is a prefix of the array.
The arithmetic is in `_index.pxd`, for other kernels to inline.
"""

from array import array
from math import comb

from libc.stdint cimport int64_t, uint32_t, uint64_t

from tablegen._bits cimport SLICE_BITS, SLICE_VALUES, SLICES, bit, count_bits, lowest_bit
from tablegen._board cimport MAX_ON_BOARD, MAX_SQUARES

cdef uint32_t choose[MAX_SQUARES + 1][MAX_ON_BOARD + 1]
choose = [[comb(n, k) for k in range(MAX_ON_BOARD + 1)] for n in range(MAX_SQUARES + 1)]


cdef class Index:
    def __init__(self, rules, bitmap=None):
        """`bitmap` is what `self.bitmap()` gave for these rules, to save finding the classes."""
        self.squares = rules.squares
        self.full = rules.full
        self._tabulate_images(rules.symmetries)
        self._tabulate_ranks()
        self._lay_out(rules.jumps)
        words = self.layers[0].first_word + 1
        if bitmap is None:
            self.canonical = self._mark_canonical()
        elif len(bitmap) == 8 * words:
            self.canonical = array("Q", bytes(bitmap))
        else:
            raise ValueError("the class bitmap has the wrong size")
        self.classes_before = array("I", bytes(4 * words))
        self._count_classes()

    def bitmap(self):
        return bytes(self.canonical)

    def classes(self, int on_board):
        return self.checked_layer(on_board, 0, 0).classes

    def entries(self, int fewest_on_board):
        """The length of a table that covers the positions with at least this many pieces."""
        cdef const Layer* layer = self.checked_layer(fewest_on_board, 0, 0)
        return layer.first_entry + layer.classes * layer.slots

    def position(self, int64_t entry):
        """The (mover, other) that represents an entry."""
        if not 0 <= entry < self.entries(0):
            raise IndexError(entry)
        cdef Masks masks = self.position_at(entry)
        return masks.mover, masks.other

    cdef const Layer* checked_layer(self, int on_board, int64_t start, int64_t stop) except NULL:
        if not (0 <= on_board <= self.full and 0 <= start <= stop <= self.layers[on_board].classes):
            raise IndexError("no such range of classes")
        return &self.layers[on_board]

    cdef Masks position_at(self, int64_t entry) noexcept nogil:
        cdef const Layer* layer = &self.layers[0]
        while entry < layer.first_entry:
            layer += 1
        entry -= layer.first_entry
        return coloured(
            self.occupancy_of(layer, entry // layer.slots), layer.colouring_at[entry % layer.slots]
        )

    cdef uint64_t occupancy_of(self, const Layer* layer, int64_t class_number) noexcept nogil:
        cdef int64_t word = layer.first_word, span = layer.words, half, rank
        cdef uint64_t members, occupancy = 0
        cdef int square = self.squares, left
        while span > 1:
            half = span // 2
            word += half if self.classes_before[word + half] <= class_number else 0
            span -= half
        members = self.canonical[word]
        for _ in range(class_number - self.classes_before[word]):
            members &= members - 1
        rank = (word - layer.first_word) * 64 + lowest_bit(members)
        for left in range(layer.on_board, 0, -1):
            while choose[square][left] > rank:
                square -= 1
            rank -= choose[square][left]
            occupancy |= bit(square)
        return occupancy

    cdef void _tabulate_images(self, symmetries):
        cdef int frame, number, squares, square
        for frame in range(FRAMES):
            for square, image in enumerate(symmetries[frame % len(symmetries)]):
                self.square_image[frame][square] = image
            for number in range(SLICES):
                self.slice_images[number][0][frame] = frame
                for squares in range(1, SLICE_VALUES):
                    square = number * SLICE_BITS + lowest_bit(squares)
                    self.slice_images[number][squares][frame] = (
                        self.slice_images[number][squares & (squares - 1)][frame]
                        | bit(self.square_image[frame][square] + FRAME_BITS)
                    )

    cdef void _tabulate_ranks(self) noexcept:
        """The rank of squares s1 < s2 < ... among sets of their size is C(s1,1) + C(s2,2) + ..."""
        cdef int number, before, squares, rest, taken
        for squares in range(SLICE_VALUES):
            self.slice_sizes[squares] = count_bits(squares)
            for number in range(SLICES):
                for before in range(self.full + 1 - count_bits(squares)):
                    rest, taken = squares, before
                    while rest:
                        taken += 1
                        self.slice_ranks[number][before][squares] += (
                            choose[number * SLICE_BITS + lowest_bit(rest)][taken]
                        )
                        rest &= rest - 1

    cdef void _lay_out(self, bint jumps) noexcept:
        cdef Layer* layer
        cdef int64_t words = 0
        cdef int on_board, colouring
        for on_board in range(self.full, -1, -1):
            layer = &self.layers[on_board]
            layer.on_board = on_board
            layer.first_word = words
            layer.words = (choose[self.squares][on_board] + 63) // 64
            words += layer.words
            for colouring in range(1 << on_board):
                if count_bits(colouring) == on_board // 2 or (jumps and on_board == self.full):
                    layer.slot_of[colouring] = layer.slots
                    layer.colouring_at[layer.slots] = colouring
                    layer.slots += 1

    cdef _mark_canonical(self):
        cdef uint64_t[::1] marks = array("Q", bytes(8 * (self.layers[0].first_word + 1)))
        cdef uint64_t occupancy, carried
        cdef int64_t rank
        cdef int on_board
        marks[self.layers[0].first_word] = 1
        with nogil:
            for on_board in range(1, self.full + 1):
                occupancy = bit(on_board) - 1
                for rank in range(choose[self.squares][on_board]):
                    marks[self.layers[on_board].first_word + (rank >> 6)] |= <uint64_t>(
                        least_tagged_image(self, occupancy) >> FRAME_BITS == occupancy
                    ) << (rank & 63)
                    # The next greater mask with as many bits.
                    carried = occupancy + (occupancy & -occupancy)
                    occupancy = carried | (carried ^ occupancy) >> (lowest_bit(occupancy) + 2)
        return marks

    cdef void _count_classes(self) noexcept:
        cdef Layer* layer
        cdef int64_t entries = 0, word
        cdef int on_board
        for on_board in range(self.full, -1, -1):
            layer = &self.layers[on_board]
            layer.first_entry = entries
            for word in range(layer.first_word, layer.first_word + layer.words):
                self.classes_before[word] = layer.classes
                layer.classes += count_bits(self.canonical[word])
            entries += layer.classes * layer.slots
