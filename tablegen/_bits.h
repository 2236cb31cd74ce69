/* Bit counting that is quick on any CPU. */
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
