# The rules for one position: whether it can exist, whether its game is over, and its moves.
# They live in this header, and the moves in `_moves.pxi`, so that every kernel can inline them.

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from tablegen.board._bits cimport SLICE_VALUES, SLICES, bit, count_bits, lowest_bit, slice_of


cdef enum:
    MAX_SQUARES = 36
    MAX_PIECES = 12
    MAX_ON_BOARD = 2 * MAX_PIECES
    # The room that a list of moves needs. On 27 points, a drop and seven men might each go to
    # eight, and there take any two of twelve. `Board.most_moves` is nearly always far less.
    MAX_MOVES = 4224 + 1
    NO_SQUARE = 255
    PASS = MAX_SQUARES  # the origin and the target of a pass
    FEWEST_MEN = 3
    ENDINGS = 6

cpdef enum Fault:
    NO_FAULT
    OFF_THE_BOARD
    SHARED_SQUARE
    TOO_MANY_MEN
    WRONG_HANDS
    UNEVEN_MEN
    TOO_FEW_EARLIER  # a side had already lost before the last move
    LAST_DROP_MISSING

cpdef enum Ending:
    GOES_ON
    LOST_TO_SHAPE  # for the side to move, as are the rest
    WON_BY_SHAPE  # the last move uncovered it
    TOO_FEW
    BLOCKED
    FULL_BOARD

cdef struct Masks:
    uint64_t mover, other

cdef struct Hands:
    int mover, other

cdef struct Move:
    uint64_t mover, other  # the position after the move, from the side then to move
    uint8_t origin, target, jumped, captured
    uint8_t also_captured  # by a double mill; its square is the greater

# The four arrays of a batch of states. The hands are NULL where the boards imply them.
cdef struct States:
    int64_t size
    uint64_t* movers
    uint64_t* others
    uint8_t* mover_hands
    uint8_t* other_hands

# A row of the table of moves that is more than a step: a jump or a slide.
cdef struct Leap:
    uint64_t watched, taken  # of the squares that it watches, exactly these must be taken
    uint64_t enemy, flipped  # the jumped square, and the same again if its man changes sides
    uint8_t target, jumped


cdef class Board:
    cdef int squares, full, most_in_hand, flying
    cdef readonly int most_moves
    cdef int pieces[2]  # of the first player and the second
    cdef bint jumps, slides, flips, can_uncover, fills, captures, takes_from_mills, spares_mills
    cdef bint place_or_move, double_mills, passes
    cdef int8_t signs[ENDINGS]  # by ending: 1 if the side to move has won, 0 or -1
    cdef uint64_t all_squares, openings
    cdef uint8_t turns[MAX_PIECES + 1][MAX_PIECES + 1]  # `Rules.turns`, with a bit for each player
    cdef uint8_t opponent_picks[MAX_PIECES + 1][MAX_PIECES + 1]  # by the two hands
    cdef uint64_t neighbours[MAX_SQUARES]  # the targets of each square's steps
    cdef int first_leap[MAX_SQUARES + 1]  # those from each square follow one another
    cdef Leap* leaps
    cdef bytearray leap_memory
    # The table of moves again, for listing them. A way's masks are the squares that it changes.
    cdef Move* ways
    cdef bytearray way_memory
    cdef int way_words
    cdef uint64_t[::1] needs_own, needs_empty, needs_enemy, needs_stop  # like `filling`, for ways
    cdef int shape_count, shape_words, winning_words
    cdef const uint64_t[::1] filled, gaps
    # Given some squares, these tables tell which shapes need one of them filled, and which need one
    # of them empty. The answer has a bit for each shape, 64 to a word.
    cdef uint64_t[::1] filling, leaving_empty
    cdef uint64_t[::1] shapes_at  # by word and square, those that need it filled


cdef States states_in(arrays) except *


cdef inline uint64_t shapes_meeting(
    uint64_t[::1] table, int word, uint64_t squares
) noexcept nogil:
    cdef const uint64_t* parts = &table[<int64_t>word * SLICES * SLICE_VALUES]
    cdef uint64_t shapes = 0
    cdef int number
    for number in range(SLICES):
        shapes |= (parts + number * SLICE_VALUES)[slice_of(squares, number)]
    return shapes


