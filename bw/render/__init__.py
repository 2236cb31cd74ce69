"""Boards and charts as pictures, and the markup of pictures and pages. It knows no game."""
