"""Fills the arrays of `moves_many`, which have a row for a position and a column for an action."""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from tablegen._values cimport LOSS_NOW, NO_OUTCOME
from tablegen.board._bits cimport lowest_bit, prefetch
from tablegen.board._board cimport (
    GOES_ON, MAX_MOVES, Board, Hands, Masks, Move, States, action_of, ended_earlier, ending_by_men,
    fault_in, generate_moves, hands_after, hands_at, is_placing, masks_after, masks_at, open_ways,
    states_in,
)
from tablegen.index._index cimport (
    BANK, FRAME_BITS, FRAMES, NO_PART, NO_SECTION, Index, Location, Section, colouring_of,
    entry_at, find_tagged_images, image_of, least_of_eight, locate, ordinal_of, prefetch_class,
    section_of,
)
from tablegen.query._probe cimport Prober, address_of

from tablegen.index.sectors import PLAIN
from tablegen.machine.memory import allocate

cdef enum:
    AT_ONCE = 384  # children, or a few more
    ROWS_AHEAD = 16
    ROOM = AT_ONCE + MAX_MOVES

cdef uint8_t LOST = LOSS_NOW

cdef struct Child:
    int64_t cell
    Location location  # its section is NULL if it has too few men to be stored

# What a way changes in each tagged image of a position.
cdef struct Change:
    uint64_t occupancy[BANK]
    uint64_t other[BANK]
    int64_t action, padding


