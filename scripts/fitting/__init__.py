"""The parts of `scripts/fit_network.py`."""
