# One ply of retrograde analysis, for all the colourings of a class at once.
#
# A plane has a row for each class. `undecided` is seen from the side to move. The planes that
# parents read (`unwon` and the frontiers) are seen from the side that just moved, so that sides
# are swapped once for each class, not once for each edge. A class writes only its own rows, so
# threads need no locks and any number of them gives the same table.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from tablegen._bits cimport lowest_bit, prefetch
from tablegen._board cimport MAX_MOVES
from tablegen._index cimport MAX_COLOURINGS, colouring_of
from tablegen.solver._frames cimport shape_fits
from tablegen.solver._graph cimport Edge, Graph, degree_of, edges_of

from tablegen.solver.memory import allocate
from tablegen.values import BOTH_HOLD_CODE, MOVER_HOLDS_CODE

include "_row.pxi"


cdef enum:
    BATCH = 1024
    PIPELINE = 4
    LOSS_NOW_CODE = 1

cdef uint8_t BOTH_HOLD = BOTH_HOLD_CODE, MOVER_HOLDS = MOVER_HOLDS_CODE


cdef int row_bytes(Graph graph):
    return sizeof(WideRow) if graph.board.full > 8 else sizeof(NarrowRow)


cdef allocate_plane(Graph graph):
    return allocate((graph.classes + 1) * row_bytes(graph))  # a jump reads into the spare row


cdef class Frontier:
    """The positions that one ply found to be won, or found to be lost."""

    cdef uint8_t[::1] rows  # meaningful only for the classes marked in `changed`
    cdef uint8_t[::1] changed
    cdef uint8_t[::1] beside_change

    def __init__(self, Graph graph):
        self.rows = allocate_plane(graph)
        self.changed = allocate(graph.classes)
        self.beside_change = allocate(graph.classes)

    def clear(self):
        memset(&self.changed[0], 0, self.changed.shape[0])
        memset(&self.beside_change[0], 0, self.beside_change.shape[0])


cdef struct Visit:
    int64_t parent
    int fresh_count
    Edge fresh[MAX_MOVES]  # the edges whose child is on the frontier


