"""The line protocols that other people's programs speak, and the computer's side of each.

The referee's side is in `bw/referee/programs/`.
"""

PROTOCOLS = ("positions", "uci", "cs4341")  # the first is our own: a position in, a move out
