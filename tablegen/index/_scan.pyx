"""Counts, picks and lists boards by their code. An entry stands for each image of its occupancy.

A *split* is a sector's number within its section, and so is 0 unless the section holds several.
"""

from array import array

from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from tablegen._values cimport may_be_capped
from tablegen.board._bits cimport bit, count_bits, lowest_bit
from tablegen.board._board cimport (
    MAX_MOVES, MAX_PIECES, Board, Hands, Masks, Move, hands_after, legal_moves, masks_after,
)
from tablegen.index._index cimport (
    FRAMES, NO_SECTION, Index, Section, coloured, entry_at, image_of, locate, section_of,
)

from tablegen.values import long_code


cdef enum:
    LANES = 4  # neighbouring bytes are often equal, and one counter would make each wait
    HALF_COLOURINGS = 1 << MAX_PIECES  # of half the pieces on the fullest board
    # A mark for the first player's turn. The second's is one bit higher.
    REACHED = 1
    EXPANDED = 4


cdef int distinct_frames(Index index, uint64_t occupancy, int* frames) noexcept nogil:
    cdef uint64_t images[FRAMES]
    cdef int count = 0, frame, seen
    for frame in range(index.frames):
        images[count] = image_of(index, occupancy, frame)
        frames[count] = frame
        seen = 0
        while images[seen] != images[count]:
            seen += 1
        count += seen == count
    return count


cdef class Block:
    """The rows of a block of classes. `read` gives a slice of their section's bytes."""

    cdef Index index
    cdef const Section* section
    cdef const uint8_t[::1] rows
    cdef dict long_lines
    cdef readonly int64_t start, stop

    def __init__(self, Index index, int number, int64_t start, read, long_lines):
        section = index.sections[number]
        self.index, self.start, self.long_lines = index, start, long_lines
        self.stop = min(start + section.classes_per_block, index.classes(section.on_board))
        self.section = index.checked_section(number, start, self.stop)
        self.rows = read(slice(start * section.slots, self.stop * section.slots))
        if len(self.rows) != (self.stop - start) * section.slots:
            raise ValueError("the rows do not fit the classes")


cdef inline int code_at(dict long_lines, int64_t place, int byte) except -1 nogil:
    if may_be_capped(byte):
        with gil:
            if place in long_lines:
                return long_code(long_lines[place])
    return byte


def count_images(Index index, int number, int64_t member):
    """The boards that each entry of a class stands for."""
    cdef const Section* section = index.checked_section(number, member, member + 1)
    cdef int frames[FRAMES]
    return distinct_frames(index, index.occupancy_of(section.layer, member), frames)


cdef inline int split_at(const Section* section, int slot) noexcept nogil:
    return count_bits(section.colouring_at[slot]) - count_bits(section.colouring_at[0])


def tally(Index index, int number, read, workers):
    """For each block of a section, each split and each of the 256 bytes, a 32-bit count."""
    section = index.sections[number]
    return b"".join(workers.run(
        lambda start, _: tally_block(Block(index, number, start, read, {}), len(section.sectors)),
        index.classes(section.on_board), section.classes_per_block,
    ))


cdef bytes tally_block(Block block, int splits):
    cdef Index index = block.index
    cdef const Section* section = block.section
    cdef uint32_t[::1] boards = array("I", bytes(4 * 256 * max(splits, <int>LANES)))
    cdef uint32_t* counts = &boards[0]
    cdef int frames[FRAMES]
    cdef const uint8_t* row
    cdef int64_t member, slot, lane
    cdef int images, slots = section.slots
    cdef uint64_t occupancy = index.occupancy_of(section.layer, block.start)
    with nogil:
        for member in range(block.start, block.stop):
            if member > block.start:
                occupancy = index.occupancy_after(section.layer, occupancy)
            images = distinct_frames(index, occupancy, frames)
            row, slot = &block.rows[(member - block.start) * slots], 0
            while splits == 1 and slot + LANES <= slots:
                for lane in range(LANES):
                    counts[256 * lane + row[slot + lane]] += images
                slot += LANES
            for slot in range(slot, slots):
                counts[256 * split_at(section, slot) + row[slot]] += images
        for slot in range(256, 256 * LANES if splits == 1 else 0):
            counts[slot % 256] += counts[slot]
    return bytes(boards[:256 * splits])


