"""The `Engine`, which analyses a position, and the computer players that are built on it."""
