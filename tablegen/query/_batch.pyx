"""The rules, for arrays of positions. `arrays` has one for each of a state's four fields."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint64_t

from tablegen._values cimport NO_OUTCOME
from tablegen.board._bits cimport SLICES, count_bits, slice_of
from tablegen.board._board cimport (
    GOES_ON, MAX_MOVES, MAX_SQUARES, Board, Ending, Hands, Masks, Move, States, action_of,
    ended_earlier, ending_of, fault_in, hands_after, hands_at, legal_moves, masks_at, states_in,
)

NOWHERE = MAX_SQUARES  # in the table of actions, for a square that does not apply


cdef int64_t common_length(tuple arrays) except -1:
    if len(set(map(len, arrays))) > 1:
        raise ValueError("the arrays differ in length")
    return len(arrays[0])


def count_pieces(const uint64_t[::1] masks, uint8_t[::1] counts):
    cdef int64_t row, rows = common_length((masks, counts))
    with nogil:
        for row in range(rows):
            counts[row] = count_bits(masks[row])


def first_invalid(Board board, arrays):
    cdef States states = states_in(arrays)
    cdef int64_t row = 0
    with nogil:
        while row < states.size and not (
            fault_in(board, masks_at(&states, row), hands_at(board, &states, row))
            or ended_earlier(board, masks_at(&states, row))
        ):
            row += 1
    return row if row < states.size else None


def judge(Board board, arrays, int8_t[::1] results):
    """Fill in how each game ended for its mover, or NO_OUTCOME if it goes on."""
    cdef States states = states_in(arrays)
    cdef int64_t row, rows = common_length((arrays[0], results))
    cdef Ending ending
    with nogil:
        for row in range(rows):
            ending = ending_of(board, masks_at(&states, row), hands_at(board, &states, row))
            results[row] = <int>NO_OUTCOME if ending == GOES_ON else board.signs[<int>ending]


def list_moves(
    Board board, const int32_t[:, :, :, ::1] numbers, arrays, int64_t row,
    int64_t[::1] parents, int32_t[::1] actions, child_arrays,
):
    """List the moves from `row` on, while there is room. Return the next row, and their count."""
    cdef States states = states_in(arrays), children = states_in(child_arrays)
    cdef Move moves[MAX_MOVES]
    cdef Move move
    cdef Masks men
    cdef Hands hands, after
    cdef int64_t count = 0, room = common_length((parents, actions, child_arrays[0]))
    cdef int legal
    with nogil:
        while row < states.size and count + board.most_moves <= room:
            men, hands = masks_at(&states, row), hands_at(board, &states, row)
            legal = 0 if fault_in(board, men, hands) else legal_moves(board, men, hands, moves)
            for move in moves[:legal]:
                parents[count] = row
                actions[count] = action_of(numbers, &move)
                after = hands_after(hands, &move)
                children.movers[count], children.others[count] = move.mover, move.other
                children.mover_hands[count], children.other_hands[count] = after.mover, after.other
                count += 1
            row += 1
    return row, count


def reflect(
    const uint64_t[:, :, ::1] images, uint64_t[::1] movers, uint64_t[::1] others,
    uint8_t[::1] frames, uint8_t[::1] ties,
):
    """Turn each position into its least image, by occupancy and then by the mover's mask.

    `images` is by symmetry, slice and the slice's squares. Also fill in the first symmetry that
    gives the least image, and how many do.
    """
    cdef int64_t row, rows = common_length((movers, others, frames, ties))
    cdef uint64_t mover, occupancy, least_mover, least_occupancy
    cdef int symmetry, part
    with nogil:
        for row in range(rows):
            least_mover, least_occupancy = movers[row], movers[row] | others[row]
            frames[row], ties[row] = 0, 1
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
                    frames[row], ties[row] = symmetry, 1
            movers[row], others[row] = least_mover, least_occupancy ^ least_mover
