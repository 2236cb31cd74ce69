/* Bit operations that are quick on any CPU. */
#pragma once
#include <stdint.h>

static inline int count_bits(uint64_t mask) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    /* The baseline lacks the instruction, and asking each time costs far less than the fallback. */
    if (__builtin_expect(__builtin_cpu_supports("popcnt"), 1)) {
        __asm__ volatile("popcnt %0, %0" : "+r"(mask) : : "cc");
        return mask;
    }
#endif
    return __builtin_popcountll(mask);
}

/* Bit k of the result is the bit of `bits` under the k-th set bit of `mask`. */
static inline uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t packed = 0;
#if defined(__x86_64__) && !defined(PLAIN_C)
    if (__builtin_expect(__builtin_cpu_supports("bmi2"), 1)) {
        __asm__ volatile("pext %2, %1, %0" : "=r"(packed) : "r"(bits), "r"(mask));
        return packed;
    }
#endif
    for (int rank = 0; mask; rank++, mask &= mask - 1)
        packed |= (bits >> __builtin_ctzll(mask) & 1) << rank;
    return packed;
}
