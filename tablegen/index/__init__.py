"""Sectors, the graph that they form, and the numbering of their entries."""
