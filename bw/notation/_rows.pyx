"""Masks to and from rows such as `.1./10./...`. In Python this is half of a stream's time."""

from libc.stdint cimport uint64_t

from tablegen.board._bits cimport bit
from tablegen.board._board cimport MAX_SQUARES


def format_rows(uint64_t first, uint64_t second, int width, int squares):
    cdef char text[2 * MAX_SQUARES]
    cdef const char* cells = b".10?"
    cdef int square, length = 0
    if not 1 <= width <= squares <= MAX_SQUARES:
        raise ValueError("no such board")
    for square in range(squares):
        text[length] = cells[(first >> square & 1) | (second >> square & 1) << 1]
        text[length + 1] = b"/"
        length += 2 if square % width == width - 1 else 1
    return text[:length - 1].decode("ascii")


def parse_rows(str text, int width, int squares):
    """The masks of the `1` and `0` squares, or None unless `format_rows` could have written it."""
    cdef uint64_t first = 0, second = 0
    cdef int square = 0, column = 0
    cdef Py_UCS4 cell
    for cell in text:
        if column == width and cell == "/":
            column = 0
        elif column < width and square < min(squares, <int>MAX_SQUARES) and cell in ".10":
            first |= bit(square) * (cell == "1")
            second |= bit(square) * (cell == "0")
            square, column = square + 1, column + 1
        else:
            return None
    return (first, second) if square == squares and column == width else None
