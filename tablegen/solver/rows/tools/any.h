/* Every tool, for any processor. `builds.h` includes this once for each set of instructions. It
 * defines TOOL to name the functions, PICK to rearrange eight bytes, and Words as a vector. */

/* Add the slots in which a side has every man of these ranks. `owned` has its set for each rank. */
TOOL(void, add_owning)(uint64_t *found, const uint64_t *owned, int64_t stride, uint32_t ranks) {
    for (int64_t word = 0; word < stride; word += sizeof(Words) / 8) {
        Words owning = ~(Words){0};
        for (uint32_t left = ranks; left; left &= left - 1)
            owning &= *(const Words *)&owned[__builtin_ctz(left) * stride + word];
        *(Words *)&found[word] |= owning;
    }
}

/* For each rank, the slots in which that side's man may be taken: it is in none of these mills,
 * or else all of its men are in one, and mills are not spared. */
TOOL(void, find_takeable)(uint64_t *takeable, const uint64_t *owned, int64_t stride, int men,
                          const uint32_t *mills, int count, int spares_mills) {
    for (int64_t word = 0; word < stride; word += sizeof(Words) / 8) {
        Words has[32], is_free[32], any_free = (Words){0} - (uint64_t)spares_mills;
        for (int rank = 0; rank < men; rank++)
            has[rank] = is_free[rank] = *(const Words *)&owned[rank * stride + word];
        for (int mill = 0; mill < count; mill++) {
            Words closed = ~(Words){0};
            for (uint32_t left = mills[mill]; left; left &= left - 1)
                closed &= has[__builtin_ctz(left)];
            for (uint32_t left = mills[mill]; left; left &= left - 1)
                is_free[__builtin_ctz(left)] &= ~closed;
        }
        for (int rank = 0; rank < men; rank++) any_free |= is_free[rank];
        for (int rank = 0; rank < men; rank++)
            *(Words *)&takeable[rank * stride + word] = is_free[rank] | (has[rank] & ~any_free);
    }
}

/* Add to the bytes that are in the set. */
TOOL(void, add_where)(uint8_t *row, const uint64_t *set, int64_t words, uint8_t amount) {
    for (int64_t n = 0; n < 8 * words; n++) {
        Eight chosen = (Eight)(SPREAD_BITS[((const uint8_t *)set)[n]] * amount);
        store_eight(row + 8 * n, load_eight(row + 8 * n) + chosen);
    }
}

TOOL(void, keep_best)(uint8_t *restrict row, const uint8_t *restrict others, int64_t size) {
    for (int64_t n = 0; n < size; n++) row[n] = row[n] > others[n] ? row[n] : others[n];
}

TOOL(void, reverse)(uint8_t *restrict reversed, const uint8_t *restrict row, int64_t size) {
    for (int64_t n = 0; n < size; n++) reversed[n] = row[size - 1 - n];
}

/* Write the selected bytes, one after another. */
TOOL(void, squeeze)(uint8_t *packed, Selection row, int64_t words, Selection ahead) {
    for (int64_t word = 0; word < words; word++) {
        fetch_selected(ahead, word);
        if (!row.set[word]) continue;
        const int is_patched = row.patch && row.patched[word];
        for (int64_t n = 8 * word; n < 8 * word + 8; n++) {
            const uint8_t bits = ((const uint8_t *)row.set)[n];
            Eight eight = load_eight(row.bytes + 8 * n);
            if (is_patched) {
                Eight patched = (Eight)(SPREAD_BITS[((const uint8_t *)row.patched)[n]] * 0xFF);
                eight ^= (eight ^ load_eight(row.patch + 8 * n)) & patched;
            }
            store_eight(packed, PICK(eight, squeezing[bits]));
            packed += set_sizes[bits];
        }
    }
}

/* The reverse: `packed` has a byte for each member of the set. Those that are also chosen replace
 * the row's, if they are greater. */
TOOL(void, spread_best)(uint8_t *row, const uint8_t *packed, const uint64_t *set,
                        const uint64_t *chosen, int64_t words, const uint8_t *ahead) {
    for (int64_t word = 0, used = 0; word < words; used += __builtin_popcountll(set[word++])) {
        __builtin_prefetch(ahead + used);
        if (!chosen[word]) continue;
        for (int64_t n = 8 * word, at = used; n < 8 * word + 8; n++) {
            const uint8_t bits = ((const uint8_t *)set)[n];
            Eight order = spreading[bits] | dropping[((const uint8_t *)chosen)[n]];
            Eight spread = PICK(load_eight(packed + at), order);
            store_eight(row + 8 * n, greater_of(load_eight(row + 8 * n), spread));
            at += set_sizes[bits];
        }
    }
}

