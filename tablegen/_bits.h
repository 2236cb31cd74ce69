/* Bit counting that is quick on any CPU. */
#pragma once
#include <stdint.h>

static inline int count_bits(uint64_t mask) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(mask);
#else /* Without the instruction, GCC's builtin is a library call. */
    mask -= mask >> 1 & 0x5555555555555555;
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333);
    return ((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
#endif
}