def select(
    Block block, const uint8_t[:, ::1] wanted, const int64_t[::1] ordinals, uint64_t[:, ::1] found
):
    """Among the boards with `wanted[split, code]`, find the states at ascending `ordinals`."""
    cdef Index index = block.index
    cdef const Section* section = block.section
    cdef int frames[FRAMES]
    cdef const uint8_t* row = &block.rows[0]
    cdef int64_t member, passed = 0, done = 0
    cdef uint64_t occupancy
    cdef int images, slot, frame, code
    cdef Masks masks
    with nogil:
        for member in range(block.start, block.stop):
            if done == ordinals.shape[0]:
                break
            occupancy = index.occupancy_of(section.layer, member)
            images = distinct_frames(index, occupancy, frames)
            for slot in range(section.slots):
                code = code_at(block.long_lines, member * section.slots + slot, row[slot])
                passed += images * wanted[split_at(section, slot), code]
                while done < ordinals.shape[0] and ordinals[done] < passed:
                    masks = coloured(occupancy, section.colouring_at[slot])
                    frame = frames[ordinals[done] - (passed - images)]
                    found[done, 0] = image_of(index, masks.mover, frame)
                    found[done, 1] = image_of(index, masks.other, frame)
                    found[done, 2], found[done, 3] = section.hands.mover, section.hands.other
                    done += 1
            row += section.slots


cdef uint64_t tabulate_half(
    Index index, int frame, uint64_t squares, int pieces, uint64_t* images
) noexcept nogil:
    """The image of each colouring of the first `pieces` squares. Return the other squares."""
    cdef uint64_t image
    cdef int piece, colouring
    images[0] = 0
    for piece in range(pieces):
        image = bit(index.square_image[frame][lowest_bit(squares)])
        squares &= squares - 1
        for colouring in range(1 << piece):
            images[(1 << piece) + colouring] = images[colouring] | image
    return squares


cdef int frames_keeping(
    Index index, int symmetries, uint64_t occupancy, int* frames
) noexcept nogil:
    """Those that leave the occupancy as it is, but for the identity."""
    cdef int frame, count = 0
    for frame in range(1, symmetries):
        frames[count] = frame
        count += image_of(index, occupancy, frame) == occupancy
    return count


cdef inline bint is_least(Index index, uint64_t mover, const int* frames, int count) noexcept nogil:
    """Whether none of the frames gives the mover a lesser mask."""
    cdef int number
    for number in range(count):
        if image_of(index, mover, frames[number]) < mover:
            return False
    return True


def tally_twins(
    Index index, int number, read, dict long_lines, int codes, int64_t start, int64_t stop
):
    """What to add to the boards of some classes, so that they are a multiple of those that differ.

    Most boards have an image for each symmetry. Only where the occupancy is symmetrical can there
    be fewer, so only those rows are read. There is a count for each split and each of the `codes`.
    """
    cdef const Section* section = index.checked_section(number, start, stop)
    cdef int64_t[::1] more = array("q", bytes(8 * codes * len(index.sections[number].sectors)))
    cdef int symmetries = len(index.symmetries), slot, keeping, code
    cdef int frames[FRAMES]
    cdef const uint8_t[::1] row
    cdef int64_t member
    cdef uint64_t occupancy = index.occupancy_of(section.layer, start), mover
    with nogil:
        for member in range(start, stop):
            if member > start:
                occupancy = index.occupancy_after(section.layer, occupancy)
            keeping = frames_keeping(index, symmetries, occupancy, frames)
            if not keeping:
                continue
            with gil:
                row = read(slice(member * section.slots, (member + 1) * section.slots))
            for slot in range(section.slots):
                mover = coloured(occupancy, section.colouring_at[slot]).mover
                code = code_at(long_lines, member * section.slots + slot, row[slot])
                more[codes * split_at(section, slot) + code] += (
                    symmetries * is_least(index, mover, frames, keeping)
                    - symmetries // (keeping + 1)
                )
    return more.base


