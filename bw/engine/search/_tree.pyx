"""What the two searches share: the game so far, and the limits. The rest is in the `.pxd`."""

from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memset

from tablegen.board._board cimport fault_in

from tablegen.machine.memory import allocate


cdef enum:
    LEAST_MOVE_BITS = 10
    SIGNAL_INTERVAL = (1 << 20) - 1

WIN_NOW, DECISIVE_SCORE, MAX_DEPTH = WIN, DECISIVE, DEEPEST


cdef class Tree:
    """Call `begin` with a position, and then the search's `best` at any depths."""

    def __init__(self, Board board, table, bint sees_cycles):
        self.board = board
        if table is not None:
            self.prober, self.table_scores = table.prober.private(), table.encoding.scores
        self.sees_cycles = sees_cycles
        self.move_memory = allocate(DEEPEST * board.most_moves * sizeof(Move), huge_pages=False)
        self.promise_memory = allocate(DEEPEST * board.most_moves * sizeof(int), huge_pages=False)
        self.move_bits = max((<object>board.most_moves).bit_length(), LEAST_MOVE_BITS)

    def begin(self, history, int capture_cap=0, int plies_to_capture=0):
        """`history` is each state of the game so far, the root last. None is a ply to pass over.

        With a `capture_cap`, the game is drawn unless a man is taken within `plies_to_capture`.
        """
        memset(self.seen, 0, sizeof(self.seen))
        self.nodes, self.is_cancelled = 0, False
        for self.root, state in enumerate(history[max(len(history) - MAX_HISTORY, 0):]):
            if state is None:
                self.path[self.root] = Masks(0, 0)
                continue
            self.root_hands = Hands(state[2], state[3])
            enter(self, keyed(self.checked(state), self.root_hands), 0)
        self.capture_cap, self.plies_left[0] = capture_cap, plies_to_capture
        self.men[0] = men_in(self.checked(state), self.root_hands)

    def cancel(self):
        """Any thread may call it. Until the next `begin`, every limit counts as reached."""
        self.is_cancelled = True

    cdef set_limits(self, int depth, limits):
        """`limits` are the seconds left and the most nodes. With None, nothing stops the search."""
        if not 1 <= depth <= DEEPEST:
            raise ValueError(f"the depth must be 1 to {DEEPEST}")
        seconds, self.node_limit = limits or (0, 0)
        self.deadline, self.is_limited = now() + seconds, limits is not None
        self.stopped = self.is_limited and self.is_cancelled

    cdef Masks checked(self, state) except *:
        if fault_in(self.board, Masks(state[0], state[1]), Hands(state[2], state[3])):
            raise ValueError("malformed position")
        return Masks(state[0], state[1])

    cdef int check_limits(self) except -1 nogil:
        if self.is_limited:
            self.stopped |= self.is_cancelled or self.nodes >= self.node_limit
            self.stopped |= now() > self.deadline
        if self.nodes & SIGNAL_INTERVAL == 0:
            with gil:
                PyErr_CheckSignals()
        return 0
