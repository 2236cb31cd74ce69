/* The inner loop of a wave: which of a list of positions a quiet move leads to, and from where. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t arrival;      /* the square that the man must be on */
    uint32_t one, another; /* mills through it, which the men must not fill */
    uint32_t undo;         /* XOR takes the move back */
    uint8_t parent;
} Retreat;

/* Each writes the positions that pass, unmoved, with their parent's number beside them, and
 * returns how many they are. It may read and write up to seven elements further. */
typedef int64_t (*TakeBack)(const uint32_t *listed, int64_t size, const Retreat *retreat,
                            uint32_t *men, uint8_t *parents);

static int64_t take_back_plain(const uint32_t *listed, int64_t size, const Retreat *retreat,
                               uint32_t *men, uint8_t *parents) {
    const Retreat way = *retreat;
    int64_t count = 0;
    for (int64_t n = 0; n < size; n++) {
        uint32_t absent = ~listed[n];
        men[count] = ~absent ^ way.undo;
        parents[count] = way.parent;
        count += !(absent & way.arrival) & !!(absent & way.one) & !!(absent & way.another);
    }
    return count;
}

#ifdef __x86_64__
#include <immintrin.h>

static uint64_t lanes_of[256]; /* a byte for the number of each set bit */

__attribute__((target("avx2,popcnt"))) static int64_t
take_back_avx2(const uint32_t *listed, int64_t size, const Retreat *retreat, uint32_t *men,
               uint8_t *parents) {
    const __m256i arrival = _mm256_set1_epi32(retreat->arrival), zero = _mm256_setzero_si256();
    const __m256i one = _mm256_set1_epi32(retreat->one), undo = _mm256_set1_epi32(retreat->undo);
    const __m256i another = _mm256_set1_epi32(retreat->another);
    const uint64_t parent = retreat->parent * 0x0101010101010101;
    int64_t count = 0;
    do {
        __m256i eight = _mm256_loadu_si256((const __m256i *)listed);
        __m256i fails = _mm256_cmpeq_epi32(_mm256_and_si256(eight, arrival), zero) |
                        _mm256_cmpeq_epi32(_mm256_andnot_si256(eight, one), zero) |
                        _mm256_cmpeq_epi32(_mm256_andnot_si256(eight, another), zero);
        unsigned passes = ~_mm256_movemask_ps((__m256)fails) & ((1 << (size < 8 ? size : 8)) - 1);
        __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&lanes_of[passes]));
        _mm256_storeu_si256((__m256i *)&men[count], _mm256_permutevar8x32_epi32(eight ^ undo, lanes));
        memcpy(&parents[count], &parent, sizeof parent);
        count += __builtin_popcount(passes);
        listed += 8;
    } while ((size -= 8) > 0);
    return count;
}
#endif

static TakeBack choose_take_back(int with_avx2) {
#ifdef __x86_64__
    for (int bits = 1; bits < 256; bits++)
        lanes_of[bits] = lanes_of[bits & (bits - 1)] << 8 | __builtin_ctz(bits);
    if (with_avx2) return take_back_avx2;
#endif
    return take_back_plain;
}
