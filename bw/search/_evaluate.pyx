"""The heuristic: a weighted sum of counts, for the side to move. The counting is in the `.pxd`."""

from libc.stdint cimport uint64_t

from tablegen._bits cimport bit, count_bits
from tablegen._board cimport MAX_SQUARES, Board, is_well_formed


cdef class Evaluator:
    def __init__(self, rules, Board board, placement_weights, movement_weights):
        self.board = board
        self.weights = [placement_weights, movement_weights]
        for square in range(rules.squares):
            y, x = divmod(square, rules.width)
            self.centrality[square] = min(x, rules.width - 1 - x) + min(y, rules.height - 1 - y)

        for dx, dy in rules.steps if rules.jumps else ():
            origins = [rules.shifted(square, -2 * dx, -2 * dy) for square in range(rules.squares)]
            self.directions[self.direction_count] = Direction(
                sum([1 << origin for origin in origins if origin is not None]),
                (dy * rules.width + dx) % 64,
            )
            self.direction_count += 1

        self.through = zeroes(board.shape_words, MAX_SQUARES)
        self.sizes = zeroes(board.shape_words, COUNTER_BITS)
        cdef int shape, place
        for shape in range(board.shape_count):
            for place in range(MAX_SQUARES):
                if board.filled[shape] & bit(place):
                    self.through[shape // 64, place] |= bit(shape % 64)
            for place in range(COUNTER_BITS):
                if count_bits(board.filled[shape]) & 1 << place:
                    self.sizes[shape // 64, place] |= bit(shape % 64)

    def features(self, const uint64_t[::1] movers, const uint64_t[::1] others, int[:, ::1] counts):
        """Fill in a row of counts for each position, to fit the weights to."""
        cdef Py_ssize_t number
        if not movers.shape[0] == others.shape[0] == counts.shape[0] or counts.shape[1] != FEATURES:
            raise ValueError("the arrays differ in shape")
        for number in range(counts.shape[0]):
            if not is_well_formed(self.board, movers[number], others[number]):
                raise ValueError("malformed position")
            count_features(
                self, movers[number], others[number],
                count_bits(movers[number] | others[number]) < self.board.full, &counts[number, 0],
            )


cdef zeroes(int rows, int columns):
    return memoryview(bytearray(8 * max(rows, 1) * columns)).cast("Q", (max(rows, 1), columns))