/* Read a row of another frame in the order of this one. The man of rank k has `ranks[k]` there. */
TOOL(void, turn)(uint8_t *row, const uint8_t *turned, const Shape *shape, const uint8_t *ranks) {
    gather_row(row, turned, shape, ranks);
}

/* Write the number of each member, and return how many they are. */
TOOL(int64_t, list_set)(uint32_t *listed, const uint64_t *set, int64_t words) {
    int64_t count = 0;
    for (int64_t word = 0; word < words; count += __builtin_popcountll(set[word++]))
        /* Four at a time, since the end of this loop is hard to predict. */
        for (uint64_t left = set[word], at = count; left;)
            for (int n = 0; n < 4; n++, left &= left - 1)
                listed[at++] = 64 * word + __builtin_ctzll(left | 1ULL << 63);
    return count;
}

/* Of each piece's positions, take those that its link leads to without closing a mill. Write the
 * men as they were before that move, and beside them the link's parent. Returns their number. */
TOOL(int64_t, take_back)(uint32_t *men, uint8_t *parents, Pieces pieces, const Retreats *retreats) {
    int64_t count = 0, any_frame = 0;
    for (int64_t n = 0; n < pieces.count; n++) {
        const Link link = pieces.links[n];
        const uint32_t *listed = fetch_piece(pieces, n), *square = square_of(retreats, link.target);
        memset(parents + count, link.parent, PIECE);
        for (int64_t each = 0, size = (uint8_t)pieces.lists[n]; each < size; each++) {
            uint32_t passes = (listed[each] & square[0]) != 0;
            for (int mill = 1; mill <= retreats->mills_each; mill++)
                passes &= (~listed[each] & square[mill]) != 0;
            men[count] = listed[each] ^ undoing(link);
            count += passes;
        }
        any_frame |= link.frame;
    }
    if (any_frame) unturn(men, count, retreats);
    return count;
}

/* Add one at the slot of each position of a class. */
TOOL(void, count_hits)(uint8_t *hits, const uint32_t *men, int64_t count, uint32_t occupancy,
                       const uint32_t *slot_of) {
#ifdef __x86_64__
    if (has_quick_pext) return count_hits_by_pext(hits, men, count, occupancy, slot_of);
#endif
    for (int64_t n = 0; n < count; n++) hits[slot_of[extract_bits(men[n], occupancy)]]++;
}

/* `hits` counts each position's moves into the frontier, and is cleared. At the code of a win, one
 * is enough. At that of a loss, they are used up. It writes nothing past the end of the row. */
TOOL(void, settle_hits)(uint8_t *restrict row, uint8_t *restrict hits, int64_t size, uint8_t code,
                        uint64_t *decided) {
    typedef uint8_t Bytes __attribute__((vector_size(sizeof(Words)), aligned(1)));
    const Bytes codes = (Bytes){0} + code, one_will_do = (Bytes){0} - (uint8_t)(code % 2 == 0);
    for (int64_t n = 0; n < size; n += sizeof(Bytes)) {
        Bytes bytes = *(Bytes *)&row[n], moves = *(Bytes *)&hits[n] & (Bytes)(bytes > codes);
        Bytes done = (Bytes)(moves != 0) & ((Bytes)(bytes + moves == 0) | one_will_do);
        bytes = ((bytes + moves) & ~done) | (codes & done);
        *(Bytes *)&hits[n] = done & 1;
        if (n + (int64_t)sizeof(Bytes) <= size) *(Bytes *)&row[n] = bytes;
        else memcpy(&row[n], (Bytes[]){bytes}, size - n);
    }
    /* The product gathers the lowest bit of eight bytes into the highest byte. */
    for (int64_t n = 0; n < (size + 63) / 64 * 8; n++)
        ((uint8_t *)decided)[n] = (uint64_t)load_eight(hits + 8 * n) * 0x0102040810204080 >> 56;
    memset(hits, 0, size);
}

#undef TOOL
#undef PICK
#undef Words
