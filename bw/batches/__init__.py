"""Positions by the array, and the rules for them."""
