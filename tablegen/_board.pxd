# The plain forward move generator. It lives here so that every kernel can inline it.

from libc.stdint cimport uint8_t, uint64_t

from tablegen._bits cimport SLICE_VALUES, SLICES, bit, count_bits, lowest_bit, slice_of


cdef enum:
    MAX_SQUARES = 36
    MAX_ON_BOARD = 10
    MAX_STEPS = 16
    MAX_MOVES = 160
    NO_SQUARE = 255


cdef struct Move:
    uint64_t mover, other  # the position after the move, from the side then to move
    uint8_t origin, target, jumped


cdef struct Jump:
    uint8_t over, onto


cdef class Board:
    cdef int squares, full
    cdef bint jumps, can_uncover
    cdef uint64_t all_squares, openings
    cdef bint opponent_chooses[MAX_ON_BOARD + 1]
    cdef uint64_t neighbours[MAX_SQUARES]
    cdef int jump_count[MAX_SQUARES]
    cdef Jump jumps_from[MAX_SQUARES][MAX_STEPS]
    cdef int shape_count, shape_words
    cdef const uint64_t[::1] filled, gaps
    # Sets of shapes, 64 to a word: those that fill, or leave empty, any of some squares.
    cdef uint64_t[::1] filling, leaving_empty


cdef inline uint64_t shapes_meeting(
    uint64_t[::1] table, int word, uint64_t squares
) noexcept nogil:
    cdef uint64_t shapes = 0
    cdef int number
    for number in range(SLICES):
        shapes |= table[(word * SLICES + number) * SLICE_VALUES + slice_of(squares, number)]
    return shapes


cdef inline bint holds_shape(Board board, uint64_t mine, uint64_t occupied) noexcept nogil:
    cdef uint64_t spoiled
    cdef int word
    for word in range(board.shape_words):
        spoiled = shapes_meeting(board.filling, word, ~mine)
        if board.can_uncover:
            spoiled |= shapes_meeting(board.leaving_empty, word, occupied)
        if ~spoiled:
            return True
    return False


cdef inline bint is_well_formed(Board board, uint64_t mover, uint64_t other) noexcept nogil:
    cdef int on_board = count_bits(mover | other)
    if mover & other or (mover | other) & ~board.all_squares or on_board > board.full:
        return False
    return count_bits(mover) == on_board // 2 or (board.jumps and on_board == board.full)


cdef inline int generate_moves(
    Board board, uint64_t mover, uint64_t other, Move* moves
) noexcept nogil:
    """Write the moves of a well-formed position that holds no shape, and return their number."""
    cdef uint64_t empty = board.all_squares & ~(mover | other)
    cdef uint64_t origins = mover, targets, left
    cdef int count = 0, origin, target, number
    cdef Jump jump

    if count_bits(mover | other) < board.full:
        targets = empty if other else board.openings
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            moves[count] = Move(other, mover | bit(target), NO_SQUARE, target, NO_SQUARE)
            count += 1
        return count

    while origins:
        origin = lowest_bit(origins)
        origins &= origins - 1
        left = mover ^ bit(origin)
        targets = board.neighbours[origin] & empty
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            moves[count] = Move(other, left | bit(target), origin, target, NO_SQUARE)
            count += 1
        for number in range(board.jump_count[origin]):
            jump = board.jumps_from[origin][number]
            if (other >> jump.over) & (empty >> jump.onto) & 1:
                moves[count] = Move(
                    other ^ bit(jump.over), left | bit(jump.over) | bit(jump.onto),
                    origin, jump.onto, jump.over,
                )
                count += 1
    return count