cdef inline bint holds_shape(Board board, uint64_t mine, uint64_t occupied) noexcept nogil:
    """Whether these men hold a winning shape. A mill takes a man, so it is not one."""
    cdef uint64_t spoiled
    cdef int word
    for word in range(board.winning_words):
        spoiled = shapes_meeting(board.filling, word, ~mine)
        if board.can_uncover:
            spoiled |= shapes_meeting(board.leaving_empty, word, occupied)
        if ~spoiled:
            return True
    return False


cdef inline bint shape_fits(Board board, int shape, uint64_t occupancy) noexcept nogil:
    """Whether some colouring of the occupancy holds the shape."""
    return (occupancy & (board.filled[shape] | board.gaps[shape])) == board.filled[shape]


cdef inline uint64_t in_mills(Board board, uint64_t men) noexcept nogil:
    cdef uint64_t closed, found = 0
    cdef int word
    for word in range(board.shape_words):
        closed = ~shapes_meeting(board.filling, word, ~men)
        while closed:
            found |= board.filled[word * 64 + lowest_bit(closed)]
            closed &= closed - 1
    return found


cdef inline int mills_through(Board board, uint64_t men, int square) noexcept nogil:
    cdef uint64_t spoiled, closed
    cdef int word, count = 0
    for word in range(board.shape_words):
        spoiled = shapes_meeting(board.filling, word, ~men)
        closed = board.shapes_at[word * MAX_SQUARES + square] & ~spoiled
        if closed:
            count += count_bits(closed)
    return count


cdef inline uint64_t takeable_men(Board board, uint64_t men) noexcept nogil:
    cdef uint64_t free = men if board.takes_from_mills else men & ~in_mills(board, men)
    return free if free or board.spares_mills else men


cdef inline bint may_take_nothing(Board board, int enemies_on_board) noexcept nogil:
    """Whether a mill can be closed that finds no man to take."""
    return board.captures and (board.spares_mills or enemies_on_board == 0)


cdef inline bint is_placing(Hands hands) noexcept nogil:
    return hands.mover > 0


cdef inline bint may_move(Board board, Hands hands) noexcept nogil:
    """Whether the mover may move a man that is on the board."""
    return not is_placing(hands) or board.place_or_move


cdef inline bint flies(Board board, int on_board, int in_hand) noexcept nogil:
    return on_board + in_hand <= board.flying


cdef inline int men_in(Masks men, Hands hands) noexcept nogil:
    """Of both sides, on the board and in hand. Only a capture changes it."""
    return count_bits(men.mover | men.other) + hands.mover + hands.other


cdef inline bint opponent_chooses(Board board, Hands hands) noexcept nogil:
    return is_placing(hands) and board.opponent_picks[hands.mover][hands.other]


cdef inline Hands hands_after(Hands hands, const Move* move) noexcept nogil:
    """As the side then to move sees them."""
    return Hands(hands.other, hands.mover - (move.origin == NO_SQUARE))


cdef inline Masks masks_after(const Move* move) noexcept nogil:
    return Masks(move.mover, move.other)


cdef inline int action_of(const int32_t[:, :, :, ::1] numbers, const Move* move) noexcept nogil:
    """`numbers` is by any second man taken, the square jumped or captured, origin and target.

    The first of those counts from 1, with 0 for none, so that most games need only that layer.
    """
    cdef int nowhere = MAX_SQUARES
    return numbers[
        <uint8_t>(move.also_captured + 1), min(move.jumped, move.captured, nowhere),
        min(move.origin, nowhere), move.target,
    ]


cdef inline Masks masks_at(const States* states, int64_t row) noexcept nogil:
    return Masks(states.movers[row], states.others[row])