cdef class Solver:
    cdef Graph graph
    cdef uint8_t[::1] values, undecided, unwon
    cdef uint8_t possible[MAX_COLOURINGS >> 3]
    cdef uint16_t slot_of[MAX_COLOURINGS]

    def __init__(self, Graph graph, uint8_t[::1] values):
        cdef int index, colouring
        self.graph = graph
        self.values = values
        self.undecided = allocate_plane(graph)
        self.unwon = allocate_plane(graph)
        for index in range(MAX_COLOURINGS):
            colouring = index % (1 << graph.board.full)
            self.slot_of[index] = graph.layer.slot_of[colouring]
            if graph.layer.colouring_at[self.slot_of[index]] == colouring:
                self.possible[index // 8] |= 1 << index % 8

    def seed(self, Frontier lost, Frontier won, int64_t start, int64_t stop):
        """Record the finished games, and return how many there are."""
        cdef bint wide = row_bytes(self.graph) == sizeof(WideRow)
        cdef int64_t parent, found = 0
        with nogil:
            for parent in range(start, stop):
                if wide:
                    found += seed_class(self, <WideRow*>NULL, parent, lost, won)
                else:
                    found += seed_class(self, <NarrowRow*>NULL, parent, lost, won)
        return found

    def advance(
        self, Frontier source, Frontier target, bint losing, uint8_t code,
        int64_t start, int64_t stop,
    ):
        """Find the wins that follow from new losses or, if `losing`, the losses from new wins."""
        cdef bint wide = row_bytes(self.graph) == sizeof(WideRow)
        cdef int64_t batch[BATCH]
        cdef int64_t found = 0
        cdef int count
        with nogil:
            while start < stop:
                count = 0
                while start < stop and count < BATCH:
                    batch[count] = start
                    count += source.beside_change[start]
                    start += 1
                if wide:
                    found += visit(self, <WideRow*>NULL, batch, count, source, target, losing, code)
                else:
                    found += visit(
                        self, <NarrowRow*>NULL, batch, count, source, target, losing, code
                    )
        return found


cdef int seed_class(
    Solver solver, Row* width, int64_t parent, Frontier lost, Frontier won
) noexcept nogil:
    cdef uint64_t occupancy = solver.graph.occupancies[parent]
    cdef const Edge* edges = edges_of(solver.graph, parent)
    cdef Row* undecided = <Row*>&solver.undecided[parent * sizeof(Row)]
    cdef Row mover_holds, other_holds, losses, owns_all
    cdef int number, ranks, found

    for number in range(parts(width)):
        undecided.part[number] = vector_load(&solver.possible[number * sizeof(Vector)])
    fill(<Row*>&solver.unwon[parent * sizeof(Row)], ~0ULL)
    fill(&mover_holds, 0)
    for number in range(solver.graph.board.shape_count):
        if shape_fits(solver.graph.board, number, occupancy):
            ranks = colouring_of(solver.graph.board.filled[number], occupancy)
            owns_all = undecided[0]
            while ranks:
                keep(&owns_all, <Row*>&OWNS[lowest_bit(ranks)])
                ranks &= ranks - 1
            add(&mover_holds, &owns_all)
    swap_sides(&other_holds, &mover_holds)

    losses = undecided[0]
    for number in range(degree_of(solver.graph, parent)):
        remove(&losses, <Row*>&NEEDS[edges[number].plan.needs])
    remove(&losses, &mover_holds)
    add(&losses, &other_holds)
    found = decide(solver, parent, &losses, lost, True, LOSS_NOW_CODE)

    keep(&other_holds, &mover_holds)
    record(solver, parent, &other_holds, BOTH_HOLD)
    remove(&mover_holds, &other_holds)
    return found + decide(solver, parent, &mover_holds, won, False, MOVER_HOLDS)


cdef int64_t visit(
    Solver solver, Row* width, const int64_t* parents, int count,
    Frontier source, Frontier target, bint losing, uint8_t code,
) noexcept nogil:
    """Three classes are under way at once, so each step finds its rows already fetched."""
    cdef const Row* frontier = <Row*>&source.rows[0]
    cdef const Row* unwon = <Row*>&solver.unwon[0]
    cdef const Row* undecided = <Row*>&solver.undecided[0]
    cdef Visit visits[PIPELINE]
    cdef Row reaching[PIPELINE]
    cdef Visit* current
    cdef Row* row
    cdef Row unreached
    cdef const Edge* edges
    cdef int64_t found = 0
    cdef int step, number, degree

    for step in range(count + 2):
        if step + 2 < count:
            prefetch_span(
                edges_of(solver.graph, parents[step + 2]),
                degree_of(solver.graph, parents[step + 2]) * sizeof(Edge),
            )

        if step < count:
            current = &visits[step % PIPELINE]
            select_fresh_edges(solver.graph, source, parents[step], current)
            prefetch_span(&undecided[current.parent], sizeof(Row))
            for number in range(current.fresh_count):
                prefetch_child(frontier, &current.fresh[number])

        if 1 <= step <= count:
            # Only a position with a move onto the frontier can be decided at this ply.
            current, row = &visits[(step - 1) % PIPELINE], &reaching[(step - 1) % PIPELINE]
            row[0] = unreached = undecided[current.parent]
            strike(&unreached, frontier, current.fresh, current.fresh_count)
            remove(row, &unreached)
            if losing and not is_empty(row):
                edges = edges_of(solver.graph, current.parent)
                for number in range(degree_of(solver.graph, current.parent)):
                    prefetch_child(unwon, &edges[number])

        if step >= 2:
            current, row = &visits[(step - 2) % PIPELINE], &reaching[(step - 2) % PIPELINE]
            if losing:
                degree = degree_of(solver.graph, current.parent)
                strike(row, unwon, edges_of(solver.graph, current.parent), degree)
            found += decide(solver, current.parent, row, target, losing, code)
    return found


cdef inline void prefetch_span(const void* address, int size) noexcept nogil:
    cdef int offset
    for offset in range(0, size, 64):
        prefetch(<const char*>address + offset)


cdef inline void select_fresh_edges(
    Graph graph, Frontier source, int64_t parent, Visit* visit
) noexcept nogil:
    cdef const Edge* edges = edges_of(graph, parent)
    cdef int number, count = 0
    for number in range(degree_of(graph, parent)):
        visit.fresh[count] = edges[number]
        count += source.changed[edges[number].child]
    visit.parent = parent
    visit.fresh_count = count


cdef void strike(Row* row, const Row* plane, const Edge* edges, int count) noexcept nogil:
    """Remove from the row every colouring that one of the edges moves into the plane."""
    cdef Row left = row[0], hit
    cdef int number
    for number in range(count):
        if is_empty(&left):
            break
        follow(&hit, plane, &edges[number])
        remove(&left, &hit)
    row[0] = left


cdef inline int decide(
    Solver solver, int64_t parent, Row* row, Frontier target, bint losing, uint8_t code
) noexcept nogil:
    """Store the row's value, put it on the frontier, and return how many positions it has."""
    if is_empty(row):
        return 0
    cdef Row* published = <Row*>&target.rows[parent * sizeof(Row)]
    cdef const Edge* edges = edges_of(solver.graph, parent)
    cdef int number
    remove(<Row*>&solver.undecided[parent * sizeof(Row)], row)
    swap_sides(published, row)
    if not losing:
        remove(<Row*>&solver.unwon[parent * sizeof(Row)], published)
    target.changed[parent] = True
    for number in range(degree_of(solver.graph, parent)):
        # Reading first keeps the threads from fighting over cache lines.
        if not target.beside_change[edges[number].child]:
            target.beside_change[edges[number].child] = True
    return record(solver, parent, row, code)


cdef inline int record(Solver solver, int64_t parent, const Row* row, uint8_t code) noexcept nogil:
    cdef int64_t first = parent * solver.graph.layer.slots
    cdef uint64_t colourings
    cdef int word, count = 0
    for word in range(4 * parts(row)):
        colourings = (<const uint64_t*>row)[word]
        while colourings:
            solver.values[first + solver.slot_of[word * 64 + lowest_bit(colourings)]] = code
            colourings &= colourings - 1
            count += 1
    return count
