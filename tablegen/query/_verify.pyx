"""Checks entries against their children, one position at a time, with the forward generator.

It shares the index and the list of moves with the rest, and nothing else. How a game ends is
stated here a second time on purpose, so that a slip in the solvers' rule cannot hide itself.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tablegen._values cimport BOTH_HOLD, LOSS_NOW, MOVER_HOLDS, WIN_SCORE, may_be_capped
from tablegen.board._bits cimport count_bits, prefetch
from tablegen.board._board cimport (
    MAX_MOVES, PASS, Board, Hands, Masks, Move, generate_moves, hands_after, has_too_few,
    holds_shape, masks_after, opponent_chooses,
)
from tablegen.index._index cimport (
    FRAME_BITS, FRAMES, NO_SECTION, Index, Section, class_of, coloured, colouring_of,
    find_tagged_images, least_tagged_image, section_of, tagged_image,
)
from tablegen.query._probe cimport Prober, code_of

from tablegen.machine.memory import allocate

cdef enum:
    CACHE_LINE = 64

cdef uint8_t LOST = LOSS_NOW

# Where a move leads. The positions of a class all have their children in the same few rows.
cdef struct Row:
    uint64_t occupancy  # as the move leaves it
    uint64_t least  # its least image, tagged
    const uint8_t* codes
    const uint32_t* slot_of

cdef struct Rows:  # with 64 in the last place, a move's rows would fight for a few cache lines
    Row by_squares[64][PASS + 1][65]  # origin, target, captured; NO_SQUARE wraps round to 63


@cython.final
cdef class Judge:
    """Knows which code a position must have, given those of its children."""

    cdef Board board
    cdef int full_board_code, blocked_code
    cdef int16_t scores[WIN_SCORE]
    cdef int16_t move_scores[WIN_SCORE]  # of a move to a position with each code

    def __init__(self, rules, Board board, scores):
        self.board = board
        self.full_board_code = 0 if rules.full_board_draws or not rules.captures else LOSS_NOW
        self.blocked_code = 0 if rules.blocked == "draws" else LOSS_NOW
        for code, score in enumerate(scores):
            self.scores[code] = score
            # The child's score from the other side, and one ply further from the end.
            self.move_scores[code] = -score + (score > 0) - (score < 0)

    def is_right(
        self, Prober prober, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand
    ):
        cdef Move moves[MAX_MOVES]
        cdef uint16_t children[MAX_MOVES]
        cdef Masks men = Masks(mover, other)
        cdef Hands hands = Hands(mover_hand, other_hand)
        cdef int count, n
        code = prober.code(mover, other, mover_hand, other_hand)
        if code is None:
            raise ValueError("the table has no such position")
        if has_too_few(self.board, count_bits(mover), mover_hand):
            return True
        count = self.list_moves(men, hands, moves)
        for n in range(count):
            children[n] = code_of(prober, masks_after(&moves[n]), hands_after(hands, &moves[n]))
        return self.agrees(men, hands, code, children, count)

    cdef inline int list_moves(self, Masks men, Hands hands, Move* moves) noexcept nogil:
        cdef uint64_t occupied = men.mover | men.other
        if (
            holds_shape(self.board, men.other, occupied)
            or holds_shape(self.board, men.mover, occupied)
            or occupied == self.board.all_squares
        ):
            return 0
        return generate_moves(self.board, men, hands, moves)

    cdef inline bint agrees(
        self, Masks men, Hands hands, int code, const uint16_t* children, int count
    ) noexcept nogil:
        cdef int sign = -1 if opponent_chooses(self.board, hands) else 1, best = -WIN_SCORE, n
        if not count:
            return code == self.code_at_the_end(men)
        for n in range(count):
            best = max(best, sign * self.move_scores[children[n]])
        return code != BOTH_HOLD and code != MOVER_HOLDS and self.scores[code] == sign * best

    cdef int code_at_the_end(self, Masks men) noexcept nogil:
        cdef bint lost = holds_shape(self.board, men.other, men.mover | men.other)
        if holds_shape(self.board, men.mover, men.mover | men.other):
            return BOTH_HOLD if lost else MOVER_HOLDS
        if lost:
            return LOSS_NOW
        if men.mover | men.other == self.board.all_squares:
            return self.full_board_code
        return self.blocked_code


@cython.final
cdef class Sweep:
    """Checks a section. `values` has its bytes, and those of each section that it leads to.

    A child's capped byte is as good as its code, unless the parent's is capped too. Those few are
    left to the prober.
    """

    cdef Judge judge
    cdef Prober prober
    cdef Index index
    cdef int number
    cdef dict values  # owns what `starts` points to
    cdef const uint8_t** starts  # by section
    cdef bytearray start_memory
    cdef list spare_rows

    def __init__(self, Judge judge, Prober prober, int number, values):
        cdef const uint8_t[::1] codes
        cdef Index index = prober.index
        self.judge, self.index, self.number, self.values = judge, index, number, dict(values)
        self.prober, self.spare_rows = prober, []
        self.start_memory = bytearray(len(index.sections) * sizeof(void*))
        self.starts = <const uint8_t**><char*>self.start_memory
        for section in self.values:
            codes = self.values[section]
            if codes.shape[0] != len(index.span(section)):
                raise ValueError("the values do not fit their section")
            self.starts[section] = &codes[0]

    def first_wrong(self, int64_t start, int64_t stop):
        """The first state of these classes whose entry its children contradict."""
        cdef const Section* section = self.index.checked_section(self.number, start, stop)
        cdef const uint8_t* codes = self.starts[self.number] + start * section.slots
        cdef Hands hands = section.hands
        cdef Move moves[MAX_MOVES]
        cdef uint16_t children[MAX_MOVES]
        cdef int64_t member
        cdef uint64_t occupancy
        cdef Masks men
        cdef int slot, count
        cdef bint is_capped
        cdef uint8_t[::1] rows = (
            self.spare_rows.pop() if self.spare_rows else allocate(sizeof(Rows))
        )
        with nogil:
            for member in range(start, stop):
                occupancy = self.index.occupancy_of(section.layer, member)
                for slot in range(section.slots):
                    men = coloured(occupancy, section.colouring_at[slot])
                    count = self.judge.list_moves(men, hands, moves)
                    self.read_children(<Rows*>&rows[0], men, hands, moves, count, children)
                    is_capped = may_be_capped(codes[slot])
                    if is_capped or not self.judge.agrees(men, hands, codes[slot], children, count):
                        with gil:
                            state = men.mover, men.other, hands.mover, hands.other
                            if not (is_capped and self.judge.is_right(self.prober, *state)):
                                return state
                codes += section.slots
        self.spare_rows.append(rows.base)
        return None

    cdef inline int read_children(
        self, Rows* rows, Masks men, Hands hands, const Move* moves, int count, uint16_t* children
    ) except -1 nogil:
        cdef uint64_t images[FRAMES]  # of the men who move next. A row's mask leaves out one taken.
        cdef uint64_t image
        cdef const Move* move
        cdef Row* row
        cdef int n
        find_tagged_images(self.index, men.other, images)
        for n in range(count):
            move = &moves[n]
            row = &rows.by_squares[move.origin % 64][move.target][move.captured % 64]
            if row.occupancy != move.mover | move.other:
                self.find_row(row, masks_after(move), hands_after(hands, move))
            image = images[row.least % FRAMES]
            if self.judge.board.flips:
                image = tagged_image(self.index, move.mover, row.least % FRAMES)
            children[n] = row.codes[row.slot_of[colouring_of(image, row.least // FRAMES * FRAMES)]]
        return 0

    cdef int find_row(self, Row* row, Masks men, Hands hands) except -1 nogil:
        cdef int number = section_of(self.index, men, hands), line
        cdef uint64_t occupancy = men.mover | men.other, least
        if number == NO_SECTION:  # every colouring of no squares is 0, and so has the one slot
            row[0] = Row(occupancy, 0, &LOST, &self.index.every_colouring[0])
            return 0
        if not self.starts[number]:
            with gil:
                raise ValueError("a move leads to a section whose values were not given")
        cdef const Section* section = &self.index.layout[number]
        least = least_tagged_image(self.index, occupancy)
        row[0] = Row(occupancy, least, self.starts[number], section.slot_of)
        row.codes += class_of(self.index, section.layer, least >> FRAME_BITS) * section.slots
        for line in range((section.slots - 1) // CACHE_LINE + 1):
            prefetch(row.codes + line * CACHE_LINE)
        return 0
