"""`Rules` compiled to look-up tables."""

cimport cython

from array import array
from operator import attrgetter

from libc.stdint cimport uint64_t

from tablegen.board._bits cimport SLICE_BITS, SLICE_VALUES, SLICES, bit, lowest_bit

from tablegen.board.moves import move_table

cdef object IN_ORDER = attrgetter("order")


@cython.final
@cython.no_gc
cdef class Ply:
    """A legal move, and the state that it leads to. A square that does not apply is None."""

    cdef readonly object origin, target, jumped, captured
    cdef readonly tuple state
    cdef readonly int order


cdef class Board:
    def __init__(self, rules):
        self.squares = rules.squares
        self.full = rules.full
        self.pieces = rules.pieces
        self.most_in_hand = rules.most_in_hand
        self.flying = rules.flying
        self.flips = rules.flips
        self.can_uncover = rules.can_uncover
        self.fills = rules.fills_board
        self.captures = rules.captures
        self.takes_from_mills = rules.takes_from_mills
        self.all_squares = rules.all_squares
        self.openings = rules.all_squares & ~rules.forbidden_openings
        for in_hand in range(rules.full + 1):
            self.opponent_chooses[in_hand] = rules.opponent_chooses(in_hand)
        tabulate_ways(self, move_table(rules))
        self.shape_count = len(rules.shapes)
        self.shape_words = (self.shape_count + 63) // 64
        self.winning_words = 0 if rules.captures else self.shape_words
        self.filled = array("Q", [shape.filled for shape in rules.shapes])
        self.gaps = array("Q", [shape.empty for shape in rules.shapes])
        self.filling = tabulate_shapes(self.filled, self.shape_words)
        self.leaving_empty = tabulate_shapes(self.gaps, self.shape_words)

    def holds_shape(self, uint64_t mine, uint64_t occupied):
        return holds_shape(self, mine, occupied)

    def in_mills(self, uint64_t men):
        return in_mills(self, men)

    def moves(self, uint64_t mover, uint64_t other, int in_hand):
        """Each legal move, in order of its squares. A finished game has none."""
        cdef Move moves[MAX_MOVES]
        cdef Move move
        cdef uint64_t occupied = mover | other
        if not is_well_formed(self, mover, other, in_hand):
            raise ValueError("malformed position")
        if (
            holds_shape(self, mover, occupied) or holds_shape(self, other, occupied)
            or has_too_few(self, mover, in_hand)
        ):
            return []
        plies = [
            as_ply(move, in_hand_after(in_hand))
            for move in moves[:generate_moves(self, mover, other, in_hand, moves)]
        ]
        plies.sort(key=IN_ORDER)
        return plies


cdef Ply as_ply(Move move, int in_hand):
    cdef Ply ply = Ply.__new__(Ply)
    ply.origin, ply.target = optional(move.origin), move.target
    ply.jumped, ply.captured = optional(move.jumped), optional(move.captured)
    ply.state = (move.mover, move.other, in_hand)
    ply.order = move.origin << 16 | move.target << 8 | move.captured
    return ply


cdef optional(int square):
    return None if square == NO_SQUARE else square


cdef tabulate_ways(Board board, ways):
    """The ways are in order of origin."""
    cdef int count = 0, later
    cdef uint64_t enemy
    board.leap_memory = bytearray(len(ways) * sizeof(Leap))
    board.leaps = <Leap*><char*>board.leap_memory
    for way in ways:
        if way.is_step:
            board.neighbours[way.origin] |= bit(way.target)
            continue
        enemy = 0 if way.jumped is None else bit(way.jumped)
        board.leaps[count] = Leap(
            way.empty | way.taken, way.taken, enemy, enemy * board.flips,
            way.target, way.jumped if enemy else NO_SQUARE,
        )
        count += 1
        for later in range(way.origin + 1, MAX_SQUARES + 1):
            board.first_leap[later] = count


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
