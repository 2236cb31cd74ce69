from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t

from bw.engine.search._evaluate cimport MAX_HEURISTIC
from tablegen.board._bits cimport SLICE_VALUES, SLICES, count_bits, slice_of
from tablegen.board._board cimport MAX_PIECES, Board, Hands, Masks


cdef extern from "_network.h" nogil:
    enum:
        WIDE, NARROW, MOST_LINES, ROW_BITS, WEIGHT_BITS
    ctypedef struct Layers:
        int16_t middle[NARROW][WIDE]
        int16_t last[NARROW]
        int32_t middle_bias[NARROW]
        int32_t last_bias
    int32_t forward(const int16_t* rows, const int32_t* chosen, int count, const Layers* layers)


cdef enum:
    COUNTS = MAX_PIECES + 1
    MOST_INPUTS = MOST_LINES + 2  # with one for the men and one for the hands
    LINE_WORDS = MOST_LINES // 8
    POINTS = 100  # for each unit of log-odds


cdef class Inputs:
    cdef Board board
    cdef readonly int count, rows
    cdef int32_t first_row[MOST_INPUTS]
    # What each slice of a side's men adds to each line's pattern, which is a number in base 3.
    cdef uint8_t digits[SLICES][SLICE_VALUES][MOST_LINES]


cdef class Network:
    cdef Inputs inputs
    cdef int16_t[::1] rows  # those for placing, and then those for moving
    cdef Layers layers[2]


cdef inline void choose_rows(Inputs inputs, Masks men, Hands hands, int32_t* rows) noexcept nogil:
    cdef uint64_t patterns[LINE_WORDS]  # eight to a word, and none is great enough to carry
    cdef int word, number, line, lines = inputs.count - 2
    for word in range(LINE_WORDS):
        patterns[word] = 0
        for number in range(SLICES):
            patterns[word] += (<uint64_t*>inputs.digits[number][slice_of(men.mover, number)])[word]
            patterns[word] += (
                2 * (<uint64_t*>inputs.digits[number][slice_of(men.other, number)])[word]
            )
    for line in range(lines + 1):
        rows[line] = inputs.first_row[line] + (<uint8_t*>patterns)[line]
    rows[lines] += COUNTS * (count_bits(men.mover) + hands.mover)
    rows[lines] += count_bits(men.other) + hands.other
    rows[lines + 1] = inputs.first_row[lines + 1] + COUNTS * hands.mover + hands.other


cdef inline int judge(Network network, Masks men, Hands hands) noexcept nogil:
    cdef int32_t chosen[MOST_INPUTS]
    cdef int phase = not (hands.mover | hands.other)
    cdef const int16_t* rows = &network.rows[<int64_t>phase * network.inputs.rows * WIDE]
    choose_rows(network.inputs, men, hands, chosen)
    cdef int64_t odds = forward(rows, chosen, network.inputs.count, &network.layers[phase])
    cdef int score = odds * POINTS >> ROW_BITS + WEIGHT_BITS
    return max(-<int>MAX_HEURISTIC, min(score, <int>MAX_HEURISTIC))
