# The legal moves of one position. It is part of `_board.pxd`.


cdef inline bint applies(const Leap* leap, uint64_t occupancy) noexcept nogil:
    return occupancy & leap.watched == leap.taken


cdef inline int legal_moves(Board board, Masks men, Hands hands, Move* moves) noexcept nogil:
    """Write the moves, and return their number. A finished game has none."""
    if ending_by_men(board, men, hands) != GOES_ON:
        return 0
    return generate_moves(board, men, hands, moves)


cdef inline int generate_moves(Board board, Masks men, Hands hands, Move* moves) noexcept nogil:
    """The same, for a caller who knows that the men on the board have not ended the game."""
    cdef int count = list_drops(board, men.mover, men.other, moves) if is_placing(hands) else 0
    if may_move(board, hands):
        if board.flying and flies(board, count_bits(men.mover), hands.mover):
            count += list_flights(board, men.mover, men.other, moves + count)
        else:
            count += list_movements(board, men.mover, men.other, moves + count)
    if not board.captures:
        return count
    if count == 0 and board.passes:
        moves[0] = plain_move(men.other, men.mover, PASS, PASS)
        return 1
    return add_captures(board, men.other, hands.other, moves, count)


cdef inline Move plain_move(uint64_t mover, uint64_t other, int origin, int target) noexcept nogil:
    return Move(mover, other, origin, target, NO_SQUARE, NO_SQUARE, NO_SQUARE)


cdef inline uint64_t drop_targets(Board board, uint64_t occupancy) noexcept nogil:
    return board.all_squares & ~occupancy if occupancy else board.openings


cdef inline int list_drops(Board board, uint64_t mover, uint64_t other, Move* moves) noexcept nogil:
    cdef uint64_t targets = drop_targets(board, mover | other)
    cdef int count = 0, target
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        moves[count] = plain_move(other, mover | bit(target), NO_SQUARE, target)
        count += 1
    return count


cdef inline uint64_t open_ways(
    Board board, int word, uint64_t mover, uint64_t other
) noexcept nogil:
    """Of 64 at once, since a loop for each man would end at a branch that is hard to guess."""
    return ~(
        shapes_meeting(board.needs_own, word, ~mover)
        | shapes_meeting(board.needs_empty, word, mover | other)
        | (shapes_meeting(board.needs_enemy, word, ~other) if board.jumps else 0)
        | (shapes_meeting(board.needs_stop, word, ~(mover | other)) if board.slides else 0)
    )


cdef inline int list_movements(
    Board board, uint64_t mover, uint64_t other, Move* moves
) noexcept nogil:
    cdef uint64_t ways
    cdef int count = 0, word
    cdef const Move* way
    for word in range(board.way_words):
        ways = open_ways(board, word, mover, other)
        while ways:
            way = &board.ways[word * 64 + lowest_bit(ways)]
            ways &= ways - 1
            moves[count] = way[0]
            moves[count].mover, moves[count].other = other ^ way.mover, mover ^ way.other
            count += 1
    return count


cdef inline int list_flights(
    Board board, uint64_t mover, uint64_t other, Move* moves
) noexcept nogil:
    cdef uint64_t origins = mover, targets, left
    cdef int count = 0, origin, target
    while origins:
        origin = lowest_bit(origins)
        origins &= origins - 1
        left, targets = mover ^ bit(origin), board.all_squares & ~(mover | other)
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            moves[count] = plain_move(other, left | bit(target), origin, target)
            count += 1
    return count


cdef inline int add_captures(
    Board board, uint64_t other, int other_hand, Move* moves, int plain
) noexcept nogil:
    """Turn each move that closes a mill into one for each man that it can take."""
    cdef uint64_t takeable = 0, victims
    cdef int count = plain, number, mills
    cdef Move move
    cdef Move* place
    for number in range(plain):
        move, place = moves[number], &moves[number]
        mills = mills_through(board, move.other, move.target)
        if not mills:
            continue
        victims = takeable = takeable or takeable_men(board, other)
        if (
            mills > 1 and board.double_mills and takeable
            and not has_too_few(board, count_bits(other) - 1, other_hand)
        ):
            count += list_double_captures(board, move, takeable, &moves[count]) - 1
            place[0] = moves[count]  # the last of them takes the place of the move without any
            continue
        while victims:
            place[0] = move
            place.captured, place.mover = lowest_bit(victims), other ^ (victims & -victims)
            victims &= victims - 1
            place = &moves[count]
            count += victims != 0
    return count


cdef inline int list_double_captures(
    Board board, Move move, uint64_t takeable, Move* moves
) noexcept nogil:
    """Each pair of men that can be taken one after the other, once."""
    cdef uint64_t firsts = takeable, seconds, men = move.mover
    cdef uint64_t seconds_after[MAX_SQUARES]
    cdef int count = 0, first, second
    while firsts:
        first, firsts = lowest_bit(firsts), firsts & (firsts - 1)
        seconds = seconds_after[first] = takeable_men(board, men ^ bit(first))
        if not seconds:
            moves[count] = move
            moves[count].mover, moves[count].captured = men ^ bit(first), first
            count += 1
        while seconds:
            second, seconds = lowest_bit(seconds), seconds & (seconds - 1)
            if second < first and takeable & bit(second) and seconds_after[second] & bit(first):
                continue  # it has been listed in the other order
            moves[count] = move
            moves[count].mover = men ^ bit(first) ^ bit(second)
            moves[count].captured = min(first, second)
            moves[count].also_captured = max(first, second)
            count += 1
    return count
