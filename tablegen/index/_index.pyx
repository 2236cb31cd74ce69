"""Numbers the positions of a game, so that a table is one array of bytes.

A position splits into its occupancy (which squares are taken) and its colouring (which of those
are the mover's):

    . M .     occupancy  squares 1, 3, 5, 7
    o . M     colouring  0b0101: the first and third of them
    . o .

Occupancies that a symmetry maps to each other form a class, represented by the least of them.
A table is its sections, one after another. A section has a row for each class with its number of
men, and a row has a slot for each colouring. The arithmetic is in `_index.pxd`, for other kernels
to inline.
"""

from math import comb

from libc.string cimport memcpy, memset

from tablegen.board._bits cimport SLICE_BITS

from tablegen.board.symmetry import symmetries_of
from tablegen.index.sectors import CHUNK_BITS, PACKED, PLAIN, all_sectors, sections_of
from tablegen.machine.memory import allocate

cdef uint64_t choose[MAX_SQUARES + 1][MAX_ON_BOARD + 1]
choose = [[comb(n, k) for k in range(MAX_ON_BOARD + 1)] for n in range(MAX_SQUARES + 1)]


cdef inline uint64_t next_with_as_many(uint64_t mask) noexcept nogil:
    """The next greater mask with as many bits."""
    cdef uint64_t carried = mask + (mask & -mask)
    return carried | (carried ^ mask) >> (lowest_bit(mask) + 2)


cdef inline int64_t size_of(const Section* section) noexcept nogil:
    return section.layer.classes * section.slots


