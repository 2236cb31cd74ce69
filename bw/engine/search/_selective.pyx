"""Alpha-beta that spends its time on the lines that matter. Read `_negamax.pyx` first.

It looks less far after a move that seems bad. So its depth is only that of the main lines, and it
can miss a win. But it never invents one: no move is left out of the proof of a win or a loss.
"""

cimport cython
from libc.math cimport log
from libc.stdint cimport uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from bw.engine.search._evaluate cimport Evaluator, evaluate
from bw.engine.search._memory cimport (
    AGES, BUCKET_BITS, BUCKET_BYTES, NO_MOVE, SURE, Entry, Slot, bucket_of, recall, remember,
)
from bw.engine.search._network cimport Network, judge
from bw.engine.search._ordering cimport Merits, credit, rank
from bw.engine.search._tree cimport (
    DECISIVE, DEEPEST, FAILED, LOWER_BOUND, MAX_PATH, NO_BOUND, UNBEATABLE, UNSETTLED,
    UPPER_BOUND, WIN, Leaf, Tree, blocked_score, chooses_again, claim, enter, holds_here, keyed,
    leaf_for, leave, moves_at, outlasts_cap, promises_at, settled, shifted, sign_of,
    take_most_promising,
)
from tablegen.board._bits cimport prefetch
from tablegen.board._board cimport (
    Board, Hands, Masks, Move, generate_moves, hands_after, is_blocked, masks_after,
)

from tablegen.machine.memory import allocate


cdef enum:
    LATE_MOVES = 64  # later ones are all reduced alike
    POINTS_PER_REDUCTION = 40
    MOST_FOR_LOOKS = 4  # plies that a move can lose for looking bad
    UNGUIDED_DEPTH = 4
    UNPACKING_DEPTH = 3  # nearer the leaves, searching is quicker than unpacking a table's chunk

cdef double LATENESS = 0.6  # plies, for each unit of log(depth) * log(moves tried)


# The studies turn these off one at a time, to measure what each is worth.
cdef struct Techniques:
    bint null_windows, reductions, keeping, deeper_entries

cdef struct Child:
    Masks men
    Hands hands
    bint is_ours  # whether the same side picks the move there too


def new_memory():
    """A transposition table, which the searches of several threads can share."""
    cdef uint8_t[::1] memory = allocate(BUCKET_BYTES << BUCKET_BITS)
    memory[:] = 0  # fresh pages can be slow to get, and the first search has no time to wait
    return memory.base


