# An occupancy as each symmetry sees it, for kernels that visit all its children at once.

from libc.stdint cimport uint8_t, uint64_t

from tablegen.board._bits cimport lowest_bit, rank_in
from tablegen.board._board cimport Board
from tablegen.index._index cimport FRAME_BITS, FRAMES, Index, tagged_image
from tablegen.solver.sliced.edges._plan cimport AXES


cdef struct Frames:
    uint64_t tagged[FRAMES]
    uint8_t rank[FRAMES][AXES]  # in each image, the rank of each of the occupancy's pieces


cdef inline void find_frames(Index index, uint64_t occupancy, Frames* frames) noexcept nogil:
    cdef uint64_t rest
    cdef int frame, piece
    for frame in range(index.frames):
        frames.tagged[frame] = tagged_image(index, occupancy, frame)
        rest, piece = occupancy, 0
        while rest:
            frames.rank[frame][piece] = rank_in(
                frames.tagged[frame] >> FRAME_BITS, index.square_image[frame][lowest_bit(rest)]
            )
            rest &= rest - 1
            piece += 1


cdef inline bint shape_fits(Board board, int shape, uint64_t occupancy) noexcept nogil:
    """Whether some colouring of the occupancy holds the shape."""
    return (occupancy & (board.filled[shape] | board.gaps[shape])) == board.filled[shape]
