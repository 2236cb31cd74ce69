"""`Rules` compiled to look-up tables, and the rules of `_board.pxd` for Python to call."""

cimport cython

from array import array
from functools import lru_cache
from operator import attrgetter

from tablegen.board._bits cimport SLICE_BITS

from tablegen.board.moves import move_table

cdef object IN_ORDER = attrgetter("order")


@cython.final
@cython.no_gc
cdef class Child:
    """A legal move, and the state that it leads to. A square that does not apply is None.

    Where a double mill takes two men, `captured` is both of their squares, the lesser first.
    """

    cdef readonly object origin, target, jumped, captured
    cdef readonly tuple state
    cdef readonly int64_t order


@lru_cache(maxsize=128)
def board_of(rules):
    return Board(rules)


cdef class Board:
    def __init__(self, rules):
        self.squares = rules.squares
        self.full = rules.full
        self.pieces = rules.pieces_each
        self.most_in_hand = rules.most_in_hand
        self.flying = rules.flying
        self.jumps, self.slides, self.flips = rules.jumps, rules.slides, rules.flips
        self.can_uncover = rules.can_uncover
        self.fills = rules.fills_board
        self.captures = rules.captures
        self.takes_from_mills, self.spares_mills = rules.takes_from_mills, rules.spares_mills
        self.place_or_move, self.double_mills = rules.place_or_move, rules.double_mills
        self.passes = rules.blocked == "passes"
        self.most_moves = most_moves(rules)
        self.signs[<int>LOST_TO_SHAPE] = self.signs[<int>TOO_FEW] = -1
        self.signs[<int>WON_BY_SHAPE] = 1
        self.signs[<int>BLOCKED] = 0 if rules.blocked == "draws" else -1
        self.signs[<int>FULL_BOARD] = 0 if rules.fills_board or rules.full_board_draws else -1
        for (mine, theirs), turns in rules.turns.items():
            self.turns[mine][theirs] = sum([1 << turn for turn in turns])
        self.all_squares = rules.all_squares
        self.openings = rules.all_squares & ~rules.forbidden_openings
        for mine in range(rules.pieces + 1 if rules.opponent_picks else 0):
            for theirs in range(rules.pieces + 1):
                self.opponent_picks[mine][theirs] = rules.opponent_chooses((mine, theirs))
        tabulate_leaps(self, move_table(rules))
        tabulate_ways(self, move_table(rules))
        self.shape_count = len(rules.shapes)
        self.shape_words = (self.shape_count + 63) // 64
        self.winning_words = 0 if rules.captures else self.shape_words
        self.filled = array("Q", [shape.filled for shape in rules.shapes])
        self.gaps = array("Q", [shape.empty for shape in rules.shapes])
        self.filling = tabulate_shapes(self.filled, self.shape_words)
        self.leaving_empty = tabulate_shapes(self.gaps, self.shape_words)
        self.shapes_at = array("Q", [
            shapes_meeting(self.filling, word, bit(square))
            for word in range(self.shape_words) for square in range(MAX_SQUARES)
        ])

    def holds_shape(self, uint64_t mine, uint64_t occupied):
        return holds_shape(self, mine, occupied)

    def takeable(self, uint64_t men):
        return takeable_men(self, men)

    def may_take_nothing(self, int enemies_on_board):
        return may_take_nothing(self, enemies_on_board)

    def fault(self, mover, other, mover_hand, other_hand):
        """Why a state is malformed, or None. Any whole numbers will do."""
        cdef Fault fault = fault_in(
            self,
            Masks(clipped(mover, ~0ULL), clipped(other, ~0ULL)),
            Hands(clipped(mover_hand, 255), clipped(other_hand, 255)),
        )
        return None if fault == NO_FAULT else fault

    def ended_earlier(self, uint64_t mover, uint64_t other):
        return ended_earlier(self, Masks(mover, other))

    def ending(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        """How a well-formed state's game has ended, with the mover's sign; or None."""
        cdef Ending ending = ending_of(self, Masks(mover, other), Hands(mover_hand, other_hand))
        return None if ending == GOES_ON else (ending, self.signs[<int>ending])

    def moves(self, uint64_t mover, uint64_t other, uint8_t mover_hand, uint8_t other_hand):
        """Each legal move, in order of its squares. A finished game has none."""
        cdef Move moves[MAX_MOVES]
        cdef Masks men = Masks(mover, other)
        cdef Hands hands = Hands(mover_hand, other_hand)
        cdef int n
        if fault_in(self, men, hands):
            raise ValueError("malformed position")
        children = [as_child(&moves[n], hands) for n in range(legal_moves(self, men, hands, moves))]
        children.sort(key=IN_ORDER)
        return children

    def counts(self):
        """The four counts of every well-formed state, unless they alone end its game."""
        cdef int mine, theirs, my_hand, their_hand, limit = MAX_PIECES + 1
        return [
            (mine, theirs, my_hand, their_hand)
            for my_hand in range(limit) for their_hand in range(limit)
            for mine in range(limit) for theirs in range(limit)
            if mine + theirs <= self.full
            and not fault_in_counts(self, mine, theirs, Hands(my_hand, their_hand))
            and not has_too_few(self, mine, my_hand)
        ]


cdef States states_in(arrays) except *:
    """The pointers are good for as long as the caller keeps the arrays."""
    cdef const uint64_t[::1] movers = arrays[0], others = arrays[1]
    cdef const uint8_t[::1] mover_hands = arrays[2], other_hands = arrays[3]
    cdef States states = States(movers.shape[0], NULL, NULL, NULL, NULL)
    if any([array is not None and len(array) != states.size for array in arrays]):
        raise ValueError("the arrays differ in length")
    if states.size:
        states.movers, states.others = <uint64_t*>&movers[0], <uint64_t*>&others[0]
    if states.size and mover_hands is not None:
        states.mover_hands = <uint8_t*>&mover_hands[0]
        states.other_hands = <uint8_t*>&other_hands[0]
    return states


cdef uint64_t clipped(number, uint64_t most) except? 0:
    """A number that is too large, or negative, becomes `most`, which no position can have."""
    try:
        return min(<uint64_t>number, most)
    except OverflowError:
        return most


cdef Child as_child(const Move* move, Hands before):
    cdef Child child = Child.__new__(Child)
    cdef Hands hands = hands_after(before, move)
    if move.target != PASS:
        child.origin, child.target = optional(move.origin), move.target
    child.jumped, child.captured = optional(move.jumped), optional(move.captured)
    if move.also_captured != NO_SQUARE:
        child.captured = move.captured, move.also_captured
    child.state = (move.mover, move.other, hands.mover, hands.other)
    child.order = move.origin << 16 | move.target << 8 | move.captured
    child.order = child.order << 8 | move.also_captured
    return child


cdef optional(int square):
    return None if square == NO_SQUARE else square


cdef int most_moves(rules) except -1:
    """The room for any position's moves, were every man to reach every square and close mills."""
    cdef int mine, theirs, removals, most = rules.squares, squares = rules.squares
    cdef int limit = min(rules.full, <int>MAX_PIECES) + 1, drops = rules.place_or_move
    cdef bint captures = rules.captures, double_mills = rules.double_mills
    for theirs in range(limit):
        removals = max(1, theirs * captures, theirs * (theirs - 1) // 2 * double_mills)
        for mine in range(limit):
            most = max(most, max(mine + drops, 1) * (squares - mine - theirs) * removals)
    return most + 1


cdef tabulate_leaps(Board board, ways):
    """The ways are in order of origin."""
    cdef int count = 0, later
    cdef uint64_t enemy
    board.leap_memory = bytearray(len(ways) * sizeof(Leap))
    board.leaps = <Leap*><char*>board.leap_memory
    for way in ways:
        if way.is_step:
            board.neighbours[way.origin] |= bit(way.target)
            continue
        enemy = 0 if way.jumped is None else bit(way.jumped)
        board.leaps[count] = Leap(
            way.empty | way.taken, way.taken, enemy, enemy * board.flips,
            way.target, way.jumped if enemy else NO_SQUARE,
        )
        count += 1
        for later in range(way.origin + 1, MAX_SQUARES + 1):
            board.first_leap[later] = count


cdef tabulate_ways(Board board, ways):
    """A man's steps come first, by target. The search tries moves that tie in this order."""
    cdef uint64_t flipped
    ways = [
        way for _, way in
        sorted([((way.origin, not way.is_step, way.target if way.is_step else number), way)
                for number, way in enumerate(ways)])
    ]
    board.way_words = words = (len(ways) + 63) // 64
    board.way_memory = bytearray(len(ways) * sizeof(Move))
    board.ways = <Move*><char*>board.way_memory
    enemies = [0 if way.jumped is None else way.taken for way in ways]
    for number, way in enumerate(ways):
        flipped = enemies[number] * board.flips
        board.ways[number] = Move(
            flipped, flipped | bit(way.origin) | bit(way.target),
            way.origin, way.target, way.jumped if enemies[number] else NO_SQUARE,
            NO_SQUARE, NO_SQUARE,
        )
    board.needs_own = tabulate_shapes(array("Q", [1 << way.origin for way in ways]), words)
    board.needs_empty = tabulate_shapes(array("Q", [way.empty for way in ways]), words)
    board.needs_enemy = tabulate_shapes(array("Q", enemies), words * board.jumps)
    stops = [way.taken for way in ways]
    board.needs_stop = tabulate_shapes(array("Q", stops), words * board.slides)


cdef tabulate_shapes(const uint64_t[::1] masks, int words):
    """For each word of shapes and each slice of squares, the shapes whose mask meets it."""
    cdef uint64_t[::1] table = array("Q", bytes(8 * words * SLICES * SLICE_VALUES))
    cdef uint64_t* part
    cdef int word, number, squares, shape
    for word in range(words):
        for number in range(SLICES):
            part = &table[(word * SLICES + number) * SLICE_VALUES]
            for shape in range(64):
                # The spare bits of the last word meet everything, so they never count as held.
                if word * 64 + shape >= masks.shape[0]:
                    part[0] |= bit(shape)
                    continue
                for squares in range(SLICE_BITS):
                    if masks[word * 64 + shape] & bit(number * SLICE_BITS + squares):
                        part[1 << squares] |= bit(shape)
            for squares in range(1, SLICE_VALUES):
                part[squares] = part[squares & (squares - 1)] | part[1 << lowest_bit(squares)]
    return table