@cython.final
cdef class Selective(Tree):
    cdef Evaluator evaluator  # None for the simple evaluation
    cdef Network network  # in its place, if the game has one
    cdef Techniques uses
    cdef bint remembers
    cdef uint8_t[::1] memory
    cdef Slot* slots
    cdef public int age  # the number of this search, by which its entries are known
    cdef readonly bint is_sure  # the last score rests on no guess, so no depth can change it
    cdef Merits merits[2]
    cdef uint8_t lateness[DEEPEST + 1][LATE_MOVES]
    cdef Masks lines[DEEPEST + 1][DEEPEST]  # for each ply, the best play that is known from there
    cdef int line_lengths[DEEPEST + 1]

    def __init__(
        self, Board board, Evaluator evaluator, Network network, table, memory,
        Techniques uses, bint sees_cycles,
    ):
        """With no `memory`, it keeps no transpositions."""
        cdef int depth, tried
        super().__init__(board, table, sees_cycles)
        self.evaluator, self.network, self.uses = evaluator, network, uses
        if memory is not None:
            self.memory, self.remembers = memory, True
            self.slots = <Slot*>&self.memory[0]
        for depth in range(1, DEEPEST + 1):
            for tried in range(LATE_MOVES):
                self.lateness[depth][tried] = <int>(LATENESS * log(depth) * log(tried + 1))

    def begin(self, *game):
        super().begin(*game)
        self.age = (self.age + 1) % AGES

    def best(self, children, int depth, limits):
        """The index and score of the best child. The first should be the best of the last depth.

        If a limit cuts the search short, it is None, unless another has already proved better.
        """
        cdef int best = -UNBEATABLE, best_index = 0, tried, score, reduction
        cdef bint is_sure = True
        cdef Child child
        self.set_limits(depth, limits)
        for tried, state in enumerate(children):
            child.men = self.checked(state)
            child.hands = Hands(state[2], state[3])
            child.is_ours = chooses_again(self, self.root_hands, child.hands)
            reduction = self.uses.reductions * self.lateness[depth][min(tried, LATE_MOVES - 1)] // 2
            with nogil:
                score = self.try_move(&child, depth, 0, best, UNBEATABLE, tried, reduction)
            if self.stopped:
                # Not every move has been tried, so a loss is not proved.
                return (best_index, max(best, 1 - DECISIVE)) if best_index else None
            is_sure &= self.is_sure
            if score > best:
                best, best_index = score, tried
                self.extend_line(0, child.men)
        self.is_sure = is_sure
        return best_index, best

    def line(self):
        """The two masks of each position of best play, from the child that `best` gave."""
        return [(each.mover, each.other) for each in self.lines[0][:self.line_lengths[0]]]

    cdef inline int try_move(
        self, const Child* child, int depth, int ply, int alpha, int beta, int tried, int reduction
    ) except FAILED nogil:
        """Only the first move is expected to be the best. It is cheap to show that one is not."""
        cdef int score
        if tried:
            reduction = min(reduction, depth - 2)
            if reduction > 0:
                score = self.score_move(child, depth - reduction, ply, alpha, alpha + 1)
                if score <= alpha:
                    return score
            if self.uses.null_windows and beta > alpha + 1:
                score = self.score_move(child, depth, ply, alpha, alpha + 1)
                if score <= alpha or score >= beta:
                    return score
        return self.score_move(child, depth, ply, alpha, beta)

    cdef inline int score_move(
        self, const Child* child, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        if child.is_ours:
            return self.score(child.men, child.hands, depth - 1, ply + 1, alpha, beta)
        return -self.score(child.men, child.hands, depth - 1, ply + 1, -beta, -alpha)

    cdef int score(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta
    ) except FAILED nogil:
        self.earliest_repeat, self.line_lengths[ply] = MAX_PATH, 0
        cdef int score = settled(self, here, hands, ply, depth >= UNPACKING_DEPTH)
        # A repetition, and whatever the capture cap bears on, holds for this path alone.
        self.is_sure = self.earliest_repeat == MAX_PATH and not self.capture_cap
        if score != UNSETTLED:
            return score
        if is_blocked(self.board, here, hands):
            return blocked_score(self, ply)
        # The game takes another ply at least, so nothing here can beat an end that comes sooner.
        if WIN - ply - 1 <= alpha:
            return WIN - ply - 1
        if ply + 1 - WIN >= beta:
            return ply + 1 - WIN
        if depth <= 0:
            self.is_sure = False
            return self.estimate(here, hands)

        cdef Entry entry = self.recalled(here, hands, ply)
        # A main line is always searched, so that its moves are known.
        if beta == alpha + 1 and self.settles(entry, depth, ply, beta):
            self.is_sure = entry.depth == SURE
            return entry.score
        # With no move to try first, the search would be slow. A shallower one will find that move.
        if self.uses.reductions and entry.move == NO_MOVE and depth >= UNGUIDED_DEPTH:
            depth -= self.remembers
        return self.expand(here, hands, depth, ply, alpha, beta, entry.move)

    cdef int expand(
        self, Masks here, Hands hands, int depth, int ply, int alpha, int beta, int favourite
    ) except FAILED nogil:
        cdef Move* moves = moves_at(self, ply)
        cdef int* promise = promises_at(self, ply)
        cdef Merits* merits = &self.merits[self.root + ply & 1]
        cdef int count = generate_moves(self.board, here, hands, moves)
        cdef int best = -UNBEATABLE, tried, number, score, reduction
        cdef bint has_favourite = favourite < count, is_sure = True
        cdef Child child

        enter(self, keyed(here, hands), ply)
        for tried in range(count):
            if tried == has_favourite:  # often that one is enough, and the rest need no ranking
                rank(merits, moves, count, promise, self.move_bits)
                if has_favourite:
                    promise[favourite] = -1
            number = favourite
            if tried >= has_favourite:
                number = take_most_promising(promise, count, self.move_bits)
            child = self.child_by(hands, &moves[number])
            if self.remembers and depth > 1:
                prefetch(bucket_of(self.slots, child.men, child.hands))
            reduction = self.reduction_for(&child, depth, ply, max(alpha, best), beta, tried)
            score = self.try_move(&child, depth, ply, max(alpha, best), beta, tried, reduction)
            if self.stopped:
                break
            is_sure &= self.is_sure
            if score > max(alpha, best):
                favourite = number
                if beta > alpha + 1:
                    self.extend_line(ply, child.men)
            best = max(best, score)
            if best >= beta:
                is_sure = self.is_sure  # a cut-off rests on this move alone
                credit(merits, &moves[favourite], depth, True)
                for number in range(count if tried else 0):
                    if promise[number] < 0 and number != favourite:
                        credit(merits, &moves[number], depth, False)
                break
        leave(self, keyed(here, hands))

        self.is_sure = is_sure
        if self.remembers and not self.stopped:
            remember(self.slots, here, hands, Entry(
                favourite, shifted(best, ply),
                LOWER_BOUND * (best > alpha) | UPPER_BOUND * (best < beta),
                SURE if is_sure else depth, self.age,
            ))
        return best

    cdef inline int reduction_for(
        self, const Child* child, int depth, int ply, int alpha, int beta, int tried
    ) noexcept nogil:
        """How many plies less to look after a move: more if it comes late, or looks bad."""
        if not (self.uses.reductions and tried and depth > 2):
            return 0
        cdef int plies = self.lateness[depth][min(tried, LATE_MOVES - 1)] - (beta > alpha + 1)
        if abs(alpha) > DECISIVE:  # a short win must not hide a shorter one
            return plies * (WIN - abs(alpha) - ply > depth)
        cdef int looks = self.estimate(child.men, child.hands) * (1 if child.is_ours else -1)
        cdef int more = (alpha - looks) // <int>POINTS_PER_REDUCTION
        return plies + max(-1, min(more, <int>MOST_FOR_LOOKS))

    cdef inline Child child_by(self, Hands hands, const Move* move) noexcept nogil:
        cdef Child child
        child.men = masks_after(move)
        child.hands = hands_after(hands, move)
        child.is_ours = chooses_again(self, hands, child.hands)
        return child

    cdef inline Entry recalled(self, Masks here, Hands hands, int ply) noexcept nogil:
        cdef Entry entry
        if self.remembers:
            entry = recall(self.slots, here, hands)
            if self.uses.keeping or entry.age == self.age:
                entry.score = shifted(entry.score, -ply)
                return entry
        return Entry(NO_MOVE, 0, NO_BOUND, 0, 0)

    cdef inline bint settles(self, Entry entry, int depth, int ply, int beta) noexcept nogil:
        """Whether the entry tells on which side of beta the score lies."""
        if not entry.bound & (LOWER_BOUND if entry.score >= beta else UPPER_BOUND):
            return False
        if abs(entry.score) > DECISIVE:
            # A proof from an earlier move may pass through a position that has since repeated.
            if entry.age != self.age or not holds_here(self, entry.score, ply):
                return False
        elif outlasts_cap(self, depth, ply):
            return False
        return entry.depth >= depth if self.uses.deeper_entries else entry.depth == depth

    cdef inline int estimate(self, Masks here, Hands hands) noexcept nogil:
        cdef Leaf* leaf = leaf_for(self, here, hands)
        if claim(leaf, here, hands):
            if self.network is not None:
                leaf.score = judge(self.network, here, hands)
            elif self.evaluator is not None:
                leaf.score = evaluate(self.evaluator, here, hands)
        return sign_of(self, hands) * leaf.score

    cdef inline void extend_line(self, int ply, Masks child) noexcept nogil:
        self.lines[ply][0], self.line_lengths[ply] = child, self.line_lengths[ply + 1] + 1
        memcpy(&self.lines[ply][1], self.lines[ply + 1], self.line_lengths[ply + 1] * sizeof(Masks))
