from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from tablegen._board cimport Board
from tablegen._index cimport Index, Layer
from tablegen.solver._plan cimport Plan


cdef struct Edge:
    uint32_t child
    Plan plan


cdef class Graph:
    cdef Board board
    cdef Index index
    cdef const Layer* layer
    cdef readonly int64_t classes
    cdef uint64_t[::1] occupancies
    cdef int64_t[::1] first_edge
    cdef uint8_t[::1] edge_bytes


cdef inline Edge* edges_of(Graph graph, int64_t parent) noexcept nogil:
    return <Edge*>&graph.edge_bytes[graph.first_edge[parent] * sizeof(Edge)]


cdef inline int degree_of(Graph graph, int64_t parent) noexcept nogil:
    return graph.first_edge[parent + 1] - graph.first_edge[parent]
