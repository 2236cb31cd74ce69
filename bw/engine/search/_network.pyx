"""A small neural network that scores a position for the side to move.

Each line of the board, a mill or a winning row, shows a pattern: its squares are empty, the
mover's or the other side's. Every pattern of every line has a row of numbers, and so has each count
of the men, and of the hands. A position picks one row for each, and they are added up:

    a1-d1-g1 is M . o   -> 128 numbers \\
    a1-a4-a7 is M M .   -> 128 numbers  +->  128  ->  16  ->  log-odds of winning
    8 men against 7     -> 128 numbers /

After each of the first two steps, whatever is negative becomes 0.
"""

from tablegen.board._bits cimport SLICE_BITS
from tablegen.board._board cimport States, fault_in, hands_at, masks_at, states_in

from tablegen.board.rules import squares_of
from tablegen.machine.memory import allocate

SIZES = WIDE, NARROW
ROW_SCALE, WEIGHT_SCALE = 1 << ROW_BITS, 1 << WEIGHT_BITS
LONGEST_LINE = 5  # a pattern must fit in a byte


cdef class Inputs:
    """Which rows a position picks: `count` of them, out of so many `rows`."""

    def __init__(self, rules, Board board):
        cdef int line, square, squares, digit
        lines = [list(squares_of(shape.filled)) for shape in sorted(rules.shapes)]
        if len(lines) >= MOST_LINES or max(map(len, lines), default=0) > LONGEST_LINE:
            raise ValueError(f"it takes under {MOST_LINES} lines, of up to {LONGEST_LINE} squares")
        self.board, self.count = board, len(lines) + 2
        for line, size in enumerate([3 ** len(each) for each in lines] + [COUNTS * COUNTS] * 2):
            self.first_row[line] = self.rows
            self.rows += size
        for line, its_squares in enumerate(lines):
            digit = 1
            for square in its_squares:
                for squares in range(SLICE_VALUES):
                    if squares >> square % SLICE_BITS & 1:
                        self.digits[square // SLICE_BITS][squares][line] += digit
                digit *= 3

    def choose(self, arrays, int32_t[:, ::1] rows):
        """Fill in the rows of each state."""
        cdef States states = checked(self.board, arrays)
        cdef int32_t chosen[MOST_INPUTS]
        cdef int64_t state, n
        if (rows.shape[0], rows.shape[1]) != (states.size, self.count):
            raise ValueError("the arrays differ in shape")
        for state in range(states.size):
            hands = hands_at(self.board, &states, state)
            choose_rows(self, masks_at(&states, state), hands, chosen)
            for n in range(self.count):
                rows[state, n] = chosen[n]


cdef class Network:
    def __init__(self, Inputs inputs, arrays):
        """The `arrays` are those of a network's file. Each has placing first, and then moving."""
        cdef const int16_t[::1] rows = arrays["rows"].astype("int16").ravel()
        if rows.shape[0] != 2 * inputs.rows * WIDE:
            raise ValueError("the network is for another board")
        self.inputs = inputs
        self.rows = allocate(rows.nbytes).cast("h")  # aligned, so that no load straddles two lines
        self.rows[:] = rows
        self.layers = [
            {name: arrays[name][phase].tolist() for name in arrays if name != "rows"}
            for phase in range(2)
        ]

    def score(self, arrays, int16_t[::1] scores):
        """Fill in the score of each state."""
        cdef Board board = self.inputs.board
        cdef States states = checked(board, arrays)
        cdef int64_t state
        if scores.shape[0] != states.size:
            raise ValueError("the arrays differ in length")
        for state in range(states.size):
            scores[state] = judge(self, masks_at(&states, state), hands_at(board, &states, state))


def add_rows(float[:, ::1] rows, const int32_t[:, ::1] chosen, float[:, ::1] sums, bint backwards):
    """Add to each of the `sums` its chosen rows or, `backwards`, add each sum to its rows.

    It is for fitting, in which NumPy alone would spend most of the time on this.
    """
    cdef int64_t state, n, column
    cdef float* source
    cdef float* target
    if (sums.shape[0], sums.shape[1]) != (chosen.shape[0], rows.shape[1]):
        raise ValueError("the arrays differ in shape")
    for state in range(chosen.shape[0]):
        for n in range(chosen.shape[1]):
            if not 0 <= chosen[state, n] < rows.shape[0]:
                raise IndexError("no such row")
            source, target = &rows[chosen[state, n], 0], &sums[state, 0]
            if backwards:
                source, target = target, source
            for column in range(rows.shape[1]):
                target[column] += source[column]


cdef States checked(Board board, arrays) except *:
    cdef States states = states_in(arrays)
    cdef int64_t state
    for state in range(states.size):
        if fault_in(board, masks_at(&states, state), hands_at(board, &states, state)):
            raise ValueError("malformed position")
    return states