def list_boards(
    Block block, const uint8_t[:, ::1] wanted, bint mirrors, int64_t goal, encoding, out
):
    """List the boards with `wanted[split, code]`, or without `mirrors` the least image of each.

    Takes whole classes off the block: as many as give at most `goal` boards, or else the first that
    has any. The arrays have room for a class beyond that. Returns the count of boards.
    """
    cdef Index index = block.index
    cdef const Section* section = block.section
    cdef const uint8_t[::1] rows = block.rows
    cdef const int8_t[::1] outcome_of = encoding.signs
    cdef const int16_t[::1] plies_of = encoding.plies
    cdef uint64_t[::1] movers = out[0], others = out[1]
    cdef int8_t[::1] outcomes = out[2]
    cdef int16_t[::1] plies = out[3]
    cdef int slots = section.slots, half = section.layer.on_board // 2
    cdef int symmetries = len(index.symmetries), images, slot, kept, image, code
    cdef uint32_t[::1] colourings = array("I", bytes(4 * slots))
    cdef uint64_t low[HALF_COLOURINGS]
    cdef uint64_t high[HALF_COLOURINGS]
    cdef int frames[FRAMES]
    cdef int64_t start = block.start, member = start, count = 0
    cdef uint64_t occupancy, occupied, rest, mover
    cdef uint32_t colouring
    cdef int keeping[FRAMES]
    cdef int twins
    if min(map(len, out)) < goal + symmetries * slots:
        raise ValueError("the arrays are too short")
    with nogil:
        while member < block.stop:
            occupancy = index.occupancy_of(section.layer, member)
            images, kept = distinct_frames(index, occupancy, frames), 0
            twins = 0 if mirrors else frames_keeping(index, symmetries, occupancy, keeping)
            for slot in range(slots):
                code, colouring = rows[(member - start) * slots + slot], section.colouring_at[slot]
                code = code_at(block.long_lines, member * slots + slot, code)
                colourings[kept] = colouring
                outcomes[count + kept], plies[count + kept] = outcome_of[code], plies_of[code]
                kept += wanted[split_at(section, slot), code] & (
                    not twins
                    or is_least(index, coloured(occupancy, colouring).mover, keeping, twins)
                )
            images = (images if mirrors else 1) * (kept > 0)
            if count and count + images * kept > goal:
                break
            for image in range(images):
                if image:
                    memcpy(&outcomes[count], &outcomes[count - kept], kept)
                    memcpy(&plies[count], &plies[count - kept], 2 * kept)
                rest = tabulate_half(index, frames[image], occupancy, half, low)
                tabulate_half(index, frames[image], rest, count_bits(rest), high)
                occupied = image_of(index, occupancy, frames[image])
                for slot in range(kept):
                    mover = low[colourings[slot] & (1 << half) - 1] | high[colourings[slot] >> half]
                    movers[count + slot], others[count + slot] = mover, occupied ^ mover
                count += kept
            member += 1
            if count >= goal:
                break
    block.start, block.rows = member, rows[(member - start) * slots:]
    return count


cdef bint mark(Index index, uint8_t[::1] marks, Masks men, Hands hands, int turns) noexcept nogil:
    """False if the position has no entry."""
    cdef int section = section_of(index, men, hands)
    if section != NO_SECTION:
        marks[entry_at(index, locate(index, section, men.mover, men.other))] |= turns
    return section != NO_SECTION


def mark_start(Index index, uint8_t[::1] marks, state):
    mark(index, marks, Masks(state[0], state[1]), Hands(state[2], state[3]), REACHED)


def expand_marked(
    Board board, Index index, int number, int64_t start, int64_t stop, uint8_t[::1] marks
):
    """Mark the children of each position that is newly marked. `marks` has a byte for each entry.

    Returns how many those positions were, and each child that has no entry, with its turns.
    """
    cdef list too_few = []
    cdef const Section* section = index.checked_section(number, start, stop)
    cdef Move moves[MAX_MOVES]
    cdef Masks men, image
    cdef Hands hands
    cdef int frames[FRAMES]
    cdef int symmetries = len(index.symmetries), slot, turns, images, frame, move
    cdef int64_t member, positions = 0
    cdef uint64_t occupancy
    cdef uint8_t* row
    with nogil:
        for member in range(start, stop):
            row, images = &marks[section.first_entry + member * section.slots], 0
            for slot in range(section.slots):
                turns = row[slot] & ~(row[slot] // EXPANDED) & (EXPANDED - 1)
                if not turns:
                    continue
                if not images:
                    occupancy = index.occupancy_of(section.layer, member)
                    images = distinct_frames(index, occupancy, frames)
                row[slot] |= turns * EXPANDED
                positions += images * count_bits(turns)
                men = coloured(occupancy, section.colouring_at[slot])
                # Where the occupancy is symmetrical, a position's images have other slots too.
                for frame in range(symmetries if images < symmetries else 0):
                    image.mover = image_of(index, men.mover, frame)
                    image.other = image_of(index, men.other, frame)
                    mark(index, marks, image, section.hands, turns)
                turns = turns >> 1 | (turns & 1) << 1
                for move in range(legal_moves(board, men, section.hands, moves)):
                    men, hands = masks_after(&moves[move]), hands_after(section.hands, &moves[move])
                    if not mark(index, marks, men, hands, turns):
                        with gil:
                            too_few.append((men.mover, men.other, hands.mover, hands.other, turns))
    return positions, too_few
