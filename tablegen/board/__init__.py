"""The rules as data, the moves that they allow, and the symmetries that they keep."""
