"""The wave kernel, compiled for x86 processors with AVX2."""

include "_wave.pxi"
