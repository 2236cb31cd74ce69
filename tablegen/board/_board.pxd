# The plain forward move generator. It lives here so that every kernel can inline it.

from libc.stdint cimport uint8_t, uint64_t

from tablegen.board._bits cimport SLICE_VALUES, SLICES, bit, count_bits, lowest_bit, slice_of


cdef enum:
    MAX_SQUARES = 36
    MAX_ON_BOARD = 18
    MAX_MOVES = 736  # nine men, each with nine points to fly to and nine men to take
    NO_SQUARE = 255
    FEWEST_MEN = 3

cdef struct Masks:
    uint64_t mover, other

cdef struct Move:
    uint64_t mover, other  # the position after the move, from the side then to move
    uint8_t origin, target, jumped, captured

# A row of the table of moves that is more than a step: a jump or a slide.
cdef struct Leap:
    uint64_t watched, taken  # it applies where `occupancy & watched == taken`
    uint64_t enemy, flipped
    uint8_t target, jumped


cdef class Board:
    cdef int squares, full, pieces, most_in_hand, flying
    cdef bint flips, can_uncover, fills, captures, takes_from_mills
    cdef uint64_t all_squares, openings
    cdef bint opponent_chooses[MAX_ON_BOARD + 1]  # by the pieces in hand
    cdef uint64_t neighbours[MAX_SQUARES]  # the targets of each square's steps
    cdef int first_leap[MAX_SQUARES + 1]  # those from each square follow one another
    cdef Leap* leaps
    cdef bytearray leap_memory
    cdef int shape_count, shape_words, winning_words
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
    """Whether the side has won by one. A mill does not win."""
    cdef uint64_t spoiled
    cdef int word
    for word in range(board.winning_words):
        spoiled = shapes_meeting(board.filling, word, ~mine)
        if board.can_uncover:
            spoiled |= shapes_meeting(board.leaving_empty, word, occupied)
        if ~spoiled:
            return True
    return False


cdef inline uint64_t in_mills(Board board, uint64_t men) noexcept nogil:
    cdef uint64_t closed, found = 0
    cdef int word
    for word in range(board.shape_words):
        closed = ~shapes_meeting(board.filling, word, ~men)
        while closed:
            found |= board.filled[word * 64 + lowest_bit(closed)]
            closed &= closed - 1
    return found


cdef inline bint has_too_few(Board board, uint64_t mover, int in_hand) noexcept nogil:
    return board.captures and count_bits(mover) + (in_hand + 1) // 2 < FEWEST_MEN


cdef inline int in_hand_after(int in_hand) noexcept nogil:
    return in_hand - (in_hand > 0)


cdef inline bint is_well_formed(
    Board board, uint64_t mover, uint64_t other, int in_hand
) noexcept nogil:
    cdef int mine = count_bits(mover), theirs = count_bits(other)
    if mover & other or (mover | other) & ~board.all_squares:
        return False
    if not 0 <= in_hand <= board.most_in_hand:
        return False
    if board.captures:
        return (
            FEWEST_MEN - 1 <= mine + (in_hand + 1) // 2 <= board.pieces
            and FEWEST_MEN <= theirs + in_hand // 2 <= board.pieces
            and (theirs > 0 or in_hand == board.full)
        )
    return (mine + theirs + in_hand == board.full) & (
        (mine == (mine + theirs) // 2) | (board.flips & (in_hand == 0))
    )


cdef inline bint applies(const Leap* leap, uint64_t occupancy) noexcept nogil:
    return occupancy & leap.watched == leap.taken


cdef inline int generate_moves(
    Board board, uint64_t mover, uint64_t other, int in_hand, Move* moves
) noexcept nogil:
    """Write the moves of a well-formed position that nobody has won, and return their number."""
    cdef int count = (
        list_drops(board, mover, other, moves) if in_hand
        else list_movements(board, mover, other, moves)
    )
    return add_captures(board, other, moves, count) if board.captures else count


cdef inline int list_drops(Board board, uint64_t mover, uint64_t other, Move* moves) noexcept nogil:
    cdef uint64_t targets = board.all_squares & ~(mover | other) if other else board.openings
    cdef int count = 0, target
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        moves[count] = Move(other, mover | bit(target), NO_SQUARE, target, NO_SQUARE, NO_SQUARE)
        count += 1
    return count


cdef inline int list_movements(
    Board board, uint64_t mover, uint64_t other, Move* moves
) noexcept nogil:
    cdef uint64_t empty = board.all_squares & ~(mover | other)
    cdef uint64_t flights = empty if count_bits(mover) <= board.flying else 0
    cdef uint64_t origins = mover, targets, left
    cdef int count = 0, origin, target, number
    cdef const Leap* leap
    while origins:
        origin = lowest_bit(origins)
        origins &= origins - 1
        left = mover ^ bit(origin)
        targets = board.neighbours[origin] & empty | flights
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            moves[count] = Move(other, left | bit(target), origin, target, NO_SQUARE, NO_SQUARE)
            count += 1
        for number in range(board.first_leap[origin], board.first_leap[origin + 1]):
            leap = &board.leaps[number]
            # Without the mover's own piece, the square that a jump needs taken is not.
            if applies(leap, other | mover & ~leap.enemy):
                moves[count] = Move(
                    other ^ leap.flipped, left | leap.flipped | bit(leap.target),
                    origin, leap.target, leap.jumped, NO_SQUARE,
                )
                count += 1
    return count


cdef inline int add_captures(Board board, uint64_t other, Move* moves, int plain) noexcept nogil:
    """Turn each move that closes a mill into one for each man that it can take."""
    cdef uint64_t victims
    cdef int count = plain, number
    cdef Move* move
    for number in range(plain):
        move = &moves[number]
        if in_mills(board, move.other) & bit(move.target):
            victims = other if board.takes_from_mills else other & ~in_mills(board, other)
            victims = victims or other
            while victims:
                move.captured = lowest_bit(victims)
                move.mover = other ^ bit(move.captured)
                victims &= victims - 1
                if victims:
                    moves[count] = move[0]
                    move = &moves[count]
                    count += 1
    return count
