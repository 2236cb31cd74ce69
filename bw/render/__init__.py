"""Boards and charts as pictures."""
