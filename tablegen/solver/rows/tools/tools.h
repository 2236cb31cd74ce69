/* The inner loops over whole rows, as a table of functions. `builds.h` fills one in for each
 * set of instructions, and `any.h` is the place to read what each does.
 *
 * A set has a bit for each byte of a row, and takes `stride` words, which is a multiple of eight.
 * So that no loop needs a slow ending, a tool may read up to 64 bytes past the end of what it is
 * given, and write as far unless it says otherwise. */
#pragma once
#include <stdint.h>

/* Takes men from a child's frame back to the parent's, as a sum of one entry from each table. */
typedef struct {
    uint32_t by_slice[3][512];
    uint32_t by_nibble[7][16];
} Unturning;

/* What it takes to undo any quiet move. */
typedef struct {
    /* For each square: its bit, and then so many mills through it, padded with one never closed. */
    const uint32_t *squares;
    int64_t mills_each;
    Unturning unturnings[16];
} Retreats;

/* An edge as its child sees it: the squares are in the child's frame. */
typedef struct {
    uint8_t parent, frame, origin, target;
} Link;

/* A list of a frontier is `start << SIZE_BITS | size`. Lists are cut into pieces of at most PIECE,
 * each with the link that leads into it, so that one loop with no branch can take them all. */
enum { SIZE_BITS = 24, SIZE_MASK = (1 << SIZE_BITS) - 1, PIECE = 16, PIECES_AHEAD = 48 };
typedef struct {
    const uint32_t *frontier;
    const uint64_t *lists; /* followed by PIECES_AHEAD more, which are only fetched */
    const Link *links;
    int64_t count;
} Pieces;

/* The bytes of a row that are in `set`. Unless `patch` is NULL, it has those in `patched`. */
typedef struct {
    const uint8_t *bytes, *patch;
    const uint64_t *set, *patched;
} Selection;

/* The shape of a sector's rows. They are made of runs of slots that colour all but the lowest
 * RUN_RANKS alike. */
enum { RUN_RANKS = 6 };
typedef struct {
    int men, mine;
    const uint32_t *slot_of;    /* by colouring */
    const uint32_t *run_starts; /* by the colouring of the higher ranks; 0 if there is no such run */
} Shape;

/* An argument named `ahead` is what the next call will read, and is fetched meanwhile. */
typedef struct {
    void (*add_owning)(uint64_t *found, const uint64_t *owned, int64_t stride, uint32_t ranks);
    void (*find_takeable)(uint64_t *takeable, const uint64_t *owned, int64_t stride, int men,
                          const uint32_t *mills, int count, int spares_mills);
    int64_t (*list_set)(uint32_t *listed, const uint64_t *set, int64_t words);
    void (*add_where)(uint8_t *row, const uint64_t *set, int64_t words, uint8_t amount);
    void (*keep_best)(uint8_t *row, const uint8_t *others, int64_t size);
    void (*reverse)(uint8_t *reversed, const uint8_t *row, int64_t size);
    void (*squeeze)(uint8_t *packed, Selection selected, int64_t words, Selection ahead);
    void (*spread_best)(uint8_t *row, const uint8_t *packed, const uint64_t *set,
                        const uint64_t *chosen, int64_t words, const uint8_t *ahead);
    void (*turn)(uint8_t *row, const uint8_t *turned, const Shape *shape, const uint8_t *ranks);
    int64_t (*take_back)(uint32_t *men, uint8_t *parents, Pieces pieces, const Retreats *retreats);
    void (*count_hits)(uint8_t *hits, const uint32_t *men, int64_t count, uint32_t occupancy,
                       const uint32_t *slot_of);
    void (*settle_hits)(uint8_t *row, uint8_t *hits, int64_t size, uint8_t code, uint64_t *decided);
} Tools;
