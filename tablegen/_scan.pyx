"""Counts and picks boards by their byte. An entry stands for each image of its occupancy."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from tablegen._bits cimport count_bits
from tablegen._index cimport FRAMES, Index, Layer, Masks, coloured, image_of
from tablegen._probe cimport Prober, address_of


cdef int distinct_frames(Index index, uint64_t occupancy, int* frames) noexcept nogil:
    cdef uint64_t images[FRAMES]
    cdef int count = 0, frame, seen
    for frame in range(FRAMES):
        images[count] = image_of(index, occupancy, frame)
        frames[count] = frame
        seen = 0
        while images[seen] != images[count]:
            seen += 1
        count += seen == count
    return count


def tally(Prober prober, int on_board, int64_t start, int64_t stop, int64_t[:, ::1] boards):
    """Add the boards of these classes to `boards[mover's pieces, code]`."""
    cdef const Layer* layer = prober.index.checked_layer(on_board, start, stop)
    cdef int frames[FRAMES]
    cdef int64_t number, first
    cdef int images, slot
    with nogil:
        for number in range(start, stop):
            images = distinct_frames(prober.index, prober.index.occupancy_of(layer, number), frames)
            first = layer.first_entry + number * layer.slots
            for slot in range(layer.slots):
                boards[
                    count_bits(layer.colouring_at[slot]), address_of(prober, first + slot)[0]
                ] += images


def select(
    Prober prober, int on_board, int64_t start, int64_t stop,
    const uint8_t[:, ::1] wanted, const int64_t[::1] ordinals, uint64_t[:, ::1] found,
):
    """Among the boards with `wanted[mover's pieces, code]`, find those at ascending `ordinals`."""
    cdef const Layer* layer = prober.index.checked_layer(on_board, start, stop)
    cdef int frames[FRAMES]
    cdef int64_t number, first, passed = 0, done = 0
    cdef uint64_t occupancy
    cdef int images, slot, colouring, code, frame
    cdef Masks masks
    with nogil:
        for number in range(start, stop):
            if done == ordinals.shape[0]:
                break
            occupancy = prober.index.occupancy_of(layer, number)
            images = distinct_frames(prober.index, occupancy, frames)
            first = layer.first_entry + number * layer.slots
            for slot in range(layer.slots):
                colouring = layer.colouring_at[slot]
                code = address_of(prober, first + slot)[0]
                passed += images * wanted[count_bits(colouring), code]
                while done < ordinals.shape[0] and ordinals[done] < passed:
                    masks = coloured(occupancy, colouring)
                    frame = frames[ordinals[done] - (passed - images)]
                    found[done, 0] = image_of(prober.index, masks.mover, frame)
                    found[done, 1] = image_of(prober.index, masks.other, frame)
                    done += 1
