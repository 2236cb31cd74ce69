# A table's bytes as the kernels see them. `values.py` says what each stands for.

from libc.stdint cimport uint8_t


cdef enum:
    LOSS_NOW = 1
    CAPPED_WIN = 252
    LAST_DISTANCE = 253
    BOTH_HOLD = 254
    MOVER_HOLDS = 255
    WIN_SCORE = 1000
    NO_OUTCOME = -128
    # A merit is a byte that orders moves for their maker, so that the best of several is their
    # `max`. 0 is no move. Then come the losses from the quickest, the draw, and the wins from the
    # slowest. Merits are for games in which the winner always makes the last move.
    DRAW_MERIT = 128
    WIN_NOW_MERIT = 255


cdef inline bint may_be_capped(uint8_t byte) noexcept nogil:
    """Whether the entry could be a long line."""
    return byte | 1 == LAST_DISTANCE


cdef inline uint8_t merit_of(uint8_t child_code) noexcept nogil:
    """The merit of a move to a position with this byte."""
    cdef uint8_t half = child_code >> 1
    return 255 - half if child_code & 1 else (half if half else <uint8_t>DRAW_MERIT)


cdef inline uint8_t code_for(uint8_t merit) noexcept nogil:
    """The byte of a position whose best move has this merit."""
    cdef uint8_t twice = merit + merit
    return twice + 1 if merit < DRAW_MERIT else <uint8_t>-twice
