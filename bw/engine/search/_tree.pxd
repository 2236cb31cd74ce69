# What every search has to know on its way down the tree: whether the game is over, whether the
# table has the answer, and whether it is time to stop.
#
# A score is for whoever picks the next move. A forced win is WIN less the plies from the root.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

from bw.engine.search._evaluate cimport MAX_HEURISTIC
from tablegen._values cimport WIN_SCORE
from tablegen.board._board cimport (
    BLOCKED, GOES_ON, MAX_SQUARES, Board, Ending, Hands, Masks, Move, ending_by_men, is_blocked,
    is_placing, may_move, men_in, opponent_chooses,
)
from tablegen.query._probe cimport NOT_AT_HAND, Prober, code_if_covered


cdef enum:
    WIN = 30000
    DECISIVE = 29000
    UNBEATABLE = 31000
    UNSETTLED = 32000
    FAILED = -32768
    DEEPEST = 64
    MAX_HISTORY = 1024
    MAX_PATH = MAX_HISTORY + DEEPEST
    SEEN_BITS = 12
    LEAF_BITS = 12
    CLOCK_INTERVAL = 4095

cdef enum Bound:
    NO_BOUND = 0
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    EXACT = 3

cdef struct Leaf:
    uint64_t mover, other
    int score


cdef class Tree:
    cdef Board board
    cdef Prober prober  # None without a table
    cdef const int16_t[::1] table_scores
    cdef bint sees_cycles
    cdef bint is_limited, is_cancelled
    cdef readonly bint stopped
    cdef readonly int64_t nodes
    cdef int64_t node_limit
    cdef double deadline
    cdef uint8_t[::1] move_memory, promise_memory  # a list of each for every ply
    cdef int move_bits  # a move's promise ends in its number, which takes so many bits
    cdef int capture_cap  # or 0
    cdef int men[DEEPEST + 1]  # by ply, if there is such a cap
    cdef int plies_left[DEEPEST + 1]  # until it draws the game
    cdef Masks path[MAX_PATH]  # the game so far, then the line being searched
    cdef int root
    cdef Hands root_hands
    cdef uint16_t seen[1 << SEEN_BITS]  # how many positions on the path have each hash
    cdef int earliest_repeat  # the earliest index in the path that the last score rests on
    cdef Leaf leaves[1 << LEAF_BITS]  # the same ones come up again, by other orders of the moves

    cdef set_limits(self, int depth, limits)
    cdef Masks checked(self, state) except *
    cdef int check_limits(self) except -1 nogil


cdef inline int settled(
    Tree tree, Masks here, Hands hands, int ply, bint may_load
) except FAILED nogil:
    """Counts the node, and gives its score if that takes no search, or else UNSETTLED.

    Unless it `may_load`, it does without any part of the table that would have to be unpacked.
    """
    cdef Ending ending = ending_by_men(tree.board, here, hands)
    cdef int code
    tree.nodes += 1
    if tree.nodes & CLOCK_INTERVAL == 0:
        tree.check_limits()

    if ending != GOES_ON:
        return sign_of(tree, hands) * tree.board.signs[<int>ending] * (WIN - ply)
    if tree.capture_cap and is_capped(tree, here, hands, ply):
        return blocked_score(tree, ply) if is_blocked(tree.board, here, hands) else 0
    if tree.prober is not None:
        code = code_if_covered(tree.prober, here, hands, may_load)
        if code != NOT_AT_HAND:
            return sign_of(tree, hands) * table_score(tree, code, ply)
    if may_move(tree.board, hands) and tree.sees_cycles and repeats(tree, keyed(here, hands), ply):
        return 0
    return UNSETTLED


cdef inline int sign_of(Tree tree, Hands hands) noexcept nogil:
    """Turns a score for the side to move into one for the side that picks the move."""
    return -1 if opponent_chooses(tree.board, hands) else 1


