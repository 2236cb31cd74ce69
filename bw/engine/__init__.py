"""The computer players, from random to perfect."""
