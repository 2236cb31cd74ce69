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

#if defined(__x86_64__) && !defined(PLAIN_C)
#include <stdlib.h>
#include <string.h>
static int has_quick_pext;

/* AMD's processors before Zen 3 have pext and pdep, but in microcode that is slower than a loop.
 * BW_KERNEL=plain turns them off too, so that the loops can be tested anywhere. */
__attribute__((constructor)) static void ask_about_pext(void) {
    const char *kernel = getenv("BW_KERNEL");
    __builtin_cpu_init();
    has_quick_pext = __builtin_cpu_supports("bmi2") && !__builtin_cpu_is("amdfam15h") &&
                     !__builtin_cpu_is("amdfam17h") && !(kernel && !strcmp(kernel, "plain"));
}
#define RETURN_IF_QUICK(instruction)                                                     \
    if (__builtin_expect(has_quick_pext, 1)) {                                           \
        __asm__ volatile(instruction " %2, %1, %0" : "=r"(result) : "r"(bits), "r"(mask)); \
        return result;                                                                   \
    }
#else
#define has_quick_pext 0
#define RETURN_IF_QUICK(instruction)
#endif

/* Bit k of the result is the bit of `bits` under the k-th set bit of `mask`. */
static inline uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    uint64_t result = 0;
    RETURN_IF_QUICK("pext")
    for (int rank = 0; mask; rank++, mask &= mask - 1)
        result |= (bits >> __builtin_ctzll(mask) & 1) << rank;
    return result;
}

/* The inverse: bit k of `bits` goes to the k-th set bit of `mask`. */
static inline uint64_t deposit_bits(uint64_t bits, uint64_t mask) {
    uint64_t result = 0;
    RETURN_IF_QUICK("pdep")
    for (; mask; bits >>= 1, mask &= mask - 1) result |= mask & -mask & -(bits & 1);
    return result;
}

/* Eight bits, each as a byte of 0 or 1. */
#define SPREAD_2(n) n, n + 1, n + 0x100, n + 0x101
#define SPREAD_4(n) SPREAD_2(n), SPREAD_2(n + (1ULL << 16)), SPREAD_2(n + (1ULL << 24)), SPREAD_2(n + (0x101ULL << 16))
#define SPREAD_6(n) SPREAD_4(n), SPREAD_4(n + (1ULL << 32)), SPREAD_4(n + (1ULL << 40)), SPREAD_4(n + (0x101ULL << 32))
static const uint64_t SPREAD_BITS[256] __attribute__((unused)) = {
    SPREAD_6(0), SPREAD_6((1ULL << 48)), SPREAD_6((1ULL << 56)), SPREAD_6((0x101ULL << 48))};
