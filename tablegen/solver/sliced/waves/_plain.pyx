"""The wave kernel, compiled for any processor."""

include "_wave.pxi"
