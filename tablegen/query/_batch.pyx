"""The rules, for arrays of positions. A position is a row of `movers`, `others` and `in_hand`."""

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from tablegen.board._bits cimport SLICES, count_bits, slice_of
from tablegen.board._board cimport (
    MAX_MOVES, MAX_SQUARES, Board, Move, generate_moves, has_too_few, holds_shape, in_hand_after,
    is_well_formed,
)


cdef enum:
    NO_OUTCOME = -128

MOST_MOVES = MAX_MOVES
NOWHERE = MAX_SQUARES  # in the table of actions, in place of a square that does not apply


cdef int64_t common_length(tuple arrays) except -1:
    if len(set(map(len, arrays))) > 1:
        raise ValueError("the arrays differ in length")
    return len(arrays[0])


cdef inline int won_by(Board board, uint64_t mover, uint64_t other, int in_hand) noexcept nogil:
    """1 for the mover, -1 for the other side, and 0 if that depends on there being a move."""
    if holds_shape(board, other, mover | other) or has_too_few(board, mover, in_hand):
        return -1
    return holds_shape(board, mover, mover | other)


cdef int moves_of(
    Board board, uint64_t mover, uint64_t other, int in_hand, Move* moves
) noexcept nogil:
    if not is_well_formed(board, mover, other, in_hand) or won_by(board, mover, other, in_hand):
        return 0
    return generate_moves(board, mover, other, in_hand, moves)


def count_pieces(const uint64_t[::1] masks, uint8_t[::1] counts):
    cdef int64_t row, rows = common_length((masks, counts))
    with nogil:
        for row in range(rows):
            counts[row] = count_bits(masks[row])


def first_invalid(
    Board board, const uint64_t[::1] movers, const uint64_t[::1] others, const uint8_t[::1] in_hand
):
    cdef int64_t row = 0, rows = common_length((movers, others, in_hand))
    with nogil:
        while row < rows and is_well_formed(board, movers[row], others[row], in_hand[row]) and (
            board.can_uncover or not holds_shape(board, movers[row], movers[row] | others[row])
        ):
            row += 1
    return row if row < rows else None


def judge(
    Board board, const uint64_t[::1] movers, const uint64_t[::1] others,
    const uint8_t[::1] in_hand, int8_t[::1] results,
):
    """Fill in how each game ended for its mover, or NO_OUTCOME if it goes on."""
    cdef Move moves[MAX_MOVES]
    cdef int64_t row, rows = common_length((movers, others, in_hand, results))
    with nogil:
        for row in range(rows):
            if moves_of(board, movers[row], others[row], in_hand[row], moves):
                results[row] = NO_OUTCOME
            else:
                results[row] = (
                    won_by(board, movers[row], others[row], in_hand[row]) or board.fills - 1
                )


def list_moves(
    Board board, const int16_t[:, :, ::1] numbers,
    const uint64_t[::1] movers, const uint64_t[::1] others, const uint8_t[::1] in_hand,
    int64_t row, int64_t[::1] parents, int16_t[::1] actions,
    uint64_t[::1] next_movers, uint64_t[::1] next_others, uint8_t[::1] next_in_hand,
):
    """List the moves from `row` on, while there is room. Return the next row, and their count.

    An action is `numbers[the square jumped or captured, origin, target]`.
    """
    cdef Move moves[MAX_MOVES]
    cdef Move move
    cdef int64_t count = 0, rows = common_length((movers, others, in_hand))
    cdef int64_t room = common_length((parents, actions, next_movers, next_others, next_in_hand))
    cdef int hand, nowhere = MAX_SQUARES
    with nogil:
        while row < rows and count + MAX_MOVES <= room:
            hand = in_hand[row]
            for move in moves[:moves_of(board, movers[row], others[row], hand, moves)]:
                parents[count] = row
                actions[count] = numbers[
                    min(move.jumped, move.captured, nowhere), min(move.origin, nowhere), move.target
                ]
                next_movers[count], next_others[count] = move.mover, move.other
                next_in_hand[count] = in_hand_after(hand)
                count += 1
            row += 1
    return row, count


def spread(
    const int64_t[::1] parents, const int16_t[::1] actions,
    const int8_t[::1] outcomes, const int16_t[::1] plies, int64_t start, int64_t stop,
    uint8_t[:, ::1] all_legal, int8_t[:, ::1] all_outcomes, int16_t[:, ::1] all_plies,
):
    """Fill the rows from `start` to `stop`, which have a column for each action, from a list."""
    cdef int64_t move = 0, moves = common_length((parents, actions, outcomes, plies))
    cdef int64_t row, width = all_legal.shape[1]
    with nogil:
        for row in range(start, stop):
            memset(&all_legal[row, 0], 0, width)
            memset(&all_outcomes[row, 0], NO_OUTCOME, width)
            memset(&all_plies[row, 0], -1, 2 * width)
            while move < moves and parents[move] == row:
                all_legal[row, actions[move]] = True
                all_outcomes[row, actions[move]] = outcomes[move]
                all_plies[row, actions[move]] = plies[move]
                move += 1


def reflect(
    const uint64_t[:, :, ::1] images, uint64_t[::1] movers, uint64_t[::1] others,
    uint8_t[::1] symmetries, uint8_t[::1] ties,
):
    """Turn each position into its least image, by occupancy and then by the mover's mask.

    `images` is by symmetry, slice and the slice's squares. Also fill in the first symmetry that
    gives the least image, and how many do.
    """
    cdef int64_t row, rows = common_length((movers, others, symmetries, ties))
    cdef uint64_t mover, occupancy, least_mover, least_occupancy
    cdef int symmetry, part
    with nogil:
        for row in range(rows):
            least_mover, least_occupancy = movers[row], movers[row] | others[row]
            symmetries[row], ties[row] = 0, 1
            for symmetry in range(1, images.shape[0]):
                mover = occupancy = 0
                for part in range(SLICES):
                    mover |= images[symmetry, part, slice_of(movers[row], part)]
                    occupancy |= images[symmetry, part, slice_of(movers[row] | others[row], part)]
                if occupancy == least_occupancy and mover == least_mover:
                    ties[row] += 1
                elif occupancy < least_occupancy or (
                    occupancy == least_occupancy and mover < least_mover
                ):
                    least_mover, least_occupancy = mover, occupancy
                    symmetries[row], ties[row] = symmetry, 1
            movers[row], others[row] = least_mover, least_occupancy ^ least_mover
