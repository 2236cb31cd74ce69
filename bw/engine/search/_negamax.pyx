"""Negamax to a fixed depth, with or without alpha-beta pruning.

A score is for whoever picks the next move. A result at or below alpha is an upper bound, and one at
or above beta a lower bound. `_tree.pxd` scores what needs no search, such as a finished game.
"""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from bw.engine.search._evaluate cimport Evaluator, evaluate
from bw.engine.search._tree cimport (
    EXACT, FAILED, LOWER_BOUND, MAX_PATH, NO_BOUND, UNBEATABLE, UNSETTLED, UPPER_BOUND, Leaf, Tree,
    blocked_score, chooses_again, claim, enter, hash_of, holds_here, keyed, leaf_for, leave,
    moves_at, promises_at, settled, shifted, sign_of, take_most_promising,
)
from tablegen.board._bits cimport prefetch
from tablegen.board._board cimport (
    NO_SQUARE, Board, Hands, Masks, Move, generate_moves, hands_after, is_blocked, masks_after,
)

from tablegen.machine.memory import allocate


cdef enum:
    PROMISE_BITS = 30
    MEMORY_BITS = 18

cdef struct Entry:
    uint64_t mover, other
    uint16_t search  # entries of earlier searches are ignored, so a search can be repeated exactly
    int16_t score
    uint16_t move
    uint8_t depth, bound


@cython.final
cdef class Negamax(Tree):
    cdef Evaluator evaluator  # None for the simple evaluation
    cdef bint prunes, remembers
    cdef uint8_t[::1] memory
    cdef uint16_t search
    cdef int most_cutoffs  # a move's promise is its count of cut-offs, up to this
    cdef int cutoffs[64][64]  # by origin and target; a drop's origin, NO_SQUARE, wraps round to 63

    def __init__(
        self, Board board, Evaluator evaluator, table,
        bint prunes, bint remembers, bint sees_cycles,
    ):
        super().__init__(board, table, sees_cycles)
        self.evaluator = evaluator
        self.prunes = prunes
        self.remembers = remembers
        self.memory = allocate(sizeof(Entry) << MEMORY_BITS)
        self.most_cutoffs = 1 << PROMISE_BITS - self.move_bits

    def begin(self, *game):
        super().begin(*game)
        memset(self.cutoffs, 0, sizeof(self.cutoffs))
        self.search += 1
        if self.search == 0:
            memset(&self.memory[0], 0, self.memory.shape[0])

    def best(self, children, int depth, limits):
        """The index and score of the first best child, or None if a limit cut the search short."""
        cdef int best = -UNBEATABLE, best_index = 0, index, score
        cdef Masks child
        cdef Hands hands
        self.set_limits(depth, limits)
        for index, state in enumerate(children):
            child, hands = self.checked(state), Hands(state[2], state[3])
            with nogil:
                score = self.score_move(self.root_hands, child, hands, depth, 0, best, UNBEATABLE)
            if self.stopped:
                return None
            if score > best:
                best, best_index = score, index
        return best_index, best

    cdef inline int score_move(
        self, Hands before, Masks child, Hands after, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        if chooses_again(self, before, after):
            return self.score(child, after, depth - 1, ply + 1, alpha, beta)
        return -self.score(child, after, depth - 1, ply + 1, -beta, -alpha)

    cdef int score(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        cdef int score = settled(self, here, hands, ply, True)
        if score != UNSETTLED:
            return score
        if depth > 0:
            return self.expand(here, hands, depth, ply, alpha, beta)
        if is_blocked(self.board, here, hands):
            return blocked_score(self, ply)
        if self.evaluator is None:
            return 0
        return sign_of(self, hands) * self.estimate(here, hands)

    cdef inline int estimate(self, Masks here, Hands hands) noexcept nogil:
        cdef Leaf* leaf = leaf_for(self, here, hands)
        if claim(leaf, here, hands):
            leaf.score = evaluate(self.evaluator, here, hands)
        return leaf.score

    cdef int expand(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        cdef Masks known = keyed(here, hands)
        cdef Entry* entry = self.entry_for(known)
        cdef Move* moves = moves_at(self, ply)
        cdef int* promise = promises_at(self, ply)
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
            return blocked_score(self, ply)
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
            if entry.depth == depth and holds_here(self, score, ply) and (
                entry.bound == EXACT
                or (entry.bound == LOWER_BOUND and score >= beta)
                or (entry.bound == UPPER_BOUND and score <= alpha)
            ):
                return score

        # The children's entries are seldom in the cache, so they are asked for well ahead.
        for number in range(count if remembers and depth > 2 else 0):
            move = &moves[number]
            prefetch(self.entry_for(keyed(masks_after(move), hands_after(hands, move))))
        enter(self, known, ply)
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
        leave(self, known)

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