@cython.final
cdef class MoveSheet:
    """`legal` starts as zeroes. Threads may fill different rows at once."""

    cdef Prober prober
    cdef Board board
    cdef Index index
    cdef const int32_t[:, :, :, ::1] numbers
    cdef Change* changes  # by way, or NULL unless every step stays in one section
    cdef uint8_t[::1] change_memory
    cdef int64_t width
    cdef uint8_t[::1] legal
    cdef int8_t[::1] outcomes
    cdef int16_t[::1] plies
    cdef int8_t sign_of[256]  # of a move, by the code of the position that it leads to
    cdef int16_t plies_of[256]

    def __init__(self, Prober prober, encoding, numbers, legal, outcomes, plies):
        if not legal.shape == outcomes.shape == plies.shape:
            raise ValueError("the arrays differ in shape")
        self.prober, self.board, self.index = prober, prober.board, prober.index
        self.numbers, self.width = numbers, legal.shape[1]
        self.legal, self.outcomes, self.plies = legal.ravel(), outcomes.ravel(), plies.ravel()
        for code, value in enumerate(encoding.move_values[:256]):
            self.sign_of[code], self.plies_of[code] = value.outcome.sign, value.plies or -1
        if self.index.version == PLAIN and self.index.frames == BANK and not self.board.captures:
            self.tabulate_changes()

    cdef tabulate_changes(self):
        cdef int number, frame, count = len(self.board.way_memory) // sizeof(Move)
        cdef const Move* way
        cdef Change* change
        self.change_memory = allocate((count + 1) * sizeof(Change))
        self.changes = <Change*>&self.change_memory[0]
        for number in range(count):
            way, change = &self.board.ways[number], &self.changes[number]
            change.action = action_of(self.numbers, way)
            for frame in range(BANK):
                change.other[frame] = image_of(self.index, way.mover, frame) << FRAME_BITS
                change.occupancy[frame] = (
                    image_of(self.index, way.mover ^ way.other, frame) << FRAME_BITS
                )

    def look_up(self, arrays, int64_t start, int64_t stop):
        """False if a state is not valid.

        The prober must keep its chunks, cover the valid states, and have no long lines.
        """
        cdef States states = states_in(arrays)
        cdef Child children[ROOM]
        cdef int64_t row = start
        cdef int count
        cdef Masks men
        cdef Hands hands
        with nogil:
            while row < stop:
                start, count = row, 0
                while row < stop and count < AT_ONCE:
                    prefetch(states.movers + row + ROWS_AHEAD)
                    prefetch(states.others + row + ROWS_AHEAD)
                    men, hands = masks_at(&states, row), hands_at(self.board, &states, row)
                    if fault_in(self.board, men, hands) or ended_earlier(self.board, men):
                        with gil:
                            return False
                    if ending_by_men(self.board, men, hands) != GOES_ON:
                        pass
                    elif self.changes and not is_placing(hands):
                        count += self.list_changes(men, row * self.width, children + count)
                    else:
                        count += self.list_children(men, hands, row * self.width, children + count)
                    row += 1
                self.clear(start, row)
                self.enter_children(children, count)
        return True

    def spread(
        self, int64_t start, int64_t stop, const int64_t[::1] parents, const int32_t[::1] actions,
        const int8_t[::1] outcomes, const int16_t[::1] plies,
    ):
        """Fills some rows from a list of all their moves."""
        cdef int64_t move
        with nogil:
            self.clear(start, stop)
            for move in range(parents.shape[0]):
                self.enter(parents[move] * self.width + actions[move], outcomes[move], plies[move])

    cdef int list_children(
        self, Masks men, Hands hands, int64_t first_cell, Child* children
    ) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int number, section, count = generate_moves(self.board, men, hands, moves)
        cdef const Move* move
        for number in range(count):
            move = &moves[number]
            children[number].cell = first_cell + action_of(self.numbers, move)
            children[number].location.section = NULL
            section = section_of(self.index, masks_after(move), hands_after(hands, move))
            if section != NO_SECTION:
                children[number].location = locate(self.index, section, move.mover, move.other)
                prefetch_class(self.index, children[number].location)
        return count

    cdef int list_changes(self, Masks men, int64_t first_cell, Child* children) noexcept nogil:
        """The same, with each child's images worked out from its parent's."""
        cdef const Section* section = &self.index.layout[0]
        cdef uint64_t occupancy[FRAMES]
        cdef uint64_t other[FRAMES]
        cdef uint64_t ways, least, next_mover
        cdef const Change* change
        cdef Child* child = children
        cdef int word
        find_tagged_images(self.index, men.mover | men.other, occupancy)
        find_tagged_images(self.index, men.other, other)
        for word in range(self.board.way_words):
            ways = open_ways(self.board, word, men.mover, men.other)
            while ways:
                change = &self.changes[word * 64 + lowest_bit(ways)]
                least = least_of_eight(occupancy, change.occupancy, NO_PART, NO_PART)
                next_mover = other[least % FRAMES] ^ change.other[least % FRAMES]
                child.cell = first_cell + change.action
                child.location = Location(
                    section,
                    ordinal_of(self.index, least >> FRAME_BITS),
                    section.slot_of[colouring_of(next_mover, least // FRAMES * FRAMES)],
                )
                prefetch_class(self.index, child.location)
                child, ways = child + 1, ways & (ways - 1)
        return child - children

    cdef int enter_children(self, const Child* children, int count) except -1 nogil:
        """Each step has a short loop of its own, in which many reads are under way at once."""
        cdef const uint8_t* addresses[ROOM]
        cdef uint8_t codes[ROOM]
        cdef int n
        for n in range(count):
            addresses[n] = &LOST
            if children[n].location.section:
                addresses[n] = address_of(self.prober, entry_at(self.index, children[n].location))
        for n in range(count):
            codes[n] = addresses[n][0]
        for n in range(count):
            self.enter(children[n].cell, self.sign_of[codes[n]], self.plies_of[codes[n]])
        return 0

    cdef inline void clear(self, int64_t start, int64_t stop) noexcept nogil:
        memset(&self.outcomes[start * self.width], NO_OUTCOME, (stop - start) * self.width)
        memset(&self.plies[start * self.width], -1, 2 * (stop - start) * self.width)

    cdef inline void enter(self, int64_t cell, int sign, int plies) noexcept nogil:
        self.legal[cell], self.outcomes[cell], self.plies[cell] = True, sign, plies