cdef class Index:
    def __init__(self, rules, int version=PLAIN, symmetries=None, bitmap=None, coverage=None):
        """`version` is the format of the table. In format 2 each section starts a new chunk.

        A stored table gives its `symmetries` and `bitmap`, to save finding them again. It also
        gives its `coverage`. Only those sectors can then be used, and their entries come first.
        """
        cdef int64_t word, words = 0
        cdef const uint8_t[::1] stored
        self.rules, self.squares = rules, rules.squares
        self.full = rules.full
        self.sections = sections_of(rules, version)
        self.symmetries = tuple(map(tuple, symmetries or symmetries_of(rules)))
        self.version, self.chunk_bits = version, CHUNK_BITS[version]
        if len(self.symmetries) > FRAMES or any(
            [sorted(each) != list(range(self.squares)) for each in self.symmetries]
        ):
            raise ValueError("the symmetries do not fit the board")
        self.frames = BANK if len(self.symmetries) <= BANK else FRAMES
        for on_board in range(self.full, -1, -1):
            self.layers[on_board] = Layer(
                on_board, 0, words, (choose[self.squares][on_board] + 63) // 64 * 2
            )
            words += self.layers[on_board].words
        self.bank_memory = allocate(self.frames // BANK * sizeof(Bank))
        self.banks = <Bank*>&self.bank_memory[0]
        self._tabulate_images()
        self._tabulate_ordinals()
        covered = self.numbers_of(coverage or all_sectors(rules))
        self._tabulate_colourings(max([self.sections[number].on_board for number in covered]))
        self.mark_memory = allocate(words * sizeof(Marks))
        self.marks = <Marks*>&self.mark_memory[0]
        if bitmap is None:
            self._mark_canonical()
        elif len(bitmap) == 4 * words:
            stored = bitmap
            for word in range(words):
                memcpy(&self.marks[word].bits, &stored[4 * word], 4)
        else:
            raise ValueError("the class bitmap has the wrong size")
        self._count_classes()
        self._lay_out(version == PACKED, covered)

    def bitmap(self):
        """The marks alone. Each layer's fill a whole number of 64-bit words."""
        return self.mark_memory.base.cast("I")[::2].tobytes()

    def classes(self, int on_board):
        if not 0 <= on_board <= self.full:
            raise IndexError(on_board)
        return self.layers[on_board].classes

    def span(self, int number):
        """The entries of the section with this number."""
        cdef const Section* section = self.checked_section(number, 0, 0)
        return range(section.first_entry, section.first_entry + size_of(section))

    def number_of(self, sector):
        """The number of the section that holds a sector."""
        mine, theirs, my_hand, their_hand = sector
        if 0 <= min(sector) <= max(sector) < COUNTS:
            number = self.section_number[my_hand][their_hand][mine][theirs]
            if number != NO_SECTION:
                return number
        raise KeyError(sector)

    def numbers_of(self, sectors):
        """The numbers of the sections that hold some sectors, in order."""
        return [number for number, each in enumerate(self.sections) if each.sectors[0] in sectors]

    def entries(self, sectors):
        return sum([len(self.span(number)) for number in self.numbers_of(sectors)])

    def position(self, int64_t entry):
        """The state that represents an entry."""
        cdef int number
        for number in range(len(self.sections)):
            if 0 <= entry - self.layout[number].first_entry < size_of(&self.layout[number]):
                break
        else:
            raise IndexError(entry)
        cdef const Section* section = &self.layout[number]
        entry -= section.first_entry
        cdef Masks masks = coloured(
            self.occupancy_of(section.layer, entry // section.slots),
            section.colouring_at[entry % section.slots],
        )
        return masks.mover, masks.other, section.hands.mover, section.hands.other

    def place_of(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        """A well-formed state's section, and its place there. None if its mover has too few men."""
        cdef int number = section_of(self, Masks(mover, other), Hands(mover_hand, other_hand))
        if number == NO_SECTION:
            return None
        entry = entry_at(self, locate(self, number, mover, other))
        return number, entry - self.layout[number].first_entry

    cdef const Section* checked_section(self, int number, int64_t start, int64_t stop) except NULL:
        if not (
            0 <= number < len(self.sections)
            and 0 <= start <= stop <= self.layout[number].layer.classes
        ):
            raise IndexError("no such range of classes")
        return &self.layout[number]

    cdef uint64_t occupancy_of(self, const Layer* layer, int64_t class_number) noexcept nogil:
        cdef int64_t word = layer.first_word, span = layer.words, half, ordinal
        cdef uint64_t members, occupancy = 0
        cdef int square = self.squares, left
        while span > 1:
            half = span // 2
            word += half if self.marks[word + half].classes_before <= class_number else 0
            span -= half
        members = self.marks[word].bits
        for _ in range(class_number - self.marks[word].classes_before):
            members &= members - 1
        ordinal = (word - layer.first_word) * 32 + lowest_bit(members)
        for left in range(layer.on_board, 0, -1):
            while <int64_t>choose[square][left] > ordinal:
                square -= 1
            ordinal -= choose[square][left]
            occupancy |= bit(square)
        return occupancy

    cdef uint64_t occupancy_after(self, const Layer* layer, uint64_t occupancy) noexcept nogil:
        """That of the next class, which must exist. It is quicker than `occupancy_of`."""
        cdef uint32_t ordinal = ordinal_of(self, occupancy)
        while True:
            occupancy, ordinal = next_with_as_many(occupancy), ordinal + 1
            if marks_at(self, layer, ordinal).bits >> ordinal % 32 & 1:
                return occupancy

    cdef void _tabulate_images(self):
        cdef uint64_t (*images)[BANK]
        cdef int frame, number, squares, square
        for frame in range(self.frames):
            for square, image in enumerate(self.symmetries[frame % len(self.symmetries)]):
                self.square_image[frame][square] = image
            for number in range(SLICES):
                images = self.banks[frame // BANK].images[number]
                images[0][frame % BANK] = frame if number == 0 else 0
                for squares in range(1, SLICE_VALUES):
                    square = number * SLICE_BITS + lowest_bit(squares)
                    images[squares][frame % BANK] = (
                        images[squares & (squares - 1)][frame % BANK]
                        | bit(self.square_image[frame][square] + FRAME_BITS)
                    )

    cdef void _tabulate_ordinals(self) noexcept:
        """The ordinal of the squares s1 < s2 < ... is C(s1, 1) + C(s2, 2) + ..."""
        cdef int number, before, squares, rest, taken
        for squares in range(SLICE_VALUES):
            self.slice_sizes[squares] = count_bits(squares)
            for number in range(SLICES):
                for before in range(self.full + 1 - count_bits(squares)):
                    rest, taken = squares, before
                    while rest:
                        taken += 1
                        self.slice_ordinals[number][before][squares] += (
                            choose[number * SLICE_BITS + lowest_bit(rest)][taken]
                        )
                        rest &= rest - 1

    cdef void _tabulate_colourings(self, int most):
        """A colouring's slot is the number of lesser colourings with as many bits set.

        That does not depend on how many men there are, so one table serves every section with up
        to the `most` on the board.
        """
        cdef int bits, colouring
        cdef uint32_t found[MAX_ON_BOARD + 1]
        both = allocate(8 << most).cast("I")
        self.slot_of, self.colourings = both[:1 << most], both[1 << most:]
        for bits in range(most + 1):
            self.first_colouring[bits + 1] = self.first_colouring[bits] + choose[most][bits]
            found[bits] = 0
        for colouring in range(1 << most):
            bits = count_bits(colouring)
            self.slot_of[colouring] = found[bits]
            self.colourings[self.first_colouring[bits] + found[bits]] = colouring
            found[bits] += 1
        for colouring in range(1 << MAX_FLIPPING):
            self.every_colouring[colouring] = colouring

    cdef void _mark_canonical(self) noexcept nogil:
        cdef uint64_t occupancy
        cdef int64_t word, count, place
        cdef uint32_t bits
        cdef int on_board
        marks_at(self, &self.layers[0], 0).bits = 1
        for on_board in range(1, self.full + 1):
            occupancy, count = bit(on_board) - 1, choose[self.squares][on_board]
            for word in range((count + 31) // 32):
                bits = 0
                for place in range(min(count - 32 * word, 32)):
                    bits |= <uint32_t>(
                        least_tagged_image(self, occupancy) >> FRAME_BITS == occupancy
                    ) << place
                    occupancy = next_with_as_many(occupancy)
                self.marks[self.layers[on_board].first_word + word].bits = bits

    cdef void _count_classes(self) noexcept:
        cdef Layer* layer
        cdef int64_t word
        cdef int on_board
        for on_board in range(self.full + 1):
            layer = &self.layers[on_board]
            for word in range(layer.first_word, layer.first_word + layer.words):
                self.marks[word].classes_before = layer.classes
                layer.classes += count_bits(self.marks[word].bits)

    cdef void _lay_out(self, bint aligned, list first):
        cdef int64_t entries = 0, spare = (1 << self.chunk_bits) - 1 if aligned else 0
        cdef Section* laid
        self.layout_memory = bytearray(len(self.sections) * sizeof(Section))
        self.layout = <Section*><char*>self.layout_memory
        memset(self.section_number, NO_SECTION, sizeof(self.section_number))
        for number in dict.fromkeys([*first, *range(len(self.sections))]):
            section = self.sections[number]
            for mine, theirs, my_hand, their_hand in section.sectors:
                self.section_number[my_hand][their_hand][mine][theirs] = number
            laid = &self.layout[number]
            laid[0] = Section(
                &self.layers[section.on_board], Hands(my_hand, their_hand), section.slots, entries,
                &self.slot_of[0], &self.colourings[0] + self.first_colouring[mine],
            )
            if len(section.sectors) > 1:
                laid.slot_of = laid.colouring_at = self.every_colouring
            self.largest_section = max(self.largest_section, size_of(laid))
            entries = (entries + size_of(laid) + spare) & ~spare
