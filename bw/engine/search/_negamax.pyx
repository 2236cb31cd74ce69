"""Negamax to a fixed depth, with or without alpha-beta pruning.

A score is for whoever picks the next move. A forced win is WIN less the plies from the root. A
result at or below alpha is an upper bound, one at or above beta a lower bound.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from bw.engine.search._evaluate cimport Evaluator, evaluate
from tablegen._values cimport WIN_SCORE
from tablegen.board._bits cimport prefetch
from tablegen.board._board cimport (
    BLOCKED, GOES_ON, MAX_SQUARES, NO_SQUARE, Board, Ending, Hands, Masks, Move, ending_by_men,
    fault_in, generate_moves, hands_after, is_blocked, is_placing, masks_after, may_move, men_in,
    opponent_chooses,
)
from tablegen.query._probe cimport Prober, code_of

from tablegen.machine.memory import allocate


cdef enum:
    WIN = 30000
    DECISIVE = 29000
    UNBEATABLE = 31000
    FAILED = -32768
    DEEPEST = 64
    MAX_HISTORY = 1024
    MAX_PATH = MAX_HISTORY + DEEPEST
    PROMISE_BITS = 30
    LEAST_MOVE_BITS = 10
    SEEN_BITS = 12
    LEAF_BITS = 12
    MEMORY_BITS = 18
    CLOCK_INTERVAL = 4095
    SIGNAL_INTERVAL = (1 << 20) - 1

cdef enum Bound:
    NO_BOUND = 0
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    EXACT = 3

WIN_NOW, DECISIVE_SCORE, MAX_DEPTH = WIN, DECISIVE, DEEPEST


cdef struct Leaf:
    uint64_t mover, other
    int score

cdef struct Entry:
    uint64_t mover, other
    uint16_t search  # entries of earlier searches are ignored, so a search can be repeated exactly
    int16_t score
    uint16_t move
    uint8_t depth, bound


@cython.final
cdef class Negamax:
    """Call `begin` with a position, then `best` at any depths. One search at a time."""

    cdef Board board
    cdef Evaluator evaluator  # None for the simple evaluation
    cdef Prober prober  # None without a table
    cdef const int16_t[::1] table_scores
    cdef bint prunes, remembers, sees_cycles
    cdef bint is_limited, is_cancelled, stopped
    cdef readonly int64_t nodes
    cdef int64_t node_limit
    cdef double deadline
    cdef uint8_t[::1] memory
    cdef uint16_t search
    cdef uint8_t[::1] move_memory, promise_memory  # a list of each for every ply
    cdef int move_bits, most_cutoffs  # a promise is a count of cut-offs, and then a move's number
    cdef int capture_cap  # or 0
    cdef int men[DEEPEST + 1]  # by ply, if there is such a cap
    cdef int plies_left[DEEPEST + 1]  # until it draws the game
    cdef Leaf leaves[1 << LEAF_BITS]
    cdef int cutoffs[64][64]  # by origin and target; a drop's origin, NO_SQUARE, wraps round to 63
    cdef Masks path[MAX_PATH]  # the game so far, then the line being searched
    cdef int root
    cdef Hands root_hands
    cdef uint16_t seen[1 << SEEN_BITS]  # how many positions on the path have each hash
    cdef int earliest_repeat  # the earliest index in the path that the last score rests on

    def __init__(
        self, Board board, Evaluator evaluator, Prober prober, table_scores,
        bint prunes, bint remembers, bint sees_cycles,
    ):
        self.board = board
        self.evaluator = evaluator
        self.prober = None if prober is None else prober.private()
        self.table_scores = table_scores
        self.prunes = prunes
        self.remembers = remembers
        self.sees_cycles = sees_cycles
        self.memory = allocate(sizeof(Entry) << MEMORY_BITS)
        self.move_memory = allocate(DEEPEST * board.most_moves * sizeof(Move), huge_pages=False)
        self.promise_memory = allocate(DEEPEST * board.most_moves * sizeof(int), huge_pages=False)
        self.move_bits = max((<object>board.most_moves).bit_length(), LEAST_MOVE_BITS)
        self.most_cutoffs = 1 << PROMISE_BITS - self.move_bits

    def begin(self, history, int capture_cap=0, int plies_to_capture=0):
        """`history` is each state of the game so far, the root last. None is a ply to pass over.

        With a `capture_cap`, the game is drawn unless a man is taken within `plies_to_capture`.
        """
        memset(self.cutoffs, 0, sizeof(self.cutoffs))
        memset(self.seen, 0, sizeof(self.seen))
        self.nodes, self.is_cancelled = 0, False
        self.search += 1
        if self.search == 0:
            memset(&self.memory[0], 0, self.memory.shape[0])
        for self.root, state in enumerate(history[max(len(history) - MAX_HISTORY, 0):]):
            if state is None:
                self.path[self.root] = Masks(0, 0)
                continue
            self.root_hands = Hands(state[2], state[3])
            self.path[self.root] = keyed(self.checked(state), self.root_hands)
            self.seen[hash_of(self.path[self.root]) >> (64 - SEEN_BITS)] += 1
        self.capture_cap, self.plies_left[0] = capture_cap, plies_to_capture
        self.men[0] = men_in(self.checked(state), self.root_hands)

    def cancel(self):
        """Any thread may call it. Until the next `begin`, every limit counts as reached."""
        self.is_cancelled = True

    def best(self, children, int depth, limits):
        """The index and score of the first best child, or None if a limit cut the search short.

        `limits` are the seconds left and the most nodes. With None, nothing stops it.
        """
        cdef int best = -UNBEATABLE, best_index = 0, index, score
        cdef Masks child
        cdef Hands hands
        if not 1 <= depth <= DEEPEST:
            raise ValueError(f"the depth must be 1 to {DEEPEST}")
        seconds, self.node_limit = limits or (0, 0)
        self.deadline, self.is_limited = now() + seconds, limits is not None
        self.stopped = self.is_limited and self.is_cancelled
        for index, state in enumerate(children):
            child, hands = self.checked(state), Hands(state[2], state[3])
            with nogil:
                score = self.score_move(self.root_hands, child, hands, depth, 0, best, UNBEATABLE)
            if self.stopped:
                return None
            if score > best:
                best, best_index = score, index
        return best_index, best

    cdef Masks checked(self, state) except *:
        if fault_in(self.board, Masks(state[0], state[1]), Hands(state[2], state[3])):
            raise ValueError("malformed position")
        return Masks(state[0], state[1])

    cdef inline int score_move(
        self, Hands before, Masks child, Hands after, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        # Where the opponent picks some of the drops, one player can choose twice running.
        if is_placing(before) and (
            opponent_chooses(self.board, before) != opponent_chooses(self.board, after)
        ):
            return self.score(child, after, depth - 1, ply + 1, alpha, beta)
        return -self.score(child, after, depth - 1, ply + 1, -beta, -alpha)

    cdef int score(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        cdef int sign = -1 if opponent_chooses(self.board, hands) else 1
        cdef Ending ending = ending_by_men(self.board, here, hands)
        self.nodes += 1
        if self.nodes & CLOCK_INTERVAL == 0:
            self.check_limits()

        if ending != GOES_ON:
            return sign * self.board.signs[<int>ending] * (WIN - ply)
        if self.capture_cap and self.is_capped(here, hands, ply):
            return self.blocked_score(ply) if is_blocked(self.board, here, hands) else 0
        if may_move(self.board, hands):
            if self.prober is not None and not (hands.mover | hands.other):
                return self.table_score(here, hands, ply)
            if self.sees_cycles and self.repeats(keyed(here, hands), ply):
                return 0
        if depth > 0:
            return self.expand(here, hands, depth, ply, alpha, beta)
        if is_blocked(self.board, here, hands):
            return self.blocked_score(ply)
        if self.evaluator is None:
            return 0
        return sign * self.estimate(here, hands)

    cdef inline int blocked_score(self, int ply) noexcept nogil:
        return self.board.signs[<int>BLOCKED] * (WIN - ply)

    cdef bint is_capped(self, Masks here, Hands hands, int ply) noexcept nogil:
        self.men[ply] = men_in(here, hands)
        self.plies_left[ply] = self.plies_left[ply - 1] - 1
        if self.men[ply] < self.men[ply - 1]:
            self.plies_left[ply] = self.capture_cap
        return self.plies_left[ply] <= 0

    cdef inline int estimate(self, Masks here, Hands hands) noexcept nogil:
        """The same leaves come up again and again, by other orders of the same moves."""
        cdef Masks known = keyed(here, hands)
        cdef Leaf* leaf = &self.leaves[hash_of(known) >> (64 - LEAF_BITS)]
        if (leaf.mover ^ known.mover) | (leaf.other ^ known.other):
            leaf[0] = Leaf(known.mover, known.other, evaluate(self.evaluator, here, hands))
        return leaf.score

    cdef int expand(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        cdef Masks known = keyed(here, hands)
        cdef uint64_t key = hash_of(known)
        cdef Entry* entry = self.entry_for(known)
        cdef Move* moves = <Move*>&self.move_memory[0] + ply * self.board.most_moves
        cdef int* promise = <int*>&self.promise_memory[0] + ply * self.board.most_moves
        cdef int move_bits = self.move_bits
        cdef int best = -UNBEATABLE, best_move = 0, count, tried, number, score, bound
        cdef int repeat = MAX_PATH
        cdef int* cutoffs
        cdef const Move* move
        # The nodes just above the leaves are too many to keep, and as cheap as a cache miss.
        cdef bint remembers = self.remembers and depth > 1
        if self.capture_cap and self.plies_left[ply] <= depth:
            remembers = False  # the score would depend on how long ago the last capture was

        count = generate_moves(self.board, here, hands, moves)
        if count == 0:
            return self.blocked_score(ply)
        for number in range(count):
            promise[number] = self.cutoffs_by(&moves[number])[0] << move_bits | number
        for number in range(count if self.board.captures else 0):
            if moves[number].captured != NO_SQUARE:
                promise[number] = self.most_cutoffs << move_bits | number

        if (
            remembers and entry.search == self.search
            and entry.mover == known.mover and entry.other == known.other
        ):
            promise[entry.move] = (self.most_cutoffs + 1) << move_bits | entry.move
            score = shifted(entry.score, -ply)
            # A deeper result would be better, but would no longer be minimax's at this depth.
            if entry.depth == depth and (
                entry.bound == EXACT
                or (entry.bound == LOWER_BOUND and score >= beta)
                or (entry.bound == UPPER_BOUND and score <= alpha)
            ):
                return score

        # The children's entries are seldom in the cache, so they are asked for well ahead.
        for number in range(count if remembers and depth > 2 else 0):
            move = &moves[number]
            prefetch(self.entry_for(keyed(masks_after(move), hands_after(hands, move))))
        self.path[self.root + ply] = known
        self.seen[key >> (64 - SEEN_BITS)] += 1
        for tried in range(count):
            self.earliest_repeat = MAX_PATH
            number = take_most_promising(promise, count, move_bits) if self.prunes else tried
            score = self.score_move(
                hands, masks_after(&moves[number]), hands_after(hands, &moves[number]),
                depth, ply, max(alpha, best), beta,
            )
            if score > best:
                best, best_move = score, number
            repeat = min(repeat, self.earliest_repeat)
            if self.stopped or (self.prunes and best >= beta):
                repeat = self.earliest_repeat  # a cut-off rests on this move alone
                cutoffs = self.cutoffs_by(&moves[number])
                cutoffs[0] = min(cutoffs[0] + depth * depth, self.most_cutoffs)
                break
        self.seen[key >> (64 - SEEN_BITS)] -= 1

        if remembers and not self.stopped:
            bound = LOWER_BOUND * (best > alpha) | UPPER_BOUND * (best < beta)
            if repeat < self.root + ply:
                bound = NO_BOUND  # the score holds for this path only; keep just the move
            entry[0] = Entry(
                known.mover, known.other, self.search, shifted(best, ply), best_move, depth, bound
            )
        self.earliest_repeat = repeat
        return best

    cdef inline Entry* entry_for(self, Masks known) noexcept nogil:
        return <Entry*>&self.memory[(hash_of(known) >> (64 - MEMORY_BITS)) * sizeof(Entry)]

    cdef inline int* cutoffs_by(self, const Move* move) noexcept nogil:
        return &self.cutoffs[move.origin & 63][move.target]

    cdef inline bint repeats(self, Masks here, int ply) noexcept nogil:
        cdef int step
        if self.seen[hash_of(here) >> (64 - SEEN_BITS)]:
            for step in range(self.root + ply - 2, -1, -2):
                if self.path[step].mover == here.mover and self.path[step].other == here.other:
                    self.earliest_repeat = step
                    return True
        return False

    cdef int table_score(self, Masks here, Hands hands, int ply) except FAILED nogil:
        cdef int score = self.table_scores[code_of(self.prober, here, hands)]
        # On a cold disk, one probe can take milliseconds.
        self.stopped |= self.is_limited and now() > self.deadline
        if score == 0:
            return 0
        return score + (WIN - WIN_SCORE - ply) * (1 if score > 0 else -1)

    cdef int check_limits(self) except -1 nogil:
        if self.is_limited:
            self.stopped |= self.is_cancelled or self.nodes >= self.node_limit
            self.stopped |= now() > self.deadline
        if self.nodes & SIGNAL_INTERVAL == 0:
            with gil:
                PyErr_CheckSignals()
        return 0


cdef inline Masks keyed(Masks masks, Hands hands) noexcept nogil:
    """The masks, with the hands in their spare bits: a board can come again with other hands.

    The two hands follow from their sum and half their difference.
    """
    cdef uint64_t both = hands.mover + hands.other, lead = (hands.mover - hands.other) >> 1
    return Masks(masks.mover | lead << MAX_SQUARES, masks.other | both << MAX_SQUARES)


cdef inline uint64_t hash_of(Masks masks) noexcept nogil:
    return masks.mover * 0x9E3779B97F4A7C15ULL + masks.other * 0xC2B2AE3D27D4EB4FULL


cdef inline int shifted(int score, int plies) noexcept nogil:
    """A forced result as seen this many plies further from the root."""
    return score + plies * ((score > DECISIVE) - (score < -DECISIVE))


cdef inline int take_most_promising(int* promise, int count, int move_bits) noexcept nogil:
    """Each promise ends in its move's number, so that finding the greatest needs no branch."""
    cdef int best = -1, number
    for number in range(count):
        best = max(best, promise[number])
    number = best & (1 << move_bits) - 1
    promise[number] = -1
    return number


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec * 1e-9
