/* The network's arithmetic. It is all in whole numbers, so every machine gets the same scores. */
#pragma once
#include <stdint.h>

enum { WIDE = 128, NARROW = 16, MOST_LINES = 32, ROW_BITS = 6, WEIGHT_BITS = 10 };

/* A row's entries are in units of 2**-ROW_BITS, and the weights in units of 2**-WEIGHT_BITS. */
typedef struct {
    int16_t middle[NARROW][WIDE], last[NARROW];
    int32_t middle_bias[NARROW], last_bias;
} Layers;

/* The log-odds, in units of 2**-(ROW_BITS + WEIGHT_BITS). */
static inline __attribute__((always_inline)) int32_t
forward_anywhere(const int16_t *rows, const int32_t *chosen, int count, const Layers *layers) {
    typedef int16_t Sixteen __attribute__((vector_size(32), aligned(2)));
    Sixteen sums[WIDE / 16] = {0};
    int16_t wide[WIDE];
    int32_t total = layers->last_bias;
    for (int n = 0; n < count; n++)
        for (int part = 0; part < WIDE / 16; part++)
            sums[part] += ((const Sixteen *)(rows + WIDE * (int64_t)chosen[n]))[part];
    for (int part = 0; part < WIDE / 16; part++)
        ((Sixteen *)wide)[part] = sums[part] & ~(sums[part] >> 15); /* what is negative becomes 0 */
    for (int unit = 0; unit < NARROW; unit++) {
        int32_t sum = layers->middle_bias[unit];
#pragma GCC unroll 8
        for (int n = 0; n < WIDE; n++) sum += wide[n] * layers->middle[unit][n];
        total += (sum > 0 ? sum >> WEIGHT_BITS : 0) * layers->last[unit];
    }
    return total;
}

#ifdef __x86_64__
__attribute__((target("avx2"), unused)) static int32_t
forward_with_avx2(const int16_t *rows, const int32_t *chosen, int count, const Layers *layers) {
    return forward_anywhere(rows, chosen, count, layers);
}
#endif

static inline int32_t
forward(const int16_t *rows, const int32_t *chosen, int count, const Layers *layers) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return forward_with_avx2(rows, chosen, count, layers);
#endif
    return forward_anywhere(rows, chosen, count, layers);
}