cdef inline Hands hands_at(Board board, const States* states, int64_t row) noexcept nogil:
    cdef int left
    if states.mover_hands:
        return Hands(states.mover_hands[row], states.other_hands[row])
    left = max(board.full - count_bits(states.movers[row] | states.others[row]), 0)
    return Hands(left - left // 2, left // 2)


cdef inline Fault fault_in_counts(Board board, int mine, int theirs, Hands hands) noexcept nogil:
    """Why no position has these numbers of men on the board and in hand, if none has."""
    cdef int in_hand = hands.mover + hands.other
    if board.captures:
        return fault_in_morris(board, mine, theirs, hands)
    if not 0 <= hands.mover - hands.other <= 1 or in_hand > board.most_in_hand:
        return WRONG_HANDS  # the sides place in turn
    if mine + theirs + in_hand != board.full:
        return TOO_MANY_MEN if mine + theirs > board.full else WRONG_HANDS
    # Only flips can make the sides uneven, and nothing flips until every man is down.
    if (mine == (mine + theirs) // 2) | (board.flips & (in_hand == 0)):
        return NO_FAULT
    return UNEVEN_MEN


cdef inline Fault fault_in_morris(Board board, int mine, int theirs, Hands hands) noexcept nogil:
    cdef int my_men = mine + hands.mover, their_men = theirs + hands.other
    if max(hands.mover, hands.other) > MAX_PIECES or not board.turns[hands.mover][hands.other]:
        return WRONG_HANDS
    cdef bint as_first = (my_men <= board.pieces[0]) & (their_men <= board.pieces[1])
    cdef bint as_second = (my_men <= board.pieces[1]) & (their_men <= board.pieces[0])
    if not board.turns[hands.mover][hands.other] & (as_first | as_second << 1):
        return TOO_MANY_MEN
    if my_men < FEWEST_MEN - 1 or their_men < FEWEST_MEN:
        return TOO_FEW_EARLIER
    # Where the hands are independent, nothing says what the last move was.
    if theirs == 0 and hands.mover + hands.other < board.most_in_hand and not board.place_or_move:
        return LAST_DROP_MISSING
    return NO_FAULT


cdef inline Fault fault_in(Board board, Masks men, Hands hands) noexcept nogil:
    """A state with no fault is *well formed*, which every other function takes for granted."""
    if (men.mover | men.other) & ~board.all_squares:
        return OFF_THE_BOARD
    if men.mover & men.other:
        return SHARED_SQUARE
    return fault_in_counts(board, count_bits(men.mover), count_bits(men.other), hands)


cdef inline bint ended_earlier(Board board, Masks men) noexcept nogil:
    """Whether the mover had already won. Such a board has an entry in a table, but no value."""
    return not board.can_uncover and holds_shape(board, men.mover, men.mover | men.other)


cdef inline bint has_too_few(Board board, int on_board, int in_hand) noexcept nogil:
    return board.captures and on_board + in_hand < FEWEST_MEN


cdef inline Ending ending_by_men(Board board, Masks men, Hands hands) noexcept nogil:
    """How the game has ended, as far as that can be seen without listing moves."""
    if holds_shape(board, men.other, men.mover | men.other):
        return LOST_TO_SHAPE
    if board.can_uncover and holds_shape(board, men.mover, men.mover | men.other):
        return WON_BY_SHAPE
    if board.captures and has_too_few(board, count_bits(men.mover), hands.mover):
        return TOO_FEW
    return FULL_BOARD if men.mover | men.other == board.all_squares else GOES_ON


cdef inline bint is_blocked(Board board, Masks men, Hands hands) noexcept nogil:
    """Whether the mover has no move, not even a pass. The board is not full."""
    cdef uint64_t origins = men.mover
    cdef int word
    if is_placing(hands):
        return False
    while origins:  # nearly always a man has a step, which is the quickest thing to look for
        if board.neighbours[lowest_bit(origins)] & ~(men.mover | men.other):
            return False
        origins &= origins - 1
    for word in range(board.way_words):
        if open_ways(board, word, men.mover, men.other):
            return False
    return not (board.passes or (board.flying and flies(board, count_bits(men.mover), 0)))


cdef inline Ending ending_of(Board board, Masks men, Hands hands) noexcept nogil:
    cdef Ending ending = ending_by_men(board, men, hands)
    return BLOCKED if ending == GOES_ON and is_blocked(board, men, hands) else ending


include "_moves.pxi"
