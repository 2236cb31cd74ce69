"""Numbers the positions of a game, so that a table is one array of bytes.

A position splits into its occupancy (which squares are taken) and its colouring (which of those
are the mover's):

    . M .     occupancy  squares 1, 3, 5, 7
    o . M     colouring  0b0101: the first and third of them
    . o .

Occupancies that a symmetry maps to each other form a class, represented by the least of them.
A table is its sectors, one after another. A sector has a row for each class with its number of
pieces, and a row has a slot for each colouring. The movement phase comes first, so on its own it
is a prefix of the array. The arithmetic is in `_index.pxd`, for other kernels to inline.
"""

from array import array
from math import comb

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from tablegen.board._bits cimport SLICE_BITS, SLICE_VALUES, SLICES, bit, count_bits, lowest_bit
from tablegen.board._board cimport MAX_ON_BOARD, MAX_SQUARES

from tablegen.index.sectors import sectors_of
from tablegen.storage.header import CHUNK_BITS
from tablegen.board.symmetry import symmetries_of

cdef uint64_t choose[MAX_SQUARES + 1][MAX_ON_BOARD + 1]
choose = [[comb(n, k) for k in range(MAX_ON_BOARD + 1)] for n in range(MAX_SQUARES + 1)]


cdef class Index:
    def __init__(self, rules, bint split=False, symmetries=None, bitmap=None):
        """A `split` index is that of format 2, in which each sector also starts a new chunk.

        A stored table gives its `symmetries` and `bitmap`, to save finding them again.
        """
        cdef int64_t words = 0
        self.squares = rules.squares
        self.full = rules.full
        self.sectors = tuple(sectors_of(rules, split))
        self.symmetries = tuple(map(tuple, symmetries or symmetries_of(rules)))
        self.chunk_bits = CHUNK_BITS[2 if split else 1]
        if len(self.symmetries) > FRAMES or any(
            [sorted(each) != list(range(self.squares)) for each in self.symmetries]
        ):
            raise ValueError("the symmetries do not fit the board")
        self.frames = BANK if len(self.symmetries) <= BANK else FRAMES
        for on_board in range(self.full, -1, -1):
            self.layers[on_board] = Layer(
                on_board, 0, words, (choose[self.squares][on_board] + 63) // 64
            )
            words += self.layers[on_board].words
        self._tabulate_images()
        self._tabulate_ranks()
        self._tabulate_colourings()
        if bitmap is None:
            self.canonical = self._mark_canonical(words)
        elif len(bitmap) == 8 * words:
            self.canonical = array("Q", bytes(bitmap))
        else:
            raise ValueError("the class bitmap has the wrong size")
        self.classes_before = array("I", bytes(4 * words))
        self._count_classes()
        self._lay_out(split)

    def bitmap(self):
        return bytes(self.canonical)

    def classes(self, int on_board):
        if not 0 <= on_board <= self.full:
            raise IndexError(on_board)
        return self.layers[on_board].classes

    def span(self, int number):
        """The entries of the sector with this number."""
        cdef const Sector* sector = self.checked_sector(number, 0, 0)
        return range(sector.first_entry, sector.first_entry + sector.layer.classes * sector.slots)

    def covered(self, bint movement_only):
        """The numbers of the sectors that a table has."""
        return range(sum([not (movement_only and each.in_hand) for each in self.sectors]))

    def entries(self, bint movement_only=False):
        return sum([len(self.span(number)) for number in self.covered(movement_only)])

    def position(self, int64_t entry):
        """The state that represents an entry."""
        cdef int number = len(self.sectors) - 1
        while number and entry < self.layout[number].first_entry:
            number -= 1
        if entry not in self.span(number):
            raise IndexError(entry)
        cdef const Sector* sector = &self.layout[number]
        entry -= sector.first_entry
        cdef Masks masks = coloured(
            self.occupancy_of(sector.layer, entry // sector.slots),
            sector.colouring_at[entry % sector.slots],
        )
        return masks.mover, masks.other, sector.in_hand

    cdef const Sector* checked_sector(self, int number, int64_t start, int64_t stop) except NULL:
        if not (
            0 <= number < len(self.sectors)
            and 0 <= start <= stop <= self.layout[number].layer.classes
        ):
            raise IndexError("no such range of classes")
        return &self.layout[number]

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
            while <int64_t>choose[square][left] > rank:
                square -= 1
            rank -= choose[square][left]
            occupancy |= bit(square)
        return occupancy

    cdef void _tabulate_images(self):
        cdef uint64_t (*images)[BANK]
        cdef int frame, number, squares, square
        for frame in range(self.frames):
            for square, image in enumerate(self.symmetries[frame % len(self.symmetries)]):
                self.square_image[frame][square] = image
            for number in range(SLICES):
                images = self.slice_images[frame // BANK][number]
                images[0][frame % BANK] = frame
                for squares in range(1, SLICE_VALUES):
                    square = number * SLICE_BITS + lowest_bit(squares)
                    images[squares][frame % BANK] = (
                        images[squares & (squares - 1)][frame % BANK]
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

    cdef void _tabulate_colourings(self):
        """A slot counts the lesser colourings with as many bits, however many pieces there are."""
        cdef int bits, colouring
        self.slot_of = array("H", bytes(2 << self.full))
        self.colourings = array("I", bytes(4 << self.full))
        for bits in range(self.full + 1):
            self.first_colouring[bits + 1] = self.first_colouring[bits] + choose[self.full][bits]
        for colouring in range(1 << self.full):
            self.slot_of[colouring] = rank_of(self, colouring)
            bits = count_bits(colouring)
            self.colourings[self.first_colouring[bits] + self.slot_of[colouring]] = colouring
        for colouring in range(1 << MAX_FLIPPING):
            self.unsplit_slot_of[colouring] = self.unsplit_colourings[colouring] = colouring

    cdef _mark_canonical(self, int64_t words):
        cdef uint64_t[::1] marks = array("Q", bytes(8 * words))
        cdef uint64_t occupancy, carried
        cdef int64_t rank
        cdef int on_board
        marks[self.layers[0].first_word] = 1
        with nogil:
            for on_board in range(1, self.full + 1):
                occupancy = bit(on_board) - 1
                for rank in range(<int64_t>choose[self.squares][on_board]):
                    marks[self.layers[on_board].first_word + (rank >> 6)] |= <uint64_t>(
                        least_tagged_image(self, occupancy) >> FRAME_BITS == occupancy
                    ) << (rank & 63)
                    # The next greater mask with as many bits.
                    carried = occupancy + (occupancy & -occupancy)
                    occupancy = carried | (carried ^ occupancy) >> (lowest_bit(occupancy) + 2)
        return marks

    cdef void _count_classes(self) noexcept:
        cdef Layer* layer
        cdef int64_t word
        cdef int on_board
        for on_board in range(self.full + 1):
            layer = &self.layers[on_board]
            for word in range(layer.first_word, layer.first_word + layer.words):
                self.classes_before[word] = layer.classes
                layer.classes += count_bits(self.canonical[word])

    cdef void _lay_out(self, bint aligned):
        cdef int64_t entries = 0, spare = (1 << self.chunk_bits) - 1 if aligned else 0
        cdef Sector* sector
        memset(self.sector_number, NO_SECTOR, sizeof(self.sector_number))
        for number, counts in enumerate(self.sectors):
            sector = &self.layout[number]
            sector[0] = Sector(
                &self.layers[counts.on_board], counts.in_hand, counts.slots, entries,
                &self.unsplit_slot_of[0], &self.unsplit_colourings[0],
            )
            if counts.mine is not None:
                sector.slot_of = &self.slot_of[0]
                sector.colouring_at = &self.colourings[self.first_colouring[counts.mine]]
            for mine in counts.splits:
                self.sector_number[sector.in_hand][counts.on_board][mine] = number
            entries = (entries + sector.layer.classes * sector.slots + spare) & ~spare
