"""The wave kernel, compiled for 128-bit vectors: SSSE3 or NEON."""

include "_wave.pxi"
