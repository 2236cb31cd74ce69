"""The sections of `scripts/benchmark.py`. Each yields the figures that it measures."""
