/* Compiles the tools for each set of instructions, and picks one by its name. */
#pragma once
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#define widened(eight) _mm_cvtsi64_si128((int64_t)(eight))
#endif

#include "_bits.h"
#include "tools.h"

#include "gather.h"

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t Eight __attribute__((vector_size(8)));

/* Orders for PICK, by eight bits of a set. Byte n of an order names the byte that goes to place n,
 * and one with its top bit set gives 0. */
static Eight squeezing[256], spreading[256], dropping[256];
static uint8_t set_sizes[256];

__attribute__((constructor)) static void tabulate_orders(void) {
    for (int bits = 0; bits < 256; bits++)
        for (int place = 0; place < 8; place++)
            if (bits >> place & 1) {
                squeezing[bits][set_sizes[bits]] = place;
                spreading[bits][place] = set_sizes[bits]++;
            } else {
                dropping[bits][place] = 0x80;
            }
}

static inline Eight load_eight(const uint8_t *address) {
    Eight eight;
    memcpy(&eight, address, sizeof eight);
    return eight;
}

static inline void store_eight(uint8_t *address, Eight eight) { memcpy(address, &eight, 8); }

static inline Eight pick_plain(Eight bytes, Eight order) {
    Eight picked;
    for (int n = 0; n < 8; n++) picked[n] = order[n] & 0x80 ? 0 : bytes[order[n] & 7];
    return picked;
}

static inline Eight greater_of(Eight one, Eight other) {
#ifdef __x86_64__
    return (Eight)_mm_cvtsi128_si64(_mm_max_epu8(widened(one), widened(other)));
#else
    return one ^ ((one ^ other) & (Eight)(other > one));
#endif
}

/* GCC drops a call that does nothing but prefetch, unless it has been inlined first. */
INLINE void fetch_selected(Selection row, int64_t word) {
    __builtin_prefetch(row.bytes + 64 * word);
    if (row.patch) __builtin_prefetch(row.patch + 64 * word);
}

/* Also asks for a later piece. */
static inline const uint32_t *fetch_piece(Pieces pieces, int64_t n) {
    const uint32_t *later = pieces.frontier + (pieces.lists[n + PIECES_AHEAD] >> SIZE_BITS);
    __builtin_prefetch(later);
    __builtin_prefetch(later + PIECE - 1);
    return pieces.frontier + (pieces.lists[n] >> SIZE_BITS);
}

static inline const uint32_t *square_of(const Retreats *retreats, int square) {
    return retreats->squares + square * (retreats->mills_each + 1);
}

/* XOR with this takes the move back, and leaves the frame's number above the men for `unturn`. */
static inline uint32_t undoing(Link link) {
    return 1 << link.origin | 1 << link.target | (uint32_t)link.frame << 27;
}

static inline void unturn(uint32_t *men, int64_t count, const Retreats *retreats) {
    for (int64_t n = 0; n < count; n++) {
        const Unturning *tables = &retreats->unturnings[men[n] >> 27 & 15];
        men[n] = tables->by_slice[0][men[n] & 511] | tables->by_slice[1][men[n] >> 9 & 511] |
                 tables->by_slice[2][men[n] >> 18 & 511];
    }
}

#define VECTOR(size) typedef uint64_t __attribute__((vector_size(size), aligned(8)))
VECTOR(16) Words16;
VECTOR(32) Words32;
VECTOR(64) Words64;

#ifdef __x86_64__
#define SSSE3 __attribute__((target("ssse3")))
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 __attribute__((target("avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt")))

SSSE3 static inline Eight pick_ssse3(Eight bytes, Eight order) {
    return (Eight)_mm_cvtsi128_si64(_mm_shuffle_epi8(widened(bytes), widened(order)));
}

__attribute__((target("bmi2"))) static void count_hits_by_pext(
    uint8_t *hits, const uint32_t *men, int64_t count, uint32_t occupancy, const uint32_t *slot_of) {
#pragma GCC unroll 4
    for (int64_t n = 0; n < count; n++) hits[slot_of[_pext_u32(men[n], occupancy)]]++;
}
#endif

#define TOOLS(build)                                                                          \
    (Tools) {                                                                                 \
        add_owning_##build, find_takeable_##build, list_set_##build, add_where_##build,       \
            keep_best_##build, reverse_##build, squeeze_##build, spread_best_##build,         \
            turn_##build, take_back_##build, count_hits_##build, settle_hits_##build          \
    }

#define TOOL(type, name) static type name##_plain
#define PICK pick_plain
#define Words Words16
#include "any.h"

#if defined(__x86_64__)
#define TOOL(type, name) SSSE3 static type name##_portable
#define PICK pick_ssse3
#define Words Words16
#include "any.h"

#define TOOL(type, name) AVX2 static type name##_avx2
#define PICK pick_ssse3
#define Words Words32
#include "any.h"
#include "avx2.h"

#define TOOL(type, name) AVX512 __attribute__((unused)) static type name##_wide
#define PICK pick_ssse3
#define Words Words64
#include "any.h"
#include "avx512.h"

#elif defined(__aarch64__)
#include <arm_neon.h>

#define TOOL(type, name) static type name##_portable
#define PICK(bytes, order) (Eight) vtbl1_u8((uint8x8_t)(bytes), (uint8x8_t)(order))
#define Words Words16
#include "any.h"
#endif

static Tools tools_named(const char *name) {
#if defined(__x86_64__)
    if (!strcmp(name, "avx512"))
        return (Tools){add_owning_wide,  find_takeable_wide, list_set_avx512, add_where_avx512,
                       keep_best_wide,   reverse_wide,       squeeze_avx512,  spread_best_avx512,
                       turn_avx512,      take_back_avx512,   count_hits_wide, settle_hits_avx512};
    if (!strcmp(name, "avx2")) {
        Tools tools = TOOLS(avx2);
        tools.take_back = take_back_eights;
        return tools;
    }
#endif
#if defined(__x86_64__) || defined(__aarch64__)
    if (!strcmp(name, "portable")) return TOOLS(portable);
#endif
    return TOOLS(plain);
}