cdef inline bint chooses_again(Tree tree, Hands before, Hands after) noexcept nogil:
    """Where the opponent picks some of the drops, one player can choose twice running."""
    return is_placing(before) and (
        opponent_chooses(tree.board, before) != opponent_chooses(tree.board, after)
    )


cdef inline int blocked_score(Tree tree, int ply) noexcept nogil:
    return tree.board.signs[<int>BLOCKED] * (WIN - ply)


cdef inline bint is_capped(Tree tree, Masks here, Hands hands, int ply) noexcept nogil:
    tree.men[ply] = men_in(here, hands)
    tree.plies_left[ply] = tree.plies_left[ply - 1] - 1
    if tree.men[ply] < tree.men[ply - 1]:
        tree.plies_left[ply] = tree.capture_cap
    return tree.plies_left[ply] <= 0


cdef inline bint outlasts_cap(Tree tree, int plies, int ply) noexcept nogil:
    """Whether the capture cap could end the game within so many plies of this one."""
    return tree.capture_cap and plies > tree.plies_left[ply]


cdef inline bint holds_here(Tree tree, int score, int ply) noexcept nogil:
    """A win or a loss that was proved on another path may come too late for the cap on this one."""
    cdef int size = max(score, -score)
    return not (size > DECISIVE and outlasts_cap(tree, WIN - size - ply, ply))


cdef inline int table_score(Tree tree, int code, int ply) noexcept nogil:
    cdef int score = tree.table_scores[code], plies = WIN_SCORE - max(score, -score)
    # On a cold disk, one probe can take milliseconds.
    tree.stopped |= tree.is_limited and now() > tree.deadline
    if score == 0:
        return 0
    # A table knows of no capture cap. A win that might run into it is very good, but not proved.
    cdef int best = MAX_HEURISTIC + WIN_SCORE if outlasts_cap(tree, plies, ply) else WIN - ply
    return best - plies if score > 0 else plies - best


cdef inline bint repeats(Tree tree, Masks here, int ply) noexcept nogil:
    cdef int step
    if tree.seen[hash_of(here) >> (64 - SEEN_BITS)]:
        for step in range(tree.root + ply - 2, -1, -2):
            if tree.path[step].mover == here.mover and tree.path[step].other == here.other:
                tree.earliest_repeat = step
                return True
    return False


cdef inline void enter(Tree tree, Masks known, int ply) noexcept nogil:
    """Puts a position on the path, until the search `leave`s it."""
    tree.path[tree.root + ply] = known
    tree.seen[hash_of(known) >> (64 - SEEN_BITS)] += 1


cdef inline void leave(Tree tree, Masks known) noexcept nogil:
    tree.seen[hash_of(known) >> (64 - SEEN_BITS)] -= 1


cdef inline Leaf* leaf_for(Tree tree, Masks here, Hands hands) noexcept nogil:
    return &tree.leaves[hash_of(keyed(here, hands)) >> (64 - LEAF_BITS)]


cdef inline bint claim(Leaf* leaf, Masks here, Hands hands) noexcept nogil:
    """Makes the leaf this position's, and tells whether it has yet to be scored."""
    cdef Masks known = keyed(here, hands)
    if (leaf.mover ^ known.mover) | (leaf.other ^ known.other):
        leaf[0] = Leaf(known.mover, known.other, 0)
        return True
    return False


cdef inline Move* moves_at(Tree tree, int ply) noexcept nogil:
    return <Move*>&tree.move_memory[0] + ply * tree.board.most_moves


cdef inline int* promises_at(Tree tree, int ply) noexcept nogil:
    return <int*>&tree.promise_memory[0] + ply * tree.board.most_moves


cdef inline int take_most_promising(int* promise, int count, int move_bits) noexcept nogil:
    """Each promise ends in its move's number, so that finding the greatest needs no branch."""
    cdef int best = -1, number
    for number in range(count):
        best = max(best, promise[number])
    number = best & (1 << move_bits) - 1
    promise[number] = -1
    return number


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


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + time.tv_nsec * 1e-9
