"""Retrograde analysis: from a game's rules to one byte for each position."""
