"""`Rules` compiled to look-up tables. A position is (mover, other): two masks, and no colour."""

from array import array

from libc.stdint cimport uint64_t

from tablegen._bits cimport SLICE_BITS, SLICE_VALUES, SLICES, bit, lowest_bit


cdef class Board:
    def __init__(self, rules):
        self.squares = rules.squares
        self.full = rules.full
        self.jumps = rules.jumps
        self.can_uncover = rules.can_uncover
        self.all_squares = rules.all_squares
        self.openings = rules.all_squares & ~rules.forbidden_openings
        for on_board in range(rules.full):
            self.opponent_chooses[on_board] = rules.opponent_chooses(on_board)

        for square in range(rules.squares):
            for dx, dy in rules.steps:
                near = rules.shifted(square, dx, dy)
                far = rules.shifted(square, 2 * dx, 2 * dy)
                if near is not None:
                    self.neighbours[square] |= bit(near)
                if far is not None and rules.jumps:
                    self.jumps_from[square][self.jump_count[square]] = Jump(near, far)
                    self.jump_count[square] += 1

        self.shape_count = len(rules.shapes)
        self.shape_words = (self.shape_count + 63) // 64
        self.filled = array("Q", [shape.filled for shape in rules.shapes])
        self.gaps = array("Q", [shape.empty for shape in rules.shapes])
        self.filling = tabulate_shapes(self.filled, self.shape_words)
        self.leaving_empty = tabulate_shapes(self.gaps, self.shape_words)

    def holds_shape(self, uint64_t mine, uint64_t occupied):
        return holds_shape(self, mine, occupied)

    def moves(self, uint64_t mover, uint64_t other):
        """Each legal move as (origin, target, jumped, next mover, next other)."""
        cdef Move moves[MAX_MOVES]
        cdef Move move
        cdef uint64_t occupied = mover | other
        if not is_well_formed(self, mover, other):
            raise ValueError("malformed position")
        if holds_shape(self, mover, occupied) or holds_shape(self, other, occupied):
            return []
        return sorted([
            (optional(move.origin), move.target, optional(move.jumped), move.mover, move.other)
            for move in moves[:generate_moves(self, mover, other, moves)]
        ])


cdef optional(int square):
    return None if square == NO_SQUARE else square


cdef tabulate_shapes(const uint64_t[::1] masks, int words):
    """For each word of shapes and each slice of squares, the shapes whose mask meets it."""
    cdef uint64_t[::1] table = array("Q", bytes(8 * words * SLICES * SLICE_VALUES))
    cdef uint64_t* part
    cdef int word, number, squares, shape
    for word in range(words):
        for number in range(SLICES):
            part = &table[(word * SLICES + number) * SLICE_VALUES]
            for shape in range(64):
                # The spare bits of the last word meet everything, so they never count as held.
                if word * 64 + shape >= masks.shape[0]:
                    part[0] |= bit(shape)
                    continue
                for squares in range(SLICE_BITS):
                    if masks[word * 64 + shape] & bit(number * SLICE_BITS + squares):
                        part[1 << squares] |= bit(shape)
            for squares in range(1, SLICE_VALUES):
                part[squares] = part[squares & (squares - 1)] | part[1 << lowest_bit(squares)]
    return table
