"""A table's values, once a few of its positions count as draws.

A win can then only take longer, or become a draw. So the change is followed backwards from those
positions, shortest length first, for as long as it changes anything: Ramalingam and Reps's
incremental shortest paths. Most wins have another way, so it usually dies out soon. A few
positions bear on millions, so the work has a limit, and each answer says whether it is exact.
"""

cimport cython
from libc.stdint cimport int16_t, uint64_t

from tablegen._values cimport WIN_SCORE
from tablegen.board._bits cimport bit, count_bits, lowest_bit
from tablegen.board._board cimport (
    MAX_MOVES, MAX_SQUARES, Board, Hands, Leap, Masks, Move, fault_in, flies, generate_moves,
    hands_after, masks_after,
)
from tablegen.query._probe cimport Prober, code_of

from heapq import heappop, heappush


cdef enum:
    NEVER = 1 << 30


@cython.final
@cython.no_gc
cdef class Node:
    """A position that the table decides. A length is the plies to the end, or NEVER in a draw."""

    cdef Masks men
    cdef Hands hands
    cdef int turn  # with the colours swapped it has the same table value, but is no repetition
    cdef int score  # the table's
    cdef int length
    cdef int due  # the length that its moves now give
    cdef bint is_drawn  # for certain; a length of NEVER may yet be found again
    cdef list options  # the numbers of the nodes after the moves that keep the winner


@cython.final
cdef class AmendedTable:
    cdef Board board
    cdef Prober prober
    cdef const int16_t[::1] scores
    cdef list nodes
    cdef dict numbers  # of the nodes, by position
    cdef list queue  # a heap of the nodes whose lengths are not what is due
    cdef int room
    cdef int extra_room  # for each draw, so that one costly draw does not keep out the next

    def __init__(self, Prober prober, scores, int room):
        """It stops following changes once it has looked at `room` positions."""
        self.board, self.prober, self.scores = prober.board, prober, scores
        self.nodes, self.numbers, self.queue = [], {}, []
        self.room, self.extra_room = room, room // 100

    def __len__(self):
        """How many positions it has looked at. With none, every value is the table's."""
        return len(self.nodes)

    def declare_draw(self, state, int turn):
        cdef Masks men = Masks(state[0], state[1])
        cdef Hands hands = Hands(state[2], state[3])
        cdef int score = self.checked_score(men, hands), number
        if score:
            number = self.number_of(men, hands, turn, score)
            (<Node>self.nodes[number]).is_drawn = True
            self.check(number)
            self.room += self.extra_room

    def plies(self, state, int turn):
        """Until the table's winner has won, or None in a draw; and whether that is exact.

        If it is not, the game takes at least that long, or is drawn.
        """
        cdef Masks men = Masks(state[0], state[1])
        cdef Hands hands = Hands(state[2], state[3])
        cdef int score = self.checked_score(men, hands)
        if not score or not self.nodes:
            return WIN_SCORE - abs(score) if score else None, True
        cdef Node node = self.nodes[self.number_of(men, hands, turn, score)]
        # A length rests on shorter ones alone, so longer ones can wait until they are asked for.
        while self.queue and self.queue[0][0] <= node.length and not node.is_drawn:
            if len(self.nodes) > self.room:
                return max(self.queue[0][0], WIN_SCORE - abs(score)), False
            urgency, number = heappop(self.queue)
            self.amend(number, urgency)
        return None if node.is_drawn or node.length == NEVER else node.length, True

    cdef int amend(self, int number, int urgency) except -1:
        cdef Node node = self.nodes[number], parent
        cdef int old = node.length
        if node.due == old or urgency != min(old, node.due):
            return 0  # it has been checked again since it was queued
        # A length that grows may rest on itself by a cycle, so it is forgotten and found anew.
        node.length = node.due if node.due < old else NEVER
        self.check(number)
        for number in self.parents(node):
            parent = self.nodes[number]
            if parent.score < 0 or parent.due > min(old, node.length):  # else it has a quicker win
                self.check(number)
        return 0

    cdef int check(self, int number) except -1:
        cdef Node node = self.nodes[number], option
        cdef bint wins = node.score > 0
        cdef int best = NEVER if wins else 0, drawn = 0
        if not node.is_drawn:
            for each in self.options(node):
                option = self.nodes[each]
                best = min(best, option.length) if wins else max(best, option.length)
                drawn += option.is_drawn
            node.is_drawn = drawn == len(node.options) if wins else drawn > 0
        node.due = NEVER if node.is_drawn else min(best + 1, <int>NEVER)
        if node.due != node.length:
            heappush(self.queue, (min(node.due, node.length), number))
        return 0

    cdef list options(self, Node node):
        cdef Move moves[MAX_MOVES]
        cdef int n
        if node.options is None:
            node.options = []
            for n in range(generate_moves(self.board, node.men, node.hands, moves)):
                self.add_neighbour(
                    node.options, node, masks_after(&moves[n]), hands_after(node.hands, &moves[n]),
                    True,
                )
        return node.options

    cdef list parents(self, Node node):
        """Nothing before a capture or a drop can come again, so neither is taken back.

        A few of these may have no such move, which costs only a needless check.
        """
        cdef Board board = self.board
        cdef Hands hands = Hands(node.hands.other, node.hands.mover)
        cdef uint64_t moved = node.men.other, waiting = node.men.mover, targets, back
        cdef uint64_t origins = board.all_squares & ~(waiting | moved)
        cdef uint64_t flights = moved if flies(board, count_bits(moved), hands.mover) else 0
        cdef int origin, n
        cdef Masks before
        cdef const Leap* leap
        cdef list found = []
        if board.passes:
            self.add_neighbour(found, node, Masks(moved, waiting), hands, False)
        while origins:
            origin = lowest_bit(origins)
            origins &= origins - 1
            targets = board.neighbours[origin] & moved | flights
            while targets:
                back = moved ^ bit(lowest_bit(targets)) | bit(origin)
                targets &= targets - 1
                self.add_neighbour(found, node, Masks(back, waiting), hands, False)
            for n in range(board.first_leap[origin], board.first_leap[origin + 1]):
                leap = &board.leaps[n]
                if not (bit(leap.target) | leap.flipped) & ~moved:
                    back = moved ^ bit(leap.target) ^ leap.flipped | bit(origin)
                    before = Masks(back, waiting | leap.flipped)
                    self.add_neighbour(found, node, before, hands, False)
        return found

    cdef int add_neighbour(
        self, list found, Node node, Masks men, Hands hands, bint may_be_over
    ) except -1:
        """Adds a position one ply from the node, if it has the same winner."""
        cdef int score = self.scores[code_of(self.prober, men, hands)]
        if score * node.score < 0 and (may_be_over or abs(score) != WIN_SCORE):
            found.append(self.number_of(men, hands, 1 - node.turn, score))
        return 0

    cdef int number_of(self, Masks men, Hands hands, int turn, int score) except -1:
        cdef Node node
        cdef uint64_t both_hands = hands.mover << 8 | hands.other
        key = men.mover | both_hands << MAX_SQUARES, men.other | <uint64_t>turn << MAX_SQUARES
        number = self.numbers.setdefault(key, len(self.nodes))
        if number == len(self.nodes):
            node = Node.__new__(Node)
            node.men, node.hands, node.turn, node.score = men, hands, turn, score
            node.length = node.due = WIN_SCORE - abs(score)
            self.nodes.append(node)
        return number

    cdef int checked_score(self, Masks men, Hands hands) except? -1:
        if fault_in(self.board, men, hands):
            raise ValueError("malformed position")
        return self.scores[code_of(self.prober, men, hands)]
